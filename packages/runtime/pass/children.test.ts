import * as S from "effect/Schema";
import { expect, it, vi } from "vitest";
import { z } from "zod";
import {
  cancelRun,
  deleteRun,
  deliverEvent,
  getRun,
  listRuns,
  purgeRuns,
  retryRun,
  startRun,
  workflow,
} from "../../dacapo/index.ts";
import type { StepError } from "../../dacapo/index.ts";
import { fail, gate, World } from "../fixtures/world.ts";

const double = workflow("double", async (ctx, n: number) =>
  ctx.step("double", () => (n < 0 ? fail("negative") : n * 2)),
);
const waiter = workflow("waiter", async (ctx) => ctx.waitForEvent("go"));
const statusOf = async ({ store }: World, runId: string) => (await getRun(store, runId))?.status;

it("runs thousands of children, while the parent holds no worker", async () => {
  const world = new World();
  const parent = workflow("parent", async (ctx) => {
    const results = await Promise.all(Array.from({ length: 3000 }, (_, n) => ctx.child(double, n)));
    return results.reduce((sum, n) => sum + n);
  });
  expect(await world.run(parent)).toEqual({ status: "waiting", eventName: "child:double" });
  expect(await getRun(world.store, "r")).toMatchObject({ owner: null, wakeAt: null });
  while ((await statusOf(world, "r")) !== "completed") await world.tick(parent, double);
  expect((await world.run(parent)).output).toBe(2999 * 3000);
  expect((await world.log()).filter((event) => event === "child-finished")).toHaveLength(3000);
});

it("gives the parent a StepError for a child that fails, is cancelled, or cannot be started", async () => {
  const world = new World();
  await startRun({ workflow: waiter, runId: "taken", store: world.store });
  const parent = workflow("parent", async (ctx) => {
    const calls = [
      ctx.child(double, -1),
      ctx.child(waiter, null, { runId: "doomed" }),
      ctx.child(waiter, null, { runId: "taken" }),
      ctx.child(waiter, new Map()),
    ];
    return Promise.all(calls.map((call) => call.catch((error: StepError) => error.message)));
  });
  await world.run(parent);
  await cancelRun(world.store, "doomed", "not needed");
  await world.tick(parent, double, waiter);
  expect((await world.run(parent)).output).toEqual(
    ["negative", "cancelled: not needed", 'Another run has the id "taken"', "a Map"].map((text) =>
      expect.stringContaining(text),
    ),
  );
});

it("cancels children and grandchildren with the parent, and a child that loses a race", async () => {
  const world = new World();
  const middle = workflow("middle", async (ctx) => ctx.child(waiter, null, { runId: "grandchild" }));
  const parent = workflow("parent", async (ctx) => {
    await ctx.race({ slow: ctx.child(waiter, null, { runId: "loser" }), timer: ctx.sleep("1m") });
    await ctx.child(middle, null, { runId: "child" });
  });
  await world.run(parent);
  world.advance("1m");
  await world.tick(parent, middle, waiter);
  expect([await statusOf(world, "loser"), await statusOf(world, "grandchild")]).toEqual(["cancelled", "waiting"]);
  await cancelRun(world.store, "r");
  await world.tick(parent, middle, waiter);
  expect((await listRuns(world.store, { status: "cancelled" })).runs).toHaveLength(4);
});

it("does not start again a child that finished and was deleted while its parent was dead", async () => {
  const world = new World();
  const body = vi.fn(() => 1);
  const brief = workflow("brief", async (ctx) => ctx.step("once", body), { retention: 0 });
  const parent = workflow("parent", async (ctx) => Promise.all([ctx.child(brief), ctx.waitForEvent("go")]));
  world.store.crashAt(({ release }) => release !== undefined);
  await expect(world.run(parent)).rejects.toThrow("Crashed");
  await world.tick(brief);
  world.advance("30s");
  await deliverEvent(world.store, "r", "go", 2);
  await world.tick(parent, brief);
  expect((await world.run(parent)).output).toEqual([1, 2]);
  expect(body).toHaveBeenCalledTimes(1);
});

