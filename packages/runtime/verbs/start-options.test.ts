import { expect, test } from "vitest";
import { z } from "zod";
import {
  cancelRun,
  countRuns,
  deliverEvent,
  type EventStore,
  executeRun,
  getHistory,
  getRun,
  listRuns,
  MemoryEventStore,
  retryRun,
  startRun,
  startRuns,
  workflow,
} from "../../dacapo/index.ts";
import { withoutFeatures } from "../fixtures/plain-store.ts";
import { fail, gate, START, status, World } from "../fixtures/world.ts";

const idle = async () => {};

test.each([
  [{ concurrency: 5 }, /\{ total: 5 \}/],
  [{ concurrency: {} }, /sets no limit/],
  [{ concurrency: { perGroup: 0 } }, /concurrency.perGroup/],
  [{ concurrency: { perTenant: 1 } }, /no option "perTenant"/],
  [{ priority: 1.5 }, /whole number/],
  [{ priority: 2 ** 31 }, /whole number/],
  [{ group: "tenant" }, /Pass a function/],
  [{ debounce: { period: "1s" } }, /debounce.by/],
  [{ debounce: { by: String } }, /debounce period/],
  [{ debounce: { by: String, period: 0 } }, /nothing would be folded/],
  [{ schedule: { cron: "0 9 * * *", every: "1h" } }, /either cron/],
  [{ schedule: { every: "1h", timezone: "UTC" } }, /no timezone/],
  [{ schedule: { every: "1h", overlap: "queue" } }, /"skip" or "allow"/],
  [{ schedule: { cron: "0 9 * *" } }, /cron expression "0 9 \* \*" is not valid/],
  [{ schedule: { cron: "2030-01-01T09:00:00" } }, /is not valid/],
  [{ schedule: { cron: "0 0 30 2 *" } }, /never comes/],
  [{ schedule: { cron: "0 9 * * *", timezone: "Europe/Pariss" } }, /no time zone "Europe\/Pariss"/],
])("%j is refused where it is written", (options, message) => {
  expect(() => workflow("w", idle, options as never)).toThrow(message);
});

test("group, priority and tags come from the input as the workflow sees it, and a start may add to them", async () => {
  const { store } = new World();
  const job = workflow("job", idle, {
    input: z.object({ tenant: z.string().default("nobody"), at: z.date() }),
    group: ({ tenant }) => tenant,
    priority: ({ at }) => at.getUTCDate(),
    tags: ({ tenant }) => ({ tenant, plan: "free" }),
  });
  const at = new Date("2030-01-07T00:00:00Z");
  await startRun({ workflow: job, store, runId: "a", input: { at } });
  await startRun({ workflow: job, store, runId: "b", input: { at, tenant: "t" }, priority: 0, tags: { plan: "pro" } });
  expect(await getRun(store, "a")).toMatchObject({
    group: "nobody",
    priority: 7,
    tags: { tenant: "nobody", plan: "free" },
  });
  expect(await getRun(store, "b")).toMatchObject({ group: "t", priority: 0, tags: { tenant: "t", plan: "pro" } });
});

test("an option's function that fails, and a reserved id, refuse the start", async () => {
  const { store } = new World();
  const start = (options: object, runId = "r") => startRun({ workflow: workflow("w", idle, options), store, runId });
  await expect(start({ group: () => fail("no tenant") })).rejects.toThrow(/group function .* threw: no tenant/);
  await expect(start({ group: () => 7 })).rejects.toMatchObject(status(400));
  await expect(start({ priority: () => undefined })).rejects.toMatchObject(status(400));
  await expect(start({ tags: () => ({ count: 7 }) })).rejects.toThrow(/tag "count"/);
  await expect(start({ tags: async () => ({}) })).rejects.toMatchObject(status(400));
  await expect(start({}, "$dacapo:mine")).rejects.toThrow(/reserved/);
  expect((await listRuns(store)).runs).toEqual([]);
});

