import { describe, expect, it } from "vitest";
import * as z from "zod";
import { cancelRun, defineEvent, deliverEvent, getHistory, retryRun, workflow } from "../../dacapo/index.ts";
import { createWorld, EPOCH } from "../fixtures/world.ts";
import { formatDuration, formatRelative, labelOf, type Timeline, timelineOf } from "./index.ts";

const outline = ({ spans }: Timeline) => spans.map((span) => `${labelOf(span)}: ${span.state}`);
const fail = (message: string) => Promise.reject(new Error(message));

describe("a timeline", () => {
  it("has steps with their attempts, sleeps, waits and children", async () => {
    const ship = workflow("ship", async () => "parcel 7");
    const order = workflow("order", async (ctx) => {
      await ctx.step(
        "charge",
        ({ attempt, memo }) => {
          world.clock.ms += 100;
          return attempt < 3 ? fail(`declined ${attempt}`) : memo("receipt", () => "r-1");
        },
        { retries: 2, retryDelay: "1s" },
      );
      await ctx.sleep("1h");
      await ctx.waitForEvent("packed", { timeout: "1d" });
      await ctx.waitForEvent("packed", { timeout: "1d" });
      return ctx.child(ship, undefined, { runId: "s" });
    });
    const world = createWorld(order, ship);
    await world.start(order);
    expect((await world.timeline()).open).toMatchObject([{ state: "retrying", until: EPOCH + 1100 }]);
    for (const ms of [1000, 1000, 3_600_000]) await world.work(ms);
    await deliverEvent(world.store, "r", "packed", { boxes: 2 }, { by: "depot" });
    await world.work();
    await world.work(86_400_000);

    const { spans, end } = await world.timeline();
    expect(end?.type).toBe("run-completed");
    expect(spans).toMatchObject([
      {
        kind: "step",
        state: "completed",
        value: "r-1",
        error: undefined,
        memos: [{ name: "receipt", value: "r-1" }],
        attempts: [
          { startedAt: EPOCH, endedAt: EPOCH + 100, error: { message: "declined 1" } },
          { startedAt: EPOCH + 1100, endedAt: EPOCH + 1200, error: { message: "declined 2" } },
          { startedAt: EPOCH + 2200, endedAt: EPOCH + 2300 },
        ],
      },
      { kind: "sleep", state: "completed", startedAt: EPOCH + 2300, endedAt: EPOCH + 3_602_300 },
      { kind: "wait", n: 0, state: "completed", value: { boxes: 2 }, by: "depot" },
      { kind: "wait", n: 1, state: "timed-out" },
      { kind: "child", state: "completed", childRunId: "s", value: "parcel 7" },
    ]);
  });

  it("shows what became of each delivery, and who lost a race", async () => {
    const paid = defineEvent("paid", z.number());
    const order = workflow("order", (ctx) => ctx.race({ paid: ctx.waitForEvent(paid), late: ctx.sleep("1h") }));
    const world = createWorld(order);
    await world.start(order);
    await deliverEvent(world.store, "r", "paid", "a lot");
    await deliverEvent(world.store, "r", "piad", 1);
    await world.work();
    expect(outline(await world.timeline())).toEqual([
      "paid: waiting",
      "sleep: waiting",
      "paid: rejected",
      "piad: buffered",
    ]);
    await deliverEvent(world.store, "r", "paid", 1);
    await world.work();
    expect(outline(await world.timeline())).toEqual([
      "paid: completed",
      "sleep: lost",
      "paid: rejected",
      "piad: dropped",
    ]);
  });

  it("keeps one row for each operation across a retry of the run", async () => {
    let isDown = true;
    const order = workflow("order", async (ctx) => {
      const approved = ctx.waitForEvent("approved");
      const failure = await ctx.step("charge", () => (isDown ? fail("down") : null)).catch((error: unknown) => error);
      await ctx.step("audit", () => ctx.runId);
      if (failure) throw failure;
      await approved;
    });
    const world = createWorld(order);
    await world.start(order);
    expect(outline(await world.timeline())).toEqual(["approved: dropped", "charge: failed", "audit: completed"]);
    isDown = false;
    world.clock.ms += 5000;
    await retryRun(world.store, "r");
    await world.work();
    const timeline = await world.timeline();
    expect(outline(timeline)).toEqual([
      "approved: waiting",
      "charge: completed",
      "audit: completed",
      "retry requested: completed",
    ]);
    expect(timeline.end).toBeUndefined();
    expect(timeline.spans[1]?.attempts).toMatchObject([{ error: { message: "down" } }, { startedAt: EPOCH + 5000 }]);
    expect(timeline.spans[2]).toMatchObject({ endedAt: EPOCH, attempts: [{ endedAt: EPOCH }] });
  });

  it("shows a cancellation, and compensations that fail and are retried", async () => {
    let isDown = true;
    const order = workflow("order", async (ctx) => {
      await ctx.step("charge", () => 1, { compensate: () => (isDown ? fail("no refunds today") : null) });
      await ctx.sleep("7d");
    });
    const world = createWorld(order);
    await world.start(order);
    world.clock.ms++;
    await cancelRun(world.store, "r", "changed their mind");
    await world.work(1);
    const rows = ["charge: completed", "sleep: dropped", "cancel requested: completed"];
    expect(outline(await world.timeline())).toEqual([...rows, "undo charge: failed"]);
    isDown = false;
    await retryRun(world.store, "r");
    await world.work(1);
    expect(outline(await world.timeline())).toEqual([...rows, "undo charge: completed", "retry requested: completed"]);
  });

  it("tells the generations of a run apart", async () => {
    const loop = workflow("loop", async (ctx, round: number | null) => {
      await ctx.step("poll", () => round);
      return round ? ctx.waitForEvent("stop") : ctx.continueAsNew(1);
    });
    const world = createWorld(loop);
    await world.start(loop);
    await world.work();
    const timeline = timelineOf(await getHistory(world.store, "r", { generations: "all" }));
    expect(outline(timeline)).toEqual([
      "poll: completed",
      "continued as new: completed",
      "poll: completed",
      "stop: waiting",
    ]);
  });
});

it.each([
  [0, "0ms"],
  [999.9, "999ms"],
  [1000, "1s"],
  [9999, "9.9s"],
  [59_999, "59s"],
  [60_000, "1m"],
  [3_599_999, "59m 59s"],
  [90_000_000, "1d 1h"],
])("writes %d ms as %s", (ms, text) => expect(formatDuration(ms)).toBe(text));

it("writes times relative to now in whole seconds", () => {
  expect([-5900, -10, 10, 61_000, 601_000].map((at) => formatRelative(at, 0))).toEqual([
    "5s ago",
    "just now",
    "in a moment",
    "in 1m 1s",
    "in 10m",
  ]);
});
