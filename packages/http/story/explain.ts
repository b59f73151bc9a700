import { quote } from "../../core/errors.ts";
import { describeOperation } from "../../core/machine/mismatch.ts";
import type { OpenWait, RunRecord } from "../../runtime/types.ts";
import { fieldsOf, itemsOf, textsOf } from "./unknown-json.ts";
import type { Span } from "./span.ts";
import type { Facts } from "./facts.ts";
import { Timeline } from "./timeline.ts";
import { formatDuration, formatRelative } from "./format.ts";

export interface Explanation {
  /** `trouble` needs a repair, and `attention` a person or a worker. */
  readonly tone: "fine" | "attention" | "trouble";
  /** What the run waits for, or why it stopped. Names are quoted and escaped; an error's own text is not. */
  readonly sentence: string;
  /** What to do about it, if anything. */
  readonly advice?: string;
  /** The operation that the advice calls for. */
  readonly action?: "send" | "approve" | "retry" | "start-worker";
}

/** Workers poll, so a run that has been due for less than this is not neglected yet. */
const OVERDUE_MS = 15_000;
const NAMED_MAX = 3;

function listOf(names: readonly string[], last = "and"): string {
  const unique = [...new Set(names)];
  const shown = unique.slice(0, NAMED_MAX).map(quote);
  if (unique.length > NAMED_MAX) shown.push(`${unique.length - NAMED_MAX} more`);
  return shown.length > 1 ? `${shown.slice(0, -1).join(", ")} ${last} ${shown.at(-1)}` : shown.join("");
}

const withStop = (text: string) => (/[.!?…]$/.test(text) ? text : `${text}.`);
const plural = (items: readonly unknown[], noun: string) => (items.length === 1 ? noun : `${noun}s`);
const nameOf = (span: Span) => span.name;

export function isApproval({ meta }: Pick<OpenWait, "meta">): boolean {
  const { kind, source } = fieldsOf(meta);
  return kind === "approval" && (source === "agent" || source === "graph" || source === "workflow");
}

/** Says where a run stands at `now`. With its timeline, it can name the steps and children too. */
export function explain(run: RunRecord, now: number, known?: Timeline | Facts): Explanation {
  const timeline = known instanceof Timeline ? known : undefined;
  const isFinished = run.status === "completed" || run.status === "failed" || run.status === "cancelled";
  const isCancelling = !isFinished && known?.isCancelRequested === true;
  if (run.status === "blocked" || (run.blocked && isFinished && known?.isUnderWay)) {
    const story = explainBlocked(run);
    if (!isCancelling) return story;
    return { ...story, sentence: `${story.sentence} It is cancelled once it is unblocked, or at once by force.` };
  }
  if (isFinished && !known?.isUnderWay) return explainFinished(run, timeline);
  const wakeAt = run.wakeAt === null ? Number.POSITIVE_INFINITY : Date.parse(run.wakeAt);
  const undoing = `Undoing ${listOf(run.failedCompensations.map(({ step }) => step)) || "its steps"} again.`;
  const asked = isCancelling ? "It is being cancelled." : isFinished ? undoing : undefined;
  const held = asked || run.owner !== null ? undefined : explainHeld(run, now, wakeAt);
  if (held && run.heldBy === "rate" && run.waits.length > 0) {
    const waiting = explainWaiting(run, now, timeline);
    return { ...waiting, sentence: `${held.sentence} ${waiting.sentence}` };
  }
  if (held) return held;
  if (now - wakeAt >= OVERDUE_MS) {
    const story = explainNeglected(run, now - wakeAt);
    return asked ? { ...story, sentence: `${asked} ${story.sentence}` } : story;
  }
  if (asked) return { tone: "fine", sentence: asked };

  const open = timeline?.open ?? [];
  if (run.status === "running") {
    const working = open.filter(({ attempts }) => attempts);
    const undone = working.filter(({ kind }) => kind === "compensation");
    const steps = undone.length > 0 ? undone : working;
    const what = undone.length > 0 ? " the compensation of" : "";
    const doing = steps.length > 0 ? `${what} ${plural(steps, "step")} ${listOf(steps.map(nameOf))}` : "";
    return { tone: "fine", sentence: `Running${doing}${run.owner === null ? "" : ` on ${quote(run.owner)}`}.` };
  }
  if (run.status === "pending") return { tone: "fine", sentence: "Queued for the next free worker." };
  if (wakeAt <= now) return { tone: "fine", sentence: "Ready to go on, with the next free worker." };
  if (run.status === "sleeping") return { tone: "fine", sentence: `Asleep, and wakes ${formatRelative(wakeAt, now)}.` };
  if (run.status === "retrying") return explainRetrying(open, formatRelative(wakeAt, now));
  const sealed = known && "sealedWaits" in known ? known.sealedWaits : undefined;
  if (sealed?.length) return { tone: "fine", sentence: `Waiting for ${listOf(sealed)}. Its content is sealed.` };
  return explainWaiting(run, now, timeline);
}

