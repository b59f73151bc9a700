import { isProblem, type OperationRef, quote, StepError } from "../errors.ts";
import { corruptLog } from "../log/decode.ts";
import type { DataOf, EventOf, RecordedError, Revivals } from "../log/events.ts";
import type { Feature } from "../log/features.ts";
import { after, toIso } from "../time.ts";
import { decodeValue } from "../values/codec.ts";
import { decodePayload } from "../values/plain-json.ts";
import { reviveError } from "../values/recorded-error.ts";
import type { Schema } from "../values/schema-type.ts";
import { createContext } from "./calls.ts";
import type { Machine } from "./machine.ts";
import type { CodeResult, Turn, TurnOptions } from "./parts/code.ts";
import { describeOperation, foreignAwait, refusedBySchema } from "./mismatch.ts";
import {
  type Child,
  defaultChildId,
  is,
  isInstant,
  type Operation,
  type Request,
  refOf,
  type Settlement,
  type Sleep,
  type StartEvent,
  type Undo,
  type Wait,
} from "./operation.ts";

// A turn settles exactly one operation and lets the microtask queue drain. Live results and replayed ones both come
// through here, which is why native Promise combinators replay exactly.

export type Outcome = { readonly value: unknown } | { readonly error: unknown };

function runTurn(
  machine: Machine,
  cause: Operation | undefined,
  options: TurnOptions,
  begin: () => void,
): Promise<Turn> {
  const turn = machine.code.beginTurn(cause, options);
  return machine.host.runTurn(machine, begin).then(() => {
    machine.code.endTurn();
    return machine.host.yieldIfDue()?.then(() => turn) ?? turn;
  });
}

export async function firstTurn(machine: Machine, options: TurnOptions): Promise<Turn> {
  const { definition, start } = machine;
  machine.lifecycle.start();
  const { input: stored, revive } = start.data;
  const schema = definition.options.input;
  const input = schema ? await decodeRecorded(machine, start.seq, stored, revive, schema) : stored;
  const end = (result: CodeResult) => {
    if (machine.code.turn) machine.code.end(result);
    else if (!machine.lifecycle.ending) {
      machine.code.noteFault(foreignAwait(machine, "ended between turns"));
      machine.host.wake();
    }
  };
  const run = async () => definition.run(createContext(machine), input as never);
  return await runTurn(machine, undefined, options, () => {
    run().then(
      (returned) => end({ returned }),
      (threw: unknown) => end({ threw }),
    );
  });
}

export function settleTurn(
  machine: Machine,
  operation: Operation,
  outcome: Outcome,
  options: TurnOptions,
): Promise<Turn> {
  machine.close(operation, "settled");
  return runTurn(machine, operation, options, () =>
    "value" in outcome ? operation.resolve(outcome.value) : operation.reject(outcome.error),
  );
}

export function checkNotStuck(machine: Machine): void {
  if (machine.code.fault) throw machine.code.fault;
  if (!machine.code.result && machine.operations.open.size === 0)
    throw foreignAwait(machine, "is neither finished nor waiting");
}

export function failureOutcome(machine: Machine, operation: Operation, error: RecordedError, seq: number): Outcome {
  const stepError = new StepError(operation.name, error.message, { cause: reviveError(error) });
  machine.code.noteFailure(stepError, seq);
  return { error: stepError };
}

export async function decodeRecorded(
  machine: Machine,
  seq: number,
  stored: unknown,
  revive: Revivals | undefined,
  schema: Schema | undefined,
  operation?: OperationRef,
): Promise<unknown> {
  try {
    return await (operation?.kind === "wait" ? decodePayload : decodeValue)(stored, revive, schema, () =>
      operation ? `value of ${describeOperation(operation)}` : "input",
    );
  } catch (error) {
    throw isProblem(error, "validation") ? refusedBySchema(machine, seq, operation, error) : error;
  }
}

