import { type ProblemDetails, problem, quote, refusal, WorkflowError } from "../errors.ts";
import { corruptLog } from "../log/decode.ts";
import type { DataOf, EventOf } from "../log/events.ts";
import { encodeValue } from "../values/codec.ts";
import { causeChain, recordError, shorten } from "../values/recorded-error.ts";
import { CONTINUE_AS_NEW, notReturned } from "./calls.ts";
import type { Machine } from "./machine.ts";
import type { CodeResult } from "./parts/code.ts";
import { type Ending, isUndoing } from "./parts/lifecycle.ts";
import { differentEnding, differentOperations } from "./mismatch.ts";
import { is, type Operation, type Work } from "./operation.ts";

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
  const { definition, host, start } = machine;
  const { continuation, lastTurn } = machine.code;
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
      return { status: "completed", value };
    }
    if (result.returned !== CONTINUE_AS_NEW) throw notReturned();
    const value = await encodeValue(
      continuation.input,
      definition.options.input,
      () => "input of continueAsNew",
      host.limits,
    );
    return { status: "continued", value };
  } catch (thrown) {
    error = thrown;
  }
  const causeSeq = causeChain(error)
    .map((link) => machine.code.seqOfFailure(link))
    .find((seq) => seq !== undefined);
  const retryFrom = causeSeq ?? Math.max(lastTurn?.seq ?? 0, start.seq + 1);
  return { status: "failed", failure: failure(error, retryFrom) };
}

export function endingOfTimeout(machine: Machine): Ending {
  const error = refusal(
    "workflow-timeout",
    `The run timed out: it exceeded its budget of ${machine.start.data.timeoutMs}ms. ` +
      "retryRun grants it again; raise the workflow's timeout for new runs.",
  );
  return { status: "failed", failure: failure(error, machine.journal.length), timedOut: true };
}

export function endingOfFullHistory(machine: Machine): Ending {
  const error = refusal(
    "too-large",
    `The run's history reached the limit of ${machine.host.limits.historyEvents} events. ` +
      "Use ctx.continueAsNew() in long loops, or raise the store's limits.historyEvents and call retryRun.",
  );
  return { status: "failed", failure: failure(error, machine.journal.length) };
}

/** Begins an ending, or replaces one by a cancellation or a timeout. `cancelsDone` spares a replay the repeats. */
export function beginEnding(machine: Machine, ending: Ending, cancelsDone = false): void {
  const { children, compensations } = machine;
  machine.lifecycle.end(ending);
  const undoing = isUndoing(ending);
  if (undoing) {
    compensations.undoAll();
    children.keepOnlyCancels();
  }
  // A plain failure leaves children running, so that retryRun finds their results.
  const stopsChildren =
    undoing && (ending.status === "cancelled" || ending.timedOut || compensations.next() !== undefined);
  for (const operation of machine.operations.open.values()) {
    // A cancellation that follows a failure leaves the compensation under way as it is.
    if (is(operation, "compensation")) continue;
    if (is(operation, "child")) {
      if (stopsChildren && !cancelsDone) children.owe({ type: "cancel", child: operation });
    } else if (undoing || !is(operation, "step") || operation.request.failedAttempts > 0) {
      machine.close(operation, "dropped");
    }
  }
  if (!undoing) return;
  const why = `the run ${ending.status === "failed" ? "failed" : "was cancelled"}`;
  for (const operation of machine.bodies.running.values())
    if (is(operation, "step")) machine.host.signal(operation, why);
}

/** A run whose final event can follow at once needs no `run-ending`. */
export function recordEnding(machine: Machine): void {
  const { ending, isRecorded } = machine.lifecycle;
  if (!ending || isRecorded) return;
  const { status, failure: failed, timedOut, reason } = ending;
  machine.record("run-ending", "", { status, failure: failed, timedOut, reason });
  machine.lifecycle.markRecorded();
}

export async function replayEnding(machine: Machine, event: EventOf<"run-ending">, effectsDone: number): Promise<void> {
  let ending: Ending | undefined = event.data;
  if (ending.status === "failed" && !ending.failure)
    throw corruptLog(machine.runId, `seq ${event.seq} names no failure`);
  if (!isUndoing(ending)) ending = machine.code.result && (await endingOfCode(machine, machine.code.result));
  if (ending?.status !== event.data.status) throw differentEnding(machine, event.data.status);
  beginEnding(machine, ending, event.seq < effectsDone);
  machine.lifecycle.markRecorded();
}

export function startCompensation(machine: Machine, compensation: Operation<Work>): void {
  machine.record("compensation-started", compensation.name, { n: compensation.n });
  openCompensation(machine, compensation);
}

function openCompensation(machine: Machine, compensation: Operation<Work>): void {
  machine.operations.add(compensation);
  machine.bodies.makeReady(compensation);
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
    const found = machine.compensations.find(name, n);
    if (!found) throw differentOperations(machine, [{ kind: "compensation", name, n }], []);
    return found;
  };
  if (event.type === "run-failed" || event.type === "run-cancelled") {
    // Those of a retry that was given up are still unsettled.
    for (const { step, n, error } of (machine.compensations.next() && event.data.failedCompensations) ?? []) {
      const compensation = find(step, n);
      compensation.request.error = error;
      machine.close(compensation, "settled");
    }
    return;
  }
  if (event.type === "run-retried") {
    for (const { step, n } of event.data.compensations ?? []) machine.compensations.retry(find(step, n));
    return;
  }
  const compensation = find(event.name, event.data.n);
  if (event.type === "compensation-started") {
    compensation.request.mayHaveRun = true;
    return openCompensation(machine, compensation);
  }
  if (event.type === "compensation-failed") {
    compensation.request.failedAttempts = event.data.attempt;
    if (event.data.retryAt !== undefined) return machine.retryAt(compensation, Date.parse(event.data.retryAt));
    compensation.request.error = event.data.error;
  }
  machine.close(compensation, "settled");
}
