import { isDeepStrictEqual } from "node:util";
import { checkDeploy, deliverEvent, type EventStore, NondeterminismError, retryRun } from "../../dacapo/index.ts";
import { planOf } from "../compiling/plan.ts";
import { compile, type Host } from "../compiling/driver.ts";
import { checkExpected, describeRun, executing } from "./engine.ts";
import { hasStatus, show } from "../errors.ts";
import type { Fence, ResumeRequest } from "./execution-request.ts";
import { type Invocation, Pass } from "./pass.ts";
import { RefusalReason, WorkflowRefusedError } from "./refusals.ts";
import { UNNAMED } from "./settings.ts";
import { summaryFromRow, type StoredRun, holderOf, type Pause, readStoredRun, type RunSummary } from "./stored-run.ts";
import type { WorkflowState } from "../authoring/state.ts";

export async function resume(invocation: Invocation, order: ResumeRequest): Promise<WorkflowState> {
  const { store, workflowId } = invocation;
  if (order.payload !== undefined) {
    const record = await holderOf(store, workflowId);
    const brief = record && summaryFromRow(record, workflowId);
    if (brief) {
      checkExpected(workflowId, brief, order);
      return answer(invocation, brief, checkAwaited(brief, order), order);
    }
  }

  const run = await readStoredRun(store, workflowId);
  checkExpected(workflowId, run, order);
  if (!run) throw noRun(workflowId);
  if (run.status === "completed" && order.signal === undefined) return poll(invocation, run);
  if (order.payload === undefined) {
    return isAtRest(invocation, run) ? poll(invocation, run) : continueRun(invocation, run, order);
  }

  const pause = checkAwaited(run, order);
  if (!pause.answer) return answer(invocation, run, pause, order, run.hasUnreadDecisions);
  if (run.status === "running" && run.record.owner !== null) throw executing(run);
  if (!isSameAnswer(pause, order)) throw answeredAlready(run);
  return continueRun(invocation, run, order);
}

const noRun = (workflowId: string) =>
  new WorkflowRefusedError(
    RefusalReason.NoRun,
    `No run in flight for workflow ${show(workflowId)}. Start one with run().`,
  );

const notAwaited = (run: RunSummary, why: string) =>
  new WorkflowRefusedError(RefusalReason.NotAwaited, `${describeRun(run)} ${why}.`);

const answeredAlready = (run: RunSummary) =>
  notAwaited(run, "has had its answer, or passed its deadline. Continue it with ExecutionRequest.resume()");

function checkAwaited(run: RunSummary, { signal }: ResumeRequest): Pause {
  const { current } = run;
  if (!current) throw notAwaited(run, `is ${run.status}, and waits for no input. Answer it once it is suspended`);
  const { eventName } = current.wait;
  if (eventName === null) throw notAwaited(run, "is sleeping, and takes no payload. Use ExecutionRequest.resume()");
  if ((signal ?? eventName) === eventName) return current;
  throw notAwaited(run, `waits for ${show(eventName)}, not ${show(signal)}. Signals are not queued`);
}

function isSameAnswer({ answer: given }: Pause, { payload }: ResumeRequest): boolean {
  try {
    return isDeepStrictEqual(given?.payload, JSON.parse(JSON.stringify(payload)));
  } catch {
    return false;
  }
}

/** Nothing has arrived and nothing is due. Reading is then enough, and keeps a poll out of an answer's way. */
function isAtRest({ store }: Invocation, { status, current, record }: RunSummary): boolean {
  if (status !== "suspended" || record.status === "blocked") return false;
  const wakeAt = record.wakeAt === null ? null : Date.parse(record.wakeAt);
  return wakeAt === null || (wakeAt === current?.wait.until && wakeAt > (store.clock ?? Date).now());
}

/** A graph without a name continues any graph's run, and so can one that has been given a name since. */
function nameFor({ settings }: Invocation, run: RunSummary): string {
  const stored = run.record.workflow;
  if (stored === settings.name || stored === UNNAMED || settings.name === UNNAMED) return stored;
  const detail = `${describeRun(run)} belongs to the graph ${show(stored)}, not ${show(settings.name)}.`;
  throw new NondeterminismError(`${detail} Continue it with that graph, or abandon() it.`);
}

/** Replays the history and runs nothing, so that a changed graph leaves the run as it was. */
async function checkUnchanged(invocation: Invocation, run: StoredRun): Promise<void> {
  const plan = { ...planOf(invocation.settings), name: nameFor(invocation, run) };
  const definition = compile(plan, () => ({ rest() {} }) as unknown as Host);
  const histories = [{ runId: run.record.runId, events: run.history }];
  const [problem] = (await checkDeploy({ workflows: [definition], histories })).problems;
  if (problem) throw new NondeterminismError(problem.message);
}

async function poll(invocation: Invocation, run: StoredRun): Promise<WorkflowState> {
  invocation.settings.codec.checkFits(run.seed?.serialized === true);
  if (run.status === "suspended") await checkUnchanged(invocation, run);
  return new Pass(invocation, run.runId, run.executionAttempt, run.record.retries).report(run);
}