/** What the code is given for a recorded settlement, at `seq`. Takes the inbox entry that the settlement names. */
export function recordedOutcome(
  machine: Machine,
  operation: Operation,
  event: Settlement,
  seq: number,
): Outcome | Promise<Outcome> {
  const decoded = (stored: unknown, revive: Revivals | undefined) => {
    const { schema } = operation.request as { schema?: Schema };
    if (!schema) return { value: stored };
    return decodeRecorded(machine, seq, stored, revive, schema, refOf(operation)).then((value) => ({ value }));
  };
  switch (event.type) {
    case "step-completed":
      keepResult(operation, event);
      return decoded(event.data.result, event.data.revive);
    case "event-consumed": {
      const { payload, revive } = takeEntry(machine, event.data.inbox, "event-received").data;
      return decoded(payload, revive);
    }
    case "child-completed":
      return { value: takeEntry(machine, event.data.inbox, "child-finished").data.output ?? null };
    case "child-failed":
    case "step-failed":
      if ("inbox" in event.data && event.data.inbox !== undefined) machine.mailbox.take(event.data.inbox);
      return failureOutcome(machine, operation, event.data.error, seq);
    case "sleep-ended":
      if (event.data.inbox !== undefined) machine.mailbox.take(event.data.inbox);
      return { value: undefined };
    case "event-timed-out":
      return { value: undefined };
    case "compensate-ended":
      return undoneOutcome(machine, operation as Operation<Undo>, event.data.failed);
    default:
      return { value: event.data.value };
  }
}

export function undoneOutcome(
  machine: Machine,
  call: Operation<Undo>,
  failed: DataOf<"compensate-ended">["failed"],
): Outcome {
  machine.compensations.forgetFailures(call);
  return { value: failed.map(({ step, error }) => ({ step, message: error.message })) };
}

/** Copies the result for the step's compensation, before the code can change it. */
export function keepResult(operation: Operation, { data }: EventOf<"step-completed">): void {
  if (!is(operation, "step") || !operation.request.undo) return;
  operation.request.result = { text: JSON.stringify(data.result), revive: data.revive };
}

export function takeEntry<Type extends "event-received" | "child-finished">(
  machine: Machine,
  seq: number,
  type: Type,
): EventOf<Type> {
  const event = machine.mailbox.take(seq)?.event;
  if (event?.type === type) return event as EventOf<Type>;
  throw corruptLog(machine.runId, `it uses the ${quote(type)} event ${seq}, which is missing or was used before`);
}

/** Writes the start of an operation that the log does not have yet, and puts it into play. */
export function recordStart(machine: Machine, operation: Operation): void {
  const { name, n } = operation;
  if (is(operation, "step")) {
    machine.record("step-started", name, operation.request.transaction ? { n, transaction: true } : { n });
    if (operation.request.isPipelined) machine.journal.letWait();
  } else if (is(operation, "sleep")) {
    const until = toIso(fixDeadline(machine, operation) as number);
    machine.record("sleep-started", name, { n, until, ms: operation.request.ms });
  } else if (is(operation, "wait")) {
    const { ms, meta, since } = operation.request;
    machine.record("event-waiting", name, {
      n,
      until: isoOf(fixDeadline(machine, operation)),
      ms,
      since: isoOf(since),
      meta,
    });
  } else if (is(operation, "compensate")) {
    machine.record("compensate-requested", name, { n });
  } else if (is(operation, "child")) {
    const runId = (operation.request.runId ??= defaultChildId(name, machine.derive("child", operation)));
    machine.record("child-started", name, { n, runId });
    machine.children.owe({ type: "start", child: operation, mayBeDone: machine.kept.retry !== undefined });
  }
  activate(machine, operation, machine.mailbox.length);
}

const isoOf = (instant: number | undefined) => (instant === undefined ? undefined : toIso(instant));
const instantOf = (iso: string | undefined) => (iso === undefined ? undefined : Date.parse(iso));

/** A deadline from before a retry stands, if the code asks for the same duration again. */
function fixDeadline(machine: Machine, { id, request }: Operation<Sleep | Wait>): number | undefined {
  if (request.ms === undefined) return request.until;
  const kept = machine.kept.starts.get(id)?.data;
  const stands = kept?.ms === request.ms && kept.until !== undefined;
  return (request.until = stands ? Date.parse(kept.until as string) : after(machine.host.now(), request.ms));
}

