import { isProblem } from "../../core/errors.ts";
import {
  type CursorEvent,
  type EventOf,
  type ExternalEvent,
  type FinalEvent,
  type History,
  isExternal,
  type RecordedError,
  type WorkflowEvent,
} from "../../core/log/events.ts";
import { pendingRetry, planRetry } from "../../core/log/queries.ts";
import { operationId, publicId, type Settlement } from "../../core/machine/operation.ts";
import { isOpen, type Span, type SpanKind, type SpanState } from "./span.ts";

type Numbered = { readonly seq: number; readonly at: string; readonly name?: string; readonly data: { n: number } };
type WorkEnd = EventOf<"step-completed" | "step-failed" | "compensation-completed" | "compensation-failed">;

const timeOf = (event: { readonly at: string }): number => Date.parse(event.at);
const instant = (iso: string | undefined) => (iso === undefined ? undefined : Date.parse(iso));
const isFailure = (state: SpanState) => state === "failed" || state === "cancelled";
const idOf = (kind: string, event: Numbered) => operationId(kind, event.name ?? "", event.data.n);

/** What a run did, read from its history alone. It can be given the history piece by piece. */
export class Timeline {
  /** Of the latest generation that was added. */
  start: EventOf<"run-started"> | undefined;
  /** Absent while the run goes on, and again after a retry. */
  end: FinalEvent | undefined;
  isCancelRequested = false;
  /** Rises with every change to a span. */
  revision = 0;

  readonly #spans = new Map<number, Span>();
  readonly #revisions = new Map<number, number>();
  readonly #operations = new Map<string, Span>();
  readonly #open = new Set<Span>();
  readonly #inbox = new Map<number, ExternalEvent>();
  /** The latest generation's events. */
  #cursor: CursorEvent[] = [];
  /** What the run's end cut short, and the failures that a retry may take back. */
  #dropped: Span[] = [];
  readonly #failures = new Map<number, { readonly span: Span; readonly isLate: boolean }>();

  /** Each sequence in order. An inbox entry must come no later than the call that brings the event which uses it. */
  add(events: readonly WorkflowEvent[]): this {
    for (const event of events) if (isExternal(event)) this.#receive(event);
    for (const event of events) {
      if (isExternal(event)) continue;
      const { start } = this;
      // The rows above this mark were copied, and have the source's times.
      if (start && event.seq === start.data.forkedFrom?.length) {
        this.#moment("mark", "forked", { ...start, at: event.at }, { note: `from run ${start.data.forkedFrom.runId}` });
      }
      this.#apply(event);
      this.#cursor.push(event);
    }
    return this;
  }