it.each(["a scheduler", "purgeRuns"])(
  "lets %s tell the parent of a child that died just after finishing",
  async (who) => {
    const world = new World();
    const parent = workflow("parent", async (ctx) => ctx.child(double, 4));
    await world.run(parent);
    const append = vi.spyOn(world.store, "append").mockImplementation(() => new Promise(() => {}));
    void world.tick(double);
    await vi.waitFor(() => expect(append).toHaveBeenCalled());
    append.mockRestore();
    world.advance("30s");
    if (who === "purgeRuns")
      expect(await purgeRuns(world.store, { finishedBefore: world.now })).toEqual({ deleted: 1 });
    else await world.tick(double);
    expect((await world.run(parent)).output).toBe(8);
  },
);

it("retries a failed child with its parent, and keeps its sibling's later result", async () => {
  const world = new World();
  const first = vi.fn(() => 1);
  const second = vi
    .fn<() => number>()
    .mockImplementationOnce(() => fail("once"))
    .mockReturnValue(2);
  const flaky = workflow("flaky", async (ctx) => (await ctx.step("first", first)) + (await ctx.step("second", second)));
  const parent = workflow("parent", async (ctx) =>
    Promise.all([ctx.child(flaky), ctx.child(waiter, null, { runId: "w" })]),
  );
  await world.run(parent);
  await world.tick(parent, flaky, waiter);
  expect(await statusOf(world, "r")).toBe("failed");
  await deliverEvent(world.store, "w", "go", "late");
  await world.tick(parent, flaky, waiter);
  await retryRun(world.store, "r");
  await world.tick(parent, flaky, waiter);
  expect((await world.run(parent)).output).toEqual([3, "late"]);
  expect(first).toHaveBeenCalledTimes(1);
});

it.each([
  ["no schema", undefined],
  ["a Standard Schema", z.object({ pages: z.array(z.number()) })],
  ["an Effect Schema", S.Struct({ pages: S.Array(S.Number) })],
])("gives a child with %s its input as it was at the call", async (_, input) => {
  const world = new World();
  const echo = workflow("echo", async (_ctx, given: { pages: number[] }) => given.pages, { input });
  const parent = workflow("parent", async (ctx) => {
    const shared = { pages: [] as number[] };
    return Promise.all([1, 2].map((page) => (shared.pages.push(page), ctx.child(echo, shared))));
  });
  await world.run(parent);
  while ((await statusOf(world, "r")) !== "completed") await world.tick(parent, echo);
  expect((await world.run(parent)).output).toEqual([[1], [1, 2]]);
});

it("leaves a failed child alone that loses its race at the parent's retry", async () => {
  const world = new World();
  const body = vi.fn(() => fail("once"));
  const flaky = workflow("flaky", (ctx) => ctx.step("work", body));
  const parent = workflow("parent", (ctx) =>
    ctx.race({ flaky: ctx.child(flaky, undefined, { runId: "c" }), waiter: ctx.child(waiter, null, { runId: "w" }) }),
  );
  await world.run(parent);
  await world.tick(flaky, waiter);
  await deliverEvent(world.store, "w", "go", "second");
  await world.tick(waiter);
  expect((await world.run(parent)).status).toBe("failed");
  await retryRun(world.store, "r");
  await world.tick(parent, flaky);
  expect((await world.run(parent)).output).toEqual({ key: "waiter", value: "second" });
  expect([(await getRun(world.store, "c"))?.retries, body.mock.calls.length]).toEqual([0, 1]);
});

it("compensates a retried parent that fails again before it has retried its child", async () => {
  const world = new World();
  const undo = vi.fn();
  const parent = workflow("parent", async (ctx) => {
    const branch = async () => {
      await ctx.waitForEvent("go");
      void ctx.step("book", () => {}, { compensate: undo });
      fail("bug");
    };
    await Promise.all([ctx.child(double, -1), branch()]);
  });
  await world.run(parent);
  while ((await statusOf(world, "r")) !== "failed") await world.tick(parent, double);
  await retryRun(world.store, "r");
  await deliverEvent(world.store, "r", "go");
  expect((await world.run(parent)).error?.detail).toBe("bug");
  expect(undo).toHaveBeenCalledTimes(1);
});

