import { expect, onTestFinished, test, vi } from "vitest";
import type { NewRun } from "../../core/store/contract.ts";
import {
  cancelRun,
  countRuns,
  deleteRun,
  deliverEvent,
  type EventStore,
  executeRun,
  getRun,
  retryRun,
  startRun,
  type WorkflowOptions,
  workflow,
} from "../../dacapo/index.ts";
import { atEveryWrite, mortalTick } from "../fixtures/deaths.ts";
import { fail, status, World } from "../fixtures/world.ts";

/** Each run of `cart` takes one item, and ends. It fails on the item "bad" until that has been tried once. */
function shopping(options: WorkflowOptions = {}) {
  const world = new World();
  const taken = new Map<string, string>();
  let hasFailed = false;
  const cart = workflow(
    "cart",
    async (ctx) => {
      const item = await ctx.waitForEvent<string>("add");
      // A step may run twice after a crash. A run may not.
      const taking = await ctx.uuid();
      await ctx.step("take", () => {
        if (item === "bad" && !hasFailed) fail(String((hasFailed = true)));
        taken.set(taking, item);
      });
    },
    options,
  );
  const add = (item: string, to: string | { key: string } = { key: "k" }, store: EventStore = world.store) =>
    deliverEvent(store, to, "add", item, { id: item, start: { workflow: cart } });
  return { world, store: world.store, cart, add, taken: () => [...taken.values()] };
}

test("a delivery by key goes to the run that holds it, and is refused when none does", async () => {
  const { world, store, cart, taken } = shopping();
  await expect(deliverEvent(store, { key: "k" }, "add", "x")).rejects.toMatchObject(status(404));
  await executeRun({ workflow: cart, store, runId: "r", key: "k" });
  const send = (id: string) => deliverEvent(store, { key: "k" }, "add", id, { id, wait: true });
  expect(await send("a")).toEqual({ status: "accepted", runId: "r" });
  await expect(send("b")).rejects.toMatchObject(status(409));
  await world.tick(cart);
  expect(await send("a")).toEqual({ status: "duplicate", runId: "r" });
  expect(taken()).toEqual(["a"]);
});

test.each([{ key: "k" }, "r"])(
  "what is sent to %j and not consumed goes on to successors, in order and once",
  async (to) => {
    const { world, store, cart, add, taken } = shopping();
    const [first, ...others] = await Promise.all(["a", "b", "c"].map((item) => add(item, to)));
    expect(others).toEqual([first, first]);
    await world.tick(cart);
    for (const item of ["a", "c"]) expect((await add(item, to)).status).toBe("duplicate");
    expect((await add("d", to)).runId).not.toBe(first?.runId);
    await world.tick(cart);
    expect([taken(), await countRuns(store)]).toMatchObject([["a", "b", "c", "d"], { completed: 4, waiting: 0 }]);
  },
);

test("an event that arrives just as the run finishes is not lost", async () => {
  const { world, store, cart, add, taken } = shopping();
  await add("a");
  const late: Promise<unknown>[] = [];
  store.around = async (commit, apply) => {
    if (commit.patch?.inboxOpen !== false || late.length >= 4) return apply();
    // The first two come before the finishing commit, and the others after it.
    const result = late.length < 2 ? undefined : await apply();
    // Two sends that are under way together have no order.
    await late.at(-1);
    late.push(add(`late ${late.length}`));
    if (!result) await late.at(-1);
    return result ?? apply();
  };
  await world.tick(cart);
  await Promise.all(late);
  await world.tick(cart);
  expect(taken()).toEqual(["a", "late 0", "late 1", "late 2", "late 3"]);
});

test.each([{ key: "k" }, "r"])(
  "a failed run refuses what is sent to %j, and keeps its own events for a retry",
  async (to) => {
    const { world, store, cart, add, taken } = shopping();
    const { runId = "" } = await add("bad", to);
    await add("a", to);
    await world.tick(cart);
    await expect(add("b", to)).rejects.toMatchObject(status(409));
    await retryRun(store, runId);
    await add("b", to);
    await world.tick(cart);
    expect(taken()).toEqual(["bad", "a", "b"]);
  },
);

