import { formatDuration } from "../shared.ts";
import { formatCount } from "../ui/elements.tsx";

const WHEN = new Intl.DateTimeFormat(undefined, {
  weekday: "short",
  hour: "2-digit",
  minute: "2-digit",
  hourCycle: "h23",
});

interface Props {
  readonly from: number;
  readonly bucketMs: number;
  readonly completed: readonly number[];
  readonly failed: readonly number[];
}

/** A bar for each bucket of time, with its failures at the bottom. */
export function Chart({ from, bucketMs, completed, failed }: Props) {
  const peak = Math.max(...completed.map((count, at) => count + (failed[at] ?? 0)));
  const total = (counts: readonly number[]) => formatCount(counts.reduce((sum, count) => sum + count, 0));
  const part = (status: string, count = 0) =>
    count > 0 && <span class={`is-${status}`} style={{ height: `${(100 * count) / peak}%` }} />;
  return (
    <figure class="chart">
      <figcaption>
        <span class="status is-completed">{total(completed)} completed</span>{" "}
        <span class="status is-failed">{total(failed)} failed</span>{" "}
        {peak > 0 && <span class="hint">{`at most ${formatCount(peak)} in ${formatDuration(bucketMs)}`}</span>}
      </figcaption>
      <div class="bars" aria-hidden="true">
        {completed.map((count, at) => (
          <div title={`From ${WHEN.format(from + at * bucketMs)}: ${count} completed, ${failed[at]} failed`}>
            {part("completed", count)}
            {part("failed", failed[at])}
          </div>
        ))}
      </div>
      <div class="ends hint">
        <span>{WHEN.format(from)}</span>
        <span>now</span>
      </div>
    </figure>
  );
}
