import { formatDuration, isOpen, labelOf, type Row, stateShown } from "../shared.ts";
import { Icon, iconOf } from "../ui/icon.tsx";
import { type Scale, workOf } from "./scale.ts";
import { ticksOf } from "./ticks.ts";

const percent = (fraction: number) => `${(fraction * 100).toFixed(3)}%`;
const between = (from: number, to: number) => ({ left: percent(from), width: percent(Math.max(0, to - from)) });

/** The narrowest fold that is drawn, as a fraction of the width. */
const FOLD_WIDTH_MIN = 0.01;

export function Axis({ scale, start }: { readonly scale: Scale; readonly start: number }) {
  return (
    <div class="axis" aria-hidden="true">
      <div class="track">
        {ticksOf(scale, start).map(({ position, label }) => (
          <span class="tick" style={{ left: percent(position), translate: percent(-position) }}>
            {label}
          </span>
        ))}
      </div>
    </div>
  );
}

export function Folds({ scale }: { readonly scale: Scale }) {
  return (
    <div class="folds" aria-hidden="true">
      <div class="track">
        {scale.folds
          .filter(({ from, to }) => to - from >= FOLD_WIDTH_MIN)
          .map(({ from, to }) => (
            <span class="fold" style={between(from, to)} />
          ))}
      </div>
    </div>
  );
}

/** More attempts than this would only overlap. */
const ATTEMPTS_DRAWN_MAX = 100;

export function Bars({ row, scale, end, isWorking }: { row: Row; scale: Scale; end: number; isWorking: boolean }) {
  const endedAt = row.endedAt ?? end;
  const place = (from: number, to: number) => between(scale.position(from), scale.position(to));
  const work = workOf(row, end, isWorking).slice(-ATTEMPTS_DRAWN_MAX);
  const isMoment = row.kind === "mark" || row.kind === "value" || row.kind === "delivery";
  const lastStart = row.attempts?.at(-1)?.[0] ?? row.startedAt;
  const failedCount = isOpen(row) && (!isWorking || lastStart > end) ? work.length : work.length - 1;
  return (
    <>
      <span class="label">
        <Icon name={iconOf(row)} />
        <span class="name" title={labelOf(row)}>
          {labelOf(row)}
        </span>
        {row.attempts && <span class="tag">{`attempt ${row.attempts.length}`}</span>}
        {row.state !== "completed" && <span class="state">{stateShown(row, isWorking).replace("-", " ")}</span>}
      </span>
      <span class="track">
        {isMoment && <span class="moment" style={{ left: percent(scale.position(row.startedAt)) }} />}
        {!isMoment && (row.attempts || work.length === 0) && (
          <span class={work.length > 0 ? "pause" : "bar idle"} style={place(row.startedAt, endedAt)} />
        )}
        {work.map(([from, to], index) => (
          <span class={index < failedCount ? "bar is-failed" : "bar"} style={place(from, to)} />
        ))}
      </span>
      <span class="took">{isMoment ? "" : formatDuration(endedAt - row.startedAt)}</span>
    </>
  );
}