/**
 * The store as `retryRun` is to see it. That call writes on condition that the run is as it read it, so a read that
 * refuses a run which has been recovered since makes the fence and the recovery one atomic step.
 */
function fencedStore({ store, workflowId }: Invocation, run: RunSummary, fence: Fence): EventStore {
  if (fence.expectedExecutionAttempt == null) return store;
  const get: EventStore["get"] = async (runId) => {
    const row = await store.get(runId);
    // Attempts only rise, so a fence that holds after the row was read held for that row.
    checkExpected(workflowId, await readStoredRun(store, workflowId), { ...fence, expectedRunId: run.runId });
    return row;
  };
  return new Proxy(store, {
    get(_, name) {
      const member: unknown = name === "get" ? get : Reflect.get(store, name);
      return typeof member === "function" ? (member.bind(store) as unknown) : member;
    },
  });
}

/** A pass over a stored run, which is reopened first if it has failed. */
async function preparePass(invocation: Invocation, run: RunSummary, fence: Fence): Promise<Pass> {
  // retryRun also frees a run that was blocked for crashing, which the log does not count as an attempt.
  const isRetry = run.record.status === "failed";
  const attempt = run.executionAttempt + Number(isRetry || run.status === "suspended");
  const pass = await new Pass(invocation, run.runId, attempt, run.record.retries + Number(isRetry)).prepare();
  if (run.status !== "failed") return pass;
  await retryRun(fencedStore(invocation, run, fence), run.record.runId).catch((error: unknown) => {
    if (error instanceof WorkflowRefusedError) throw error;
    throw hasStatus(error, 404) ? noRun(run.workflowId) : hasStatus(error, 409) ? executing(run) : error;
  });
  return pass;
}

/** Why a run that was read a moment ago could not be claimed. */
async function refusalFor({ store, workflowId }: Invocation, run: RunSummary, order?: ResumeRequest): Promise<Error> {
  const now = await readStoredRun(store, workflowId);
  checkExpected(workflowId, now, order ?? {});
  if (now?.runId !== run.runId) return noRun(workflowId);
  return order && now.record.finishedAt !== null ? answeredAlready(run) : executing(run);
}

/** Continues a run with no new input. */
export async function continueRun(invocation: Invocation, run: StoredRun, fence: Fence = {}): Promise<WorkflowState> {
  const { store, workflowId } = invocation;
  const target = { name: nameFor(invocation, run), coreRunId: run.record.runId };
  const pass = await preparePass(invocation, run, fence);
  // The run may have moved on between the read and the claim. Reopening it has raised its attempt by one.
  const admit = async () => {
    if (fence.expectedExecutionAttempt == null) return;
    const expectedExecutionAttempt = run.executionAttempt + Number(run.record.status === "failed");
    checkExpected(workflowId, await readStoredRun(store, workflowId), { ...fence, expectedExecutionAttempt });
  };
  const outcome = await pass.execute({ ...target, admit });
  if (!outcome) throw await refusalFor(invocation, run);
  return pass.conclude(outcome);
}

/** Delivers under the run's claim, so that no worker can finish and delete the run before this call has its state. */
async function answer(
  invocation: Invocation,
  run: RunSummary,
  pause: Pause,
  order: ResumeRequest,
  hasUnreadDecisions = false,
): Promise<WorkflowState> {
  const { store, workflowId } = invocation;
  const target = { name: nameFor(invocation, run), coreRunId: run.record.runId };
  const pass = await preparePass(invocation, run, order);
  const waitOf = (run?: RunSummary | null) => (run?.current?.id === pause.id ? run.record.waits[0] : undefined);

  let wait = hasUnreadDecisions ? undefined : waitOf(run);
  if (!wait) {
    if (run.status === "suspended" && !hasUnreadDecisions) throw answeredAlready(run);
    // Decisions have used up the wait, or another branch failed or died before it was opened. A pass opens it.
    const outcome = await pass.execute(target);
    if (!outcome) throw await refusalFor(invocation, run, order);
    wait = pass.suspendedAt === pause.id ? waitOf(await readStoredRun(store, workflowId)) : undefined;
    if (!wait) return pass.conclude(outcome).then(() => Promise.reject(answeredAlready(run)));
  }

  const { id, name } = wait;
  const admit = async () => {
    try {
      await deliverEvent(store, target.coreRunId, name, order.payload, { wait: id });
    } catch (error) {
      if (!hasStatus(error, 409)) throw error;
      const now = await readStoredRun(store, workflowId);
      checkExpected(workflowId, now, order);
      // The same answer again, after a call that stored it and got no further.
      if (now?.current?.id !== pause.id || !isSameAnswer(now.current, order)) throw answeredAlready(run);
    }
  };
  const outcome = await pass.execute({ ...target, admit });
  if (!outcome) return pass.closeWithError(await refusalFor(invocation, run, order));
  const state = await pass.conclude(outcome);
  if (pass.rejection === undefined) return state;
  throw notAwaited(run, `refused the answer, and is still waiting: ${pass.rejection}`);
}
