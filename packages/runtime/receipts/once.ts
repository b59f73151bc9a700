import { randomUUID } from "node:crypto";
import { chunkText, cursorText } from "../../core/log/encode.ts";
import type { FinalEvent } from "../../core/log/events.ts";
import { finishedRow } from "../../core/row/finish.ts";
import { noteText, type RunNote } from "../../core/row/note.ts";
import type { RunTerms } from "../../core/row/terms.ts";
import type { RunRow } from "../../core/store/contract.ts";
import type { Claim } from "../pass/claim.ts";
import { readInbox } from "../reading/load.ts";
import { resultOf } from "../reading/outcome.ts";
import type { RunOutcome } from "../types.ts";
import { type Access, accessTo } from "../verbs/access.ts";
import { recall, remember, type Subject } from "./receipts.ts";

// A derived id makes a start idempotent only while the run exists. After a short retention, a creator that crashed or
// stalled could create it again. So such a run takes a receipt before it runs any code, and a second one ends there.

interface Once {
  /** New for each try to create the run. */
  readonly creation: string;
  readonly inboxLength: number;
}

type Note = RunNote & { readonly once?: Once | undefined };

/** For the note of a run that is created with this many inbox entries. */
export function onlyOnce({ retentionMs }: RunTerms, inboxLength = 0): Note {
  return retentionMs === undefined ? {} : { once: { creation: randomUUID(), inboxLength } };
}

export const mayBeRepeat = (note: RunNote): boolean => (note as Note).once !== undefined;

const receiptOf = ({ runId, nonce }: Pick<RunRow, "runId" | "nonce">): Subject => ["once", runId, nonce];

/** Whether a run that was created with `onlyOnce` has begun, though it may be deleted by now. */
export async function hasBegun(reader: Pick<Access, "get">, run: Pick<RunRow, "runId" | "nonce">): Promise<boolean> {
  return (await recall(reader, receiptOf(run))) !== undefined;
}

/** Ends the run and releases it, if it is a repeat. */
export async function endIfRepeat(claim: Claim): Promise<RunOutcome | undefined> {
  const { runId, logLength: position } = claim.row;
  const { once, ...note } = claim.note as Note & { readonly once: Once };
  const first = await claim.ask(() => remember(accessTo(claim.store), receiptOf(claim.row), once.creation));
  if (first === once.creation) {
    await claim.commit({ patch: { note: claim.noteWith({ once: undefined } as Note) } });
    return undefined;
  }
  for (;;) {
    // What it was created with, the first run had too. What it has accepted since may be owed to a successor.
    const since = await claim.ask(() => readInbox(claim.store, runId, once.inboxLength, 0));
    const unconsumed = since.filter(({ type }) => type === "event-received").map(({ seq }) => seq);
    const reason = "This run had run already, and was created a second time.";
    const text = cursorText(position, claim.now(), "run-cancelled", "", { reason, forced: true, unconsumed });
    const final = JSON.parse(text) as FinalEvent;
    const finished = finishedRow(final, { retentionMs: 0 }, note);
    const write = {
      batch: { position, count: 1, text: chunkText([text]) },
      patch: { ...finished.patch, note: noteText({ ...finished.note, owed: true }) },
      release: { dueAt: "now" as const },
      ifInboxLength: once.inboxLength + since.length,
    };
    if (await claim.commit(write)) return resultOf(final);
  }
}
