import { expect, test } from "vitest";
import { z } from "zod";
import {
  cancelRun,
  countRuns,
  deleteSchedule,
  deliverEvent,
  getRun,
  listRuns,
  listSchedules,
  MemoryEventStore,
  pauseSchedule,
  resumeSchedule,
  type ScheduleOptions,
  setSchedule,
  startRun,
  triggerSchedule,
  type WorkflowOptions,
  workflow,
} from "../../dacapo/index.ts";
import { createTestRuntime } from "../../testing/index.ts";
import { atEveryWrite, mortalTick } from "../fixtures/deaths.ts";
import { withoutFeatures } from "../fixtures/plain-store.ts";
import { status, World } from "../fixtures/world.ts";
import { scheduleRunId } from "./row.ts";

/** `ticks` has the time of day of each tick whose run did its step. A run with the input "wait" then waits. */
function scheduling() {
  const world = new World();
  const ticks: string[] = [];
  const report = (schedule?: ScheduleOptions<string>, options: WorkflowOptions = {}) =>
    workflow(
      "report",
      async (ctx, input?: string) => {
        await ctx.step(
          "note",
          () => void ticks.push(`${ctx.info.scheduledAt?.slice(11, 16)}${input ? ` ${input}` : ""}`),
        );
        if (input === "wait") await ctx.waitForEvent("go");
      },
      { ...options, schedule },
    );
  const pass = (duration: string, ...code: ReturnType<typeof report>[]) => (
    world.advance(duration), world.tick(...code)
  );
  const listed = async () => (await listSchedules(world.store)).schedules;
  return { world, store: world.store, ticks, report, pass, listed };
}

test("a schedule in code starts each tick once, however many workers there are, and stays out of sight", async () => {
  const { world, store, ticks, report, pass, listed } = scheduling();
  const code = report({ cron: "0 9 * * *", timezone: "Europe/Paris", input: "daily" });
  await pass("0s", code);
  expect(await listed()).toMatchObject([
    { id: "report", workflow: "report", inCode: true, nextAt: world.iso("8h"), lastRunId: null },
  ]);
  await pass("7h59m", code);
  expect(ticks).toEqual([]);
  world.advance("1m");
  await Promise.all([world.tick(code), world.tick(code), world.tick(code)]);
  expect(ticks).toEqual(["08:00 daily"]);
  const runId = `report:${world.iso("8h")}`;
  expect(await listed()).toMatchObject([{ nextAt: world.iso("32h"), lastRunId: runId, input: "daily" }]);
  for (const reader of [store, withoutFeatures(store)]) {
    expect(await listRuns(reader, { limit: 1 })).toMatchObject({ runs: [{ runId }], next: null });
    expect(await countRuns(reader)).toMatchObject({ completed: 1, sleeping: 0 });
  }
});

test.each([
  [{}, ["05:00"]],
  [{ catchUp: "3h" }, ["03:00", "04:00", "05:00"]],
  [{ catchUp: "3h", overlap: "allow" }, ["03:00", "04:00", "05:00"]],
  [{ catchUp: "10m" }, []],
] as const)("after an outage, %j starts %j", async (rules, expected) => {
  const { ticks, report, pass } = scheduling();
  const code = report({ every: "1h", ...rules });
  await pass("0s", code);
  await pass("5h30m", code);
  expect(ticks).toEqual(expected);
  await pass("30m", code);
  expect(ticks).toEqual([...expected, "06:00"]);
});

test.each([
  ["skip", ["01:00 wait", "03:00 wait"]],
  ["allow", ["01:00 wait", "02:00 wait", "03:00 wait"]],
] as const)("with overlap %s, a tick that finds the last run unfinished leaves %j", async (overlap, expected) => {
  const { world, store, ticks, report, pass } = scheduling();
  const code = report({ every: "1h", input: "wait", overlap });
  for (const duration of ["0s", "1h", "1h"]) await pass(duration, code);
  await deliverEvent(store, `report:${world.iso("1h")}`, "go");
  for (const duration of ["30m", "30m"]) await pass(duration, code);
  expect(ticks).toEqual(expected);
});

