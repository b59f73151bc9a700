import { WorkflowError } from "../../dacapo/index.ts";
import { show } from "../errors.ts";
import type { InterruptRequest } from "../authoring/requests.ts";
import type { WorkflowStatus } from "../authoring/state.ts";

export const RefusalReason = {
  /** A start met a run that is not dead. */
  RunInFlight: "run_in_flight",
  /** There is nothing to continue. */
  NoRun: "no_run",
  /** The expected run is not the current one. */
  StaleRun: "stale_run",
  /** The expected attempt is not the current one, or this call lost the run to another. */
  StaleAttempt: "stale_attempt",
  /** A process is executing the run, or left it running. */
  Executing: "executing",
  /** The run is not waiting for this input. */
  NotAwaited: "not_awaited",
  /** `abandon` met a retained completion. */
  Completed: "completed",
  /** `acknowledge` met a run that has not completed. */
  NotCompleted: "not_completed",
  /** A concurrent change won. Try again. */
  Conflict: "conflict",
} as const;

export type RefusalReason = (typeof RefusalReason)[keyof typeof RefusalReason];

/** The state of a run does not allow the call. Route on `reason`. */
export class WorkflowRefusedError extends WorkflowError {
  override name = "WorkflowRefusedError";
  readonly reason: RefusalReason;

  constructor(reason: RefusalReason, detail: string, options?: ErrorOptions) {
    const status = reason === RefusalReason.NoRun ? 404 : 409;
    super({ type: `urn:dacapo:error:graph-${reason.replaceAll("_", "-")}`, title: "Refused", status, detail }, options);
    this.reason = reason;
  }
}

export interface RunFacts {
  readonly workflowId: string;
  readonly runId: string;
  readonly status: WorkflowStatus;
  readonly executionAttempt: number;
  /** Epoch milliseconds, or null while no process holds the run. */
  readonly leaseExpiresAt: number | null;
  readonly interrupt: InterruptRequest | null;
}

const REMEDIES: Record<WorkflowStatus, string> = {
  suspended: "Answer it with ExecutionRequest.resume(payload) or signal(name, payload), or discard it with abandon().",
  running: "Wait for it. If its process died, continue it with ExecutionRequest.resume() or discard it with abandon().",
  completed: "Read its outcome with ExecutionRequest.resume(), and release it with acknowledge(runId).",
  failed: "Recover it with run() or ExecutionRequest.resume(), or discard it with abandon().",
};

/** A start met the run that holds the workflow ID. */
export class RunInFlightError extends WorkflowRefusedError implements RunFacts {
  override name = "RunInFlightError";
  readonly workflowId: string;
  readonly runId: string;
  readonly status: WorkflowStatus;
  readonly executionAttempt: number;
  readonly leaseExpiresAt: number | null;
  readonly interrupt: InterruptRequest | null;

  constructor(run: RunFacts, remedy: string = REMEDIES[run.status]) {
    super(
      RefusalReason.RunInFlight,
      `Workflow ${show(run.workflowId)} already has the ${run.status} run ${show(run.runId)}. ${remedy}`,
    );
    this.workflowId = run.workflowId;
    this.runId = run.runId;
    this.status = run.status;
    this.executionAttempt = run.executionAttempt;
    this.leaseExpiresAt = run.leaseExpiresAt;
    this.interrupt = run.interrupt;
  }
}

/** The call named a run that no longer holds the workflow ID. */
export class StaleWorkflowRunError extends WorkflowRefusedError {
  override name = "StaleWorkflowRunError";
  readonly workflowId: string;
  readonly expectedRunId: string;
  readonly actualRunId: string | null;

  constructor(workflowId: string, expectedRunId: string, actualRunId: string | null) {
    const current = actualRunId === null ? "it has no run in flight" : `its current run is ${show(actualRunId)}`;
    super(
      RefusalReason.StaleRun,
      `The run ${show(expectedRunId)} of workflow ${show(workflowId)} is stale: ${current}. Drop this request.`,
    );
    this.workflowId = workflowId;
    this.expectedRunId = expectedRunId;
    this.actualRunId = actualRunId;
  }
}

/** `submitInputs` found nothing to answer, or its translator failed. */
export class InputTranslationError extends WorkflowError {
  override name = "InputTranslationError";

  constructor(detail: string, options?: ErrorOptions) {
    super({ type: "urn:dacapo:error:graph-input", title: "Input Not Usable", status: 422, detail }, options);
  }
}

// Like the core's errors, these pass `instanceof` across two copies of the package.
const errorClasses = { WorkflowRefusedError, RunInFlightError, StaleWorkflowRunError, InputTranslationError };
for (const [name, errorClass] of Object.entries(errorClasses)) {
  const mark = Symbol.for(`dacapo.graph.${name}`);
  Object.defineProperty(errorClass.prototype, mark, { value: true });
  Object.defineProperty(errorClass, Symbol.hasInstance, {
    value(this: unknown, value: unknown): boolean {
      return this === errorClass ? mark in Object(value) : Function.prototype[Symbol.hasInstance].call(this, value);
    },
  });
}
