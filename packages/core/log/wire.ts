import * as S from "effect/Schema";

// The wire format. `pnpm spec` makes the JSON Schema and wire-checks.ts from it, and the package imports only those.

const optional = S.optionalKey;
const Count = S.Int.check(S.isGreaterThanOrEqualTo(0));
const Time = S.String.check(
  S.isPattern(/^\d{4}-(?:0[1-9]|1[0-2])-(?:0[1-9]|[12]\d|3[01])T(?:[01]\d|2[0-3]):[0-5]\d:[0-5]\d\.\d{3}Z$/u),
);

/** The places in a value that hold what JSON has no form for: a path and the name of a type. */
const Revivals = S.Array(S.Tuple([S.Array(S.Union([S.String, Count])), S.String]));

/** Beside every user value. No codec is defined yet. */
const valueNotes = { revive: optional(Revivals), codec: optional(S.String) };

interface RecordedError {
  readonly name: string;
  readonly message: string;
  readonly stack?: string;
  readonly fields?: { readonly [field: string]: unknown };
  readonly cause?: RecordedError;
  readonly errors?: readonly RecordedError[];
}

const NestedError = S.suspend((): S.Codec<RecordedError> => RecordedError);
const RecordedError: S.Codec<RecordedError> = S.Struct({
  name: S.String,
  message: S.String,
  stack: optional(S.String),
  fields: optional(S.Record(S.String, S.Unknown)),
  cause: optional(NestedError),
  errors: optional(S.Array(NestedError)),
}).annotate({ identifier: "RecordedError" });

const Problem = S.Struct({ type: S.String, title: S.String, status: S.Int, detail: S.String });
const Tags = S.Record(S.String, S.String);
const StepRef = S.Struct({ step: S.String, n: Count });
const FailedCompensation = S.Struct({ ...StepRef.fields, error: RecordedError });

const envelope = { v: S.Literal(2), seq: Count, at: Time };

const event = <const Type extends string, const Data extends S.Struct.Fields>(type: Type, data: Data) =>
  S.Struct({ ...envelope, type: S.Literal(type), data: S.Struct(data) });

const named = <const Type extends string, const Data extends S.Struct.Fields>(type: Type, data: Data) =>
  S.Struct({ ...envelope, type: S.Literal(type), name: S.String, data: S.Struct(data) });

/** `n` counts the calls of this kind and name, from 0. */
const started = { n: Count };

const settled = {
  n: Count,
  /** The code did not see it, because the operation had lost a race or the code had ended. It begins no turn. */
  late: optional(S.Literal(true)),
  /** The `seq` of the settlement that this one repeats after a retry. Nothing ran again. */
  kept: optional(Count),
};

/** With `retryAt`, another attempt follows and the failure settles nothing. */
const failedAttempt = { ...settled, attempt: Count, error: RecordedError, retryAt: optional(Time) };

const failure = {
  error: RecordedError,
  problem: Problem,
  /** The `seq` from which `retryRun` sets the log aside. */
  retryFrom: Count,
};

const final = {
  /** The `seq` of each delivery that nobody consumed. */
  unconsumed: S.Array(Count),
  failedCompensations: optional(S.Array(FailedCompensation)),
};