/** Puts an operation into play as its start was recorded: what the log says outranks the code's arguments. */
export function replayStart(machine: Machine, operation: Operation, start: StartEvent, effectsDone: number): void {
  if (is(operation, "step")) operation.request.mayHaveRun = true;
  else if (start.type === "child-started" && is(operation, "child")) {
    operation.request.runId = start.data.runId;
    startMayBeOwed(machine, operation, start.seq, effectsDone);
  } else if (start.type === "sleep-started" || start.type === "event-waiting") {
    const request = operation.request as Sleep | Wait;
    request.until = instantOf(start.data.until);
    if (request.kind === "wait" && start.type === "event-waiting") {
      request.meta = start.data.meta === undefined ? undefined : { text: JSON.stringify(start.data.meta) };
      request.since = instantOf(start.data.since);
      request.listing = "listed";
    }
  }
  activate(machine, operation, 0);
}

/** The event at `seq` calls for the child to be created. */
export function startMayBeOwed(machine: Machine, child: Operation<Child>, seq: number, effectsDone: number): void {
  if (seq < effectsDone || machine.kept.inherited.has(child.id)) return;
  child.request.mayStartLate = true;
  machine.children.owe({ type: "start", child, mayBeDone: true });
}

function activate(machine: Machine, operation: Operation, inboxKnown: number): void {
  if (is(operation, "step") && operation.request.undo && !machine.kept.inherited.has(operation.id))
    machine.compensations.register(operation);
  if (is(operation, "child")) {
    const restart = machine.kept.restarts.get(operation.id);
    operation.request.nonce = restart?.nonce ?? machine.derive("child", operation);
    if (restart) operation.request.runId = restart.runId;
  }
  const settlement = machine.kept.retry && machine.kept.settlements.get(operation.id);
  // Its compensation is owed this result, even if the code never gets to see it again.
  if (settlement?.type === "step-completed") keepResult(operation, settlement);
  if (is(operation, "compensate")) return machine.compensations.undoFor(operation);
  if (operation.state !== "open") return;
  if (isInstant(operation)) return machine.operations.addInstant(operation);

  const { until } = operation.request as Partial<Sleep>;
  if (until !== undefined) machine.timers.set(operation, until, inboxKnown);
  if (is(operation, "step")) machine.bodies.makeReady(operation);
  else machine.mailbox.listen(operation);
  if (is(operation, "wait") || is(operation, "sleep")) machine.waits.add(operation);

  if (!settlement) return;
  // Sleeps have no names, so the one that has this identity now may be another than the one that ended.
  const keptUntil = machine.kept.starts.get(operation.id)?.data.until;
  const isAnotherTimer = keptUntil !== undefined && Date.parse(keptUntil) !== until;
  if (isAnotherTimer && settlement.type !== "event-consumed") return;
  const firstSeq = machine.kept.firstSeqs.get(operation.id) ?? settlement.seq;
  machine.operations.addRepeat({ operation, settlement, firstSeq });
}

function featureOf(request: Request): Feature | undefined {
  if (request.kind === "wait") return request.since === undefined ? undefined : "since";
  if (request.kind === "step") return (request.policy.rate ?? request.undo?.policy.rate) && "rate";
  return request.kind === "compensate" ? "compensate" : undefined;
}

/** Writes what a live turn did. Markers come first, so that no cut of the log has a start without its marker. */
export function recordTurn(
  machine: Machine,
  { newMarks, issued, lost }: Pick<Turn, "newMarks" | "issued" | "lost">,
): void {
  for (const { request } of issued) {
    const feature = featureOf(request);
    if (feature) machine.require(feature);
  }
  machine.recordFeatures();
  for (const id of newMarks) machine.record("patch-marked", id, {});
  for (const operation of issued) recordStart(machine, operation);
  for (const operation of lost) {
    machine.record("race-lost", operation.name, { kind: operation.request.kind as "step", n: operation.n });
    if (is(operation, "child")) machine.children.owe({ type: "cancel", child: operation });
    if (is(operation, "step") && machine.bodies.running.has(operation.id))
      machine.host.signal(operation, "it lost a race");
  }
}
