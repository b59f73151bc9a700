import { expect, test } from "vitest";
import {
  type BulkResult,
  cancelRuns,
  countRuns,
  deleteRun,
  deliverEvent,
  executeRun,
  getRun,
  type ListOptions,
  listRuns,
  publishEvent,
  purgeRuns,
  retryRun,
  retryRuns,
  startRun,
  startRuns,
  workflow,
} from "../../dacapo/index.ts";
import { atEveryWrite } from "../fixtures/deaths.ts";
import { withoutFeatures } from "../fixtures/plain-store.ts";
import { fail, status, World } from "../fixtures/world.ts";

const range = (length: number) => Array.from({ length }, (_, n) => n);
const listener = workflow("listener", async (ctx) => [await ctx.waitForEvent("news"), await ctx.waitForEvent("news")]);

async function idsOf({ store }: World, options: ListOptions): Promise<string[]> {
  const ids: string[] = [];
  for (let after: string | null = null; ; ) {
    const page = await listRuns(store, { ...options, after });
    ids.push(...page.runs.map(({ runId }) => runId));
    if (!(after = page.next)) return ids;
  }
}

test("runs are found and counted by tag and by time", async () => {
  const world = new World();
  const { store } = world;
  for (const n of range(4)) {
    await startRun({
      workflow: listener,
      store,
      runId: `r${n}`,
      tags: { customer: `c${n % 2}`, plan: n < 3 ? "free" : "pro" },
    });
    world.advance("1h");
  }
  await executeRun({ workflow: listener, store, runId: "r1" });
  expect(await idsOf(world, { tags: { customer: "c1" }, limit: 1 })).toEqual(["r3", "r1"]);
  expect(await idsOf(world, { tags: { customer: "c1", plan: "free" } })).toEqual(["r1"]);
  expect(await idsOf(world, { createdAfter: world.iso(0), createdBefore: world.iso("3h") })).toEqual(["r2", "r1"]);
  expect(await countRuns(store, { tags: { customer: "c1" } })).toMatchObject({ pending: 1, waiting: 1, failed: 0 });
  expect(await countRuns(withoutFeatures(store), { workflow: "listener", status: "pending" })).toMatchObject({
    pending: 3,
    waiting: 0,
  });
  await expect(
    cancelRuns(store, { workflow: "listener", tags: { customer: undefined as never } }),
  ).rejects.toMatchObject(status(400));
});

test.each([3, 1100])(
  "a parent's %d children are found, of every generation, and after it is deleted",
  async (count) => {
    const world = new World();
    const { store } = world;
    const child = workflow("child", async () => {});
    const parent = workflow("parent", async (ctx, ids: string[]): Promise<void> => {
      for (const runId of ids) void ctx.child(child, undefined, { runId });
      if (ids.length > 1) return ctx.continueAsNew(["last"]);
    });
    const ids = range(count - 1).map((n) => `c${n}`);
    await world.run(parent, ids);
    await executeRun({ workflow: parent, store, runId: "another", input: ["cousin"] });
    await executeRun({ workflow: child, store, runId: "last" });
    const children = [...ids, "last"].sort().reverse();
    expect(await idsOf(world, { parent: "r", limit: Math.ceil(count / 3) })).toEqual(children);
    expect(await idsOf(world, { parent: "r", status: "completed" })).toEqual(["last"]);
    await deleteRun(store, "r");
    expect(await countRuns(store, { parent: "r" })).toMatchObject({ pending: count - 1, completed: 1 });
  },
);

test("retryRuns and cancelRuns change what they can, count the rest, and show their progress", async () => {
  const world = new World();
  const { store } = world;
  let isDown = true;
  const job = workflow("job", async (ctx, n: number) => {
    await ctx.step("call", () => (isDown && n >= 10 ? fail("outage") : n));
    if (n % 2) await ctx.waitForEvent("never");
  });
  await startRuns({ workflow: job, store, runs: range(130).map((n) => ({ runId: `r${n}`, input: n })) });
  await startRun({ workflow: listener, store, runId: "bystander" });
  await world.tick(job);
  isDown = false;
  const progress: BulkResult[] = [];
  const result = await retryRuns(store, { workflow: "job" }, { onProgress: (counts) => progress.push(counts) });
  expect([result, progress.length, progress.at(-1)]).toEqual([{ changed: 120, skipped: 10 }, 2, result]);
  await world.tick(job);

  expect(await cancelRuns(store, { workflow: "job" }, "Enough.")).toEqual({ changed: 65, skipped: 65 });
  expect(await cancelRuns(store, { status: "waiting" })).toEqual({ changed: 0, skipped: 65 });
  await world.tick(job);
  expect(await countRuns(store)).toMatchObject({ completed: 65, cancelled: 65, pending: 1 });
  expect(await cancelRuns(store, { search: "by" }, undefined, { force: true })).toEqual({ changed: 1, skipped: 0 });
  expect((await getRun(store, "bystander"))?.status).toBe("cancelled");
});

