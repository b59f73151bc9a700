const { checkDeploy, deliverEvent, executeRun, Scheduler, startRun, waitForRun, workflow } = require("dacapo");
const { PostgresEventStore } = require("dacapo/postgres");
const { SqliteEventStore } = require("dacapo/sqlite");
const { createTestRuntime, simulate } = require("dacapo/testing");

const order = workflow("order", async (ctx, input) => {
  const declined = ctx.step("charge", () => Promise.reject(new Error("declined")));
  const reserved = await ctx.step("reserve", () => ({ items: [input.item], at: new Date(0) }));
  const parcel = await ctx.waitForEvent("shipped", { timeout: "14d" });
  return { reserved, parcel, charge: await declined.catch((error) => error.cause.message) };
});
const input = { item: "tea" };
const output = { reserved: { items: ["tea"], at: "1970-01-01T00:00:00.000Z" }, charge: "declined" };

test.each([
  ["SQLite", () => new SqliteEventStore(":memory:")],
  ["Postgres", () => new PostgresEventStore(process.env.DATABASE_URL)],
])(
  "runs on %s",
  async (_, open) => {
    const store = open();
    expect((await executeRun({ workflow: order, runId: "o", store, input })).status).toBe("waiting");
    expect((await checkDeploy({ store, workflows: [order] })).ok).toBe(true);
    const scheduler = new Scheduler({ store, workflows: [order] }).start();
    await deliverEvent(store, "o", "shipped", { id: 7 });
    expect((await startRun({ workflow: order, runId: "o", store, input })).created).toBe(false);
    expect((await waitForRun(store, "o")).output).toEqual({ ...output, parcel: { id: 7 } });
    await scheduler.stop();
    await store.close();
  },
  60_000,
);

test("runs in virtual time, and under faults", async () => {
  const runtime = createTestRuntime({ workflows: [order] });
  const { runId } = await runtime.start(order, input);
  await runtime.advance("15d");
  expect((await runtime.outcome(runId)).output).toEqual(output);
  await simulate({ workflow: order, input });
}, 60_000);
