import { useLayoutEffect, useRef } from "preact/hooks";
import { useLoaded, view } from "../server.ts";
import { labelOf, type RunView, type StreamEntry, type StreamView } from "../shared.ts";
import { Problem } from "../ui/elements.tsx";

const ENTRIES_KEPT_MAX = 2000;
const VALUE_CHARS_MAX = 2000;

/** Polled, since a browser has only six connections to a server for all of its tabs, and a stream would keep one. */
async function loadOn(run: string, signal: AbortSignal, previous: StreamView | undefined): Promise<StreamView> {
  const next = await view<StreamView>("stream", { run, after: previous?.entries.at(-1)?.id }, signal);
  if (!previous || next.hasGap) return next;
  if (next.entries.length === 0) return previous;
  const entries = [...previous.entries, ...next.entries];
  return { entries: entries.slice(-ENTRIES_KEPT_MAX), hasGap: previous.hasGap || entries.length > ENTRIES_KEPT_MAX };
}

/** A piece of a model's answer. */
function pieceOf({ value }: StreamEntry): string | undefined {
  const { type, delta } = Object(value) as { type?: unknown; delta?: unknown };
  return type === "text-delta" && typeof delta === "string" ? delta : undefined;
}

/** One line for each value, but that a model's pieces of text run together. */
function linesOf(entries: readonly StreamEntry[]) {
  const lines: { id: string; step: string; text: string; isPiece: boolean; isRestart: boolean }[] = [];
  for (const entry of entries) {
    const step = labelOf({ kind: "step", name: entry.step, n: entry.n });
    const [last, piece] = [lines.at(-1), pieceOf(entry)];
    const isRestart = entry.type === "restart";
    if (piece !== undefined && last?.isPiece && last.step === step) last.text += piece;
    else {
      const value = piece ?? (typeof entry.value === "string" ? entry.value : JSON.stringify(entry.value ?? null));
      const short = value.length > VALUE_CHARS_MAX ? `${value.slice(0, VALUE_CHARS_MAX)}…` : value;
      const text = isRestart ? "The step started again. What it wrote above no longer counts." : short;
      lines.push({ id: entry.id, step, text, isPiece: piece !== undefined, isRestart });
    }
  }
  return lines;
}

export function Stream({ view: { run, stage } }: { readonly view: RunView }) {
  const isLive = run.finishedAt === null || stage === "undoing";
  const { data, error } = useLoaded<StreamView>(
    run.createdAt,
    (signal, previous) => loadOn(run.runId, signal, previous),
    isLive ? 500 : undefined,
  );
  const list = useRef<HTMLDivElement>(null);
  const isAtEnd = !list.current || list.current.scrollTop + list.current.clientHeight >= list.current.scrollHeight - 8;
  useLayoutEffect(() => {
    if (isAtEnd) list.current?.scrollTo(0, list.current.scrollHeight);
  }, [data]);
  const lines = linesOf(data?.entries ?? []);
  return (
    <section class="card stream" aria-label="Stream">
      <div class="toolbar">
        <h2>Stream</h2>
        {data?.hasGap && (
          <span class="hint">
            Only the latest values. <code>dacapo stream</code> prints them all.
          </span>
        )}
      </div>
      <Problem error={error} />
      <div ref={list} class="lines" role="log" tabIndex={0}>
        {lines.map(({ id, step, text, isRestart }, at) => (
          <div key={id}>
            <span class="hint">{step !== lines[at - 1]?.step && step}</span>
            <pre class={isRestart ? "hint" : ""}>{text}</pre>
          </div>
        ))}
      </div>
    </section>
  );
}