/** A hold that has ended is no reason any more: the run then waits for a worker like any other. */
function explainHeld({ heldBy, group, workflow }: RunRecord, now: number, wakeAt: number): Explanation | undefined {
  if (!heldBy || (heldBy !== "concurrency" && wakeAt <= now)) return undefined;
  const when = Number.isFinite(wakeAt) ? formatRelative(wakeAt, now) : "later";
  const held = (sentence: string, advice?: string): Explanation => ({
    tone: "fine",
    sentence,
    ...(advice && { advice }),
  });
  switch (heldBy) {
    case "start":
      return held(`Held until its start time, ${when}.`);
    case "debounce":
      return held(`Held by its debounce. It starts ${when}, unless another start puts that off.`);
    case "rate":
      return held(`Held by a step's rate limit, and goes on or asks again ${when}.`);
    case "concurrency":
      return held(
        `Held by the concurrency limit of ${quote(workflow)}${group ? `, in the group ${quote(group)}` : ""}.`,
        "It goes on in its turn, when a run that has a slot parks or ends.",
      );
    default:
      return held(`Held by ${quote(heldBy)}.`);
  }
}

function explainNeglected(run: RunRecord, lateMs: number): Explanation {
  const late = formatDuration(lateMs - (lateMs % 1000));
  return {
    tone: "attention",
    sentence:
      run.owner === null
        ? `Due for ${late}, and no worker has taken it.`
        : `Its worker, ${quote(run.owner)}, let the lease end ${late} ago, and no other has taken over.`,
    advice: `Start a worker that has the workflow ${quote(run.workflow)}, or add capacity if yours are busy.`,
    action: "start-worker",
  };
}

function explainRetrying(open: readonly Span[], when: string): Explanation {
  const [step] = open.filter(({ state }) => state === "retrying").sort((a, b) => (a.until ?? 0) - (b.until ?? 0));
  if (!step) return { tone: "fine", sentence: `A step failed, and is tried again ${when}.` };
  const what = `${step.kind === "step" ? "Step" : "Undoing"} ${quote(step.name)}`;
  const why = step.error ? `: ${withStop(step.error.message)}` : ".";
  return { tone: "fine", sentence: `${what} failed, and attempt ${step.attempts?.length} starts ${when}${why}` };
}

function explainWaiting({ waits }: RunRecord, now: number, timeline: Timeline | undefined): Explanation {
  const open = timeline?.open ?? [];
  if (waits.length === 0) {
    const children = open.flatMap(({ childRunId }) => childRunId ?? []);
    if (children.length === 0) return { tone: "fine", sentence: "Waiting for a child run to finish." };
    return {
      tone: "fine",
      sentence: `Waiting for the child ${plural(children, "run")} ${listOf(children)} to finish.`,
      advice: "If this takes too long, look at what the child waits for.",
    };
  }
  const approvals = waits.filter(isApproval);
  const named = approvals.length > 0 ? approvals : waits;
  const deadline = named.reduce((first, { until }) => Math.min(first, until ? Date.parse(until) : first), Infinity);
  const limit = deadline === Infinity ? ", with no deadline" : `, and times out ${formatRelative(deadline, now)}`;
  if (approvals.length > 0) {
    const sentence = `Waiting for approval${subjectOf(approvals)}${limit}.`;
    return { tone: "attention", sentence, advice: "Approve, edit or reject it.", action: "approve" };
  }
  const names = [...new Set(waits.map(({ name }) => name))];
  const sentence = `Waiting for the ${plural(names, "event")} ${listOf(names)}${limit}.`;
  const last = timeline?.spans.findLast(
    ({ name, kind, state }) =>
      names.includes(name) && (kind === "delivery" || (kind === "wait" && state === "completed")),
  );
  if (last?.state === "rejected") {
    const advice = `The last ${quote(last.name)} was rejected. ${withStop(last.note ?? "It failed its schema")}`;
    return { tone: "attention", sentence, advice, action: "send" };
  }
  const advice = names.length === 1 ? "Send the event to let it go on." : "Send one of them to let it go on.";
  return { tone: "fine", sentence, advice, action: "send" };
}

