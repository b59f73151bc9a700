import { cancelRun, deleteRun, type EventStore, executeRun, getHistory, workflow } from "../../dacapo/index.ts";
import { Codec, type Serializer } from "../authoring/codec.ts";
import { checkMethods, checkName, hasStatus, misuse, show } from "../errors.ts";
import type { Event, EventClass } from "../authoring/events.ts";
import { checkFence, type Fence } from "./execution-request.ts";
import { RefusalReason, type RunFacts, StaleWorkflowRunError, WorkflowRefusedError } from "./refusals.ts";
import { boundRequest } from "../authoring/requests.ts";
import { readStoredRun, type RunSummary } from "./stored-run.ts";

/** A run at the moment it was read. */
export interface WorkflowRunSnapshot extends RunFacts {
  /** The id by which `getRun`, `deliverEvent`, the command and the dashboard know the run. */
  readonly coreRunId: string;
  /** Null until a run that was started without a `Workflow` has taken its first step. */
  readonly startEvent: Event | null;
  /** How many interruptions wait behind the current one. */
  readonly deferredInterrupts: number;
}

export function checkWorkflowId(workflowId: unknown): string {
  const checked = checkName(workflowId, "workflow ID", 255);
  if (!checked.startsWith("__")) return checked;
  throw misuse(`The workflow ID ${show(checked)} begins with "__", which is reserved. Choose another.`);
}

export const checkStore = (store: EventStore): EventStore =>
  checkMethods(store, ["claim", "commit", "append"], "persistence (an event store)");

export const checkSerializer = (serializer: Serializer): Serializer =>
  checkMethods(serializer, ["serialize", "unserialize"], "serializer");

export function factsOf(run: RunSummary, codec: Codec): RunFacts {
  const { workflowId, runId, status, executionAttempt, leaseExpiresAt, current } = run;
  const interrupt = current ? boundRequest(current.wait, current.id, codec) : null;
  return { workflowId, runId, status, executionAttempt, leaseExpiresAt, interrupt };
}

export const describeRun = ({ workflowId, runId }: Pick<RunSummary, "workflowId" | "runId">): string =>
  `The run ${show(runId)} of workflow ${show(workflowId)}`;

export function checkExpected(workflowId: string, run: RunSummary | null, fence: Fence): void {
  const { expectedRunId, expectedExecutionAttempt: attempt } = fence;
  if (expectedRunId != null && expectedRunId !== run?.runId) {
    throw new StaleWorkflowRunError(workflowId, expectedRunId, run?.runId ?? null);
  }
  if (run && attempt != null && attempt !== run.executionAttempt) {
    throw new WorkflowRefusedError(
      RefusalReason.StaleAttempt,
      `${describeRun(run)} is at attempt ${run.executionAttempt}, so a request for attempt ${attempt} is ` +
        "stale. Drop it, or call inspect() to see where the run stands.",
    );
  }
}

export const executing = (run: Pick<RunSummary, "workflowId" | "runId">): WorkflowRefusedError =>
  new WorkflowRefusedError(
    RefusalReason.Executing,
    `${describeRun(run)} is being executed. Try again later; if its process died, ExecutionRequest.resume() takes ` +
      "it over once its lease has ended.",
  );

export const conflict = (workflowId: string): WorkflowRefusedError =>
  new WorkflowRefusedError(
    RefusalReason.Conflict,
    `Another call changed the run of workflow ${show(workflowId)} at the same moment. Try again.`,
  );

/** Ends a pass that was only after the claim. */
const DISCARDED = new Error("The run was discarded.");

/**
 * Removes a run unless it has moved on since it was read. An unfinished one is claimed first, since only a claim can
 * tell a dead executor from a live one. A run that keeps its history stays, as cancelled.
 */