test("a store without a feature names it, and is sent none of its members", async () => {
  const store: EventStore = withoutFeatures(new MemoryEventStore());
  const start = (options: object) => startRun({ workflow: workflow("w", idle, options), store, runId: "r" });
  for (const options of [{ group: () => "g" }, { priority: 1 }, { concurrency: { total: 1 } }]) {
    await expect(start(options)).rejects.toMatchObject({ ...status(501), message: expect.stringContaining('"flow"') });
  }
  await expect(start({ tags: () => ({ a: "b" }) })).rejects.toThrow('"search"');
  await expect(listRuns(store, { tags: { a: "b" } })).rejects.toMatchObject(status(501));
  await expect(countRuns(store, { createdAfter: 0 })).rejects.toMatchObject(status(501));

  await start({ timeout: "1h" });
  await deliverEvent(store, "r", "ping");
  await cancelRun(store, "r");
  expect(await countRuns(store)).toMatchObject({ pending: 1 });
});

test("a run with startAt runs no code before then, whatever arrives, and its timeout counts from then", async () => {
  const world = new World();
  const { store } = world;
  let calls = 0;
  const late = workflow("late", (ctx) => (calls++, ctx.waitForEvent("ping")), { timeout: "1h" });
  await startRun({ workflow: late, store, runId: "r", startAt: world.iso("2h") });
  await deliverEvent(store, "r", "ping", "early");
  expect(await getRun(store, "r")).toMatchObject({ heldBy: "start", wakeAt: world.iso("2h") });
  await world.tick(late);
  expect(await world.run(late)).toEqual({ status: "sleeping", wakeAt: world.iso("2h") });
  expect([calls, (await getRun(store, "r"))?.heldBy]).toEqual([0, "start"]);
  expect((await getHistory(store, "r"))[0]?.data).toMatchObject({ deadline: world.iso("3h") });

  world.advance("2h");
  expect((await getRun(store, "r"))?.heldBy).toBeNull();
  expect(await world.run(late)).toEqual({ status: "completed", output: "early" });
});

test("a startAt in the past starts the run now, with its whole timeout", async () => {
  const world = new World();
  const job = workflow("job", (ctx) => ctx.step("s", () => 1), { timeout: "1h" });
  await startRun({ workflow: job, store: world.store, runId: "r", startAt: START - 86_400_000 });
  expect((await world.run(job)).status).toBe("completed");
});

test("getRun says that a run waits for a slot, which a cancellation does not need and a retry does", async () => {
  const world = new World();
  const { store } = world;
  const [entered, release] = [gate(), gate()];
  const body = (name: string) => (name === "bad" ? fail("no") : (entered.open(), release.opened));
  const job = workflow("job", (ctx, name: string) => ctx.step("s", () => body(name)), {
    concurrency: { total: 1 },
    timeout: "1m",
  });
  const execute = (runId: string) => executeRun({ workflow: job, store, runId, input: runId });
  await execute("bad");
  world.advance("2m");
  const holding = execute("holder");
  await entered.opened;
  await startRun({ workflow: job, store, runId: "queued", input: "queued" });
  await retryRun(store, "bad");
  const held = (await listRuns(store)).runs.map(({ runId, heldBy }) => [runId, heldBy]);
  expect(Object.fromEntries(held)).toEqual({ bad: "concurrency", holder: null, queued: "concurrency" });

  await cancelRun(store, "queued");
  expect((await execute("queued")).status).toBe("cancelled");
  expect((await execute("bad")).status).toBe("sleeping");
  release.open();
  await holding;
});

test("startRuns answers as startRun would have, in order", async () => {
  const { store } = new World();
  const job = workflow("job", async (_, n: number) => n);
  await startRun({ workflow: job, store, runId: "old", input: 0 });
  const many = Array.from({ length: 1200 }, (_, n) => ({ runId: `r${n}`, input: n, key: `k${n % 1000}` }));
  const answers = await startRuns({
    workflow: job,
    store,
    runs: [{ runId: "old", input: 1 }, ...many, { runId: "r1", input: 2 }],
  });
  expect(answers).toEqual([
    { created: false, runId: "old" },
    ...many.map((_, n) => ({ created: n < 1000, runId: `r${n % 1000}` })),
    { created: false, runId: "r1" },
  ]);
  expect(await startRuns({ workflow: job, store, runs: [] })).toEqual([]);
});

test("one invalid run is named, and keeps startRuns from starting any", async () => {
  const { store } = new World();
  const job = workflow("job", idle, { input: z.number() });
  const runs = [
    { runId: "a", input: 1 },
    { runId: "b", input: "two" as never },
  ];
  await expect(startRuns({ workflow: job, store, runs })).rejects.toMatchObject({
    ...status(422),
    message: expect.stringContaining('runs[1] ("b")'),
  });
  expect(await getRun(store, "a")).toBeNull();
});
