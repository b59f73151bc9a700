import { INSTANT_MAX } from "../time.ts";
import { nextCronTick } from "./cron.ts";
import type { Timing } from "./timing.ts";

/** A tick that a worker reaches within this time was not missed, however short `catchUp` is. */
const ON_TIME_MS = 10_000;

/** The first tick later than `after`. `Infinity` if there is none. */
export function nextTick({ cron, timezone, everyMs }: Timing, after: number): number {
  const next = cron === undefined ? (Math.floor(after / everyMs) + 1) * everyMs : nextCronTick(cron, timezone, after);
  return next === undefined || next > INSTANT_MAX ? Infinity : next;
}

/** The last tick in (`after`, `now`]. It bisects, since an outage may span millions of ticks. */
export function latestTick(timing: Timing, after: number, now: number): number | undefined {
  let latest = nextTick(timing, after);
  if (latest > now) return undefined;
  // No tick lies in (`end`, `now`].
  for (let end = now; nextTick(timing, latest) <= now; ) {
    const middle = Math.floor((latest + end) / 2);
    const found = nextTick(timing, middle);
    if (found <= now) latest = found;
    else end = middle;
  }
  return latest;
}

/** The first `most` of the ticks in (`after`, `now`] that are still worth starting, oldest first. */
export function dueTicks(timing: Timing, after: number, now: number, most: number): number[] {
  const { catchUpMs } = timing;
  const ticks: number[] = [];
  if (catchUpMs !== undefined) {
    let tick = nextTick(timing, Math.max(after, now - catchUpMs));
    for (; tick <= now && ticks.length < most; tick = nextTick(timing, tick)) ticks.push(tick);
    if (ticks.length > 0) return ticks;
  }
  const latest = latestTick(timing, catchUpMs === undefined ? after : Math.max(after, now - ON_TIME_MS), now);
  return latest === undefined ? [] : [latest];
}
