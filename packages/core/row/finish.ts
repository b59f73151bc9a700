import type { FinalEvent } from "../log/events.ts";
import type { RowPatch } from "../store/contract.ts";
import { after } from "../time.ts";
import { noteText, type RunNote } from "./note.ts";
import type { Keeping } from "./start.ts";

const FAILURES_NOTED_MAX = 100;
const MESSAGE_CHARS_MAX = 1000;

/** Members of the note that end with the run. All others are carried, those of a later release too. */
const UNFINISHED: ReadonlySet<string> = new Set<keyof RunNote>([
  "trace",
  "parked",
  "heldBy",
  "reserved",
  "blocked",
  "tries",
  "trials",
  "trial",
  "reopened",
]);

const STATUS_OF = { "run-completed": "completed", "run-failed": "failed", "run-cancelled": "cancelled" } as const;

export const statusOf = (final: FinalEvent): "completed" | "failed" | "cancelled" => STATUS_OF[final.type];

/** The row of a run that this event ends. */
export function finishedRow(final: FinalEvent, keeping: Keeping, before: RunNote): { patch: RowPatch; note: RunNote } {
  const finishedAt = Date.parse(final.at);
  const failedCompensations = final.data.failedCompensations
    ?.slice(0, FAILURES_NOTED_MAX)
    .map(({ step, error }) => ({ step, message: error.message.slice(0, MESSAGE_CHARS_MAX) }));
  // A run that retryRun can still act on is kept, whatever the retention.
  const mayExpire = final.type !== "run-failed" && !failedCompensations;
  const note: RunNote = {
    effectsDone: before.effectsDone === undefined ? undefined : final.seq,
    error: final.type === "run-failed" ? final.data.problem : undefined,
    failedCompensations,
    owed: before.parent && true,
    deleteAt: mayExpire && keeping.retentionMs !== undefined ? after(finishedAt, keeping.retentionMs) : undefined,
  };
  for (const member in before) {
    if (!(member in note) && !UNFINISHED.has(member)) Reflect.set(note, member, Reflect.get(before, member));
  }
  const patch: RowPatch = {
    status: statusOf(final),
    finishedAt,
    inboxOpen: false,
    holdsKey: final.type === "run-failed" || keeping.holdKey ? undefined : false,
    strikes: 0,
    waits: "",
    waitNames: [],
    note: noteText(note),
  };
  return { patch, note };
}
