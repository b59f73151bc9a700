import { describe, expect, it, vi } from "vitest";
import type { StoreReader, StreamsFeature } from "../../core/store/contract.ts";
import { deliverEvent, executeRun, MemoryEventStore, retryRun, startRun, workflow } from "../../dacapo/index.ts";
import { onEveryStore } from "../../stores/fixtures/every-store.ts";
import { fail, gate, status, World } from "../fixtures/world.ts";
import { openStream, readStream, type StreamEntry } from "./read-stream.ts";

async function all(entries: AsyncIterable<StreamEntry>): Promise<StreamEntry[]> {
  const found: StreamEntry[] = [];
  for await (const entry of entries) found.push(entry);
  return found;
}

const shown = ({ type, step, value }: StreamEntry) => (type === "value" ? value : `${type} ${step}`);
const soFar = async (store: StoreReader) => (await all(await openStream(store, "r", { follow: false }))).map(shown);
const streamsOf = ({ store }: World) => store.features?.streams as StreamsFeature;
const range = (length: number) => Array.from({ length }, (_, index) => index);

describe("a step's write", () => {
  it("is batched, and durable before the step's result though nobody awaits it", async () => {
    const world = new World();
    const append = vi.spyOn(streamsOf(world), "append");
    let seen: unknown[] = [];
    world.store.around = async (commit, apply) => {
      if (commit.text.includes("step-completed")) seen = await soFar(world.store);
      return apply();
    };
    await world.run(workflow("w", (ctx) => ctx.step("s", ({ write }) => range(1000).forEach((n) => void write(n)))));
    expect([seen, append.mock.calls.length]).toEqual([range(1000), 1]);
  });

  it("marks a restart only where a body had written, in one pass and across a park", async () => {
    const world = new World();
    const flow = workflow("w", async (ctx) => {
      await ctx.step("quiet", ({ attempt }) => attempt > 1 || fail("no"), { retries: 1 });
      await ctx.step(
        "soon",
        ({ attempt, write }) => (attempt === 1 ? write("a").then(() => fail("no")) : attempt > 2 || fail("no")),
        { retries: 2 },
      );
      await ctx.step("later", ({ attempt, write }) => write(attempt).then(() => attempt > 1 || fail("no")), {
        retries: 1,
        retryDelay: "1h",
      });
    });
    await world.run(flow);
    world.advance("1h");
    await world.run(flow);
    const entries = await all(readStream(world.store, "r"));
    expect(entries.map(shown)).toEqual(["a", "restart soon", 1, "restart later", 2]);
    expect(entries.slice(3)).toEqual([
      { id: "000000000003", type: "restart", step: "later", n: 0, attempt: 2 },
      { id: "000000000004", type: "value", step: "later", n: 0, attempt: 2, value: 2 },
    ]);
  });

  it("marks a restart after a crash, for each body whose result was lost, and reads only that far back", async () => {
    const world = new World();
    const flow = workflow("w", async (ctx) => {
      for (const n of range(5)) await ctx.step("before", ({ write }) => write(n));
      const written = gate();
      await Promise.all([
        ctx.step("first", ({ write }) => write("x").then(() => written.opened)),
        ctx.step("second", async ({ write }) => (await write("y"), await write("z"), written.open())),
      ]);
    });
    world.store.crashAt(({ text }) => /step-completed[^}]*"(first|second)"/.test(text));
    await world.run(flow).catch(() => {});
    world.store.around = undefined;
    world.advance("1h");
    const read = vi.spyOn(streamsOf(world), "read");
    await world.run(flow);
    expect(read.mock.calls.map(([{ from }]) => from)).toEqual([5]);
    expect((await soFar(world.store)).slice(5)).toEqual([
      "x",
      "y",
      "z",
      "restart first",
      "x",
      "restart second",
      "y",
      "z",
    ]);
  });

  it("marks a restart when the run is retried, whatever was written since", async () => {
    const world = new World();
    let isMended = false;
    const flow = workflow("w", async (ctx) => {
      try {
        await ctx.step("work", ({ write }) => write("try").then(() => isMended || fail("no")));
      } finally {
        await ctx.step(`report ${isMended}`, ({ write }) => write("report"));
      }
    });
    await world.run(flow);
    isMended = true;
    await retryRun(world.store, "r");
    await world.run(flow);
    expect(await soFar(world.store)).toEqual(["try", "report", "restart work", "try", "report"]);
  });

  it("fails its step for good past streamBytes, which counts across passes and afresh in each generation", async () => {
    const world = new World({ streamBytes: 25 });
    const ten = "12345678";
    const flow = workflow("w", async (ctx, isLast?: boolean) => {
      await ctx.step("one", ({ write }) => write(ten));
      await ctx.sleep("1h");
      if (!isLast) return ctx.continueAsNew(true);
      await ctx.step("two", ({ write }) => [ten, ten, 1].forEach((value) => void write(value)), { retries: 3 });
    });
    for (const _ of range(2)) await world.run(flow).then(() => world.advance("1h"));
    expect(await world.run(flow)).toMatchObject({
      status: "failed",
      error: { detail: expect.stringContaining("streamBytes") },
    });
    expect(await soFar(world.store)).toEqual([ten, ten, ten]);
  });

  it.each([[new Map()], [{ toJSON: () => fail("unreadable") }]])(
    "fails its step with a value that cannot be stored",
    async (value) => {
      const world = new World();
      const body = vi.fn(({ write }: { write(value: unknown): Promise<void> }) => write(value).catch(() => "caught"));
      const outcome = await world.run(workflow("w", (ctx) => ctx.step("s", body, { retries: 2 })));
      expect([outcome.status, body.mock.calls.length]).toEqual(["failed", 1]);
    },
  );

  it("is fenced once another worker has the run, and refused once its step has ended", async () => {
    const world = new World();
    let late: Promise<unknown> | undefined;
    const flow = workflow("w", async (ctx) => {
      let writeLater = (_: unknown) => Promise.resolve();
      await ctx.step("ended", ({ write }) => void (writeLater = write));
      await ctx.step("s", async ({ write }) => {
        await write("ours");
        await expect(writeLater("late")).rejects.toThrow("has ended");
        await world.store.claim({ runId: "r", workflow: "w", token: "other", owner: "o", leaseMs: 1000, steal: true });
        await (late = write("fenced"));
      });
    });
    await world.run(flow).catch(() => {});
    await expect(late).rejects.toThrow("taken over");
    expect(await soFar(world.store)).toEqual(["ours"]);
  });
});