it("does not start a failed child from the top when it was deleted before its parent's retry", async () => {
  const world = new World();
  const charge = vi.fn();
  const child = workflow("child", async (ctx) => ctx.step("charge", charge).then(() => fail("bug")));
  const parent = workflow("parent", async (ctx) => ctx.child(child, undefined, { runId: "c" }));
  await world.run(parent);
  while ((await statusOf(world, "r")) !== "failed") await world.tick(parent, child);
  await deleteRun(world.store, "c");
  await retryRun(world.store, "r");
  await world.tick(parent, child);
  expect([await statusOf(world, "r"), charge.mock.calls.length]).toEqual(["failed", 1]);
  expect((await world.run(parent)).error?.detail).toContain("has been deleted");
});

it("waits for a retried child to be cancelled before it compensates", async () => {
  const world = new World();
  const flaky = vi.fn().mockImplementationOnce(() => fail("once"));
  const child = workflow("child", async (ctx) => ctx.step("flaky", flaky).then(() => ctx.waitForEvent("never")));
  const seen: unknown[] = [];
  const parent = workflow("parent", async (ctx) => {
    const compensate = async () => seen.push(await statusOf(world, "c"));
    const book = ctx.waitForEvent("go").then(() => ctx.step("book", () => {}, { compensate }));
    await Promise.all([ctx.child(child, undefined, { runId: "c" }), book]);
  });
  await world.run(parent);
  while ((await statusOf(world, "r")) !== "failed") await world.tick(parent, child);
  await retryRun(world.store, "r");
  await deliverEvent(world.store, "r", "go");
  await world.tick(parent, child);
  await cancelRun(world.store, "r");
  await world.run(parent);
  await world.tick(parent, child);
  expect(seen).toEqual(["cancelled"]);
});

it("cancels a retried child when its parent is ended by force", async () => {
  const world = new World();
  const flaky = vi.fn().mockImplementationOnce(() => fail("once"));
  const child = workflow("child", async (ctx) => ctx.step("flaky", flaky).then(() => ctx.waitForEvent("never")));
  const parent = workflow("parent", (ctx) => ctx.child(child, undefined, { runId: "c" }));
  await world.run(parent);
  while ((await statusOf(world, "r")) !== "failed") await world.tick(parent, child);
  await retryRun(world.store, "r");
  await world.tick(parent, child);
  expect(await statusOf(world, "c")).toBe("waiting");
  await cancelRun(world.store, "r", undefined, { force: true });
  await world.tick(child);
  expect(await statusOf(world, "c")).toBe("cancelled");
});

it.each((["get", "append"] as const).flatMap((call) => [false, true].map((force) => ({ call, force }))))(
  "lets no stalled worker retry the child of a parent that was cancelled meanwhile: %o",
  async ({ call, force }) => {
    const world = new World();
    const pay = vi.fn().mockImplementationOnce(() => fail("declined"));
    const child = workflow("child", (ctx) => ctx.step("pay", pay));
    const parent = workflow("parent", (ctx) => ctx.child(child, undefined, { runId: "c" }));
    await world.run(parent);
    while ((await statusOf(world, "r")) !== "failed") await world.tick(parent, child);
    await retryRun(world.store, "r");
    const [stalled, resumed] = [gate(), gate()];
    const send = world.store[call].bind(world.store) as (request: unknown) => Promise<never>;
    const spy = vi.spyOn(world.store, call).mockImplementation((request: string | { runId: string }) => {
      if ((typeof request === "string" ? request : request.runId) !== "c") return send(request);
      spy.mockRestore();
      stalled.open();
      return resumed.opened.then(() => send(request));
    });
    const first = world.run(parent);
    await stalled.opened;
    world.advance("1m");
    await cancelRun(world.store, "r", undefined, { force });
    await world.tick(parent, child);
    expect(await statusOf(world, "r")).toBe("cancelled");

    resumed.open();
    await first;
    await world.tick(parent, child);
    expect([pay.mock.calls.length, await statusOf(world, "c")]).toEqual([1, "failed"]);
    await retryRun(world.store, "c");
    await world.tick(child);
    expect(await statusOf(world, "c"), "a person can still retry it").toBe("completed");
  },
);