function subjectOf(approvals: readonly OpenWait[]): string {
  const metas = approvals.map(({ meta }) => fieldsOf(meta));
  const tools = textsOf(metas.flatMap(({ calls }) => itemsOf(calls)).map((call) => fieldsOf(call).toolName));
  if (tools.length > 0) return ` to call ${listOf(tools)}`;
  const messages = textsOf(metas.map(({ request, title }) => title ?? fieldsOf(request).message));
  return messages.length > 0 ? ` of ${listOf(messages)}` : "";
}

/** What the code threw in a replay, quoted. Only the worker's message has it. */
export function thrownByCode({ blocked }: Pick<RunRecord, "blocked">): string | undefined {
  return blocked?.mismatch?.reason === "ended"
    ? /, but the code threw ("(?:[^"\\]|\\.)*")/.exec(blocked.message)?.[1]
    : undefined;
}

function explainBlocked({ blocked }: RunRecord): Explanation {
  const tone = "trouble";
  if (blocked?.reason === "crashes") {
    return {
      tone,
      sentence: "Blocked: its workers keep dying before it makes progress.",
      advice: "Find what ends the process in the step that is open, such as running out of memory. Then retry the run.",
      action: "retry",
    };
  }
  if (blocked?.reason !== "nondeterminism") {
    return { tone, sentence: `Blocked. ${withStop(blocked?.message ?? "Its log cannot be read")}` };
  }
  const { mismatch } = blocked;
  if (mismatch?.reason === "foreign-await") {
    return {
      tone,
      sentence: "Blocked: the code awaited something that is not a ctx call.",
      advice: "Move timers, I/O and other promises into ctx.step() and deploy. The run then goes on by itself.",
    };
  }
  if (mismatch?.reason === "schema") {
    return {
      tone,
      sentence: "Blocked: a value in its log no longer passes its schema.",
      advice: "Make the schema accept what was recorded and deploy. The run then goes on by itself.",
    };
  }
  const thrown = thrownByCode({ blocked });
  if (thrown) {
    return {
      tone,
      sentence: `Blocked: the code threw ${thrown} in a replay, where it had gone on before.`,
      advice:
        "Fix the error or roll the code back, and the run goes on by itself. To give it up, cancel it with force.",
    };
  }
  const recorded = mismatch?.recorded[0];
  const asked = mismatch?.asked[0];
  const had = recorded ? describeOperation(recorded) : "nothing more";
  const did = asked ? `asked for ${describeOperation(asked)}` : mismatch?.reason === "ended" ? "returned" : "did not";
  const difference = recorded || asked ? `the log recorded ${had}, but the code ${did}` : "the code and the log differ";
  return {
    tone,
    sentence: `Blocked: ${difference}.`,
    advice:
      "Roll the code back, or guard the change with ctx.patched(), and the run goes on by itself. " +
      "To give it up, cancel it with force.",
  };
}

function explainFinished(run: RunRecord, timeline: Timeline | undefined): Explanation {
  const took = formatDuration(Date.parse(run.finishedAt ?? run.updatedAt) - Date.parse(run.createdAt));
  if (run.status === "completed") return { tone: "fine", sentence: `Completed in ${took}.` };
  const reason = timeline?.end?.type === "run-cancelled" ? timeline.end.data.reason : null;
  const cancelled = `Cancelled after ${took}${reason ? `: ${withStop(reason)}` : "."}`;
  const sentence = run.status === "failed" ? withStop(run.error?.detail || "It failed") : cancelled;
  const undone = run.failedCompensations.map(({ step }) => step);
  if (undone.length > 0) {
    return {
      tone: "trouble",
      sentence: `${sentence} Undoing ${listOf(undone)} failed${run.status === "failed" ? " too" : ""}.`,
      advice: "Fix the cause, then retry: only the compensations that failed run again.",
      action: "retry",
    };
  }
  if (run.status === "cancelled") return { tone: "fine", sentence };
  if (timeline?.end && !timeline.mayRetry) {
    return { tone: "trouble", sentence, advice: "Its steps have been undone. Fix the cause, then start a new run." };
  }
  return { tone: "trouble", sentence, advice: "Fix the cause, then retry: finished steps are kept.", action: "retry" };
}
