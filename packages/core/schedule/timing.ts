import { refusal, show } from "../errors.ts";
import { type Duration, parseDuration } from "../time.ts";
import { checkCron } from "./cron.ts";

interface Rules {
  /** Whether a tick starts a run while the schedule's last run is unfinished. Default `skip`. */
  readonly overlap?: "skip" | "allow";
  /** Every missed tick that is younger than this is started, oldest first. By default only the latest is. */
  readonly catchUp?: Duration;
}

/** When a schedule ticks: by `cron` in `timezone` (default UTC), or at each multiple of `every` since 1970. */
export type TimingOptions = Rules &
  (
    | { readonly cron: string; readonly timezone?: string; readonly every?: undefined }
    | { readonly every: Duration; readonly cron?: undefined; readonly timezone?: undefined }
  );

export type ScheduleOptions<Input = unknown> = TimingOptions & { readonly input?: Input };

/** `TimingOptions`, checked and with defaults, as they are stored. */
export type Timing = { readonly overlap: "skip" | "allow"; readonly catchUpMs?: number | undefined } & (
  | { readonly cron: string; readonly timezone: string; readonly everyMs?: undefined }
  | { readonly everyMs: number; readonly cron?: undefined; readonly timezone?: undefined }
);

export const TIMING_OPTIONS: readonly string[] = ["cron", "every", "timezone", "overlap", "catchUp"];

export function checkTiming({ cron, every, timezone, overlap = "skip", catchUp }: TimingOptions): Timing {
  if (overlap !== "skip" && overlap !== "allow") {
    throw refusal("bad-request", `overlap is ${show(overlap)}. Pass "skip" or "allow".`);
  }
  const rules = { overlap, catchUpMs: catchUp === undefined ? undefined : parseDuration(catchUp, "catchUp") };
  if ((cron === undefined) === (every === undefined)) {
    throw refusal("bad-request", 'A schedule takes either cron, such as "0 9 * * MON", or every, such as "15m".');
  }
  if (cron !== undefined) return { ...checkCron(cron, timezone ?? "UTC"), ...rules };
  if (timezone !== undefined) {
    throw refusal("bad-request", "every counts real time, so it takes no timezone. Use cron for times of day.");
  }
  const everyMs = parseDuration(every, "every");
  if (everyMs === 0) throw refusal("bad-request", `every is ${show(every)}. Pass a longer time, such as "15m".`);
  return { everyMs, ...rules };
}
