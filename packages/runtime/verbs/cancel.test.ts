import { describe, expect, it, vi } from "vitest";
import {
  cancelRun,
  deleteRun,
  deliverEvent,
  getHistory,
  getRun,
  retryRun,
  startRun,
  waitForRun,
  workflow,
} from "../../dacapo/index.ts";
import { fail, gate, status, untilAborted, World } from "../fixtures/world.ts";

const waiter = workflow("waiter", async (ctx) => ctx.waitForEvent("go"));

it("signals the running step, compensates last first, and never resumes the code", async () => {
  const world = new World();
  const started = gate();
  const seen: unknown[] = [];
  const compensate = (result: unknown) => seen.push(result);
  const flow = workflow("flow", async (ctx) => {
    try {
      await ctx.step("reserve", () => "reservation", { compensate });
      await ctx.step("charge", ({ signal }) => (started.open(), untilAborted(signal)), { compensate, retries: 3 });
    } finally {
      seen.push("finally");
    }
  });
  const running = world.run(flow);
  await started.opened;
  await cancelRun(world.store, "r", "changed my mind");
  await cancelRun(world.store, "r", "again");
  expect(await running).toEqual({ status: "cancelled", reason: "changed my mind" });
  await cancelRun(world.store, "r");
  expect((await world.run(flow)).status).toBe("cancelled");
  expect(seen).toEqual([undefined, "reservation"]);
});

it("beats completion when it arrives during the last step, and starts nothing for a pending run", async () => {
  const [world, pending] = [new World(), new World()];
  const body = vi.fn(() => cancelRun(world.store, "r"));
  const flow = workflow("flow", async (ctx) => ctx.step("last", body));
  expect((await world.run(flow)).status).toBe("cancelled");
  await startRun({ workflow: flow, runId: "r", store: pending.store });
  await cancelRun(pending.store, "r");
  expect((await pending.run(flow)).status).toBe("cancelled");
  expect(body).toHaveBeenCalledTimes(1);
});

it.each([{}, { force: true }])("refuses an unknown and a completed run, with %j", async (options) => {
  const world = new World();
  await expect(cancelRun(world.store, "r", undefined, options)).rejects.toMatchObject(status(404));
  await world.run(workflow("flow", async () => 1));
  await expect(cancelRun(world.store, "r", undefined, options)).rejects.toThrow("already finished");
});

describe("with force", () => {
  it("ends a run without its code, cancels its children, and lists what was not consumed", async () => {
    const world = new World();
    const compensate = vi.fn();
    const flow = workflow("flow", async (ctx) => {
      await ctx.step("hold", () => 1, { compensate });
      await ctx.child(waiter, null, { runId: "child" });
    });
    await world.run(flow);
    await deliverEvent(world.store, "r", "unread");
    await cancelRun(world.store, "r", "stuck", { force: true });
    expect(await waitForRun(world.store, "r")).toEqual({ status: "cancelled", reason: "stuck" });
    const final = (await getHistory(world.store, "r")).find((event) => event.type === "run-cancelled");
    expect(final?.data).toEqual({ reason: "stuck", forced: true, unconsumed: [2 ** 40] });
    await world.tick(flow, waiter);
    expect((await getRun(world.store, "child"))?.status).toBe("cancelled");
    expect(compensate).not.toHaveBeenCalled();
  });

  it("takes the run from an executor whose step ignores its signal", async () => {
    const world = new World();
    const started = gate();
    const running = world.run(workflow("flow", async (ctx) => ctx.step("deaf", () => (started.open(), gate().opened))));
    await started.opened;
    await cancelRun(world.store, "r", undefined, { force: true });
    expect(await running).toEqual({ status: "cancelled" });
  });

  it("is the way out for a log that cannot be read", async () => {
    const world = new World();
    await world.run(waiter);
    const read = world.store.read.bind(world.store);
    vi.spyOn(world.store, "read").mockImplementation(async (request) => {
      const { log, inbox } = await read(request);
      return {
        inbox,
        log: log.map((chunk) => (chunk.start === 1 ? { ...chunk, text: chunk.text.slice(0, 9) } : chunk)),
      };
    });
    await expect(world.run(waiter)).rejects.toThrow("is corrupt: the commit at seq 1 is not JSON");
    await cancelRun(world.store, "r", undefined, { force: true });
    expect((await world.run(waiter)).status).toBe("cancelled");
  });
});

