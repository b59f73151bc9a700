import type { ScheduleRecord } from "../../runtime/schedules/list.ts";
import type { Span } from "./span.ts";

const UNITS = [
  ["d", 86_400_000],
  ["h", 3_600_000],
  ["m", 60_000],
  ["s", 1000],
] as const;

/** As in `850ms`, `4.2s` or `3d 4h`. What is smaller than the second unit is cut off. */
export function formatDuration(ms: number): string {
  const whole = Math.max(0, Math.floor(ms));
  if (whole < 1000) return `${whole}ms`;
  if (whole < 10_000) return `${Math.floor(whole / 100) / 10}s`;
  const index = UNITS.findIndex(([, size]) => whole >= size);
  const [unit, size] = UNITS[index] as (typeof UNITS)[number];
  const [smallUnit, smallSize] = UNITS[index + 1] ?? ["", size];
  const rest = Math.floor((whole % size) / smallSize);
  return `${Math.floor(whole / size)}${unit}${rest > 0 ? ` ${rest}${smallUnit}` : ""}`;
}

/** The first `count` units of a whole number of milliseconds. */
function inUnits(ms: number, count: number): string {
  const parts = [...UNITS, ["ms", 1] as const].map(([unit, size], index) => {
    const amount = Math.floor((ms % (UNITS[index - 1]?.[1] ?? Infinity)) / size);
    return amount > 0 ? `${amount}${unit}` : "";
  });
  const first = parts.findIndex(Boolean);
  return (
    parts
      .slice(first, first + count)
      .filter(Boolean)
      .join(" ") || "0ms"
  );
}

/** Durations with as many units as it takes for different ones to read differently. */
export function formatDistinctly(durations: readonly number[]): string[] {
  const whole = durations.map((ms) => Math.max(0, Math.round(ms)));
  let labels = whole.map(formatDuration);
  for (let count = 2; new Set(labels).size < new Set(whole).size; count++) {
    const repeated = new Set(labels.filter((label, at) => whole[labels.indexOf(label)] !== whole[at]));
    labels = labels.map((label, at) =>
      repeated.has(label) || count > 5 ? inUnits(whole[at] as number, count) : label,
    );
  }
  return labels;
}

/** As in `in 2h 5m`, `30s ago` or `just now`. From ten minutes on, seconds are left out. */
export function formatRelative(at: number, now: number): string {
  const exact = Math.abs(at - now);
  const distance = exact - (exact % (exact < 600_000 ? 1000 : 60_000));
  if (distance === 0) return at > now ? "in a moment" : "just now";
  return at > now ? `in ${formatDuration(distance)}` : `${formatDuration(distance)} ago`;
}

/** As in `0 9 * * MON (Europe/Paris)` or `every 15m`. */
export function describeTiming({
  cron,
  timezone,
  everyMs,
}: Pick<ScheduleRecord, "cron" | "timezone" | "everyMs">): string {
  if (cron !== null) return `${cron} (${timezone})`;
  return everyMs === null ? "unknown" : `every ${inUnits(everyMs, Infinity)}`;
}

/** A span's name, with the call's number from the second on. The name is the user's text, unescaped. */
export function labelOf({ kind, name, n }: Pick<Span, "kind" | "name" | "n">): string {
  const label = kind === "sleep" ? "sleep" : kind === "compensation" ? `undo ${name}` : name;
  return n === 0 ? label : `${label} (${n + 1})`;
}

/** Characters that show as nothing or as a plain space, or that reorder the text around them. */
const INVISIBLE = /(?![ \n])[\p{Cc}\p{Cf}\p{Z}\p{Default_Ignorable_Code_Point}\u2800]/gu;

/** With such characters as escapes, for what someone is asked to approve. JSON stays the same value. */
export function revealInvisible(text: string): string {
  const escape = (unit: string) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`;
  return text.replace(INVISIBLE, (char) => char.replace(/./gs, escape));
}