test("missed ticks do not overlap either: each starts when the one before has ended", async () => {
  const { world, store, ticks, report, pass } = scheduling();
  const code = report({ every: "1h", input: "wait", catchUp: "1d" });
  for (const duration of ["0s", "2h30m", "1m"]) await pass(duration, code);
  expect(ticks).toEqual(["01:00 wait"]);
  await deliverEvent(store, `report:${world.iso("1h")}`, "go");
  await pass("0s", code);
  expect(ticks).toEqual(["01:00 wait", "02:00 wait"]);
});

test("a deploy changes a schedule, an old worker that restarts undoes nothing, and removing it stops it", async () => {
  const { ticks, report, pass, listed } = scheduling();
  const [old, next] = [report({ every: "1d", input: "old" }), report({ every: "1h", input: "new" })];
  await pass("0s", old);
  await pass("2h30m", next);
  await pass("10m", old);
  await pass("20m", old);
  expect(ticks).toEqual([]);
  await pass("1m", next);
  await pass("59m", next);
  expect([ticks, await listed()]).toMatchObject([["03:00 new", "04:00 new"], [{ everyMs: 3_600_000 }]]);
  await pass("2d", report());
  expect(ticks).toHaveLength(2);
});

test("a pause outlasts a deploy, a trigger works meanwhile, and resuming catches nothing up", async () => {
  const { world, store, ticks, report, pass, listed } = scheduling();
  await pass("0s", report({ every: "1h" }));
  await pauseSchedule(store, "report");
  const code = report({ every: "30m", catchUp: "1d", input: "new" });
  await pass("2h10m", code);
  await pass("1h", code);
  const { runId } = await triggerSchedule(store, "report");
  expect(await listed()).toMatchObject([{ paused: true, nextAt: null, lastRunId: runId }]);
  await resumeSchedule(store, "report");
  expect(await listed()).toMatchObject([{ paused: false, nextAt: world.iso("3h30m") }]);
  await pass("0s", code);
  await pass("20m", code);
  expect(ticks).toEqual(["03:10 new", "03:30 new"]);
});

test("a schedule made at run time is replaced, keeps its pause, and is deleted", async () => {
  const { store, ticks, report, pass, listed } = scheduling();
  const code = report(undefined, { tags: (input) => ({ customer: String(input) }) });
  await setSchedule(store, "c-7", { workflow: code, every: "1h", input: "first" });
  // Any scheduler starts the run. One that has the workflow executes it.
  await pass(
    "1h",
    workflow("unrelated", async () => {}),
  );
  expect((await listRuns(store)).runs).toMatchObject([{ status: "pending", tags: { customer: "first" } }]);
  await pass("30m", code);
  await setSchedule(store, "c-7", { workflow: code, cron: "15 * * * *", input: "second" });
  for (const duration of ["0s", "45m"]) await pass(duration, code);
  expect(ticks).toEqual(["01:00 first", "02:15 second"]);

  await pauseSchedule(store, "c-7");
  await setSchedule(store, "c-7", { workflow: code, every: "1m" });
  expect(await listed()).toMatchObject([{ id: "c-7", paused: true, inCode: false }]);
  await setSchedule(store, "c-7", { workflow: code, every: "1m", paused: false });
  expect([await deleteSchedule(store, "c-7"), await deleteSchedule(store, "c-7")]).toEqual([true, false]);
  await pass("1h", code);
  expect([ticks.length, await listed()]).toEqual([2, []]);
  await expect(pauseSchedule(store, "c-7")).rejects.toMatchObject(status(404));
});

test("a schedule in code is not replaced or deleted while workers tick it", async () => {
  const { world, store, report, pass, listed } = scheduling();
  const code = report({ every: "1h" });
  await pass("0s", code);
  await expect(setSchedule(store, "report", { workflow: code, every: "1m" })).rejects.toMatchObject(status(409));
  await expect(deleteSchedule(store, "report")).rejects.toMatchObject(status(409));
  world.advance("2h");
  expect([await deleteSchedule(store, "report"), await listed()]).toEqual([true, []]);
});

