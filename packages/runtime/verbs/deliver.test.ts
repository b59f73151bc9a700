import { describe, expect, it, vi } from "vitest";
import { z } from "zod";
import { completeSleep, defineEvent, deliverEvent, getRun, listRuns, workflow } from "../../dacapo/index.ts";
import { status, World } from "../fixtures/world.ts";

const timed = workflow("timed", async (ctx) => ({ got: await ctx.waitForEvent("paid", { timeout: "1h" }) }));

it("buffers events by name, first in, first out, and keeps falsy payloads", async () => {
  const world = new World();
  const flow = workflow("flow", async (ctx) => {
    await ctx.sleep(1);
    return [await ctx.waitForEvent("a"), await ctx.waitForEvent("b"), await ctx.waitForEvent("a")];
  });
  await world.run(flow);
  for (const [name, payload] of [
    ["b", undefined],
    ["a", 0],
    ["a", false],
  ] as const) {
    await deliverEvent(world.store, "r", name, payload);
  }
  world.advance(1);
  expect((await world.run(flow)).output).toEqual([0, null, false]);
});

it.each([
  ["59m", { got: 1 }],
  ["61m", {}],
])("settles an event sent after %s by when it arrived, however late it is processed", async (sentAfter, output) => {
  const world = new World();
  await world.run(timed);
  world.advance(sentAfter);
  await deliverEvent(world.store, "r", "paid", 1);
  world.advance("7d");
  expect((await world.run(timed)).output).toEqual(output);
});

it("gives nothing to a wait that timed out or lost a race", async () => {
  const world = new World();
  const flow = workflow("flow", async (ctx) => {
    await ctx.waitForEvent("e", { timeout: 0 });
    await ctx.race({ e: ctx.waitForEvent("e"), now: ctx.sleep(0) });
    return ctx.waitForEvent("e");
  });
  await world.run(flow);
  expect((await getRun(world.store, "r"))?.waits.map(({ id }) => id)).toEqual(["e#2"]);
  await deliverEvent(world.store, "r", "e", "mine");
  expect((await world.run(flow)).output).toBe("mine");
});

it("refuses with 404, 409, 413 and 422, and answers duplicate even after the end", async () => {
  const world = new World({ payloadBytes: 100, unconsumedDeliveries: 2 });
  const { store } = world;
  await expect(deliverEvent(store, "r", "paid")).rejects.toThrow("Unknown run");
  await world.run(timed);
  await expect(deliverEvent(store, "r", "paid", "x".repeat(101))).rejects.toMatchObject(status(413));
  await expect(deliverEvent(store, "r", defineEvent("paid", z.number()), "1" as never)).rejects.toMatchObject(
    status(422),
  );
  await expect(deliverEvent(store, "r", "")).rejects.toMatchObject(status(400));
  await deliverEvent(store, "r", "paid", 1, { id: "once" });
  await deliverEvent(store, "r", "other");
  await expect(deliverEvent(store, "r", "other")).rejects.toThrow("limits.unconsumedDeliveries");
  await world.run(timed);
  await expect(deliverEvent(store, "r", "paid")).rejects.toThrow("already finished");
  expect(await deliverEvent(store, "r", "paid", 1, { id: "once" })).toEqual({ status: "duplicate" });
});

it("records as rejected a payload that fails the wait's schema, and leaves the wait open", async () => {
  const world = new World();
  const due = defineEvent("due", z.object({ at: z.date() }));
  const flow = workflow("flow", async (ctx) => (await ctx.waitForEvent(due)).at.getTime());
  await world.run(flow);
  await deliverEvent(world.store, "r", "due", { at: 5 }, { wait: true });
  expect((await world.run(flow)).status).toBe("waiting");
  expect(await world.log()).toContain("event-rejected due");
  await deliverEvent(world.store, "r", due, { at: new Date(5) }, { wait: true });
  expect((await world.run(flow)).output).toBe(5);
});

