import { type Listing, listingOf, unanswered } from "../../core/row/waits.ts";
import type { Append, AppendOutcome, EventStore, RowGuard } from "../../core/store/contract.ts";
import { refuseSealed } from "../../core/store/envelope.ts";
import { readInbox } from "../reading/load.ts";
import { type Access, probe } from "./access.ts";

/** An entry that would answer one open wait or sleep, if it arrives before `until`. */
export interface Candidate {
  readonly entry: () => Pick<Append, "body" | "weight">;
  readonly until: number;
}

const linesByStore = new WeakMap<EventStore, Map<string, Promise<unknown>>>();

/** Runs `work` after the calls that came before it for this run. */
async function inLine<Value>(store: EventStore, runId: string, work: () => Promise<Value>): Promise<Value> {
  let lines = linesByStore.get(store);
  if (!lines) linesByStore.set(store, (lines = new Map()));
  const mine = (lines.get(runId) ?? Promise.resolve()).then(work, work);
  lines.set(runId, mine);
  try {
    return await mine;
  } finally {
    if (lines.get(runId) === mine) lines.delete(runId);
  }
}

/** Appends for the first candidate that is still open, on condition that the run has not changed since we looked. */
export async function answer(
  access: Access,
  runId: string,
  id: string,
  candidatesIn: (open: Listing) => Candidate[],
): Promise<AppendOutcome> {
  let previous: RowGuard | undefined;
  let repeats = 0;
  const tryOnce = async (): Promise<AppendOutcome> => {
    const row = await access.get(runId);
    if (!row) return "missing";
    const { nonce, waits, inboxLength } = row;
    repeats = previous?.waits === waits && previous.inboxLength === inboxLength ? repeats + 1 : 0;
    const guard = (previous = { nonce, waits, inboxLength });
    refuseSealed(runId, waits);
    const listing = listingOf(row);
    const isStale = waits !== "" && inboxLength > listing.seen;
    const since = isStale ? await readInbox(access, runId, listing.seen, 0, inboxLength) : [];

    for (const { entry, until } of candidatesIn(unanswered(listing, since))) {
      const append: Append = { runId, id, ...entry(), guard, before: until === Infinity ? undefined : until };
      const outcome = await access.append(append);
      if (outcome !== "late") return outcome;
    }
    const outcome = await probe(access, runId, id);
    return outcome === "changed" ? "late" : outcome;
  };

  let outcome = await tryOnce();
  const persist = async () => {
    // A transaction that reads from a snapshot would see the same row for ever.
    while (outcome === "changed" && repeats < 3) outcome = await tryOnce();
    return outcome;
  };
  if (outcome !== "changed") return outcome;
  // Of senders that try together only one gets through, so those of this process go on one at a time. A transaction
  // stays out of that line, since it may hold a lock that the line is waiting for.
  return access.isInTransaction ? persist() : inLine(access.store, runId, persist);
}
