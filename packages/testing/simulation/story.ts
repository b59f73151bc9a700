import { quote } from "../../core/errors.ts";
import type { CursorEvent } from "../../core/log/events.ts";
import { describeOperation } from "../../core/machine/mismatch.ts";
import { beginsTurn, isStart, refOfEvent } from "../../core/machine/operation.ts";
import type { Clock } from "../../core/time.ts";

const NAMED_MAX = 4;
const LINES_MAX = 60;

/** An event as a noun, as in `the result of step "charge"`. */
export function describeEvent(event: CursorEvent): string {
  if (isStart(event)) return `the start of ${describeOperation(refOfEvent(event))}`;
  const compensation = (what: string, name: string, n: number) =>
    `the ${what} of ${describeOperation({ kind: "compensation", name, n })}`;
  switch (event.type) {
    case "step-completed":
    case "child-completed":
    case "now":
    case "random":
    case "uuid":
      return `the result of ${describeOperation(refOfEvent(event))}`;
    case "step-failed":
    case "child-failed":
      return `the failure of ${describeOperation(refOfEvent(event))}`;
    case "sleep-ended":
      return `the end of ${describeOperation(refOfEvent(event))}`;
    case "event-consumed":
      return `the event for ${describeOperation(refOfEvent(event))}`;
    case "event-timed-out":
      return `the timeout of ${describeOperation(refOfEvent(event))}`;
    case "race-lost":
      return `the race lost by ${describeOperation(refOfEvent(event))}`;
    case "event-rejected":
      return `the rejection of an event ${quote(event.name)}`;
    case "memo-recorded":
      return `the memo ${quote(event.name)}`;
    case "patch-marked":
      return `the patch ${quote(event.name)}`;
    case "compensation-started":
      return compensation("start", event.name, event.data.n);
    case "compensation-completed":
      return compensation("result", event.name, event.data.n);
    case "compensation-failed":
      return compensation("failure", event.name, event.data.n);
    default:
      return RUN_EVENTS[event.type] ?? `the event ${event.type}`;
  }
}

const RUN_EVENTS: Readonly<Record<string, string>> = {
  "run-started": "a new generation",
  "run-ending": "the end of the code",
  "run-retried": "a retry of the run",
  "run-continued": "continueAsNew",
  "run-completed": "the run's completion",
  "run-failed": "the run's failure",
  "run-cancelled": "the run's cancellation",
};

export function describeEvents(events: readonly CursorEvent[]): string {
  const named = events.slice(0, NAMED_MAX).map(describeEvent).join(", ");
  return events.length > NAMED_MAX ? `${named} and ${events.length - NAMED_MAX} more` : named;
}

/** A commit goes by the work that it would make durable, which is what a crash makes happen again. */
export function describeCommit(events: readonly CursorEvent[], releases: boolean): string {
  if (events.length === 0) return releases ? "the commit that releases the run" : "a commit with no events";
  const results = events.filter(({ type }) => /^(step|compensation)-(completed|failed)$|^memo/.test(type));
  return `the commit of ${describeEvents(results.length > 0 ? results : [events.find(beginsTurn) ?? (events[0] as CursorEvent)])}`;
}

const UNITS = [
  ["d", 86_400_000, Number.POSITIVE_INFINITY],
  ["h", 3_600_000, 24],
  ["m", 60_000, 60],
  ["s", 1000, 60],
  ["ms", 1, 1000],
] as const;

/** Exact, since a millisecond decides whether an event is late. */
function formatOffset(ms: number): string {
  const parts = UNITS.map(([unit, size, wrap]) => [Math.floor(ms / size) % wrap, unit] as const);
  return parts.flatMap(([count, unit]) => (count > 0 ? `${count}${unit}` : [])).join("") || "0s";
}

interface Line {
  readonly at: number;
  readonly text: string;
  readonly isFault: boolean;
}

/** What happened in a simulated run, in order. */
export class Story {
  readonly #lines: Line[] = [];
  readonly #clock: Clock;
  readonly #start: number;

  constructor(clock: Clock) {
    this.#clock = clock;
    this.#start = clock.now();
  }

  tell(text: string, isFault = false): void {
    this.#lines.push({ at: this.#clock.now() - this.#start, text, isFault });
  }

  /** A long story is cut down to its beginning, its end, and what surrounds each fault. */
  lines(): string[] {
    const lines = this.#lines;
    const isShown = (index: number) =>
      lines.length <= LINES_MAX ||
      index < 5 ||
      index >= lines.length - 15 ||
      lines.slice(Math.max(0, index - 6), index + 4).some(({ isFault }) => isFault);
    const rows: [string, string][] = [];
    let skipped = 0;
    let shownAt: number | undefined;
    for (const [index, { at, text, isFault }] of lines.entries()) {
      if (!isShown(index)) {
        skipped++;
        continue;
      }
      if (skipped > 0) rows.push(["", `  (${skipped} more)`]);
      rows.push([at === shownAt ? "" : `+${formatOffset(at)}`, `${isFault ? "!" : " "} ${text}`]);
      skipped = 0;
      shownAt = at;
    }
    const width = Math.max(0, ...rows.map(([time]) => time.length));
    return rows.map(([time, text]) => `${time.padEnd(width)} ${text}`);
  }
}
