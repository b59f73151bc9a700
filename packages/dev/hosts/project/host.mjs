// What a host must get right beyond the golden logs and the generated programs.

import assert from "node:assert/strict";
import { deliverEvent, Scheduler, startRun, waitForRun, workflow } from "dacapo";
import { PostgresEventStore } from "dacapo/postgres";
import { SqliteEventStore } from "dacapo/sqlite";

const order = workflow("order", async (ctx) => {
  // It rejects long before anything awaits it.
  const declined = (async () => void (await ctx.step("charge", () => Promise.reject(new Error("declined")))))();
  const cents = await ctx.waitForEvent("paid");
  for (let n = 0; n < 5000; n++) await Promise.resolve(n);
  const fee = await ctx.transaction("book", async (tx) => (await tx.query("select 2 as fee")).rows[0].fee);
  return [cents + fee, await declined.catch((error) => error.cause.message)];
});

for (const store of [new SqliteEventStore(":memory:"), new PostgresEventStore(process.env.DATABASE_URL)]) {
  const onComplete = (runId, { status }) => status === "waiting" && deliverEvent(store, runId, "paid", 40, { id: "p" });
  const scheduler = new Scheduler({ store, workflows: [order], onComplete }).start();
  await startRun({ workflow: order, runId: "o", store });
  assert.deepEqual((await waitForRun(store, "o")).output, [42, "declined"]);
  await scheduler.stop();
  await store.close();
}
console.log("completed");
void Promise.reject(new Error("the application's own"));
setTimeout(() => console.log("survived"), 2000);