describe("a conditional delivery", () => {
  it("has exactly one winner", async () => {
    const world = new World();
    await world.run(timed);
    const send = (n: number) =>
      deliverEvent(world.store, "r", "paid", n, { wait: true }).then(
        () => [n],
        () => [],
      );
    const winners = (await Promise.all([1, 2, 3, 4].map(send))).flat();
    expect(winners).toHaveLength(1);
    expect((await world.run(timed)).output).toEqual({ got: winners[0] });
  });

  it("is refused for another name, after the deadline, and once a plain delivery has answered", async () => {
    const [late, answered] = [new World(), new World()];
    for (const world of [late, answered]) await world.run(timed);
    await expect(deliverEvent(late.store, "r", "other", 1, { wait: true })).rejects.toMatchObject(status(409));
    late.advance("1h");
    await expect(deliverEvent(late.store, "r", "paid", 1, { wait: true })).rejects.toMatchObject(status(409));
    await deliverEvent(answered.store, "r", "paid", 1, { id: "a" });
    await expect(deliverEvent(answered.store, "r", "paid", 2, { wait: true })).rejects.toMatchObject(status(409));
    expect(await deliverEvent(answered.store, "r", "paid", 1, { wait: true, id: "a" })).toEqual({
      status: "duplicate",
    });
  });

  it("settles the wait that it names, found by its meta", async () => {
    const world = new World();
    const flow = workflow("flow", async (ctx) =>
      Promise.all(["ann", "bob"].map((who) => ctx.waitForEvent("vote", { meta: { kind: "ballot", who } }))),
    );
    await world.run(flow);
    const [run] = (await listRuns(world.store, { waitKind: "ballot" })).runs;
    expect(run?.waits[1]).toEqual({ id: "vote#1", name: "vote", until: null, meta: { kind: "ballot", who: "bob" } });
    await deliverEvent(world.store, "r", "vote", "bob's", { wait: "vote#1" });
    await deliverEvent(world.store, "r", "vote", "ann's", { wait: true });
    expect((await world.run(flow)).output).toEqual(["ann's", "bob's"]);
  });

  it("can still answer a wait whose rival step is only being retried", async () => {
    const world = new World();
    const flow = workflow("flow", async (ctx) => {
      const work = ctx.step("work", () => Promise.reject(new Error("no")), { retries: 1, retryDelay: "1h" });
      return (await ctx.race({ work, stop: ctx.waitForEvent("stop") })).key;
    });
    await world.run(flow);
    await deliverEvent(world.store, "r", "stop", 1, { wait: true });
    expect((await world.run(flow)).output).toBe("stop");
  });
});

it("ends one sleep for each completeSleep", async () => {
  const world = new World();
  const flow = workflow("flow", async (ctx) => {
    await ctx.sleep("1d");
    await ctx.sleepUntil(world.iso("9d"));
  });
  await world.run(flow);
  await completeSleep(world.store, "r");
  await expect(completeSleep(world.store, "r")).rejects.toThrow("no pending sleep");
  expect(await world.run(flow)).toEqual({ status: "sleeping", wakeAt: world.iso("9d") });
  await completeSleep(world.store, "r");
  expect((await world.run(flow)).status).toBe("completed");
});

it("takes many conditional deliveries at once with two appends each at most", async () => {
  const world = new World();
  const names = Array.from({ length: 40 }, (_, n) => `vote ${n}`);
  const flow = workflow("flow", async (ctx) => Promise.all(names.map((name) => ctx.waitForEvent(name))));
  await world.run(flow);
  const append = vi.spyOn(world.store, "append");
  await Promise.all(names.map((name) => deliverEvent(world.store, "r", name, name, { wait: true })));
  expect(append.mock.calls.length).toBeLessThanOrEqual(2 * names.length);
  expect((await world.run(flow)).output).toEqual(names);
});

it("keeps the row short under sleeps that lost a Promise.race, and still completes the soonest", async () => {
  const world = new World();
  const flow = workflow("flow", async (ctx) => {
    for (let n = 0; n < 300; n++) await Promise.race([ctx.step("work", () => {}), ctx.sleep("1d")]);
    await ctx.sleep("1h");
  });
  await world.run(flow);
  expect(world.store.commits.filter(({ patch }) => patch?.waits !== undefined).length).toBeLessThan(110);
  await completeSleep(world.store, "r");
  expect((await world.run(flow)).status).toBe("completed");
});
