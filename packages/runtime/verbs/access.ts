import type { AppendOutcome, EventStore, RowGuard, SqlClient } from "../../core/store/contract.ts";
import { pokeHolder } from "../pass/claim.ts";
import { offerEagerly } from "../process/eager-workers.ts";
import { inSendWindow } from "../process/send-window.ts";
import { retryTransient } from "../process/retry-transient.ts";
import { sqlFor } from "./store.ts";

/** The calls that a sender makes: on the store itself, or through the application's transaction. */
export interface Access extends Pick<EventStore, "get" | "getByKey" | "read" | "append" | "create"> {
  readonly store: EventStore;
  readonly isInTransaction: boolean;
}

export function accessTo(store: EventStore, tx?: SqlClient): Access {
  if (tx === undefined) {
    return {
      store,
      isInTransaction: false,
      get: (runId) => retryTransient(() => store.get(runId)),
      getByKey: (key) => retryTransient(() => store.getByKey(key)),
      read: (request) => retryTransient(() => store.read(request)),
      create: (run) => retryTransient(() => store.create(run)),
      async append(append) {
        let isClaimed: Promise<boolean> | undefined;
        const outcome = await inSendWindow(store, append.body.length, () => {
          const sent = retryTransient(() => store.append(append));
          isClaimed = offerEagerly(store, (worker) => worker.claimWoken(append.runId));
          return sent;
        });
        const poke = (hasSeenIt = false) => hasSeenIt || pokeHolder(store, append.runId);
        if (outcome === "accepted") void (isClaimed ? isClaimed.then(poke) : poke());
        return outcome;
      },
    };
  }
  // An error aborts the application's transaction, so only the application can try again.
  const sql = sqlFor(store, tx);
  return {
    store,
    isInTransaction: true,
    get: (runId) => sql.get(runId, tx),
    // What is committed comes first, since the transaction may read from an old snapshot.
    getByKey: async (key) =>
      (await retryTransient(() => store.getByKey(key))) ?? (await sql.getByKey?.(key, tx)) ?? null,
    read: (request) => sql.read(request, tx),
    create: (run) => sql.create(run, tx),
    append: (append) => sql.append(append, tx),
  };
}

const IMPOSSIBLE: RowGuard = { nonce: "" };

/** An append that no row accepts. It tells whether the run is missing, has an entry with this id, or is closed. */
export function probe(access: Pick<Access, "append">, runId: string, id: string): Promise<AppendOutcome> {
  return access.append({ runId, id, body: "{}", guard: IMPOSSIBLE });
}