test.each([undefined, {}, { workflow: undefined }, { search: "" }, { tags: {} }])(
  "%j is no filter",
  async (filters) => {
    const { store } = new World();
    for (const verb of [cancelRuns, retryRuns])
      await expect(verb(store, filters as never)).rejects.toThrow(/has no filter/);
  },
);

test.each([{ force: "false" }, { signal: 1000 }])("cancelRuns refuses %j", async (options) => {
  const cancelling = cancelRuns(new World().store, { workflow: "job" }, undefined, options as never);
  await expect(cancelling).rejects.toMatchObject({ problem: { status: 400 } });
});

test("a published event reaches the runs that wait for it, and a repeat completes it after a crash", async () => {
  await atEveryWrite(async (die) => {
    const { store } = new World();
    for (const n of range(3))
      await executeRun({ workflow: listener, store, runId: `r${n}`, tags: { shop: n ? "a" : "b" } });
    await startRun({ workflow: listener, store, runId: "not yet waiting" });
    await publishEvent(die(store), "news", "first", { id: "1" }).catch(() => {});
    await publishEvent(store, "news", "first", { id: "1" });
    expect(await publishEvent(store, "news", "first", { id: "1" })).toEqual({ delivered: 0 });
    expect(await publishEvent(store, "news", "other", { workflow: "another" })).toEqual({ delivered: 0 });
    expect(await publishEvent(store, "news", "second", { tags: { shop: "a" } })).toEqual({ delivered: 2 });
    const outcomes = await Promise.all(range(3).map((n) => executeRun({ workflow: listener, store, runId: `r${n}` })));
    expect(outcomes.map(({ output }) => output)).toEqual([undefined, ["first", "second"], ["first", "second"]]);
    expect((await store.get("not yet waiting"))?.inboxLength).toBe(0);
  });
});

test("an inbox is bounded in UTF-8 bytes, and one that is full does not keep a publication from the others", async () => {
  const world = new World({ inboxBytes: 1000 });
  const { store } = world;
  for (const runId of ["r", "other"]) await executeRun({ workflow: listener, store, runId });
  const large = "é".repeat(300);
  await deliverEvent(store, "r", "news", large);
  await expect(deliverEvent(store, "r", "news", large)).rejects.toMatchObject({
    ...status(413),
    message: expect.stringContaining("limits.inboxBytes"),
  });
  await expect(publishEvent(store, "news", large, { id: "1" })).rejects.toThrow(/reached 1 of 2 waiting runs. Run "r"/);
  await world.run(listener);
  expect(await publishEvent(store, "news", large, { id: "1" })).toEqual({ delivered: 1 });
});

async function rewriteNote({ store }: World, runId: string, change: (note: string) => string): Promise<void> {
  const note = change((await store.get(runId))?.note ?? "");
  const body = '{"v":2,"type":"retry-requested","data":{}}';
  await store.append({ runId, id: "edit", body, evenIfClosed: true, patch: { note } });
}

test("a damaged note does not stop a purge", async () => {
  const world = new World();
  const done = workflow("done", async () => {});
  for (const runId of ["a", "b", "c"]) await executeRun({ workflow: done, store: world.store, runId });
  await rewriteNote(world, "b", () => "{broken");
  expect(await purgeRuns(world.store, { finishedBefore: world.iso("1s") })).toEqual({ deleted: 3 });
});

test("a retry carries the members of a note that it does not know", async () => {
  const world = new World();
  await world.run(workflow("bad", async () => fail("no")));
  await rewriteNote(world, "r", (note) => JSON.stringify({ ...JSON.parse(note), later: 1 }));
  await retryRun(world.store, "r");
  expect(JSON.parse((await world.store.get("r"))?.note ?? "")).toEqual({ later: 1, retries: 1 });
});
