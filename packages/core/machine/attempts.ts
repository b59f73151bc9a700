import { messageOf, NonRetryableError, refusal } from "../errors.ts";
import { after, toIso } from "../time.ts";
import type { Encoded } from "../values/json.ts";
import { recordError } from "../values/recorded-error.ts";
import type { Machine } from "./machine.ts";
import type { Report } from "./parts/bodies.ts";
import { type Operation, refOf, type Work } from "./operation.ts";
import { retryDelayMs } from "./retry-policy.ts";
import { decodeRecorded, failureOutcome, type Outcome } from "./turns.ts";

/** A settlement that is in the journal, and whose turn has yet to run. */
export interface Decided {
  readonly operation: Operation;
  readonly seq: number;
  readonly outcome: Outcome | Promise<Outcome>;
  readonly kept?: number;
  /** The end of the attempt that it records. */
  readonly report?: Report | undefined;
}

const isHeard = (machine: Machine, operation: Operation) =>
  operation.state === "open" && operation.request.kind === "step" && !machine.lifecycle.ending;

function closeUnheard(machine: Machine, operation: Operation<Work>): void {
  if (operation.state === "open") machine.close(operation, "settled");
  machine.operations.takeUnheard(operation.id);
}

/** Only journals, so that a transaction can commit the record before the machine acts on it. */
export function recordResult(machine: Machine, operation: Operation<Work>, result: Encoded): number {
  const { name, n, request } = operation;
  const attempt = request.failedAttempts > 0 ? request.failedAttempts + 1 : undefined;
  if (request.kind === "compensation") return machine.record("compensation-completed", name, { n, attempt });
  const late = isHeard(machine, operation) ? undefined : true;
  const seq = machine.record("step-completed", name, { n, attempt, late, result });
  if (request.isPipelined) machine.journal.letWait();
  return seq;
}

export function acceptResult(
  machine: Machine,
  operation: Operation<Work>,
  result: Encoded,
  seq: number,
  report?: Report,
): Decided | undefined {
  const { request } = operation;
  machine.bodies.finish(operation);
  if (request.undo) request.result = result;
  if (!isHeard(machine, operation)) return void closeUnheard(machine, operation);
  const stored: unknown = JSON.parse(result.text);
  const outcome = request.schema
    ? decodeRecorded(machine, seq, stored, result.revive, request.schema, refOf(operation)).then((value) => ({ value }))
    : { value: stored };
  return { operation, seq, outcome, report };
}

/** Records how an attempt ended. Returns the settlement, unless a retry follows or the code no longer listens. */
export function applyReport(machine: Machine, report: Report): Decided | undefined {
  const { operation } = report;
  if ("result" in report) {
    return acceptResult(machine, operation, report.result, recordResult(machine, operation, report.result), report);
  }
  machine.bodies.finish(operation);
  const { name, n, request } = operation;
  const attempt = ++request.failedAttempts;
  const type = request.kind === "step" ? "step-failed" : "compensation-failed";
  const heard = isHeard(machine, operation);
  let thrown = report.error;

  const mayRetry = report.isRetryable && !(thrown instanceof NonRetryableError) && attempt <= request.policy.retries;
  if (mayRetry && (heard || request.kind === "compensation")) {
    try {
      const retryAt = after(machine.host.now(), retryDelayMs(request.policy, attempt, thrown));
      machine.record(type, name, { n, attempt, error: recordError(thrown), retryAt: toIso(retryAt) });
      return void machine.retryAt(operation, retryAt);
    } catch (delayError) {
      const detail = `${messageOf(thrown)} (not retried, because retryDelay failed: ${messageOf(delayError)})`;
      thrown = refusal("bad-request", detail, thrown);
    }
  }

  const error = recordError(thrown);
  if (request.kind === "compensation") {
    request.error = error;
    machine.record("compensation-failed", name, { n, attempt, error });
    return void machine.close(operation, "settled");
  }
  const seq = machine.record("step-failed", name, { n, attempt, error, late: heard ? undefined : true });
  if (!heard) return void closeUnheard(machine, operation);
  return { operation, seq, outcome: failureOutcome(machine, operation, error, seq), report };
}
