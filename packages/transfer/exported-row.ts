import * as S from "effect/Schema";
import { RUN_STATUSES } from "../core/store/contract.ts";
import { INSTANT_MAX } from "../core/time.ts";

const Count = S.Int.check(S.isGreaterThanOrEqualTo(0));
const Time = Count.check(S.isLessThanOrEqualTo(INSTANT_MAX));

/** A run's index row in an export. With it, an imported run is listed, answered and woken with no pass over it first. */
export const ExportedRow = S.Struct({
  status: S.Literals(RUN_STATUSES),
  holdsKey: S.Boolean,
  inboxOpen: S.Boolean,
  strikes: Count,
  waits: S.String,
  waitNames: S.Array(S.String),
  note: S.String,
  logStart: Count,
  inboxStart: Count,
  inboxTaken: Count,
  createdAt: Time,
  finishedAt: S.NullOr(Time),
  dueAt: S.NullOr(Time),
  /** A key of dacapo's own, which the log does not have. */
  key: S.optional(S.String),
  group: S.optional(S.String),
  priority: S.optional(S.Int.check(S.isInt32())),
  endsAt: S.optional(Time),
  tags: S.optional(S.Record(S.String, S.String)),
});

export type ExportedRow = typeof ExportedRow.Type;

export const decodeExportedRow: (row: unknown) => ExportedRow = S.decodeUnknownSync(ExportedRow);