export async function discard(
  store: EventStore,
  seen: RunSummary,
  reason: string,
): Promise<"done" | "held" | "changed"> {
  const { runId, workflow: name, finishedAt } = seen.record;
  const remove = () =>
    deleteRun(store, runId).catch((error: unknown) => (hasStatus(error, 409) ? false : Promise.reject(error)));
  if (finishedAt !== null) return (await remove()) ? "done" : "changed";

  let hasChanged = false;
  const onClaim = async () => {
    const now = await readStoredRun(store, seen.workflowId);
    hasChanged = now?.executionAttempt !== seen.executionAttempt || now.current?.id !== seen.current?.id;
    if (!hasChanged) await cancelRun(store, runId, reason, { force: true });
    throw DISCARDED;
  };
  try {
    const { status } = await executeRun({
      workflow: workflow(name, async () => {}),
      runId,
      store,
      create: false,
      onClaim,
    });
    return status === "running" ? "held" : "changed";
  } catch (error) {
    if (hasStatus(error, 404)) return "changed";
    if (error !== DISCARDED) throw error;
  }
  if (hasChanged) return "changed";
  const [start] = await getHistory(store, runId).catch((error: unknown) =>
    hasStatus(error, 404) ? [] : Promise.reject(error),
  );
  const keepsHistory = start?.type === "run-started" && start.data.retentionMs !== 0 && !start.data.holdKey;
  if (!keepsHistory) await remove();
  return "done";
}

export async function inspect(
  store: EventStore,
  workflowId: string,
  codec: Codec,
  classes: () => ReadonlyMap<string, EventClass>,
): Promise<WorkflowRunSnapshot | null> {
  const run = await readStoredRun(store, checkWorkflowId(workflowId));
  if (!run) return null;
  const { seed } = run;
  // Without the run's serializer, only the event's name can be read.
  const isReadable = (seed?.serialized === true) === (codec.serializer !== null);
  return {
    ...factsOf(run, codec),
    coreRunId: run.record.runId,
    startEvent: seed ? await codec.decodeEvent(isReadable ? seed.event : { name: seed.event.name }, classes()) : null,
    deferredInterrupts: run.deferred,
  };
}

/** Manages stored runs by workflow ID, with no graph. */
export class WorkflowEngine {
  readonly #store: EventStore;
  readonly #codec: Codec;

  constructor(persistence: EventStore, serializer?: Serializer | null) {
    this.#store = checkStore(persistence);
    this.#codec = new Codec(serializer ? checkSerializer(serializer) : null);
  }

  /** Null if no run holds the workflow ID. */
  inspect(workflowId: string): Promise<WorkflowRunSnapshot | null> {
    return inspect(this.#store, workflowId, this.#codec, () => new Map());
  }

  /** Discards the run and frees the workflow ID. False if there was none. */
  async abandon(workflowId: string, runId?: string | null, executionAttempt?: number | null): Promise<boolean> {
    const fence = checkFence({ expectedRunId: runId, expectedExecutionAttempt: executionAttempt }, "abandon");
    const run = await readStoredRun(this.#store, checkWorkflowId(workflowId));
    checkExpected(workflowId, run, fence);
    if (!run) return false;
    if (run.status === "completed") {
      const detail = `${describeRun(run)} has completed, and is retained. Release it with acknowledge(runId).`;
      throw new WorkflowRefusedError(RefusalReason.Completed, detail);
    }
    const outcome = await discard(this.#store, run, "abandoned");
    if (outcome === "done") return true;
    throw outcome === "held" ? executing(run) : conflict(workflowId);
  }

  /** Deletes a retained completion, and frees the workflow ID. */
  async acknowledge(workflowId: string, runId: string): Promise<void> {
    checkName(runId, "id of the run to acknowledge", 512);
    const run = await readStoredRun(this.#store, checkWorkflowId(workflowId));
    checkExpected(workflowId, run, { expectedRunId: runId });
    if (run?.status !== "completed") {
      const detail = `${describeRun({ workflowId, runId })} is ${run?.status}. Finish it, or use abandon().`;
      throw new WorkflowRefusedError(RefusalReason.NotCompleted, detail);
    }
    if ((await discard(this.#store, run, "acknowledged")) !== "done") throw conflict(workflowId);
  }
}
