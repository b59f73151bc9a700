import { setImmediate as nextTurn } from "node:timers/promises";
import { expect, it } from "vitest";
import type { RunStatus } from "../../core/store/contract.ts";
import type { Claim } from "../pass/claim.ts";
import { FailingCalls } from "./failing-calls.ts";

const TRIES_MAX = 100;

/** How often a call that always fails is sent again, one second apart. */
async function triesOf(status: RunStatus, { hasAppended = false, isStoreUp = true } = {}): Promise<number> {
  const claim = { runId: "r", claimed: { status }, hasAppended, lease: { renew: async () => isStoreUp } };
  const failing = new FailingCalls(claim as unknown as Claim, () => {});
  let tries = 0;
  while (tries < TRIES_MAX && failing.keepTrying(2000 + 1000 * tries, new Error("Hung up."))) {
    tries++;
    await nextTurn();
  }
  return tries;
}

it("gives up on a call that fails while the store is up, and sooner for a run that is still blocked", async () => {
  expect(await triesOf("running")).toBe(15);
  expect(await triesOf("blocked")).toBe(2);
  expect(await triesOf("blocked", { hasAppended: true })).toBe(15);
});

it("waits an outage out, for a blocked run too", async () => {
  expect(await triesOf("blocked", { isStoreUp: false })).toBe(TRIES_MAX);
});
