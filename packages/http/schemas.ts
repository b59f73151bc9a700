import * as S from "effect/Schema";
import { ID_CHARS_MAX } from "../core/limits.ts";
import { RUN_STATUSES } from "../core/store/contract.ts";

export const RUNS_PER_PAGE_MAX = 1000;
export const EVENTS_PER_PAGE_MAX = 10_000;
export const EVENTS_PER_PAGE = 1000;

const optional = S.optionalKey;
const Id = S.String.check(S.isMinLength(1), S.isMaxLength(ID_CHARS_MAX));
const Time = S.String.annotate({ format: "date-time" });
const Status = S.Literals(RUN_STATUSES);
const text = (description: string) => optional(Id.annotate({ description }));
const pageSize = (maximum: number) => optional(S.Int.check(S.isBetween({ minimum: 1, maximum })));
const after = optional(S.String.annotate({ description: "The `next` of the page before." }));

const Tags = S.Record(S.String, S.String);
const tag = optional(S.Array(S.String).annotate({ description: "`NAME=VALUE`. Repeat it for runs that have all." }));

export const Problem = S.Struct({ type: S.String, title: S.String, status: S.Int, detail: S.String }).annotate({
  identifier: "Problem",
});

const Operation = S.Struct({ kind: S.String, name: S.String, n: S.Int }).annotate({ identifier: "Operation" });

const Mismatch = S.Struct({
  reason: S.String,
  recorded: S.Array(Operation),
  asked: S.Array(Operation),
  seq: optional(S.Int),
  after: optional(Operation),
});

export const Run = S.Struct({
  runId: S.String,
  workflow: S.String,
  key: S.NullOr(S.String),
  status: Status,
  waits: S.Array(S.Struct({ id: S.String, name: S.String, until: S.NullOr(Time), meta: S.Unknown })),
  wakeAt: S.NullOr(Time),
  owner: S.NullOr(S.String),
  parent: S.NullOr(S.String),
  generation: S.Int,
  error: S.NullOr(Problem),
  blocked: S.NullOr(S.Struct({ reason: S.String, message: S.String, mismatch: optional(Mismatch) })),
  failedCompensations: S.Array(S.Struct({ step: S.String, message: S.String })),
  createdAt: Time,
  updatedAt: Time,
  finishedAt: S.NullOr(Time),
  retries: optional(S.Int),
  state: optional(S.Unknown.annotate({ description: "What the run last gave to `ctx.setState`." })),
  tags: optional(Tags),
  group: optional(S.NullOr(S.String)),
  priority: optional(S.Int),
  heldBy: optional(
    S.NullOr(S.String).annotate({ description: "Such as `start`, `debounce`, `concurrency` or `rate`." }),
  ),
}).annotate({ identifier: "Run" });

export const RunDetail = S.Struct({
  ...Run.fields,
  output: optional(S.Unknown.annotate({ description: "What a completed run returned." })),
}).annotate({ identifier: "RunDetail" });

export const RunParams = { runId: Id };
export const KeyParams = { key: Id };
export const ScheduleParams = { scheduleId: Id };

const instant = (description: string) => optional(S.String.annotate({ description, format: "date-time" }));

const filters = {
  workflow: optional(Id),
  status: optional(S.Array(Status).annotate({ description: "Matches any of several. In a query, repeat it." })),
  waitingFor: text("The name of an event that the run waits for."),
  waitKind: text("The `meta.kind` of an open wait, such as `approval`."),
  key: optional(Id),
  search: optional(S.String.annotate({ description: "The start of a run's id or key." })),
  parent: text("The id of the run whose children are wanted."),
  createdAfter: instant("Runs that were started later than this."),
  createdBefore: instant("Runs that were started earlier than this."),
};

export const PageQuery = { limit: pageSize(RUNS_PER_PAGE_MAX), after };
export const CountQuery = { ...filters, tag };
export const RunsQuery = { ...CountQuery, ...PageQuery };

export const Counts = S.Struct({ counts: S.Record(Status, S.Int) });

export const RunsPage = S.Struct({ runs: S.Array(Run), next: S.NullOr(S.String) });

export const HistoryQuery = { limit: pageSize(EVENTS_PER_PAGE_MAX), after };

const Event = S.Struct({
  v: S.Int,
  seq: S.Int,
  type: S.String,
  at: Time,
  name: optional(S.String),
  data: optional(S.Unknown),
}).annotate({ identifier: "Event", description: "An entry of the log, in the wire format." });

