import type { RunTerms } from "../row/terms.ts";
import { dueTicks, latestTick, nextTick } from "./ticks.ts";
import type { Timing } from "./timing.ts";

// What a schedule remembers, and its decisions as pure functions of that.

interface KnownTiming {
  readonly timing: Timing;
  /** Earlier ticks were never its own, so they were not missed. */
  readonly from: number;
  readonly seenAt: number;
}

/** A run that the schedule has decided to start. */
export interface Start {
  readonly runId: string;
  readonly at: number;
  /** Missed ticks are waiting for this run to end. */
  readonly isAwaited?: true | undefined;
}

export interface ScheduleState {
  readonly id: string;
  readonly workflow: string;
  /**
   * The first is in force. The others are those of other deploys, whose workers may still be running: the schedule
   * falls due at their ticks too, so that no worker's pass can make another's tick late.
   */
  readonly timings: readonly [KnownTiming, ...KnownTiming[]];
  /** The ticks up to this instant have been started or passed over. */
  readonly doneUpTo: number;
  /** For a process that lacks the workflow's code. */
  readonly terms?: RunTerms | undefined;
  readonly isPaused?: true | undefined;
  /** Missed ticks are waiting for the runs of `running` to end. */
  readonly isCatchingUp?: true | undefined;
  /** Recorded before they are created, so that a crash cannot hide a run from the rule on overlap. */
  readonly starting?: readonly Start[] | undefined;
  /** The runs that may still be unfinished, where overlap matters. */
  readonly running?: readonly string[] | undefined;
  readonly lastRunId?: string | undefined;
  /** `pendingTick` as of the last write, so that a listing evaluates no expression. */
  readonly nextAt?: number | undefined;
}

const OTHER_TIMINGS_MAX = 3;
const OTHER_TIMING_KEPT_MS = 3_600_000;
const STARTS_AT_ONCE = 100;
const RUNNING_MAX = 100;

const isSame = (a: Timing, b: Timing) => JSON.stringify(a) === JSON.stringify(b);
const ticksAlike = (a: Timing, b: Timing) => a.cron === b.cron && a.timezone === b.timezone && a.everyMs === b.everyMs;

export function newSchedule(id: string, workflow: string, timing: Timing, now: number): ScheduleState {
  return { id, workflow, timings: [{ timing, from: now, seenAt: now }], doneUpTo: now };
}

/** Corrects the instant at which the schedule was made. What has moved on from there stays. */
export function withBeginning(state: ScheduleState, believed: number, real: number): ScheduleState {
  const correct = (at: number) => (at === believed ? real : at);
  const [first, ...others] = state.timings;
  return { ...state, doneUpTo: correct(state.doneUpTo), timings: [{ ...first, from: correct(first.from) }, ...others] };
}

/** Puts a timing in force. With `keepsOthers`, those that were in use lately are remembered. */
export function withTiming(state: ScheduleState, timing: Timing, now: number, keepsOthers: boolean): ScheduleState {
  const from = state.timings.find((known) => ticksAlike(known.timing, timing))?.from ?? now;
  // One that was in force until now was in use until now, however long ago it last ticked.
  const [current, ...earlier] = state.timings;
  const others = [{ ...current, seenAt: now }, ...earlier].filter(
    (known) => keepsOthers && !ticksAlike(known.timing, timing) && known.seenAt > now - OTHER_TIMING_KEPT_MS,
  );
  return { ...state, timings: [{ timing, from, seenAt: now }, ...others.slice(0, OTHER_TIMINGS_MAX)] };
}

export function withPause(state: ScheduleState, isPaused: boolean, now: number): ScheduleState {
  if (isPaused) return { ...state, isPaused };
  return state.isPaused
    ? { ...state, isPaused: undefined, isCatchingUp: undefined, doneUpTo: Math.max(state.doneUpTo, now) }
    : state;
}

const cursorOf = (state: ScheduleState, { from }: KnownTiming) => Math.max(state.doneUpTo, from);

/** The first tick of this timing that is neither started nor passed over. It may be past. */
export function pendingTick(state: ScheduleState, known: KnownTiming = state.timings[0]): number {
  return state.isPaused ? Infinity : nextTick(known.timing, cursorOf(state, known));
}

export function withNextAt(state: ScheduleState): ScheduleState {
  const nextAt = pendingTick(state);
  return { ...state, nextAt: nextAt === Infinity ? undefined : nextAt };
}

/** Whether a worker with this timing has nothing to do for the schedule, and will be woken when it has. */
export function isUpToDate(state: ScheduleState, timing: Timing, now: number): boolean {
  const known = state.timings.find((each) => isSame(each.timing, timing));
  return known !== undefined && pendingTick(state, known) > now;
}

/** Which ticks to start at `now`, in `starting`. `running` must hold only the runs that are unfinished. */
export function decideTicks(state: ScheduleState, now: number, runIdAt: (tick: number) => string): ScheduleState {
  const [known] = state.timings;
  const { timing } = known;
  const cursor = cursorOf(state, known);
  if (pendingTick(state) > now) return state;
  const ticks = dueTicks(timing, cursor, now, timing.overlap === "allow" ? STARTS_AT_ONCE : 2);
  const start = (at: number): Start => ({ runId: runIdAt(at), at });
  const [first, second] = ticks;
  const passedOver = () => ({ ...state, isCatchingUp: undefined, doneUpTo: latestTick(timing, cursor, now) as number });
  if (first === undefined) return passedOver();
  if (timing.overlap === "allow") return { ...state, doneUpTo: ticks.at(-1) as number, starting: ticks.map(start) };

  // Missed ticks are caught up one after another. A tick that comes on time while a run is unfinished is skipped.
  if (state.running?.length)
    return state.isCatchingUp || second !== undefined ? { ...state, isCatchingUp: true } : passedOver();
  const isAwaited = second === undefined ? undefined : true;
  return { ...state, doneUpTo: first, isCatchingUp: isAwaited, starting: [{ ...start(first), isAwaited }] };
}

/** After the runs of `starting` have been created. */
export function withStarted(state: ScheduleState): ScheduleState {
  const runIds = state.starting?.map(({ runId }) => runId) ?? [];
  const running = [...(state.running ?? []), ...runIds].slice(
    state.timings[0].timing.overlap === "skip" ? -RUNNING_MAX : -1,
  );
  return { ...state, starting: undefined, running, lastRunId: runIds.at(-1) ?? state.lastRunId };
}

/** When the schedule next needs a worker, or null for never. */
export function dueAtOf(state: ScheduleState, now: number): number | null {
  if (state.starting) return now;
  if (state.isPaused) return null;
  const [, ...others] = state.timings;
  let own = pendingTick(state);
  // The run that is waited for wakes the schedule if it knows of that. Otherwise we look, ever less often.
  if (own <= now && state.isCatchingUp && state.running?.length) {
    own = Math.min(now + Math.max(1000, Math.floor((now - own) / 100)), nextTick(state.timings[0].timing, now));
  }
  const dueAt = Math.min(own, ...others.map(({ timing }) => nextTick(timing, now)));
  return dueAt === Infinity ? null : dueAt;
}
