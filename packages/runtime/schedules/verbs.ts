import { randomUUID } from "node:crypto";
import { checkOptions, checkWorkflow, type WorkflowDefinition } from "../../core/definition.ts";
import { quote, refusal, show } from "../../core/errors.ts";
import { checkOwnId } from "../../core/ids.ts";
import { checkId } from "../../core/limits.ts";
import {
  dueAtOf,
  newSchedule,
  pendingTick,
  type ScheduleState,
  withPause,
  withTiming,
} from "../../core/schedule/state.ts";
import { checkTiming, TIMING_OPTIONS, type TimingOptions } from "../../core/schedule/timing.ts";
import type { EventStore, RunRow, StoreReader } from "../../core/store/contract.ts";
import type { Claim } from "../pass/claim.ts";
import { retryTransient } from "../process/retry-transient.ts";
import { prepareTerms } from "../verbs/arguments.ts";
import { checkStore, nowOf } from "../verbs/store.ts";
import { addressOf, createSchedule, erase, holding, newScheduleRun, SET_AT_RUN_TIME, save, stateOf } from "./row.ts";
import { recordAndStart, runIdOf, startDecided } from "./tick.ts";

export type SetScheduleOptions<Input = unknown> = TimingOptions & {
  readonly workflow: WorkflowDefinition<Input>;
  /** Left out, a schedule that is replaced stays paused if it was. */
  readonly paused?: boolean;
} & (undefined extends Input ? { readonly input?: NoInfer<Input> } : { readonly input: NoInfer<Input> });

/** A schedule in code whose tick nobody has taken for this long is no longer declared by any worker. */
const ABANDONED_MS = 60_000;

async function find(store: StoreReader, id: string, isInCode: boolean): Promise<RunRow | undefined> {
  const row = await retryTransient(() => store.get(addressOf(id, isInCode).runId));
  return row?.finishedAt === null ? row : undefined;
}

/** The one in code, if there are two of this id. */
export async function findSchedule(store: StoreReader, id: string): Promise<RunRow | undefined> {
  checkStore(store);
  checkId(id, "schedule's id");
  const [inCode, atRunTime] = await Promise.all([find(store, id, true), find(store, id, false)]);
  return inCode ?? atRunTime;
}

/** `check` sees the state before the claim is taken, so that a refusal leaves the schedule as it was. */
async function change(
  store: EventStore,
  id: string,
  next: (state: ScheduleState, claim: Claim) => ScheduleState | Promise<ScheduleState>,
  check?: (state: ScheduleState) => void,
): Promise<void> {
  const row = await findSchedule(store, id);
  if (row) {
    const state = stateOf(row);
    check?.(state);
    if (await holding(store, row, async (claim) => save(claim, await next(stateOf(claim.row), claim)))) return;
  }
  throw refusal(
    "not-found",
    `Unknown schedule ${quote(id)}. See listSchedules. One in a workflow's options appears once a Scheduler has started.`,
  );
}

/** Creates a schedule, or replaces the one with this id. */
export async function setSchedule<Input>(
  store: EventStore,
  id: string,
  options: SetScheduleOptions<Input>,
): Promise<void> {
  checkStore(store);
  checkOwnId(id, "schedule's id");
  checkOptions(options, ["workflow", ...TIMING_OPTIONS, "input", "paused"], "setSchedule");
  const definition = checkWorkflow(options.workflow);
  const timing = checkTiming(options);
  const { paused, input } = options;
  if (paused !== undefined && typeof paused !== "boolean") {
    throw refusal("bad-request", `paused is ${show(paused)}. Pass true or false.`);
  }
  const terms = await prepareTerms(definition, { store, input });
  if (await find(store, id, true)) {
    throw refusal(
      "conflict",
      `The schedule ${quote(id)} is in that workflow's options. Change it there, or use another id.`,
    );
  }
  const replace = (old: ScheduleState, now: number) => {
    const state = { ...withTiming(old, timing, now, false), workflow: definition.name, terms };
    return paused === undefined ? state : withPause(state, paused, now);
  };
  const address = addressOf(id, false);
  for (;;) {
    const now = nowOf(store);
    const state = replace(newSchedule(id, definition.name, timing, now), now);
    const run = newScheduleRun(address, state, now, { dueAt: dueAtOf(state, now), priority: terms.priority });
    if ((await createSchedule(store, run)).nonce === run.nonce) return;
    const work = async (claim: Claim) =>
      save(claim, replace(await startDecided(claim, stateOf(claim.row)), claim.now()));
    if (await holding(store, address, work)) return;
  }
}

/** Stops a schedule's ticks until it is resumed. The runs that it has started go on. */
export function pauseSchedule(store: EventStore, id: string): Promise<void> {
  return change(store, id, (state, claim) => withPause(state, true, claim.now()));
}

/** Goes on from the next tick. Those that fell in the pause are not caught up. */
export function resumeSchedule(store: EventStore, id: string): Promise<void> {
  return change(store, id, (state, claim) => withPause(state, false, claim.now()));
}

/** Starts one run now, even if the schedule is paused or its last run is unfinished. */
export async function triggerSchedule(store: EventStore, id: string): Promise<{ readonly runId: string }> {
  const suffix = `triggered:${randomUUID()}`;
  const start = async (state: ScheduleState, claim: Claim) => {
    const starting = [{ runId: runIdOf(id, suffix), at: claim.now() }];
    return recordAndStart(claim, { ...(await startDecided(claim, state)), starting });
  };
  await change(store, id, start, ({ terms }) => {
    if (!terms)
      throw refusal("conflict", `No worker has been able to prepare a run of ${quote(id)}. listSchedules shows why.`);
  });
  return { runId: runIdOf(id, suffix) };
}

/** False if there is no such schedule. The runs that it has started go on. */
export async function deleteSchedule(store: EventStore, id: string): Promise<boolean> {
  const row = await findSchedule(store, id);
  if (!row) return false;
  if (row.workflow !== SET_AT_RUN_TIME && row.status !== "blocked") {
    const state = stateOf(row);
    if (!state.isPaused && pendingTick(state) > nowOf(store) - ABANDONED_MS) {
      throw refusal(
        "conflict",
        `The schedule ${quote(id)} is in that workflow's options, and workers would make it again. ` +
          "Take it out of the code, pause it, and then delete it.",
      );
    }
  }
  return holding(store, row, erase);
}