export const HistoryPage = S.Struct({ events: S.Array(Event), next: S.NullOr(S.String) });

export const Start = S.Struct({
  workflow: Id,
  runId: text("Makes the request safe to repeat. Default: a random UUID."),
  key: text("At most one run holds a key at a time."),
  input: optional(S.Unknown),
  startAt: instant("No code runs before this."),
  priority: optional(S.Int),
  tags: optional(Tags),
});

export const Delivery = S.Struct({
  name: Id,
  payload: optional(S.Unknown),
  id: text("Makes the request safe to repeat."),
  by: text("Who sent it, for the log. The name that `authorize` gives takes its place."),
  wait: optional(
    S.Union([S.Literal(true), S.String]).annotate({
      description: "Refuse with 409 unless a wait is open for it: any (`true`), or the one with this id.",
    }),
  ),
  start: optional(
    S.Struct({ workflow: Id, input: optional(S.Unknown) }).annotate({
      description: "Start this if there is no run to take the event.",
    }),
  ),
});

export const Publication = S.Struct({
  name: Id,
  payload: optional(S.Unknown),
  id: text("Each run gets the event once for each id, so the request is safe to repeat."),
  by: Delivery.fields.by,
  workflow: text("Only runs of this workflow."),
  tags: optional(Tags),
});

const forbidden = S.Int.annotate({ description: "The runs that were left out because `authorize` refused them." });

export const Published = S.Struct({ delivered: S.Int, forbidden });

export const Cancellation = S.Struct({
  reason: optional(S.String),
  force: optional(S.Boolean.annotate({ description: "End the run at once, with no compensation." })),
});

export const Retry = S.Struct({ step: text("The failed step to try afresh. Default: the one that ended the run.") });

const Filters = S.Struct({
  ...filters,
  status: optional(S.Union([Status, S.Array(Status)])),
  tags: optional(Tags),
}).annotate({
  description: "At least one is required.",
});

export const BulkRetry = S.Struct({ filters: Filters });
export const BulkCancellation = S.Struct({ filters: Filters, ...Cancellation.fields });
export const BulkResult = S.Struct({ changed: S.Int, skipped: S.Int, forbidden });

export const Fork = S.Struct({
  step: Id.annotate({ description: "The new run keeps the results from before this step." }),
  n: optional(S.Int.annotate({ description: "Which call of that step, from 0." })),
  runId: text("The new run's id. Makes the request safe to repeat."),
});

export const RunRef = S.Struct({ runId: S.String });

export const StreamQuery = {
  after: optional(S.String.annotate({ description: "An entry's id. `Last-Event-ID` takes its place." })),
};

const Schedule = S.Struct({
  id: S.String,
  workflow: S.String,
  inCode: S.Boolean,
  cron: S.NullOr(S.String),
  timezone: S.NullOr(S.String),
  everyMs: S.NullOr(S.Int),
  overlap: S.String,
  catchUpMs: S.NullOr(S.Int),
  input: S.Unknown,
  paused: S.Boolean,
  nextAt: S.NullOr(Time),
  lastRunId: S.NullOr(S.String),
  error: S.NullOr(S.String),
}).annotate({ identifier: "Schedule" });

export const SchedulesPage = S.Struct({ schedules: S.Array(Schedule), next: S.NullOr(S.String) });

export const Receipt = S.Struct({
  status: S.Literals(["accepted", "duplicate"]),
  runId: optional(
    S.String.annotate({ description: "The run that got an event which was sent by key or with `start`." }),
  ),
});

export const ApprovalsQuery = {
  workflow: optional(Id),
  runId: optional(Id),
  tag,
  ...PageQuery,
};

const Approval = S.Struct({
  id: S.String,
  runId: S.String,
  workflow: S.String,
  source: S.String,
  asker: S.String,
  title: S.String,
  description: S.NullOr(S.String),
  input: S.Unknown,
  parsedInput: optional(S.Unknown),
  isEditable: S.Boolean,
  refused: S.NullOr(S.String),
  until: S.NullOr(Time),
}).annotate({ identifier: "Approval" });

export const ApprovalsPage = S.Struct({ approvals: S.Array(Approval), next: S.NullOr(S.String) });

export const Decision = S.Struct({
  approved: S.Boolean,
  by: text("Who decides. Required, unless `authorize` gives a name, which takes its place."),
  input: optional(S.Unknown.annotate({ description: "An edit: the whole input to use instead." })),
  reason: optional(S.String),
});
