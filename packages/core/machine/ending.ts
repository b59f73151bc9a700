import type { StepContext } from "../context.ts";
import { type ProblemDetails, problem, quote, refusal, WorkflowError } from "../errors.ts";
import { corruptLog } from "../log/decode.ts";
import type { DataOf, EventOf } from "../log/events.ts";
import { decodeValue, encodeValue } from "../values/codec.ts";
import { causeChain, recordError, shorten } from "../values/recorded-error.ts";
import { CONTINUE_AS_NEW, notReturned } from "./calls.ts";
import type { CodeResult, Ending, Machine } from "./machine.ts";
import { differentEnding, differentOperations } from "./mismatch.ts";
import { is, type Operation, operationId, type Work } from "./operation.ts";

// Once a run is ending, no settlement resumes its code. Started steps are heard out, then compensations run.

type Failure = NonNullable<DataOf<"run-ending">["failure"]>;

/** Users make `WorkflowError`s too, and a field of the wrong type would leave a log that cannot be read. */
function problemOf(error: unknown, message: string): ProblemDetails {
  const given: Partial<Record<keyof ProblemDetails, unknown>> =
    error instanceof WorkflowError ? { ...error.problem } : {};
  const usual = problem("workflow-failed", message);
  const text = (field: "type" | "title" | "detail") =>
    typeof given[field] === "string" ? shorten(given[field]) : usual[field];
  const status = Number.isSafeInteger(given.status) ? (given.status as number) : usual.status;
  return { type: text("type"), title: text("title"), status, detail: text("detail") };
}

function failure(thrown: unknown, retryFrom: number): Failure {
  const error = recordError(thrown);
  return { error, problem: problemOf(thrown, error.message), retryFrom };
}

/** The ending that the function's own result calls for. */
export async function endingOfCode(machine: Machine, result: CodeResult): Promise<Ending> {
  const { definition, continuation, host, lastTurn, start } = machine;
  let error: unknown;
  try {
    if ("threw" in result) throw result.threw;
    if (!continuation) {
      const value = await encodeValue(
        result.returned,
        undefined,
        () => `output of ${quote(definition.name)}`,
        host.limits,
      );
      return { status: "completed", value, isRecorded: false };
    }
    if (result.returned !== CONTINUE_AS_NEW) throw notReturned();
    const value = await encodeValue(
      continuation.input,
      definition.options.input,
      () => "input of continueAsNew",
      host.limits,
    );
    return { status: "continued", value, isRecorded: false };
  } catch (thrown) {
    error = thrown;
  }
  const causeSeq = causeChain(error)
    .map((link) => machine.failureSeqs.get(link))
    .find((seq) => seq !== undefined);
  const retryFrom = causeSeq ?? Math.max(lastTurn?.seq ?? 0, start.seq + 1);
  return { status: "failed", failure: failure(error, retryFrom), isRecorded: false };
}

export function endingOfTimeout(machine: Machine): Ending {
  const error = refusal(
    "workflow-timeout",
    `The run timed out: it exceeded its budget of ${machine.start.data.timeoutMs}ms. ` +
      "retryRun grants it again; raise the workflow's timeout for new runs.",
  );
  return { status: "failed", failure: failure(error, machine.journal.length), timedOut: true, isRecorded: false };
}

export function endingOfFullHistory(machine: Machine): Ending {
  const error = refusal(
    "too-large",
    `The run's history reached the limit of ${machine.host.limits.historyEvents} events. ` +
      "Use ctx.continueAsNew() in long loops, or raise the store's limits.historyEvents and call retryRun.",
  );
  return { status: "failed", failure: failure(error, machine.journal.length), isRecorded: false };
}

export const isUndoing = ({ status }: Ending): boolean => status === "failed" || status === "cancelled";