test("changes that are made at once all apply, and schedules are listed in pages", async () => {
  const { store, report } = scheduling();
  const set = (n: number) => setSchedule(store, `c-${n % 25}`, { workflow: report(), cron: "0 9 * * MON" });
  await Promise.all(Array.from({ length: 50 }, (_, n) => set(n)));
  const [, { runId }] = await Promise.all([pauseSchedule(store, "c-3"), triggerSchedule(store, "c-3")]);
  const first = await listSchedules(store, { limit: 20 });
  const second = await listSchedules(store, { limit: 20, after: first.next });
  const all = [...first.schedules, ...second.schedules];
  expect([new Set(all.map(({ id }) => id)).size, all.length, second.next]).toEqual([25, 25, null]);
  expect(all.filter(({ paused }) => paused)).toMatchObject([{ id: "c-3", lastRunId: runId }]);
  expect((await getRun(store, runId))?.status).toBe("pending");
});

test("a schedule whose input is refused says so, and holds no other run up", async () => {
  const { world, store, report, listed } = scheduling();
  const bad = workflow("bad", async () => {}, { input: z.number(), schedule: { every: "1h", input: "one" as never } });
  await expect(setSchedule(store, "s", { workflow: bad, every: "1h", input: "one" as never })).rejects.toMatchObject(
    status(422),
  );
  await expect(world.tick(bad, report({ every: "1h" }))).rejects.toThrow(/input of "bad" does not match/);
  const errors = Object.fromEntries((await listed()).map(({ id, error }) => [id, error]));
  expect(errors).toEqual({ bad: expect.stringContaining("does not match"), report: null });
});

test("whichever write a worker dies at, a tick runs once, even if its run is deleted before the takeover", async () => {
  const writes = await atEveryWrite(async (die) => {
    const { world, store, ticks, report, pass } = scheduling();
    const code = report(undefined, { retention: 0 });
    await setSchedule(store, "s", { workflow: code, every: "1h" });
    world.advance("1h");
    await mortalTick(
      die(store),
      workflow("unrelated", async () => {}),
    );
    for (const duration of ["0s", "1m", "1m"]) await pass(duration, code);
    expect([ticks, (await listRuns(store)).runs]).toEqual([["01:00"], []]);
  });
  expect(writes).toBe(3);
});

test("a schedule whose own run was cancelled by force can be set again", async () => {
  const { store, report, listed } = scheduling();
  const set = () => setSchedule(store, "s", { workflow: report(), every: "1h" });
  await set();
  await cancelRun(store, scheduleRunId("s"), undefined, { force: true });
  await set();
  expect(await listed()).toMatchObject([{ id: "s", error: null }]);
});

test("schedules and debouncing follow the test runtime's virtual time", async () => {
  const seen: unknown[] = [];
  const note = (options: WorkflowOptions) =>
    workflow(
      Object.keys(options).join(),
      (ctx, input) => ctx.step("s", () => seen.push(input ?? ctx.info.scheduledAt)),
      options,
    );
  const [daily, debounced] = [
    note({ schedule: { cron: "0 9 * * *" } }),
    note({ debounce: { by: () => "k", period: "1d" } }),
  ];
  const runtime = createTestRuntime({ workflows: [daily, debounced], now: "2030-01-01T00:00:00Z" });
  for (const runId of ["a", "b"]) await startRun({ workflow: debounced, store: runtime.store, runId, input: runId });
  await runtime.advance("2d");
  expect(seen).toEqual(["2030-01-01T09:00:00.000Z", "b", "2030-01-02T09:00:00.000Z"]);
});

test.each([-1, 1])("a schedule begins by the store's clock, though its maker's is %d hours off", async (hours) => {
  const real = Date.now() - hours * 3_600_000;
  const store = new MemoryEventStore({ clock: { now: () => real } });
  // As a database server, whose clock the process cannot read.
  Object.defineProperty(store, "clock", { value: undefined });
  await setSchedule(store, "s", { workflow: scheduling().report(), every: "1m", catchUp: "1d" });
  const nextAt = new Date((Math.floor(real / 60_000) + 1) * 60_000).toISOString();
  expect((await listSchedules(store)).schedules).toMatchObject([{ nextAt }]);
});