  /** In the order in which they began. */
  get spans(): Span[] {
    return [...this.#spans.values()].sort((a, b) => a.startedAt - b.startedAt || a.id - b.id);
  }

  get open(): Span[] {
    return [...this.#open];
  }

  span(id: number): Span | undefined {
    return this.#spans.get(id);
  }

  /** Whether its log goes on, or is about to, whatever its row says: a run keeps its status while it undoes again. */
  get isUnderWay(): boolean {
    return this.start !== undefined && (this.end === undefined || pendingRetry(this.#history) !== undefined);
  }

  /** Whether `retryRun` would reopen it, once it has ended. */
  get mayRetry(): boolean {
    if (!this.end || this.isUnderWay) return false;
    try {
      return Boolean(planRetry(this.#history, this.end, undefined));
    } catch (error) {
      if (isProblem(error, "conflict")) return false;
      throw error;
    }
  }

  get #history(): History {
    return { runId: "", cursor: this.#cursor, inbox: [...this.#inbox.values()] };
  }

  /** What became of the delivery with this id. It is `completed` once a wait has taken it. */
  delivery(id: string): Pick<Span, "state" | "note"> | undefined {
    const event = this.#history.inbox.findLast((each) => each.type === "event-received" && each.data.id === id);
    if (!event) return undefined;
    const { state = "completed", note } = this.#spans.get(event.seq) ?? {};
    return { state, note };
  }

  /** A delivery's span is removed when a wait takes it. */
  changesSince(revision: number): { changed: Span[]; removed: number[] } {
    const changed: Span[] = [];
    const removed: number[] = [];
    for (const [id, changedAt] of this.#revisions) {
      if (changedAt <= revision) continue;
      const span = this.#spans.get(id);
      if (span) changed.push(span);
      else removed.push(id);
    }
    return { changed, removed };
  }

  #receive(event: ExternalEvent): void {
    this.#inbox.set(event.seq, event);
    if (event.type === "event-received") {
      this.#moment("delivery", event.name, event, { state: "buffered", value: event.data.payload, by: event.data.by });
    } else if (event.type === "cancel-requested") {
      this.isCancelRequested = true;
      const { force, reason } = event.data;
      this.#moment(
        "mark",
        force ? "cancel forced" : "cancel requested",
        event,
        reason === null ? {} : { note: reason },
      );
    } else if (event.type === "retry-requested") this.#moment("mark", "retry requested", event);
    else if (event.type === "start-folded")
      this.#moment("mark", "start absorbed", event, { note: event.data.runId, value: event.data.input });
  }

  #apply(event: CursorEvent): void {
    switch (event.type) {
      case "run-started":
        this.start = event;
        this.#operations.clear();
        this.#cursor = [];
        return;
      case "step-started":
        return void this.#begin("step", event, "running");
      case "compensation-started":
        return void this.#begin("compensation", event, "running");
      case "child-started":
        return void this.#begin("child", event, "waiting", { childRunId: event.data.runId });
      case "child-restarted": {
        const span = this.#operations.get(idOf("child", event));
        return (
          span &&
          this.#resume(span, timeOf(event), { childRunId: event.data.runId, note: "started again, as a new run" })
        );
      }
      case "compensate-requested":
        return this.#moment("mark", "compensate()", event, { n: event.data.n });
      case "compensate-ended":
      case "feature-required":
        return;
      case "sleep-started":
        return void this.#begin("sleep", event, "waiting", { until: instant(event.data.until) });
      case "event-waiting": {
        const { n, until, meta } = event.data;
        const waitId = publicId({ name: event.name, n }, this.start?.data.generation ?? 0);
        return void this.#begin("wait", event, "waiting", { until: instant(until), meta, waitId });
      }
      case "step-completed":
      case "step-failed":
        return this.#endAttempt("step", event);
      case "compensation-completed":
      case "compensation-failed":
        return this.#endAttempt("compensation", event);
      case "sleep-ended":
        return this.#settle("sleep", event, "completed", event.data.inbox === undefined ? {} : { note: "ended early" });
      case "event-timed-out":
        return this.#settle("wait", event, "timed-out");
      case "event-consumed": {
        const delivery = this.#inbox.get(event.data.inbox);
        if (this.#spans.delete(event.data.inbox)) this.#revisions.set(event.data.inbox, ++this.revision);
        const taken = delivery?.type === "event-received" ? { value: delivery.data.payload, by: delivery.data.by } : {};
        return this.#settle("wait", event, "completed", taken);
      }
      case "event-rejected":
        return this.#change(this.#spans.get(event.data.inbox), { state: "rejected", note: event.data.reason });
      case "child-completed": {
        const result = this.#inbox.get(event.data.inbox);
        const value = result?.type === "child-finished" ? result.data.output : undefined;
        return this.#settle("child", event, "completed", { value, error: undefined });
      }
      case "child-failed": {
        const result = this.#inbox.get(event.data.inbox ?? -1);
        const isCancelled = result?.type === "child-finished" && result.data.status === "cancelled";
        const { error } = event.data;
        if (isCancelled) return this.#settle("child", event, "cancelled", { note: error.message });
        return this.#settle("child", event, "failed", { error });
      }
      case "race-lost":
        return this.#close(this.#operations.get(idOf(event.data.kind, event)), "lost", timeOf(event));
      case "now":
      case "random":
      case "uuid":
        if (event.data.kept !== undefined) return;
        return this.#moment("value", `${event.type}()`, event, { n: event.data.n, value: event.data.value });
      case "memo-recorded":
        return this.#remember(event);
      case "patch-marked":
        return this.#moment("mark", "patched", event, { note: event.name });
      case "run-retried":
        return this.#reopen(event);
      case "run-ending":
        // Steps that have begun are heard out, and children may be. Nothing else outlives the code.
        return this.#drop(event, ({ kind, state }) => kind === "sleep" || kind === "wait" || state === "retrying");
      case "run-continued":
        this.#drop(event, () => true);
        this.#dropped = [];
        return this.#moment("mark", "continued as new", event);
      case "run-completed":
      case "run-failed":
      case "run-cancelled":
        this.end = event;
        this.#drop(event, () => true);
        for (const seq of event.data.unconsumed) {
          const delivery = this.#spans.get(seq);
          if (delivery) this.#dropped.push(delivery);
          this.#change(delivery, { state: "dropped" });
        }
    }
  }

  #change(span: Span | undefined, fields: Partial<Span>): void {
    if (!span) return;
    Object.assign(span, fields);
    if (isOpen(span)) this.#open.add(span);
    else this.#open.delete(span);
    this.#revisions.set(span.id, ++this.revision);
  }

  #moment(kind: SpanKind, name: string, event: WorkflowEvent, fields: Partial<Span> = {}): void {
    const at = timeOf(event);
    const span: Span = { id: event.seq, kind, name, n: 0, state: "completed", startedAt: at, endedAt: at };
    this.#spans.set(span.id, span);
    this.#change(span, fields);
  }

  #begin(kind: SpanKind, event: Numbered, state: SpanState, fields: Partial<Span> = {}): void {
    const at = timeOf(event);
    const earlier = this.#operations.get(idOf(kind, event));
    if (earlier) {
      // After a retry the log starts again what it set aside. A result that is kept stays as it was first recorded.
      const isAnotherTimer = fields.until !== undefined && fields.until !== earlier.until;
      const isKept = earlier.state === "completed" || earlier.state === "timed-out" || isFailure(earlier.state);
      if (!isKept || isAnotherTimer || kind === "compensation") this.#resume(earlier, at, fields);
      return;
    }
    const { seq: id, name = "", data } = event;
    const span: Span = { id, kind, name, n: data.n, state, startedAt: at, endedAt: null };
    this.#spans.set(id, span);
    this.#operations.set(idOf(kind, event), span);
    this.#change(span, state === "running" ? { attempts: [{ startedAt: at, endedAt: null }] } : fields);
  }

  #resume(span: Span, at: number, fields: Partial<Span> = {}): void {
    if (span.kind === "delivery") return this.#change(span, { state: "buffered" });
    if (span.attempts && span.attempts.at(-1)?.endedAt !== null) span.attempts.push({ startedAt: at, endedAt: null });
    this.#change(span, { state: span.attempts ? "running" : "waiting", endedAt: null, error: undefined, ...fields });
  }

