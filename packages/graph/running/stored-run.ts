import { type EventStore, getHistory, getRun, type RunRecord, type WorkflowEvent } from "../../dacapo/index.ts";
import { actionAnswerOf } from "../../approvals/wire.ts";
import { GatheredDecisions } from "../storing/decisions.ts";
import { applyChange, toMap } from "../storing/changes.ts";
import { hasStatus, misuse, show } from "../errors.ts";
import type { WorkflowStatus } from "../authoring/state.ts";
import {
  type Change,
  envelopeOf,
  isInBranch,
  runIdOf,
  type Seed,
  START_STEP,
  type StartResult,
  type StoredWait,
  type VisitResult,
  type WaitMeta,
} from "../storing/wire.ts";

// Where a stored run stands, read from its row and its history with no graph at hand.

export interface Pause {
  readonly id: number;
  readonly wait: StoredWait;
  readonly stepName?: string;
  readonly draft?: Change | undefined;
  /** Set once the wait has been answered, or has reached its deadline (null). */
  answer?: { readonly payload: unknown };
}

export interface RunSummary {
  readonly record: RunRecord;
  readonly workflowId: string;
  readonly runId: string;
  readonly status: WorkflowStatus;
  readonly executionAttempt: number;
  readonly leaseExpiresAt: number | null;
  /** It stays current after its answer, until its node gets past it. */
  readonly current: Pause | undefined;
}

export interface StoredRun extends RunSummary {
  readonly history: readonly WorkflowEvent[];
  readonly answered: number;
  readonly deferred: number;
  /** Reviewers have decided some of the current request's actions, and no pass has read that yet. */
  readonly hasUnreadDecisions: boolean;
  /** Absent until a run that was started without a `Workflow` has taken its first step. */
  readonly seed: Seed | undefined;
  /** The main path's, with what the suspended node changed. */
  readonly state: ReadonlyMap<string, unknown>;
}

/** The run that holds the workflow ID. A cancelled one is on its way out, and counts as none. */
export async function holderOf(store: EventStore, workflowId: string): Promise<RunRecord | null> {
  const record = await getRun(store, { key: workflowId });
  return record?.status === "cancelled" ? null : record;
}

/** From the row alone, which is enough to answer a run that waits for an event. */
export function summaryFromRow(record: RunRecord, workflowId: string): RunSummary | undefined {
  const [open] = record.waits;
  const meta = open?.meta as WaitMeta | null | undefined;
  if (!open || meta?.source !== "graph" || record.status !== "waiting" || record.owner !== null) return undefined;
  // Something has arrived since the row was written, which only the history shows.
  if (meta.kind === "approval" && record.wakeAt !== open.until) return undefined;
  const { interruptId: id, ...request } = meta.request;
  const until = open.until === null ? null : Date.parse(open.until);
  return {
    record,
    workflowId,
    runId: runIdOf(workflowId, record.runId),
    status: "suspended",
    // Interruptions are answered in the order of their ids, so all the earlier ones are behind it.
    executionAttempt: record.retries + id,
    leaseExpiresAt: null,
    current: {
      id,
      wait: { key: "", kind: meta.kind, eventName: open.name, until, request, branch: meta.branch ?? undefined },
    },
  };
}

export async function readStoredRun(store: EventStore, workflowId: string): Promise<StoredRun | null> {
  for (;;) {
    const record = await holderOf(store, workflowId);
    if (!record) return null;
    const run = await storedRunOf(store, record, workflowId);
    if (run) return run;
  }
}

