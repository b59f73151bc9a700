import { expect, test } from "vitest";
import {
  cancelRun,
  countRuns,
  deleteSchedule,
  deliverEvent,
  type EventStore,
  executeRun,
  getRun,
  listRuns,
  listSchedules,
  pauseSchedule,
  publishEvent,
  purgeRuns,
  retryRuns,
  Scheduler,
  type SqlClient,
  setSchedule,
  startRun,
  startRuns,
  type WorkflowDefinition,
  waitForRun,
  workflow,
} from "../../dacapo/index.ts";
import { onEveryStore, type Prepare } from "../../stores/fixtures/every-store.ts";
import { fail, START, status } from "../fixtures/world.ts";

async function twoProcesses(prepare: Prepare, ...workflows: WorkflowDefinition[]) {
  let now = START;
  const open = await prepare({ clock: { now: () => now } });
  const [store, other] = [open(), open()] as [EventStore, EventStore];
  const errors: unknown[] = [];
  const schedulers = [store, other].map(
    (each) => new Scheduler({ workflows, store: each, onError: (_, error) => errors.push(error) }),
  );
  const pass = async (ms: number) => {
    now += ms;
    await Promise.all(schedulers.map((scheduler) => scheduler.tick()));
    await schedulers[0]?.tick();
    expect(errors).toEqual([]);
  };
  return { store, other, pass };
}

const MINUTE = 60_000;
const taker = workflow("taker", (ctx) => ctx.waitForEvent("item"));
const debounced = workflow("debounced", async (_, text: string) => text, {
  debounce: { by: () => "one", period: "1m" },
});

onEveryStore("the verbs", (prepare) => {
  test("start runs later, debounced and on a schedule", async () => {
    const ticking = workflow("ticking", async (ctx) => ctx.info.scheduledAt, { schedule: { every: "2m" } });
    const { store, other, pass } = await twoProcesses(prepare, debounced, ticking);
    const folded = await Promise.all(
      [store, other].map((each, n) => startRun({ workflow: debounced, store: each, runId: `d${n}`, input: "early" })),
    );
    const { runId } = await startRun({ workflow: debounced, store, runId: "d2", input: "last" });
    expect(folded.map((answer) => answer.runId)).toEqual([runId, runId]);
    await startRuns({ workflow: ticking, store, runs: [{ runId: "later", startAt: START + MINUTE }] });
    for (const id of ["mine", "paused"]) await setSchedule(store, id, { workflow: ticking, cron: "2 * * * *" });
    await pauseSchedule(other, "paused");
    await pass(0);
    expect((await listRuns(other)).runs.map(({ heldBy }) => String(heldBy)).sort()).toEqual(["debounce", "start"]);

    await pass(2 * MINUTE);
    expect((await waitForRun(other, runId)).output).toBe("last");
    expect(await startRun({ workflow: debounced, store, runId: "d2", input: "last" })).toEqual({
      created: false,
      runId,
    });
    expect(await countRuns(other)).toMatchObject({ completed: 4, sleeping: 0 });
    expect(await deleteSchedule(store, "paused")).toBe(true);
    const lastRuns = (await listSchedules(other)).schedules.map(({ lastRunId }) => lastRunId);
    expect(lastRuns.map(String).sort()).toEqual(["mine:2030-01-01T00:02:00.000Z", "ticking:2030-01-01T00:02:00.000Z"]);

    await deleteSchedule(store, "mine");
    await pauseSchedule(store, "ticking");
    await pass(25 * 60 * MINUTE);
    expect(await purgeRuns(store, { finishedBefore: START + 60 * MINUTE })).toEqual({ deleted: 4 });
    expect(await store.list({ limit: 10 })).toHaveLength(1);
  });

  test("reach runs, and recover them", async () => {
    let isDown = true;
    const flaky = workflow("flaky", (ctx) => ctx.step("call", () => isDown && fail("outage")), {
      onFailure: async (_, { runId }) => runId,
    });
    const { store, other, pass } = await twoProcesses(prepare, taker, flaky);
    const send = (item: string, via: EventStore) =>
      deliverEvent(via, { key: "k" }, "item", item, { id: item, start: { workflow: taker } });
    await Promise.all([send("a", store), send("b", other), send("a", other)]);
    await executeRun({ workflow: taker, store, runId: "listening" });
    expect(await publishEvent(other, "item", "c", { id: "c" })).toEqual({ delivered: 1 });
    await executeRun({ workflow: flaky, store, runId: "f" });
    await pass(0);
    expect((await send("b", store)).status).toBe("duplicate");
    const takers = (await listRuns(store, { workflow: "taker" })).runs;
    const outputs = await Promise.all(takers.map(async ({ runId }) => (await waitForRun<string>(store, runId)).output));
    expect(outputs.map(String).sort()).toEqual(["a", "b", "c"]);

    isDown = false;
    expect(await retryRuns(other, { status: "failed" })).toEqual({ changed: 1, skipped: 0 });
    await pass(0);
    expect(await countRuns(store, { search: "f" })).toMatchObject({ completed: 2, failed: 0 });
  });

  test("commit and roll back with the application's transaction", async () => {
    const { store, pass } = await twoProcesses(prepare, taker, debounced);
    await executeRun({ workflow: taker, store, runId: "old" });
    const write = async (tx: SqlClient) => {
      await startRuns({
        workflow: taker,
        store,
        tx,
        runs: [
          { runId: "a", key: "k" },
          { runId: "b", key: "k" },
        ],
      });
      await startRuns({ workflow: debounced, store, tx, runs: ["d", "e"].map((runId) => ({ runId, input: runId })) });
      await deliverEvent(store, { key: "k" }, "item", "for a", { tx, id: "1", start: { workflow: taker } });
      expect(await deliverEvent(store, { key: "k" }, "note", null, { tx })).toEqual({ status: "accepted", runId: "a" });
      await expect(deliverEvent(store, { key: "none" }, "note", null, { tx })).rejects.toMatchObject(status(404));
      await cancelRun(store, "old", undefined, { tx });
    };
    const { sql } = store;
    if (!sql) return expect(write({ query: async () => {} })).rejects.toMatchObject(status(501));
    const lease = { token: "t", owner: "test", leaseMs: 60 * MINUTE };
    await startRun({ workflow: workflow("host", async () => {}), store, runId: "host" });
    await store.claim({ runId: "host", workflow: "host", ...lease });

    await expect(sql.transact((tx) => write(tx).then(() => fail("rolled back")))).rejects.toThrow("rolled back");
    await pass(MINUTE);
    expect(await countRuns(store)).toMatchObject({ waiting: 1, running: 1, completed: 0, cancelled: 0 });
    await sql.transact((tx) => write(tx).then(() => ({ runId: "host", token: "t", position: 1, count: 0, text: "" })));
    await pass(MINUTE);
    const results = await Promise.all(["a", "d", "old"].map((runId) => waitForRun(store, runId)));
    expect([...results, await getRun(store, "b")]).toMatchObject([
      { output: "for a" },
      { output: "e" },
      { status: "cancelled" },
      null,
    ]);
  });
});