  #endAttempt(kind: "step" | "compensation", event: WorkEnd): void {
    const span = this.#operations.get(idOf(kind, event));
    if (!span?.attempts || ("kept" in event.data && !isOpen(span))) return;
    const data: { error?: RecordedError; retryAt?: string; result?: unknown; late?: true; n: number } = event.data;
    const { error } = data;
    const at = timeOf(event);
    const attempt = span.attempts.at(-1);
    if (attempt)
      Object.assign(attempt, { startedAt: Math.min(attempt.startedAt, at), endedAt: at }, error && { error });

    const until = instant(data.retryAt);
    if (until !== undefined) {
      span.attempts.push({ startedAt: until, endedAt: null });
      return this.#change(span, { state: "retrying", until, error });
    }
    const state = span.state === "lost" ? "lost" : error ? "failed" : "completed";
    if (state === "failed") this.#failures.set(event.seq, { span, isLate: data.late === true });
    this.#change(span, { state, endedAt: at, until: undefined, error, value: data.result });
  }

  #settle(kind: SpanKind, event: Settlement, state: SpanState, fields: Partial<Span> = {}): void {
    const span = this.#operations.get(idOf(kind, event));
    if (!span || span.state === "lost" || (event.data.kept !== undefined && !isOpen(span))) return;
    if (isFailure(state)) this.#failures.set(event.seq, { span, isLate: event.data.late === true });
    this.#change(span, { state, endedAt: timeOf(event), ...fields });
  }

  #close(span: Span | undefined, state: "lost" | "dropped", at: number): void {
    if (!span) return;
    const attempt = span.attempts?.at(-1);
    if (attempt?.endedAt === null) {
      if (attempt.startedAt > at) span.attempts?.pop();
      else attempt.endedAt = at;
    }
    this.#change(span, { state, endedAt: at, ...(span.attempts && { until: undefined }) });
  }

  #drop(event: CursorEvent, isDropped: (span: Span) => boolean): void {
    for (const span of this.open.filter(isDropped)) {
      if (span.kind === "compensation" && event.type === "run-ending") continue;
      this.#close(span, "dropped", timeOf(event));
      this.#dropped.push(span);
    }
  }

  #reopen(event: EventOf<"run-retried">): void {
    this.end = undefined;
    const { from } = event.data;
    if (from === undefined) return;
    const at = timeOf(event);
    for (const [seq, { span, isLate }] of this.#failures) {
      if (seq !== from && !(isLate && seq > from)) continue;
      this.#failures.delete(seq);
      // One that began after `from` is resumed by its new start, if the code still asks for it.
      if (span.id < from) this.#resume(span, at);
      else this.#change(span, { state: "dropped" });
    }
    for (const span of this.#dropped.splice(0)) {
      if (span.state === "dropped" && (span.id < from || span.kind === "delivery")) this.#resume(span, at);
    }
  }

  /** A memo's scope is its step's id, or a `memoKey`. A graph's keys start with the step's name; others' may not. */
  #remember({ name, data: { scope, value } }: EventOf<"memo-recorded">): void {
    const steps = this.#operations.has(scope) ? [] : this.open.filter(({ kind }) => kind === "step");
    const span =
      this.#operations.get(scope) ?? steps.find((step) => scope.startsWith(`key:${step.name}#`)) ?? steps.at(-1);
    if (!span) return;
    (span.memos ??= []).push({ name, value });
    this.#change(span, {});
  }
}

export function timelineOf(history: readonly WorkflowEvent[]): Timeline {
  return new Timeline().add(history);
}
