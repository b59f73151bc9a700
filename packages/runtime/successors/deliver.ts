import { randomUUID } from "node:crypto";
import { readableNoteOf } from "../../core/row/note.ts";
import type { RunTerms } from "../../core/row/terms.ts";
import type { EventStore, RunRow } from "../../core/store/contract.ts";
import { retryTransient } from "../process/retry-transient.ts";
import { loadFinal } from "../reading/load.ts";
import type { Access } from "../verbs/access.ts";
import { handOver, mayOweSuccessor, newTarget } from "./hand-over.ts";
import { createWeighed, type Entry, runWith, type Sending, type Sent, sendToKey, successorKeyOf } from "./send.ts";

export interface Parcel extends Pick<Sending, "append" | "admit"> {
  readonly entry: Entry;
  /** Whether the entry's id is the caller's, who may send it again. */
  readonly isRepeatable: boolean;
  readonly terms: RunTerms | undefined;
}

/** Runs that held a key can share a `createdAt`, so the last of them is among the first few listed. */
const LAST_HOLDERS = 5;

/** Events that a finished run has yet to hand over came earlier than ours, so we hand them over first. */
async function helpHandOver(store: EventStore, row: RunRow): Promise<void> {
  if (row.finishedAt === null || !readableNoteOf(row)?.owed) return;
  const final = await retryTransient(() => loadFinal(store, row));
  if (final && mayOweSuccessor(final)) await handOver(store, row, final);
}

export function deliverToKey(
  access: Access,
  key: string,
  { entry, isRepeatable, terms, append, admit }: Parcel,
): Promise<Sent> {
  const { store } = access;
  const findHolder = async () => {
    // A successor may end, and owe events in its turn, while we help the run before it.
    for (const helped = new Set<string>(); ; ) {
      const holder = await access.getByKey(key);
      // Writes outside the application's transaction could wait for its locks.
      if (holder || access.isInTransaction) return holder;
      const last = await retryTransient(() => store.list({ key, limit: LAST_HOLDERS }));
      const owing = last.filter((row) => readableNoteOf(row)?.owed && !helped.has(row.nonce));
      if (owing.length === 0) return last.find((row) => row.holdsKey) ?? null;
      for (const row of owing.reverse()) {
        await helpHandOver(store, row);
        helped.add(row.nonce);
      }
    }
  };
  return sendToKey(access, {
    key,
    entries: [entry],
    subject: isRepeatable ? ["delivered", key, entry.id] : undefined,
    findHolder,
    append,
    admit,
    successor: terms && { terms, target: () => newTarget(terms.workflow, randomUUID()) },
  });
}

/** To the run with this id, which is created if it is missing. Once it has finished, to its successors. */
export async function deliverOrStart(
  access: Access,
  runId: string,
  parcel: Parcel & { readonly terms: RunTerms },
): Promise<Sent> {
  const { store } = access;
  for (;;) {
    let row = await access.get(runId);
    if (!row) {
      const key = successorKeyOf({ runId, key: null });
      if (await retryTransient(() => store.getByKey(key))) return deliverToKey(access, key, parcel);
      await parcel.admit?.(undefined);
      const run = runWith(access, parcel.terms, { runId, nonce: randomUUID() }, undefined, [parcel.entry]);
      ({ row } = await createWeighed(access, run));
      if (row.nonce === run.nonce) return { outcome: "accepted", runId };
    }
    await parcel.admit?.(runId);
    const outcome = await parcel.append(row, parcel.entry);
    if (outcome === "missing" || outcome === "changed") continue;
    if (outcome !== "closed") return { outcome, runId };
    const closed = (await access.get(runId)) ?? row;
    if (closed.status === "failed") return { outcome, runId };
    if (!access.isInTransaction) await helpHandOver(store, closed);
    return deliverToKey(access, successorKeyOf(closed), parcel);
  }
}
