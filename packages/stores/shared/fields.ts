import type { RunRow } from "../../core/store/contract.ts";

export type FieldKind = "text" | "status" | "whole" | "flag" | "names" | "tags";

export interface Field {
  readonly name: keyof RunRow;
  readonly column: string;
  readonly kind: FieldKind;
  readonly mayBeNull?: true;
}

/** The fields that every row has, for every store that encodes one. */
export const ROW_FIELDS: readonly Field[] = [
  { name: "runId", column: "run_id", kind: "text" },
  { name: "workflow", column: "workflow", kind: "text" },
  { name: "nonce", column: "nonce", kind: "text" },
  { name: "key", column: "run_key", kind: "text", mayBeNull: true },
  { name: "holdsKey", column: "holds_key", kind: "flag" },
  { name: "status", column: "status", kind: "status" },
  { name: "dueAt", column: "due_at", kind: "whole", mayBeNull: true },
  { name: "token", column: "token", kind: "text", mayBeNull: true },
  { name: "owner", column: "owner", kind: "text", mayBeNull: true },
  { name: "strikes", column: "strikes", kind: "whole" },
  { name: "inboxOpen", column: "inbox_open", kind: "flag" },
  { name: "logStart", column: "log_start", kind: "whole" },
  { name: "logLength", column: "log_length", kind: "whole" },
  { name: "inboxStart", column: "inbox_start", kind: "whole" },
  { name: "inboxLength", column: "inbox_length", kind: "whole" },
  { name: "inboxTaken", column: "inbox_taken", kind: "whole" },
  { name: "createdAt", column: "created_at", kind: "whole" },
  { name: "updatedAt", column: "updated_at", kind: "whole" },
  { name: "finishedAt", column: "finished_at", kind: "whole", mayBeNull: true },
  { name: "waitNames", column: "wait_names", kind: "names" },
  { name: "waits", column: "waits", kind: "text" },
  { name: "note", column: "note", kind: "text" },
];

/** The fields that a row may lack. The first release knows none of them, so they are stored where it does not look. */
export const FEATURE_FIELDS: readonly Field[] = [
  { name: "group", column: "run_group", kind: "text" },
  { name: "priority", column: "priority", kind: "whole" },
  { name: "endsAt", column: "ends_at", kind: "whole" },
  // The column has the token that took the slot, so the first release frees it when it changes the claim.
  { name: "holdsSlot", column: "slot_token", kind: "flag" },
  { name: "untakenBytes", column: "untaken_bytes", kind: "whole" },
  { name: "tags", column: "tags", kind: "tags" },
];

export const ALL_FIELDS: readonly Field[] = [...ROW_FIELDS, ...FEATURE_FIELDS];
