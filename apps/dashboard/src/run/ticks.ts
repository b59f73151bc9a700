import { formatDistinctly, formatDuration } from "../shared.ts";
import type { Fold, Scale } from "./scale.ts";

const TICKS = [0, 0.25, 0.5, 0.75, 1];
/** The room that a label needs, as a fraction of the width. */
const LABEL_WIDTH = 0.07;

export interface Tick {
  readonly position: number;
  readonly label: string;
}

/** What an axis says: times since the run's `start`, no two alike, and the folds that are wide enough for a label. */
export function labelsOf(scale: Scale, start: number): { ticks: Tick[]; folds: Fold[] } {
  const left = scale.timeAt(0);
  const folds = scale.folds.filter(({ from, to }) => to - from >= LABEL_WIDTH);
  const free = TICKS.filter((at) => folds.every(({ from, to }) => at < from - LABEL_WIDTH || at > to + LABEL_WIDTH));
  const offsets = free.map((at) => Math.round(scale.timeAt(at) - left));
  const labels = formatDistinctly(offsets);
  const ticks = free.flatMap((position, index) => {
    if (offsets.indexOf(offsets[index] as number) < index) return [];
    if (position === 0) return { position, label: left > start ? formatDuration(left - start) : "0" };
    return { position, label: `${left > start ? "+" : ""}${labels[index]}` };
  });
  return { ticks, folds };
}
