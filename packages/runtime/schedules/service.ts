import type { WorkflowDefinition } from "../../core/definition.ts";
import { isUpToDate, newSchedule } from "../../core/schedule/state.ts";
import { checkTiming, type Timing } from "../../core/schedule/timing.ts";
import type { EventStore } from "../../core/store/contract.ts";
import { type Clock, toIso } from "../../core/time.ts";
import { type Claim, ClaimLost } from "../pass/claim.ts";
import { handledBy } from "../pass/gates.ts";
import { isTransient } from "../process/retry-transient.ts";
import type { RunOutcome } from "../types.ts";
import { nowOf } from "../verbs/store.ts";
import { addressOf, createSchedule, declaredBy, holding, newScheduleRun, SET_AT_RUN_TIME, stateOf } from "./row.ts";
import { tick } from "./tick.ts";

interface Host {
  readonly store: EventStore;
  readonly clock: Clock | undefined;
  readonly workflows: ReadonlyMap<string, WorkflowDefinition>;
}

const declaredIn = ({ workflows }: Host): [name: string, timing: Timing][] =>
  [...workflows.values()].flatMap(({ name, options: { schedule } }) =>
    schedule ? [[name, checkTiming(schedule)]] : [],
  );

/** The internal workflows whose runs are this scheduler's schedules. */
export function scheduleWorkflows(host: Host): WorkflowDefinition[] {
  const pass = async (claim: Claim): Promise<RunOutcome> => {
    const dueAt = await tick(claim, host.workflows);
    return dueAt === null ? { status: "waiting", eventName: "resume" } : { status: "sleeping", wakeAt: toIso(dueAt) };
  };
  return [SET_AT_RUN_TIME, ...declaredIn(host).map(([name]) => declaredBy(name))].map((name) => handledBy(name, pass));
}

/** Makes the store's schedules agree with this worker's code. With `isRoutine`, it leaves alone those that work. */
export async function declareSchedules(host: Host, isRoutine = false): Promise<void> {
  const { store, clock, workflows } = host;
  const passNow = (claim: Claim) =>
    tick(claim, workflows).catch(async (error: unknown) => {
      if (isTransient(error) || error instanceof ClaimLost) throw error;
      // One bad schedule must not keep the worker from starting. Its own pass meets this again, and reports it.
      await claim.commit({ release: { dueAt: "now" } });
    });
  const declare = async ([name, timing]: [string, Timing]) => {
    const [address, now] = [addressOf(name, true), nowOf(store, clock)];
    const given = workflows.get(name)?.options.priority;
    const priority = typeof given === "number" && store.features?.flow ? given : undefined;
    const run = newScheduleRun(address, newSchedule(name, name, timing, now), now, { dueAt: now, priority });
    const row = await createSchedule(store, run, clock);
    const willBeSeen = row.token !== null || row.status === "blocked" || (row.dueAt ?? Infinity) <= now;
    if (isRoutine && (willBeSeen || isUpToDate(stateOf(row), timing, now))) return;
    await holding(store, address, passNow, clock);
  };
  await Promise.all(declaredIn(host).map(declare));
}
