import { randomUUID } from "node:crypto";
import { internalId } from "../../core/ids.ts";
import { chunkText, cursorText } from "../../core/log/encode.ts";
import { noteOf, noteText } from "../../core/row/note.ts";
import { type EventStore, INTERNAL_PREFIX, type RunRow } from "../../core/store/contract.ts";
import { isSealedMember, parseEnvelope, SEALED_MEMBER, sealedError } from "../../core/store/envelope.ts";
import { retryTransient } from "../process/retry-transient.ts";
import type { Access } from "../verbs/access.ts";
import { pagesOf } from "../verbs/select.ts";
import { nowOf } from "../verbs/store.ts";

// A receipt is one small fact that outlives the run it is about, kept for at least a day in a finished run of its own.
// It is never due, so no scheduler claims for it.

const RECEIPT = `${INTERNAL_PREFIX}receipt`;
const KEPT_MS = 86_400_000;
const REMOVED_AT_ONCE = 200;
const NULL = { text: "null" };

/** Names a receipt. The first part says what kind it is. */
export type Subject = readonly [kind: string, ...parts: (string | number)[]];

/** Internal runs keep what they know in the note's `state`, which codecs seal. */
export function storedState(row: RunRow): unknown {
  const { state } = noteOf(row);
  if (isSealedMember(state)) throw sealedError(row.runId, parseEnvelope(state[SEALED_MEMBER])?.by);
  return state;
}

/** The first fact that is given for a subject stands, and is what every call returns. */
export async function remember<Fact>(
  access: Pick<Access, "create" | "store">,
  subject: Subject,
  fact: Fact,
): Promise<Fact> {
  const [nonce, now] = [randomUUID(), nowOf(access.store)];
  const text = chunkText([
    cursorText(0, now, "run-started", "", { workflow: RECEIPT, input: NULL, nonce, generation: 0 }),
    cursorText(1, now, "run-completed", "", { output: NULL, unconsumed: [] }),
  ]);
  const state = { status: "completed", finishedAt: now, inboxOpen: false } as const;
  const { row } = await access.create({
    runId: internalId("receipt", ...subject),
    workflow: RECEIPT,
    nonce,
    key: null,
    note: noteText({ state: fact }),
    log: [{ start: 0, count: 2, text }],
    restore: { inbox: [], state, createdAt: now, dueAt: null },
  });
  return storedState(row) as Fact;
}

export async function recall<Fact>(reader: Pick<Access, "get">, subject: Subject): Promise<Fact | undefined> {
  const row = await reader.get(internalId("receipt", ...subject));
  return row ? (storedState(row) as Fact) : undefined;
}

/** Removes the receipts that are older than a day, up to about `most` of them. */
export async function sweepReceipts(store: EventStore, most: number = Infinity): Promise<void> {
  let left = most;
  // The cursor spares the store a walk through the younger ones.
  const after = { createdAt: Math.max(0, nowOf(store) - KEPT_MS), runId: INTERNAL_PREFIX };
  for await (const rows of pagesOf(store, {
    workflow: RECEIPT,
    statuses: ["completed"],
    limit: REMOVED_AT_ONCE,
    after,
  })) {
    await Promise.all(rows.map(({ runId, nonce }) => retryTransient(() => store.remove(runId, { nonce }))));
    left -= rows.length;
    if (left <= 0) return;
  }
}
