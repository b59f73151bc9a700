import { randomInt, randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import type { RunRow } from "../../../core/store/contract.ts";
import { decodeRowOrNull, type Fields } from "../encoding.ts";
import { FREE_KEY, RESERVE_KEY, SETTLE_TICKET } from "../lua/keys.ts";
import type { Session } from "../session.ts";

// A key and its run are in different partitions. The key's has a ticket, which names the one run that may hold it, and
// that run's row says whether it does. A run is created only with the current ticket, and a ticket is replaced only
// after its run's partition has made it void. So a crash between any two writes leaves the key with one run or none.

/** A ticket this young, with no run yet, most likely belongs to a start that is under way. */
const YOUNG_MS = 250;

export const runIdOf = (ticket: string): string => ticket.replace(/^\d+ \S+ /, "");

/** A ticket for this run, or the run that holds the key. */
export async function reserveKey(session: Session, key: string, runId: string): Promise<string | RunRow> {
  const claimant = `${randomUUID()} ${runId}`;
  const since = performance.now();
  for (let replaces: string | undefined; ; ) {
    const [ticket, ageMs] = await session.run<[string, number]>(
      key,
      RESERVE_KEY,
      { key, claimant, replaces },
      { isDurable: true },
    );
    if (ticket.endsWith(claimant)) return ticket;
    // The node's clock may have gone back.
    const mustVoid = ageMs >= YOUNG_MS || (ageMs < 0 && performance.now() - since >= YOUNG_MS);
    const request = { runId: runIdOf(ticket), key, ticket, mustVoid };
    const holder = decodeRowOrNull(
      await session.run<Fields>(request.runId, SETTLE_TICKET, request, { isDurable: true }),
    );
    if (holder) return holder;
    if (mustVoid) replaces = ticket;
    else await sleep(randomInt(1, 20));
  }
}

/** Never rejects: a ticket that stays is replaced by the next run that wants the key. */
export async function freeKey(session: Session, key: string, ticket: string): Promise<void> {
  await session.run(key, FREE_KEY, { key, ticket }, { isHurried: true }).catch(() => {});
}