/** Begins an ending, or replaces one by a cancellation or a timeout. `cancelsDone` spares a replay the repeats. */
export function beginEnding(machine: Machine, ending: Ending, cancelsDone = false): void {
  machine.ending = ending;
  machine.instants.length = 0;
  const undoing = isUndoing(ending);
  if (undoing) machine.compensations ??= machine.undoable.toReversed().map((step) => compensationOf(machine, step));

  // A plain failure leaves children running, so that retryRun finds their results.
  const stopsChildren = undoing && (ending.status === "cancelled" || ending.timedOut || machine.undoable.length > 0);
  if (undoing) machine.effects = machine.effects.filter(({ type }) => type === "cancel");
  for (const operation of machine.open.values()) {
    // A cancellation that follows a failure leaves the compensation under way as it is.
    if (is(operation, "compensation")) continue;
    if (is(operation, "child")) {
      if (stopsChildren && !cancelsDone) machine.effects.push({ type: "cancel", child: operation });
    } else if (undoing || !is(operation, "step") || operation.timer || operation.request.failedAttempts > 0) {
      machine.close(operation, "dropped");
    }
  }
  if (!undoing) return;
  for (const operation of machine.running) {
    if (is(operation, "step"))
      machine.host.signal(operation, `the run ${ending.status === "failed" ? "failed" : "was cancelled"}`);
  }
}

/** A run whose final event can follow at once needs no `run-ending`. */
export function recordEnding(machine: Machine): void {
  const { ending } = machine;
  if (!ending || ending.isRecorded) return;
  const { status, failure: failed, timedOut, reason } = ending;
  machine.record("run-ending", "", { status, failure: failed, timedOut, reason });
  ending.isRecorded = true;
}

export async function replayEnding(machine: Machine, event: EventOf<"run-ending">, effectsDone: number): Promise<void> {
  let ending: Ending = { ...event.data, isRecorded: true };
  if (ending.status === "failed" && !ending.failure)
    throw corruptLog(machine.runId, `seq ${event.seq} names no failure`);
  if (!isUndoing(ending)) {
    const ofCode = machine.result && (await endingOfCode(machine, machine.result));
    if (ofCode?.status !== ending.status) throw differentEnding(machine, ending.status);
    ending = { ...ofCode, isRecorded: true };
  }
  beginEnding(machine, ending, event.seq < effectsDone);
}

const ignore = () => {};

function compensationOf(machine: Machine, step: Operation<Work>): Operation<Work> {
  const { run, policy } = step.request.undo as NonNullable<Work["undo"]>;
  const body = async (context: StepContext) => {
    const { result, schema } = step.request;
    const subject = () => `result of step ${quote(step.name)}`;
    await run(result && (await decodeValue(JSON.parse(result.text), result.revive, schema, subject)), context);
  };
  const request: Work = {
    ...step.request,
    kind: "compensation",
    body,
    transaction: undefined,
    policy,
    schema: undefined,
    undo: undefined,
    failedAttempts: 0,
    result: undefined,
    memoKey: undefined,
  };
  const compensation = machine.create(request, step.name, step.n, { resolve: ignore, reject: ignore, site: step.site });
  // Out of play until its turn comes.
  compensation.state = "dropped";
  return compensation;
}

export function openCompensation(machine: Machine, compensation: Operation<Work>): void {
  compensation.state = "open";
  machine.open.set(compensation.id, compensation);
  machine.ready.push(compensation);
}

type CompensationEvent = EventOf<
  | "compensation-started"
  | "compensation-completed"
  | "compensation-failed"
  | "run-retried"
  | "run-failed"
  | "run-cancelled"
>;

export function replayCompensation(machine: Machine, event: CompensationEvent): void {
  const find = (name: string, n: number) => {
    const id = operationId("compensation", name, n);
    const next = machine.nextCompensation();
    const found = next?.id === id ? next : machine.compensations?.find((each) => each.id === id);
    if (!found) throw differentOperations(machine, [{ kind: "compensation", name, n }], []);
    return found;
  };
  if (event.type === "run-failed" || event.type === "run-cancelled") {
    // Those of a retry that was given up are still unsettled.
    for (const { step, n, error } of (machine.nextCompensation() && event.data.failedCompensations) ?? []) {
      const compensation = find(step, n);
      compensation.request.error = error;
      machine.close(compensation, "settled");
    }
    return;
  }
  if (event.type === "run-retried") {
    for (const { step, n } of event.data.compensations ?? []) {
      const compensation = find(step, n);
      compensation.state = "dropped";
      compensation.request.failedAttempts = 0;
      compensation.request.error = undefined;
    }
    machine.compensated = 0;
    return;
  }
  const compensation = find(event.name, event.data.n);
  if (event.type === "compensation-started") return openCompensation(machine, compensation);
  if (event.type === "compensation-failed") {
    compensation.request.failedAttempts = event.data.attempt;
    if (event.data.retryAt !== undefined) return machine.setTimer(compensation, Date.parse(event.data.retryAt), 0);
    compensation.request.error = event.data.error;
  }
  machine.close(compensation, "settled");
}