test.each([{}, { force: true }])("a run that is cancelled with %j hands over too", async (options) => {
  const { world, store, cart, add, taken } = shopping();
  await startRun({ workflow: cart, store, runId: "r", key: "k" });
  await deliverEvent(store, "r", "add", "for this run only");
  await add("a");
  await cancelRun(store, "r", undefined, options);
  await world.tick(cart);
  expect(taken()).toEqual(["a"]);
});

test("a run that still owes its events hands them over before it is deleted", async () => {
  const { world, store, cart, add, taken } = shopping();
  const { runId = "" } = await add("a");
  await add("b");
  store.around = async (commit, apply) => {
    const result = await apply();
    if (commit.patch?.finishedAt && commit.runId === runId) await deleteRun(store, runId);
    return result;
  };
  await world.tick(cart);
  expect([taken(), await getRun(store, runId)]).toEqual([["a", "b"], null]);
});

test("a successor that a stalled worker creates again does not run, and passes on what it has accepted", async () => {
  const { world, store, cart, add, taken } = shopping({ retention: 0 });
  for (const item of ["a", "b"]) await add(item);
  const creates = vi.spyOn(store, "create");
  await world.tick(cart);
  const [late] = creates.mock.calls.map(([run]) => run).filter((run) => run.workflow === "cart");
  const note = late?.note.replace(/"creation":"[^"]+"/, '"creation":"another try"');
  expect((await store.create({ ...(late as NewRun), note: note ?? "" })).created).toBe(true);
  await add("c");
  await world.tick(cart);
  expect([taken(), (await countRuns(store)).cancelled]).toEqual([["a", "b", "c"], 0]);
});

test("a workflow that never takes the event is not started for ever, and that is said", async () => {
  const world = new World();
  const warnings = vi.spyOn(process, "emitWarning").mockImplementation(() => {});
  onTestFinished(() => warnings.mockRestore());
  const deaf = workflow("deaf", async () => {});
  await deliverEvent(world.store, { key: "k" }, "add", 1, { start: { workflow: deaf } });
  await world.tick(deaf);
  expect(await countRuns(world.store)).toMatchObject({ completed: 4, pending: 0 });
  expect(warnings.mock.calls).toEqual([[expect.stringContaining('"add" is not handed on'), "DacapoWarning"]]);
});

test("start is refused with wait, and for a workflow that cannot pass a key on", async () => {
  const { store, cart } = shopping();
  await expect(deliverEvent(store, "r", "add", 1, { wait: true, start: { workflow: cart } })).rejects.toMatchObject(
    status(400),
  );
  await expect(shopping({ holdKey: true }).add("a")).rejects.toThrow(/has holdKey/);
});

test.each([{}, { retention: 0 }])(
  "whichever write a sender or a worker dies at, each event is taken once: %j",
  async (options) => {
    const writes = await atEveryWrite(async (die) => {
      const { world, store, cart, add, taken } = shopping(options);
      const mortal = die(store);
      for (const item of ["a", "b", "c"]) await add(item, { key: "k" }, mortal).catch(() => add(item));
      await mortalTick(mortal, cart);
      await world.tick(cart);
      for (const item of ["b", "d"]) await add(item);
      for (const duration of ["0s", "1m", "1m"]) await (world.advance(duration), world.tick(cart));
      expect(taken()).toEqual(["a", "b", "c", "d"]);
    });
    expect(writes).toBeGreaterThan(20);
  },
);

test("the event that a run was started with counts against inboxBytes", async () => {
  const { store } = new World({ inboxBytes: 150_000 });
  const start = { workflow: shopping().cart };
  const send = () => deliverEvent(store, { key: "k" }, "add", "x".repeat(100_000), { start });
  await send();
  await expect(send()).rejects.toMatchObject(status(413));
});

test.each(["before", "after"])("an event sent %s a debounced run ends goes to a successor", async (when) => {
  const { world, store, cart, add, taken } = shopping();
  const save = workflow("save", async () => "saved", { debounce: { by: () => "doc", period: "1s" } });
  await startRun({ workflow: save, store, runId: "r" });
  if (when === "before") await add("a", "r");
  world.advance("1s");
  await world.tick(save);
  if (when === "after") await add("a", "r");
  expect(await startRun({ workflow: save, store, runId: "next" })).toEqual({ created: true, runId: "next" });
  await world.tick(cart);
  expect(taken()).toEqual(["a"]);
});
