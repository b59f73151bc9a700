import { randomUUID } from "node:crypto";
import { setTimeout as pause } from "node:timers/promises";
import { uniqueInboxId } from "../../core/ids.ts";
import { WIRE_VERSION } from "../../core/log/events.ts";
import type { EventStore, RunRow } from "../../core/store/contract.ts";
import { isTransient } from "../process/retry-transient.ts";

const BODY = JSON.stringify({ v: WIRE_VERSION, type: "claim-excused", ignorable: true, data: {} });
const PAUSE_MS_MAX = 5000;
const TRIES_MAX = 200;

/**
 * Clears the strikes of a run whose claim we lost to an outage, since we are alive to say so. Only an append can
 * change a run that one does not hold. It waits for the store's return, without keeping the process alive.
 */
export async function excuseLostClaim(store: EventStore, { runId, nonce }: RunRow): Promise<void> {
  const append = { runId, id: uniqueInboxId(randomUUID()), body: BODY, guard: { nonce }, patch: { strikes: 0 } };
  for (let tries = 0; tries < TRIES_MAX; tries++) {
    try {
      return void (await store.append(append));
    } catch (error) {
      if (!isTransient(error)) return;
    }
    await pause(Math.min(50 * 2 ** tries, PAUSE_MS_MAX), undefined, { ref: false });
  }
}