describe("readStream", () => {
  const relay = workflow("relay", async (ctx) => {
    for (;;) {
      const values = await ctx.waitForEvent<number[] | null>("values");
      if (!values) return;
      await ctx.step("relay", ({ write }) => values.forEach((value) => void write(value)));
    }
  });

  it("goes on from any id with nothing missed or repeated", async () => {
    const world = new World();
    await world.run(relay);
    for (const values of [range(12), [12], null]) await deliverEvent(world.store, "r", "values", values);
    await world.run(relay);
    const entries = await all(readStream(world.store, "r"));
    expect(entries.map(({ id }) => id).sort()).toEqual(entries.map(({ id }) => id));
    for (const [index, { id }] of entries.entries()) {
      expect((await all(readStream(world.store, "r", { after: id }))).map(shown)).toEqual(range(13).slice(index + 1));
    }
  });

  it("shares its trips among the readers of one run", async () => {
    const world = new World();
    await world.run(relay);
    const read = vi.spyOn(streamsOf(world), "read");
    const readers = range(100).map(() => all(readStream(world.store, "r")));
    for (const values of [[0], [1], [2], null])
      await deliverEvent(world.store, "r", "values", values).then(() => world.run(relay));
    for (const entries of await Promise.all(readers)) expect(entries.map(shown)).toEqual([0, 1, 2]);
    expect(read.mock.calls.length).toBeLessThan(30);
  });

  it("refuses what it cannot read, and stops at its signal", async () => {
    const store = new MemoryEventStore();
    await startRun({ workflow: relay, runId: "r", store });
    await expect(readStream(store, "unknown").next()).rejects.toMatchObject(status(404));
    await expect(readStream(store, "r", { after: "x" }).next()).rejects.toMatchObject(status(400));
    await expect(readStream({ ...store.readOnly(), features: undefined }, "r").next()).rejects.toMatchObject(
      status(501),
    );
    await expect(readStream(store, "r", { signal: AbortSignal.timeout(30) }).next()).rejects.toMatchObject({
      name: "TimeoutError",
    });
  });

  onEveryStore("from another connection", (prepare) => {
    it("follows a run to its end, with hints or by polling alone", async () => {
      const open = await prepare();
      const [store, other] = [open(), open()];
      await startRun({ workflow: relay, runId: "r", store });
      if (!store.features?.streams) return expect(readStream(other, "r").next()).rejects.toMatchObject(status(501));
      const readers = [readStream(other, "r"), readStream(other.readOnly(), "r")];
      for (const values of [[0], [1], null]) {
        const next = readers.map((reader) => reader.next());
        await deliverEvent(store, "r", "values", values);
        await executeRun({ workflow: relay, runId: "r", store });
        const expected = values ? { value: { value: values[0] } } : { done: true };
        expect(await Promise.all(next)).toMatchObject([expected, expected]);
      }
    });
  });
});
