import { formatDistinctly, formatDuration } from "../shared.ts";
import type { Scale } from "./scale.ts";

const TICKS = [1, 0.5, 0.25, 0.75];
/** Half the room that a label needs, as a fraction of the width. */
const LABEL_WIDTH = 0.08;

export interface Tick {
  readonly position: number;
  readonly label: string;
}

/** Times since the run's `start`, no two alike. The ends of folds come first, since time jumps there. */
export function ticksOf(scale: Scale, start: number): Tick[] {
  const left = scale.timeAt(0);
  const ends = scale.folds.map(({ to }) => to);
  const placed: number[] = [];
  for (const at of [0, ...ends, ...TICKS]) {
    const isInFold = scale.folds.some(({ from, to }) => at > from && at < to);
    if (!isInFold && placed.every((other) => Math.abs(other - at) >= 2 * LABEL_WIDTH)) placed.push(at);
  }
  placed.sort((a, b) => a - b);
  const offsets = placed.map((at) => Math.round(scale.timeAt(at) - left));
  const labels = formatDistinctly(offsets);
  return placed.flatMap((position, index) => {
    if (offsets.indexOf(offsets[index] as number) < index) return [];
    if (position === 0) return { position, label: left > start ? formatDuration(left - start) : "0" };
    return { position, label: `${left > start ? "+" : ""}${labels[index]}` };
  });
}
