import { expect, test } from "vitest";
import type { EventStore } from "../../dacapo/index.ts";
import { dieIn, gate, reasonOf, single, world } from "../fixtures/kit.ts";
import { ExecutionRequest, RefusalReason, WorkflowResources } from "../index.ts";

test("a fenced recovery is refused if another has recovered the run since it was read", async () => {
  const { flow } = world();
  let tries = 0;
  const failing = single(() => Promise.reject(new Error(`Try ${++tries}`)));
  await expect(flow(failing).run()).rejects.toThrow("Try 1");
  const recovery = ExecutionRequest.resume(undefined, { expectedExecutionAttempt: 1 });
  const held = gate();
  const slow = flow(failing)
    .setResources(async () => (await held.pass(), new WorkflowResources()))
    .run(recovery);
  await held.reached;
  await expect(flow(failing).run(recovery)).rejects.toThrow("Try 2");
  held.open();
  expect([await reasonOf(slow), tries]).toEqual([RefusalReason.StaleAttempt, 2]);
  expect(await flow(failing).inspect()).toMatchObject({ status: "failed", executionAttempt: 2 });
});

/** As the SQLite and file stores do, once they see that the holder's process is gone. */
async function endLease(store: EventStore, workflowId: string) {
  const { runId = "", token } = (await store.getByKey(workflowId)) ?? {};
  await store.renew(runId, token as string, 0);
}

test("a dead run is discarded only after the lease timeout, even where its lease has ended early", async () => {
  const { flow, store, clock } = world();
  let charges = 0;
  const pay = (ship: () => void) =>
    flow(single(async ({ memoize }) => (await memoize("charge", () => ++charges), ship()))).setLeaseTimeout("5m");
  await dieIn(store, pay);
  await endLease(store, "w");
  clock.ms += 299_999;
  expect([await reasonOf(pay(() => {}).run()), charges]).toEqual([RefusalReason.RunInFlight, 1]);
  clock.ms += 1;
  await pay(() => {}).run();
  expect(charges).toBe(2);
});
