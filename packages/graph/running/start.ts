import { randomUUID } from "node:crypto";
import { deleteRun, getRun } from "../../dacapo/index.ts";
import { conflict, discard, factsOf } from "./engine.ts";
import type { StartRequest } from "./execution-request.ts";
import { type Invocation, Pass } from "./pass.ts";
import { RefusalReason, RunInFlightError, WorkflowRefusedError } from "./refusals.ts";
import { continueRun } from "./resume.ts";
import { seedOf } from "./segment.ts";
import type { Settings } from "./settings.ts";
import { type StoredRun, readStoredRun, storedRunOf } from "./stored-run.ts";
import type { WorkflowState } from "../authoring/state.ts";
import { coreRunIdOf, type GraphInput } from "../storing/wire.ts";

export async function inputOf(settings: Settings, workflowId: string, order: StartRequest): Promise<GraphInput> {
  const runId = order.runId ?? `run_${randomUUID().replaceAll("-", "")}`;
  return { "~graph": { workflowId, runId, ...(await seedOf(settings, order.event)) } };
}

const TAKEN = new Error("The run exists already.");

export async function start(invocation: Invocation, order: StartRequest): Promise<WorkflowState> {
  const { store, workflowId, settings } = invocation;
  const inFlight = (run: StoredRun) => {
    const leaseExpiresAt =
      run.leaseExpiresAt && Math.max(run.leaseExpiresAt, replaceableAt(run, settings.leaseMs ?? 0));
    return new RunInFlightError({ ...factsOf(run, settings.codec), leaseExpiresAt });
  };
  const holder = await readStoredRun(store, workflowId);
  if (holder && mayRecover(holder, order)) {
    return continueRun(invocation, holder).catch(async (error: unknown) => {
      const isHeld = error instanceof WorkflowRefusedError && error.reason === RefusalReason.Executing;
      throw isHeld ? inFlight((await readStoredRun(store, workflowId)) ?? holder) : error;
    });
  }
  if (holder && !mayReplace(holder, order, invocation)) throw inFlight(holder);

  // Everything that can be wrong with the workflow is found before another run is discarded for it.
  const input = await inputOf(settings, workflowId, order);
  const pass = await new Pass(invocation, input["~graph"].runId, 1, 0).prepare();
  if (holder) {
    const outcome = await discard(store, holder, "superseded");
    if (outcome !== "done") throw outcome === "held" ? inFlight(holder) : conflict(workflowId);
  }

  const admit = ({ created }: { created: boolean }) => {
    if (!created) throw TAKEN;
  };
  const create = () =>
    pass.execute({ name: settings.name, input, admit }).catch((error: unknown) => {
      if (error !== TAKEN) throw error;
    });
  const outcome = (await create()) ?? ((await sweepCancelled(invocation)) ? await create() : undefined);
  if (outcome) return pass.conclude(outcome);

  const rival = await readStoredRun(store, workflowId);
  if (rival) throw inFlight(rival);
  const record = await getRun(store, coreRunIdOf(input["~graph"]));
  const kept = record && (await storedRunOf(store, record, workflowId));
  if (!kept) throw conflict(workflowId);
  throw new RunInFlightError(factsOf(kept, settings.codec), "Its history is kept, so reserve another run id.");
}

function mayRecover({ status, runId, record }: StoredRun, order: StartRequest): boolean {
  if (!order.recoverFailed || (order.runId ?? runId) !== runId) return false;
  // A recovery that broke off before its claim leaves the run reopened, with nobody on it.
  const isReopened = record.retries > 0 && record.owner === null;
  return status === "failed" || (status === "running" && (order.runId != null || isReopened));
}

/** Some stores end a lease as soon as its process is gone, which lets the run be continued. Discarding it must wait. */
const replaceableAt = ({ record }: StoredRun, leaseMs: number) => Date.parse(record.updatedAt) + leaseMs;

function mayReplace(run: StoredRun, order: StartRequest, { store, settings }: Invocation): boolean {
  const { status, record } = run;
  if (order.runId != null) return false;
  if (status !== "running" || settings.leaseMs === null || record.owner === null) return status === "failed";
  return (store.clock ?? Date).now() >= replaceableAt(run, settings.leaseMs);
}

/** A retained run that was cancelled keeps its key, and has no outcome for anyone to acknowledge. */
async function sweepCancelled({ store, workflowId }: Invocation): Promise<boolean> {
  const record = await getRun(store, { key: workflowId });
  return record?.status === "cancelled" && deleteRun(store, record.runId);
}
