import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { useKeys } from "../keys.ts";
import { replace, runLink } from "../route.ts";
import type { Query } from "../server.ts";
import { isOpen, labelOf, type Row, type RunView } from "../shared.ts";
import { formatCount } from "../ui/elements.tsx";
import { Search } from "../ui/search.tsx";
import { Axis, Bars, Folds } from "./bars.tsx";
import { scaleOf } from "./scale.ts";

/** As in run.css. Rows of one height let a list of any length draw only what is in view. */
const ROW_PX = 30;
const SPARE_ROWS = 10;
/** With more rows than this every bar would be a sliver, so the axis spans only the rows in view. */
const WHOLE_ROWS_MAX = 100;

const isTroubled = (row: Row) => row.attempts !== undefined || ["failed", "rejected", "timed-out"].includes(row.state);

interface Props {
  readonly view: RunView;
  readonly query: Query;
  readonly selected: Row | undefined;
  readonly onSelect: (id: number | undefined) => void;
}

export function Waterfall({ view, query, selected, onSelect }: Props) {
  const { run, rows: allRows, now, startedAt } = view;
  const { filter = "", only } = query;
  const rows = useMemo(() => {
    const wanted = filter.trim().toLowerCase();
    return allRows.filter(
      (row) => (!only || isTroubled(row)) && (!wanted || labelOf(row).toLowerCase().includes(wanted)),
    );
  }, [allRows, filter, only]);
  const end = Math.max(
    startedAt,
    run.finishedAt === null || view.stage === "undoing" ? now : Date.parse(run.finishedAt),
  );
  const isWorking = run.status === "running" || (view.stage === "undoing" && run.owner !== null);

  const at = useMemo(() => (selected ? rows.indexOf(selected) : -1), [rows, selected]);
  const { list, top, bottom, onScroll } = useWindow(rows, at);
  const [first, last] = [Math.max(0, top - SPARE_ROWS), bottom + SPARE_ROWS];
  const inView = rows.slice(top, bottom);
  const scale =
    allRows.length > WHOLE_ROWS_MAX && inView[0]
      ? scaleOf(
          inView,
          inView[0].startedAt,
          Math.max(inView[0].startedAt, ...inView.map((row) => row.endedAt ?? end)),
          isWorking,
        )
      : scaleOf(allRows.slice(0, WHOLE_ROWS_MAX), startedAt, end, isWorking);

  const moveTo = (index: number) => onSelect(rows[Math.min(Math.max(index, 0), rows.length - 1)]?.id);
  const move = (by: number) => {
    moveTo(at === -1 ? Math.ceil((list.current?.scrollTop ?? 0) / ROW_PX) : at + by);
    list.current?.focus({ preventScroll: true });
    list.current?.scrollIntoView({ block: "nearest" });
  };
  useKeys({ j: () => move(1), k: () => move(-1), Escape: selected && (() => onSelect(undefined)) });
  const onKeyDown = (event: KeyboardEvent) => {
    const by = { ArrowDown: 1, ArrowUp: -1, PageDown: 15, PageUp: -15 }[event.key];
    if (by !== undefined) move(by);
    else if (event.key === "Home" || event.key === "End") moveTo(event.key === "Home" ? 0 : rows.length);
    else if (event.key === "Enter") document.querySelector<HTMLElement>("a.child-run")?.click();
    else return;
    event.preventDefault();
  };
  const change = (changed: Query) => replace(runLink(run.runId, { ...query, ...changed }));

  return (
    <section class="card waterfall" aria-label="Timeline">
      <div class="toolbar">
        <h2>Timeline</h2>
        <span class="hint">
          {rows.length < allRows.length && `${formatCount(rows.length)} of `}
          {formatCount(allRows.length)} {allRows.length === 1 ? "row" : "rows"}
        </span>
        <label class="check">
          <input type="checkbox" checked={Boolean(only)} onChange={() => change({ only: only ? "" : "problems" })} />
          Problems only
        </label>
        <Search
          label="Filter by name"
          value={filter}
          onInput={(text) => change({ filter: text })}
          onLeave={() => move(1)}
        />
      </div>
      <Axis scale={scale} start={startedAt} />
      <div
        ref={list}
        class="rows"
        role="listbox"
        aria-label="Steps, waits and children"
        aria-activedescendant={at >= first && at < last ? `row-${selected?.id}` : undefined}
        tabIndex={0}
        onScroll={onScroll}
        onKeyDown={onKeyDown}
      >
        <div class="canvas" style={{ height: `${rows.length * ROW_PX}px` }}>
          <Folds scale={scale} />
          {rows.slice(first, last).map((row, index) => (
            <div
              key={row.id}
              id={`row-${row.id}`}
              class={`row is-${row.state} kind-${row.kind}`}
              role="option"
              aria-selected={row === selected}
              aria-posinset={first + index + 1}
              aria-setsize={rows.length}
              style={{ top: `${(first + index) * ROW_PX}px` }}
              onClick={() => onSelect(row === selected ? undefined : row.id)}
            >
              <Bars row={row} scale={scale} end={end} isWorking={isWorking} />
            </div>
          ))}
        </div>
        {rows.length === 0 && (
          <p class="hint">{allRows.length > 0 ? "No row matches." : "The run has recorded nothing yet."}</p>
        )}
      </div>
    </section>
  );
}

/** Which rows to draw. It opens on what needs looking at, keeps the selection in view, and follows a growing end. */
function useWindow(rows: readonly Row[], selectedAt: number) {
  const list = useRef<HTMLDivElement>(null);
  const [topRow, setTopRow] = useState(0);
  const drawn = useRef(0);
  const onScroll = () => setTopRow(Math.floor((list.current?.scrollTop ?? 0) / ROW_PX));

  useLayoutEffect(() => {
    const element = list.current as HTMLDivElement;
    const wasAtEnd = element.scrollTop + element.clientHeight >= (drawn.current - 1) * ROW_PX;
    if (drawn.current === 0) {
      const notable = selectedAt >= 0 ? selectedAt : rows.findLastIndex((row) => isOpen(row) || row.state === "failed");
      const isInView = (notable + 1) * ROW_PX <= element.clientHeight;
      element.scrollTop = isInView ? 0 : notable * ROW_PX - element.clientHeight / 2;
    } else if (wasAtEnd && selectedAt === -1 && rows.length > drawn.current) element.scrollTop = element.scrollHeight;
    drawn.current = rows.length;
    onScroll();
  }, [rows.length]);

  useLayoutEffect(() => {
    const element = list.current as HTMLDivElement;
    if (selectedAt === -1) return;
    const top = selectedAt * ROW_PX;
    element.scrollTop = Math.min(top, Math.max(element.scrollTop, top + ROW_PX - element.clientHeight));
    onScroll();
  }, [selectedAt]);

  const bottom = topRow + Math.ceil((list.current?.clientHeight ?? innerHeight) / ROW_PX) + 1;
  return { list, top: topRow, bottom, onScroll };
}