it("compensates a retried parent that ends before it has heard a kept child's result again", async () => {
  const world = new World();
  const undo = vi.fn();
  const parent = (isCorrected: boolean) =>
    workflow("parent", async (ctx) => {
      const child = ctx.child(double, 1);
      await ctx.step("book", () => {}, isCorrected ? { compensate: undo } : {});
      await child;
      fail("bug");
    });
  await world.run(parent(false));
  while ((await statusOf(world, "r")) !== "failed") await world.tick(parent(false), double);
  await retryRun(world.store, "r");
  await cancelRun(world.store, "r");
  expect([(await world.run(parent(true))).status, undo.mock.calls.length]).toEqual(["cancelled", 1]);
});

it.each([
  ["is kept", undefined],
  ["has been deleted too", 0],
])("runs a child with retention 0 once, though a stalled create lands when its parent %s", async (_, retention) => {
  const world = new World();
  const pay = vi.fn<() => void>();
  const child = workflow("child", (ctx) => ctx.step("pay", pay), { retention: 0 });
  const parent = workflow("parent", (ctx) => ctx.child(child, null, { runId: "child" }), { retention });
  const [stalled, resumed] = [gate(), gate()];
  const create = world.store.create.bind(world.store);
  vi.spyOn(world.store, "create").mockImplementationOnce(
    (run) => (stalled.open(), resumed.opened.then(() => create(run))),
  );
  const first = world.run(parent).catch(() => {});
  await stalled.opened;
  world.advance("1m");
  for (let ticks = 0; ticks < 3; ticks++) await world.tick(parent, child);
  expect([await statusOf(world, "r"), await statusOf(world, "child")]).toEqual([
    retention === 0 ? undefined : "completed",
    undefined,
  ]);

  resumed.open();
  await first;
  expect(await statusOf(world, "child")).toBe("pending");
  await world.tick(parent, child);
  expect([pay.mock.calls.length, await statusOf(world, "child")]).toEqual([1, undefined]);
});

it("runs a child with a retention whose parent did not wait for it, and is gone", async () => {
  const world = new World();
  const pay = vi.fn<() => void>();
  const child = workflow("child", (ctx) => ctx.step("pay", pay), { retention: 0 });
  await world.run(workflow("parent", async (ctx) => void ctx.child(child), { retention: 0 }));
  await world.tick(child);
  expect(pay).toHaveBeenCalledOnce();
});

it("starts the children that a timeout cancelled again at each retry, and keeps those that had finished", async () => {
  const world = new World();
  const parent = workflow(
    "parent",
    (ctx) => Promise.all([ctx.child(double, 2), ctx.child(waiter, null, { runId: "waiter" })]),
    { timeout: "1h" },
  );
  const settle = async () => {
    for (let ticks = 0; ticks < 3; ticks++) await world.tick(parent, double, waiter);
  };
  await world.run(parent);
  for (let retries = 0; retries < 2; retries++) {
    await settle();
    world.advance("1h");
    await settle();
    await retryRun(world.store, "r");
  }
  await settle();
  const { runs } = await listRuns(world.store, { workflow: "waiter" });
  expect(runs.map(({ runId, status }) => `${runId.replace(/:.{36}$/, ":ID")} ${status}`)).toEqual([
    "waiter:ID waiting",
    "waiter:ID cancelled",
    "waiter cancelled",
  ]);
  await deliverEvent(world.store, runs[0]?.runId as string, "go", "went");
  await settle();
  expect(await world.run(parent)).toEqual({ status: "completed", output: [4, "went"] });
  expect((await listRuns(world.store, { workflow: "double" })).runs).toHaveLength(1);
});
