import { Cron, CronPattern } from "croner";
import { messageOf, refusal, show } from "../errors.ts";

const CRON_CHARS_MAX = 1000;

/** Building one of these costs far more than using it, and many schedules share few expressions and zones. */
function cached<Value>(build: (key: string) => Value): (key: string) => Value {
  const values = new Map<string, Value>();
  return (key) => {
    if (values.size >= 2000) values.clear();
    return values.get(key) ?? (values.set(key, build(key)).get(key) as Value);
  };
}

const offsetFormatOf = cached((timeZone) => new Intl.DateTimeFormat("en-US", { timeZone, timeZoneName: "longOffset" }));

function offsetMs(timezone: string, at: number): number {
  const [, sign, hours = 0, minutes = 0] = /GMT([+-])(\d+):(\d+)/.exec(offsetFormatOf(timezone).format(at)) ?? [];
  return (sign === "-" ? -1 : 1) * (Number(hours) * 60 + Number(minutes)) * 60_000;
}

const jobOf = cached((key) => {
  const [cron, timezone] = JSON.parse(key) as [string, string];
  // `0/15` is how many people write a step.
  const syntax = { sloppyRanges: true, fixedTimeRule: "no-wildcard" } as const;
  const { hour, isFixedTime } = new CronPattern(cron, undefined, syntax);
  const isHourly = hour.every(Boolean);
  const options = isHourly ? ({ ...syntax, fixedTimeRule: "single-value" } as const) : syntax;
  const onTheWall = new Cron(cron, { ...options, utcOffset: 0 });
  return {
    inZone: timezone === "UTC" ? onTheWall : new Cron(cron, { ...options, timezone }),
    onTheWall,
    hasTicks: onTheWall.nextRun(new Date(0)) !== null,
    isTimeOfDay: isFixedTime && !isHourly,
    /** A stretch with no tick but at its end. Most questions about an expression fall in the same one. */
    quiet: { after: 0, next: 0 },
  };
});

/** The first tick later than `after`, if there is one. */
export function nextCronTick(cron: string, timezone: string, after: number): number | undefined {
  const job = jobOf(JSON.stringify([cron, timezone]));
  const { quiet } = job;
  if (after >= quiet.after && after < quiet.next) return quiet.next;
  const next = search(job, timezone, after);
  if (next !== undefined) job.quiet = { after, next };
  return next;
}

function search(
  { inZone, onTheWall, isTimeOfDay }: ReturnType<typeof jobOf>,
  timezone: string,
  after: number,
): number | undefined {
  const next = inZone.nextRun(new Date(after))?.getTime();
  if (next === undefined || !isTimeOfDay || inZone === onTheWall) return next;

  // The library drops a skipped time when the gap ends at midnight, as Greenland's does.
  const before = offsetMs(timezone, after);
  const gap = offsetMs(timezone, next) - before;
  if (gap <= 0) return next;
  const unshifted = (onTheWall.nextRun(new Date(after + before))?.getTime() ?? Infinity) - before;
  if (unshifted >= next || offsetMs(timezone, unshifted) === before) return next;
  let jump = Math.floor(unshifted / 60_000) * 60_000;
  while (jump > unshifted - gap && offsetMs(timezone, jump - 1) !== before) jump -= 60_000;
  return jump > unshifted - gap && jump > after ? jump : next;
}

export function checkCron(cron: string, timezone: string): { cron: string; timezone: string } {
  try {
    if (typeof timezone !== "string") throw new TypeError("not text");
    offsetFormatOf(timezone);
  } catch {
    throw refusal("bad-request", `There is no time zone ${show(timezone)}. Pass an IANA name, such as "Europe/Paris".`);
  }
  const refuse = (why: string) =>
    refusal(
      "bad-request",
      `The cron expression ${show(cron)} ${why}. Write minute, hour, day, month and weekday, as in "0 9 * * MON".`,
    );
  if (typeof cron !== "string" || cron.length > CRON_CHARS_MAX) throw refuse("is not a short line of text");
  const tidy = cron.trim().replace(/\s+/g, " ");
  let hasTicks: boolean;
  try {
    ({ hasTicks } = jobOf(JSON.stringify([tidy, timezone])));
  } catch (error) {
    throw refuse(`is not valid (${messageOf(error).replace(/^CronPattern: /, "")})`);
  }
  if (!hasTicks) throw refuse("names a day that never comes");
  return { cron: tidy, timezone };
}
