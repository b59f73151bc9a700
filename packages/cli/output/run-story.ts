import { isSealedMember } from "../../core/store/envelope.ts";
import { type Explanation, formatDuration, formatRelative, labelOf, type Span } from "../../http/story/index.ts";
import { stageOf, stateShown, type Timeline } from "../../http/story/index.ts";
import type { RunRecord } from "../../runtime/types.ts";
import type { Hint, Invocation } from "../invocation.ts";
import { type Printer, type Style, styled, type Text } from "./printer.ts";
import { count, shorten } from "./safe-text.ts";

const SPANS_AT_START = 10;
const SPANS_AT_END = 40;
const VALUE_CHARS_MAX = 200;
const NAME_CHARS_MAX = 60;

const STYLES: Partial<Record<string, Style>> = {
  cancelling: "yellow",
  undoing: "yellow",
  completed: "green",
  failed: "red",
  blocked: "red",
  rejected: "red",
  retrying: "yellow",
  "timed-out": "yellow",
  running: "cyan",
  waiting: "cyan",
  sleeping: "cyan",
  cancelled: "dim",
  lost: "dim",
  dropped: "dim",
};

export const statusText = (status: string): Text => styled(STYLES[status], status);

const valueText = (value: unknown) => shorten(JSON.stringify(value) ?? "", VALUE_CHARS_MAX);

/** The command that follows the advice. */
function nextCommand({ action }: Explanation, { runId, waits }: RunRecord, hint: Hint): string | undefined {
  if (action === "retry") return hint("retry", runId);
  if (action === "start-worker") return hint("worker");
  if (action === "approve") return hint("approvals", "--run", runId);
  return action && waits[0] && hint("send", runId, waits[0].name, "--payload", "JSON");
}

function detailOf(span: Span, now: number): string {
  const { attempts = [], error, until, childRunId, by, note, value, meta, endedAt } = span;
  const verb = span.kind === "sleep" ? "wakes" : span.kind === "wait" ? "times out" : "next";
  const details = [
    attempts.length > 1 && `attempt ${attempts.length}`,
    endedAt === null && until !== undefined && `${verb} ${formatRelative(until, now)}`,
    childRunId !== undefined && `run ${childRunId}`,
    by !== undefined && `by ${by}`,
    note && shorten(note, VALUE_CHARS_MAX),
    error && span.state !== "completed" && shorten(`${error.name}: ${error.message}`, VALUE_CHARS_MAX),
    value === undefined || value === null
      ? endedAt === null && meta !== undefined && valueText(meta)
      : valueText(value),
  ];
  return details.filter(Boolean).join(", ");
}

function printTimeline(out: Printer, run: RunRecord, timeline: Timeline, now: number, all: boolean): void {
  const { spans, start } = timeline;
  if (spans.length === 0 || !start) return;
  const rows: Text[][] = [];
  let skipped = 0;
  for (const [index, span] of spans.entries()) {
    const isInMiddle = index >= SPANS_AT_START && index < spans.length - SPANS_AT_END;
    if (!all && isInMiddle && span.state === "completed") {
      skipped++;
      continue;
    }
    const isMoment = span.kind === "mark" || span.kind === "delivery" || span.kind === "value";
    rows.push([
      styled("dim", `+${formatDuration(span.startedAt - Date.parse(start.at))}`),
      styled("dim", span.kind === "mark" ? "run" : span.kind),
      shorten(labelOf(span), NAME_CHARS_MAX),
      span.kind === "mark" ? "" : statusText(stateShown(span, run.owner !== null)),
      isMoment ? "" : formatDuration((span.endedAt ?? now) - span.startedAt),
      detailOf(span, now),
    ]);
  }
  out.line();
  out.table(["AT", "KIND", "NAME", "STATE", "TOOK", "DETAIL"], rows);
  if (skipped > 0)
    out.line(styled("dim", `${count(skipped, "completed row")} in the middle left out: --all shows them.`));
}

export interface Story {
  readonly run: RunRecord;
  readonly explanation: Explanation;
  /** Absent when the log cannot be read. */
  readonly timeline: Timeline | undefined;
  readonly now: number;
}

export function printStory({ out, hint }: Invocation, { run, explanation, timeline, now }: Story, all: boolean): void {
  const { sentence, advice, tone } = explanation;
  const command = nextCommand(explanation, run, hint);
  out.line(styled("bold", run.runId), "  ", run.workflow, "  ", statusText(stageOf(run, timeline)));
  out.line();
  out.field("", sentence, tone === "trouble" ? "red" : tone === "attention" ? "yellow" : undefined);
  if (advice) out.field("", advice);
  if (command) out.line(styled("cyan", `  ${command}`));
  out.line();

  const when = (iso: string | null) => iso && `${iso} (${formatRelative(Date.parse(iso), now)})`;
  const { start, end } = timeline ?? {};
  const facts = {
    key: run.key,
    parent: run.parent,
    "fork of": start?.data.forkedFrom?.runId,
    group: run.group,
    priority: Boolean(run.priority) && String(run.priority),
    tags: Object.entries(run.tags ?? {})
      .map(([name, value]) => `${name}=${value}`)
      .join("  "),
    state: isSealedMember(run.state) ? "sealed" : run.state != null && valueText(run.state),
    started: when(run.createdAt),
    finished: when(run.finishedAt),
    continued: run.generation > 0 && `${count(run.generation, "time")}; the timeline is that of the latest`,
    input: start && start.data.input !== null && valueText(start.data.input),
    output: end?.type === "run-completed" && valueText(end.data.output),
    blocked: run.blocked?.message,
  };
  for (const [name, text] of Object.entries(facts)) if (text) out.field(styled("dim", name.padEnd(11)), text);
  if (timeline) printTimeline(out, run, timeline, now, all);
}