describe("a compensation", () => {
  it("has durable retries of its own, and survives a crash", async () => {
    const world = new World();
    const attempts: number[] = [];
    const flow = workflow("flow", async (ctx) => {
      const run = (_: unknown, { attempt }: { attempt: number }) =>
        attempts.push(attempt) && attempt < 2 && fail("busy");
      await ctx.step("hold", () => 1, { compensate: { run, retries: 1, retryDelay: "1h" } });
      fail("declined");
    });
    expect(await world.run(flow)).toEqual({ status: "retrying", wakeAt: world.iso("1h") });
    world.advance("1h");
    world.store.crashAt(({ text }) => text.includes("compensation-completed"));
    await expect(world.run(flow)).rejects.toThrow("Crashed");
    world.advance("30s");
    expect((await world.run(flow)).error?.detail).toBe("declined");
    expect(attempts).toEqual([1, 2, 2]);
    await expect(retryRun(world.store, "r")).rejects.toThrow("were compensated");
  });

  it("that fails for good is shown, outlives the retention, and is retried alone", async () => {
    const world = new World();
    const release = vi.fn();
    const refund = vi.fn().mockImplementationOnce(() => fail("bank down"));
    const flow = workflow(
      "flow",
      async (ctx) => {
        await ctx.step("reserve", () => 1, { compensate: release });
        await ctx.step("charge", () => 2, { compensate: refund });
        await ctx.waitForEvent("never");
      },
      { retention: "1d" },
    );
    await world.run(flow);
    await cancelRun(world.store, "r");
    await world.tick(flow);
    world.advance("2d");
    await world.tick(flow);
    expect((await getRun(world.store, "r"))?.failedCompensations).toEqual([{ step: "charge", message: "bank down" }]);

    await retryRun(world.store, "r", { step: "charge" });
    expect(await waitForRun(world.store, "r")).toEqual({ status: "cancelled" });
    await world.tick(flow);
    expect(await getRun(world.store, "r")).toMatchObject({ status: "cancelled", failedCompensations: [] });
    expect([release.mock.calls.length, refund.mock.calls.length]).toEqual([1, 2]);
  });
});

describe("a retry of compensations", () => {
  const setUp = async () => {
    const world = new World();
    const undo = {
      a: vi.fn((): unknown => fail("down")),
      b: vi.fn((): unknown => fail("down")),
      c: vi.fn((): unknown => fail("down")),
    };
    const flow = (retries: number) =>
      workflow("flow", async (ctx) => {
        for (const [name, run] of Object.entries(undo)) {
          await ctx.step(name, () => {}, { compensate: { run, retries, retryDelay: "1d" } });
        }
        fail("bug");
      });
    const owed = async () => (await getRun(world.store, "r"))?.failedCompensations.map(({ step }) => step);
    const outcome = await world.run(flow(0));
    await retryRun(world.store, "r");
    return { world, undo, flow, owed, outcome };
  };

  it("that today's code cannot replay is given up by force, so that the run can be deleted", async () => {
    const { world, flow, owed, outcome } = await setUp();
    await expect(world.tick(workflow("flow", async () => {}))).rejects.toMatchObject(status(409));
    await expect(deleteRun(world.store, "r")).rejects.toThrow("cancelRun and force");
    await cancelRun(world.store, "r", undefined, { force: true });
    expect(await getRun(world.store, "r")).toMatchObject({ status: "failed", blocked: null, wakeAt: null });
    expect([await world.run(flow(0)), await owed()]).toEqual([outcome, ["c", "b", "a"]]);
    expect(await deleteRun(world.store, "r")).toBe(true);
  });

  it("that is given up halfway can be asked for again, one at a time", async () => {
    const { world, undo, flow, owed } = await setUp();
    undo.c.mockReturnValue(undefined);
    await world.tick(flow(Infinity));
    await cancelRun(world.store, "r", undefined, { force: true });
    expect(await owed()).toEqual(["b", "a"]);

    undo.a.mockReturnValue(undefined);
    await retryRun(world.store, "r", { step: "a" });
    await world.tick(flow(Infinity));
    expect(await owed()).toEqual(["b"]);
    expect(Object.values(undo).map(({ mock }) => mock.calls.length)).toEqual([2, 2, 2]);
  });
});