export const CursorEvent = S.Union([
  event("run-started", {
    workflow: S.String,
    input: S.Unknown,
    ...valueNotes,
    nonce: S.String,
    generation: Count,
    key: optional(S.String),
    /** `heard` is the length of the parent's inbox when it created a child that has a retention. */
    parent: optional(S.Struct({ runId: S.String, nonce: S.String, heard: optional(Count) })),
    timeoutMs: optional(Count),
    deadline: optional(Time),
    retentionMs: optional(Count),
    holdKey: optional(S.Literal(true)),
    /** After `continueAsNew`: the first inbox index that is new, and the half-open ranges of older ones to keep. */
    inbox: optional(S.Struct({ from: Count, carried: S.Array(S.Tuple([Count, Count])) })),
    /** The W3C `traceparent` of whoever started the run. */
    traceparent: optional(S.String),
    /** No code runs before this instant. */
    startAt: optional(Time),
    /** The tick of the schedule that started the run. */
    scheduledAt: optional(Time),
    group: optional(S.String),
    priority: optional(S.Int),
    /** As the run was started. The row has the present ones. */
    tags: optional(Tags),
    /** This generation runs no code: it collects `start-folded` entries, and is replaced when they stop. */
    debounce: optional(S.Struct({ periodMs: Count, maxMs: optional(Count) })),
    /** The first `length` events are copied from this run, in which the step at `seq` came next. */
    forkedFrom: optional(S.Struct({ runId: S.String, seq: Count, length: Count })),
  }),
  named("feature-required", {}),
  named("patch-marked", {}),

  named("step-started", { ...started, transaction: optional(S.Literal(true)) }),
  named("step-completed", { ...settled, result: S.Unknown, ...valueNotes, attempt: optional(Count) }),
  named("step-failed", failedAttempt),
  named("memo-recorded", { scope: S.String, value: S.Unknown, ...valueNotes }),

  event("sleep-started", { ...started, until: Time, ms: optional(Count) }),
  event("sleep-ended", { ...settled, inbox: optional(Count) }),

  named("event-waiting", {
    ...started,
    until: optional(Time),
    ms: optional(Count),
    /** Deliveries from before this instant are passed over. */
    since: optional(Time),
    meta: optional(S.Unknown),
  }),
  named("event-consumed", { ...settled, inbox: Count }),
  named("event-timed-out", settled),
  named("event-rejected", { n: Count, inbox: Count, reason: S.String }),

  named("child-started", { ...started, runId: S.String }),
  /** After a retry: the child that a timeout had cancelled goes on as this new run. */
  named("child-restarted", { n: Count, runId: S.String, nonce: S.String, inbox: Count }),
  named("child-completed", { ...settled, inbox: Count }),
  named("child-failed", { ...settled, inbox: optional(Count), error: RecordedError }),

  event("compensate-requested", started),
  event("compensate-ended", { ...settled, failed: S.Array(FailedCompensation) }),

  event("now", { ...settled, value: S.Finite }),
  event("random", { ...settled, value: S.Finite }),
  event("uuid", { ...settled, value: S.String }),

  S.Struct({
    ...event("race-lost", { kind: S.Literals(["step", "sleep", "wait", "child"]), n: Count }).fields,
    name: optional(S.String),
  }),

  event("run-ending", {
    status: S.Literals(["completed", "continued", "failed", "cancelled"]),
    failure: optional(S.Struct(failure)),
    timedOut: optional(S.Literal(true)),
    reason: optional(S.NullOr(S.String)),
  }),
  named("compensation-started", started),
  named("compensation-completed", { n: Count, attempt: optional(Count) }),
  named("compensation-failed", { n: Count, attempt: Count, error: RecordedError, retryAt: optional(Time) }),

  /** With `from`, the events from there up to this one are set aside. With `compensations`, only those run again. */
  event("run-retried", { inbox: Count, from: optional(Count), compensations: optional(S.Array(StepRef)) }),
  event("run-continued", {}),
  event("run-completed", { output: S.Unknown, ...valueNotes, ...final }),
  event("run-failed", { ...failure, ...final }),
  event("run-cancelled", { reason: S.NullOr(S.String), forced: optional(S.Literal(true)), ...final }),
]);

export const ExternalEvent = S.Union([
  named("event-received", {
    payload: S.Unknown,
    ...valueNotes,
    id: optional(S.String),
    by: optional(S.String),
    /** The id of the one wait that it may settle. */
    wait: optional(S.String),
    /** What a successor is started with, if the run ends without having consumed it. */
    start: optional(S.Unknown),
  }),
  /** As `feature-required`, from a sender: a release that would drop deliveries with `start` blocks the run. */
  event("successor-required", {}),
  /** A later start of a debounced workflow, which this run absorbed. A replay passes over it. */
  event("start-folded", { runId: S.String, input: S.Unknown, ...valueNotes, tags: optional(Tags) }),
  /** From the parent: the run with this id that was created at this instant is the child that it meant. Ignorable. */
  event("child-confirmed", { createdAt: Count }),
  /** From the parent: it makes the inbox longer, which voids a retry that a stalled worker is sending. Ignorable. */
  event("retry-withdrawn", {}),
  event("sleep-completed", { sleep: S.String }),
  event("cancel-requested", { reason: S.NullOr(S.String), force: optional(S.Literal(true)) }),
  event("retry-requested", {
    /** The `seq` of the final event that it reopens. Absent for a blocked run. */
    after: optional(Count),
    from: optional(Count),
    compensations: optional(S.Array(StepRef)),
  }),
  event("child-finished", {
    runId: S.String,
    nonce: S.String,
    status: S.Literals(["completed", "failed", "cancelled"]),
    /** The `seq` of the child's final event. */
    finalSeq: Count,
    output: optional(S.Unknown),
    ...valueNotes,
    error: optional(RecordedError),
  }),
]);

/** A type from a later version that this one may pass over. */
export const IgnorableEvent = S.Struct({ ...envelope, type: S.String, ignorable: S.Literal(true) });
