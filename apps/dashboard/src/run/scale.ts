import type { Row } from "../shared.ts";

/** A stretch in which no step ran, drawn shorter than it was. Positions are fractions of the width. */
export interface Fold {
  readonly from: number;
  readonly to: number;
  readonly ms: number;
}

export interface Scale {
  /** From 0 at the run's start to 1 at its end. */
  position(at: number): number;
  timeAt(position: number): number;
  readonly folds: readonly Fold[];
}

/** The most that one idle stretch takes, as a share of all the time in which steps ran. */
const IDLE_SHARE = 1 / 5;
/** A shorter pause is never folded. */
const FOLD_MS_MIN = 1000;

type Interval = readonly [from: number, to: number];

/** When a step's body ran. An open attempt counts only once it is due, and while a worker holds the run. */
export function workOf(row: Row, end: number, isWorking: boolean): Interval[] {
  if (row.kind !== "step" && row.kind !== "compensation") return [];
  const attempts = row.attempts ?? [[row.startedAt, row.endedAt]];
  return attempts.flatMap(([from, to]) =>
    to !== null || (isWorking && from <= end) ? [[from, to ?? end] as const] : [],
  );
}

/** Linear in time, except that idle stretches are folded: beside a week's sleep, no step would be a pixel wide. */
export function scaleOf(rows: readonly Row[], start: number, end: number, isWorking: boolean): Scale {
  const clamp = (at: number) => Math.min(Math.max(at, start), end);
  const busy: Interval[] = [[end, end]];
  for (const row of rows) {
    const work = workOf(row, end, isWorking);
    for (const [from, to] of work) busy.push([clamp(from), clamp(Math.max(from, to))]);
    if (work.length > 0) continue;
    for (const at of [row.startedAt, row.endedAt ?? end]) busy.push([clamp(at), clamp(at)]);
  }
  busy.sort((a, b) => a[0] - b[0]);

  const gaps: Interval[] = [];
  let reached = start;
  let idleMs = 0;
  for (const [from, to] of busy) {
    if (from - reached >= FOLD_MS_MIN) {
      gaps.push([reached, from]);
      idleMs += from - reached;
    }
    reached = Math.max(reached, to);
  }
  const foldedMs = Math.max((end - start - idleMs) * IDLE_SHARE, 1);
  const folded = gaps.filter(([from, to]) => to - from > 2 * foldedMs);

  // The corners of a piecewise linear map from times to widths.
  const times = [start];
  const widths = [0];
  for (const [from, to] of folded) {
    const width = (widths.at(-1) as number) + from - (times.at(-1) as number);
    times.push(from, to);
    widths.push(width, width + foldedMs);
  }
  widths.push((widths.at(-1) as number) + end - (times.at(-1) as number));
  times.push(end);

  const total = widths.at(-1) || 1;
  const position = (at: number) => interpolate(times, widths, clamp(at)) / total;
  return {
    position,
    timeAt: (fraction) => interpolate(widths, times, fraction * total),
    folds: folded.map(([from, to]) => ({ from: position(from), to: position(to), ms: to - from })),
  };
}

function interpolate(xs: readonly number[], ys: readonly number[], x: number): number {
  let low = 0;
  let high = xs.length - 1;
  while (high - low > 1) {
    const middle = (low + high) >> 1;
    if ((xs[middle] as number) <= x) low = middle;
    else high = middle;
  }
  const [x0, x1, y0, y1] = [xs[low], xs[high], ys[low], ys[high]] as [number, number, number, number];
  return x1 === x0 ? y1 : Math.min(y1, y0 + ((y1 - y0) * (x - x0)) / (x1 - x0));
}
