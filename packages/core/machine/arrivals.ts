import { isProblem, messageOf, quote } from "../errors.ts";
import { deriveUuid } from "../ids.ts";
import type { EventOf, RecordedError } from "../log/events.ts";
import { decodePayload } from "../values/plain-json.ts";
import type { Decided } from "./attempts.ts";
import type { Machine } from "./machine.ts";
import type { Arrival } from "./parts/mailbox.ts";
import type { Child, Operation, Wait } from "./operation.ts";
import { failureOutcome } from "./turns.ts";

/** Gives an inbox entry to the operation that listens for it. */
export async function applyArrival(
  machine: Machine,
  { event }: Arrival,
  operation: Operation,
): Promise<Decided | undefined> {
  machine.mailbox.take(event.seq);
  if (event.type === "event-received") return consume(machine, event, operation as Operation<Wait>);
  if (event.type === "child-finished") return hearChild(machine, event, operation as Operation<Child>);
  const seq = machine.record("sleep-ended", "", { n: operation.n, inbox: event.seq });
  return { operation, seq, outcome: { value: undefined } };
}

async function consume(
  machine: Machine,
  event: EventOf<"event-received">,
  operation: Operation<Wait>,
): Promise<Decided | undefined> {
  const { name, n, request } = operation;
  const { payload, revive } = event.data;
  // The stored body again, before a schema or the code can change the payload.
  const bytes = Buffer.byteLength(JSON.stringify({ ...event, seq: undefined, at: undefined }));
  try {
    const value = await decodePayload(payload, revive, request.schema, () => `payload of ${quote(name)}`);
    const seq = machine.record("event-consumed", name, { n, inbox: event.seq });
    machine.journal.free(bytes);
    return { operation, seq, outcome: { value } };
  } catch (error) {
    if (!isProblem(error, "validation")) throw error;
    machine.record("event-rejected", name, { n, inbox: event.seq, reason: messageOf(error) });
    machine.journal.free(bytes);
    // The wait stays open, so it may be answered again.
    machine.waits.listAgain([operation]);
    return undefined;
  }
}

function hearChild(machine: Machine, event: EventOf<"child-finished">, child: Operation<Child>): Decided | undefined {
  const { status, output = null, error, finalSeq } = event.data;
  // From the run that it was before it was started again.
  if (event.data.nonce !== child.request.nonce) return undefined;
  if (status === "cancelled" && !machine.lifecycle.ending && machine.kept.timedOut.delete(child.id)) {
    return void restartChild(machine, child, event.seq);
  }
  if (status === "completed") {
    const seq = machine.record("child-completed", child.name, {
      n: child.n,
      inbox: event.seq,
      late: lateMark(machine),
    });
    return machine.lifecycle.ending
      ? void machine.close(child, "dropped")
      : { operation: child, seq, outcome: { value: output } };
  }
  const failedBeforeRetry = status === "failed" && machine.kept.retry && event.seq < machine.kept.retry.data.inbox;
  if (failedBeforeRetry) {
    child.request.setAside = finalSeq;
    // An earlier pass may have retried it. The answer to a cancellation tells whether it will report again.
    return void machine.children.owe(
      machine.lifecycle.ending ? { type: "cancel", child } : { type: "retry", child, finalSeq },
    );
  }
  return failChild(machine, child, error ?? { name: "Error", message: `The child run ${status}.` }, event.seq);
}

/** Of an id's 512 characters, this leaves room for the nonce. */
const ID_PREFIX_CHARS_MAX = 400;

function restartChild(machine: Machine, child: Operation<Child>, inbox: number): void {
  const { name, n, request } = child;
  const nonce = deriveUuid("restart", request.nonce, machine.kept.retry?.seq ?? 0);
  const prefix = (request.runId as string).replace(`:${request.nonce}`, "").slice(0, ID_PREFIX_CHARS_MAX);
  const runId = `${prefix.toWellFormed()}:${nonce}`;
  machine.require("restart");
  machine.recordFeatures();
  machine.record("child-restarted", name, { n, runId, nonce, inbox });
  Object.assign(request, { runId, nonce, setAside: undefined });
  machine.mailbox.listen(child);
  machine.children.owe({ type: "start", child, mayBeDone: false });
}

export function failChild(
  machine: Machine,
  child: Operation<Child>,
  error: RecordedError,
  inbox?: number,
): Decided | undefined {
  const seq = machine.record("child-failed", child.name, { n: child.n, inbox, error, late: lateMark(machine) });
  if (machine.lifecycle.ending) return void machine.close(child, "dropped");
  return { operation: child, seq, outcome: failureOutcome(machine, child, error, seq) };
}

const lateMark = (machine: Machine) => (machine.lifecycle.ending ? true : undefined);