/** Null if the run has been deleted since its row was read. */
export async function storedRunOf(store: EventStore, record: RunRecord, workflowId: string): Promise<StoredRun | null> {
  const history = await getHistory(store, record.runId).catch((error: unknown) => {
    if (!hasStatus(error, 404)) throw error;
  });
  if (!history) return null;
  const first = history.find(({ type }) => /^(step-started|event-waiting|sleep-started|child-started)$/.test(type));
  if (first && (first as { name?: string }).name !== START_STEP) {
    throw misuse(
      `The workflow ID ${show(workflowId)} is the key of the run ${show(record.runId)}, which is no graph's. ` +
        "Choose another workflow ID.",
    );
  }
  const { seed, state, resuming, queue, answered, hasUnreadDecisions } = follow(history);
  const current = resuming ?? queue[0];
  const status = statusOf(record, current);
  return {
    record,
    history,
    workflowId,
    runId: runIdOf(workflowId, record.runId),
    status,
    executionAttempt: 1 + record.retries + answered,
    leaseExpiresAt: status === "running" && record.owner && record.wakeAt ? Date.parse(record.wakeAt) : null,
    current,
    answered,
    deferred: Math.max(0, queue.length - (resuming ? 0 : 1)),
    hasUnreadDecisions,
    seed,
    state: applyChange(state, status === "suspended" ? current?.draft : undefined),
  };
}

function statusOf({ status, owner, blocked, heldBy }: RunRecord, current: Pause | undefined): WorkflowStatus {
  if (status === "completed" || status === "cancelled") return "completed";
  if (status === "failed" || blocked?.reason === "crashes") return "failed";
  const isParked = owner === null && (status === "waiting" || status === "sleeping" || status === "blocked");
  return isParked && current && heldBy !== "rate" ? "suspended" : "running";
}

/** Retraces what the driver did with each result. */
function follow(history: readonly WorkflowEvent[]) {
  const deliveries = new Map(history.flatMap((event) => (event.type === "event-received" ? [[event.seq, event]] : [])));
  const queue: Pause[] = [];
  let state = new Map<string, unknown>();
  let seed: Seed | undefined;
  let resuming: Pause | undefined;
  let gathered: GatheredDecisions | undefined;
  let lastId = 0;
  let answered = 0;

  const begin = (given: Seed | undefined) => {
    if (given) state = toMap((seed = given).state);
  };
  const settle = (payload: unknown) => {
    const [open] = queue;
    gathered ??= open && new GatheredDecisions(open.wait, open.id);
    if (gathered && !gathered.add(payload)) return;
    gathered = undefined;
    resuming = queue.shift();
    if (resuming) resuming.answer = { payload };
    answered++;
  };
  const finishVisit = (stepName: string, result: VisitResult) => {
    if ("failed" in result) return;
    const resumed = resuming?.stepName === stepName ? resuming : undefined;
    if (resumed) resuming = undefined;
    if ("event" in result) return void (isInBranch(stepName) || applyChange(state, result.state));
    const pause = { wait: result.wait, stepName, draft: result.state };
    if (result.wait.rejected === undefined || !resumed) return void queue.push({ ...pause, id: ++lastId });
    queue.unshift({ ...pause, id: resumed.id });
    answered--;
  };

  for (const event of history) {
    // A retry records again what it kept.
    if ("kept" in event.data && event.data.kept !== undefined) continue;
    if (event.type === "run-started") begin(envelopeOf(event.data.input));
    else if (event.type === "event-timed-out" || event.type === "sleep-ended") settle(null);
    else if (event.type === "event-consumed") {
      settle(deliveries.get(event.data.inbox)?.data.payload ?? {});
      deliveries.delete(event.data.inbox);
    } else if (event.type === "step-completed") {
      if (event.name === START_STEP) begin((event.data.result as StartResult).seed);
      else finishVisit(event.name, event.data.result as VisitResult);
    }
  }
  const accepted = [...deliveries.values()].filter(({ data }) => data.wait !== undefined);
  const [open] = queue;
  for (const { data } of accepted) {
    if (!open || open.answer) break;
    gathered ??= new GatheredDecisions(open.wait, open.id);
    if (gathered.add(data.payload ?? {})) open.answer = { payload: data.payload ?? {} };
  }
  const hasUnreadDecisions = !open?.answer && accepted.some(({ data }) => actionAnswerOf(data.payload));
  return { seed, state, resuming, queue, answered, hasUnreadDecisions };
}
