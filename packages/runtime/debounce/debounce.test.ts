import { expect, test } from "vitest";
import {
  cancelRun,
  countRuns,
  deliverEvent,
  getRun,
  listRuns,
  purgeRuns,
  startRun,
  startRuns,
  type WorkflowOptions,
  waitForRun,
  workflow,
} from "../../dacapo/index.ts";
import { atEveryWrite, mortalTick } from "../fixtures/deaths.ts";
import { status, World } from "../fixtures/world.ts";

interface Edit {
  readonly doc: string;
  readonly text: string;
}

function editing(options: WorkflowOptions<Edit> = {}) {
  const world = new World();
  const saved: string[] = [];
  const save = workflow("save", (ctx, { text }: Edit) => ctx.step("save", () => void saved.push(text)), {
    debounce: { by: ({ doc }) => doc, period: "30s", max: "1m" },
    ...options,
  });
  const edit = (runId: string, doc = "d", store: World["store"] | undefined = world.store) =>
    startRun({ workflow: save, store, runId, input: { doc, text: runId } });
  const pass = (duration: string) => (world.advance(duration), world.tick(save));
  return { world, store: world.store, save, saved, edit, pass };
}

test("starts fold into one run, which begins a period after the last, with its input and tags", async () => {
  const { world, store, saved, edit, pass } = editing({ tags: ({ text }) => ({ text }), timeout: "10s" });
  expect(await edit("a")).toEqual({ created: true, runId: "a" });
  await pass("20s");
  expect(await edit("b")).toEqual({ created: false, runId: "a" });
  expect(await edit("other", "another doc")).toEqual({ created: true, runId: "other" });
  expect(await getRun(store, "a")).toMatchObject({ heldBy: "debounce", wakeAt: world.iso("50s"), key: null });
  await pass("29s");
  expect(saved).toEqual([]);
  await pass("1s");
  expect(saved.sort()).toEqual(["b", "other"]);
  expect(await getRun(store, "a")).toMatchObject({
    status: "completed",
    heldBy: null,
    tags: { text: "b" },
    generation: 0,
  });
  expect((await listRuns(store)).runs.map(({ runId }) => runId)).toEqual(["other", "a"]);
  expect((await countRuns(store)).completed).toBe(2);
});

test("max ends the folding, and a start that is too late makes a new run even while no worker runs", async () => {
  const { world, saved, edit, pass } = editing();
  const absorbers: string[] = [];
  for (const runId of ["a", "b", "c", "d", "e"]) {
    absorbers.push((await edit(runId)).runId);
    world.advance("20s");
  }
  expect(absorbers).toEqual(["a", "a", "a", "d", "d"]);
  await pass("1m");
  expect(saved).toEqual(["c", "e"]);
});

test("a repeat adds nothing, for a day and after the run is deleted", async () => {
  const { world, store, saved, edit, pass } = editing({ retention: 0 });
  for (const runId of ["a", "b", "c", "b", "a"]) await edit(runId);
  await pass("30s");
  await pass("23h");
  expect(await edit("b")).toEqual({ created: false, runId: "a" });
  await pass("1m");
  expect(saved).toEqual(["c"]);

  world.advance("1h");
  expect(await purgeRuns(store, { finishedBefore: 0 })).toEqual({ deleted: 0 });
  expect(await store.list({ limit: 10 })).toEqual([]);
});

test("events that arrive meanwhile are kept for the run", async () => {
  const world = new World();
  const { store } = world;
  const debounce = { by: () => "one", period: "30s" };
  const pair = workflow(
    "pair",
    async (ctx, n: number) => [n, await ctx.waitForEvent("e"), await ctx.waitForEvent("e")],
    { debounce },
  );
  for (const n of [1, 2, 3]) {
    await startRun({ workflow: pair, store, runId: `r${n}`, input: n });
    if (n < 3) await deliverEvent(store, "r1", "e", `event ${n}`);
    expect(
      (
        await world
          .run(pair, 0)
          .then(() => world.tick(pair))
          .then(() => getRun(store, "r1"))
      )?.heldBy,
    ).toBe("debounce");
  }
  world.advance("30s");
  await world.tick(pair);
  expect((await waitForRun(store, "r1")).output).toEqual([3, "event 1", "event 2"]);
});

test.each([{}, { force: true }])("a start after a cancellation with %j is not cancelled with it", async (options) => {
  const { store, saved, edit, pass } = editing({ holdKey: true });
  await edit("a");
  await edit("b");
  await cancelRun(store, "a", undefined, options);
  expect(await edit("c")).toEqual({ created: true, runId: "c" });
  await pass("30s");
  expect([saved, (await getRun(store, "a"))?.status]).toEqual([["c"], "cancelled"]);
});

test("starts that come at once make one run, and startRuns folds in order", async () => {
  const { store, save, saved, edit, pass } = editing();
  const answers = await Promise.all(Array.from({ length: 50 }, (_, n) => edit(`r${n}`)));
  expect(answers.filter(({ created }) => created)).toHaveLength(1);
  const runs = ["x", "y", "z"].map((text) => ({ runId: text, input: { doc: "d", text } }));
  expect(new Set((await startRuns({ workflow: save, store, runs })).map(({ runId }) => runId))).toEqual(
    new Set([answers[0]?.runId]),
  );
  await pass("30s");
  expect(saved).toEqual(["z"]);
});

test("a key or a startAt is refused", async () => {
  const { store, save } = editing();
  for (const option of [{ key: "k" }, { startAt: 0 }]) {
    const starting = startRun({ workflow: save, store, runId: "r", input: { doc: "d", text: "" }, ...option });
    await expect(starting).rejects.toMatchObject(status(400));
  }
});

test("whichever write a sender or a worker dies at, the last input runs and a repeat adds no run", async () => {
  const writes = await atEveryWrite(async (die) => {
    const { world, store, save, saved, edit, pass } = editing();
    const mortal = die(store) as World["store"];
    for (const runId of ["a", "b"]) await edit(runId, "d", mortal).catch(() => edit(runId));
    world.advance("30s");
    await mortalTick(mortal, save);
    await edit("b");
    await pass("1m");
    expect([new Set(saved), await countRuns(store)]).toMatchObject([new Set(["b"]), { completed: 1, sleeping: 0 }]);
  });
  expect(writes).toBeGreaterThan(4);
});
