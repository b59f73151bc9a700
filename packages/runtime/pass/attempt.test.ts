import * as S from "effect/Schema";
import { describe, expect, it, vi } from "vitest";
import { z } from "zod";
import { deliverEvent, executeRun, NonRetryableError, StepError, workflow } from "../../dacapo/index.ts";
import { fail, gate, untilAborted, World } from "../fixtures/world.ts";

describe("a step", () => {
  it("runs once across passes, and costs one commit", async () => {
    const world = new World();
    const body = vi.fn((index: number) => index);
    const flow = workflow("flow", async (ctx) => {
      let sum = 0;
      for (let index = 0; index < 10; index++) sum += await ctx.step("add", () => body(index));
      await ctx.sleep("1d");
      return sum;
    });
    expect(await world.run(flow)).toEqual({ status: "sleeping", wakeAt: world.iso("1d") });
    expect(world.store.commits).toHaveLength(11);
    world.advance("1d");
    expect(await world.run(flow)).toEqual({ status: "completed", output: 45 });
    expect(await world.run(flow)).toEqual({ status: "completed", output: 45 });
    expect(body).toHaveBeenCalledTimes(10);
    expect(world.store.commits).toHaveLength(12);
  });

  it("shares two commits with a thousand parallel ones", async () => {
    const world = new World();
    const flow = workflow("flow", async (ctx) =>
      (await Promise.all(Array.from({ length: 1000 }, (_, index) => ctx.step("one", () => index)))).at(-1),
    );
    expect((await world.run(flow)).output).toBe(999);
    expect(world.store.commits).toHaveLength(2);
  });

  it("starts only once its start is durable", async () => {
    const world = new World();
    const flow = workflow("flow", async (ctx) => {
      await ctx.step("first", () => 1);
      return ctx.step("second", () => world.log());
    });
    expect((await world.run(flow)).output?.slice(-2)).toEqual(["step-completed first", "step-started second"]);
  });

  it("is retried after durable, growing, capped delays that no delivery cuts short", async () => {
    const world = new World();
    const keys = new Set<string>();
    const options = { retries: 3, retryDelay: "1m", backoff: 3, maxRetryDelay: "5m" };
    const flow = workflow("flow", async (ctx) =>
      ctx.step("flaky", ({ attempt, idempotencyKey }) => (keys.add(idempotencyKey), fail(`try ${attempt}`)), options),
    );
    for (const [wakeAt, pause] of [
      ["1m", "1m"],
      ["4m", "3m"],
      ["9m", "5m"],
    ] as const) {
      expect(await world.run(flow)).toEqual({ status: "retrying", wakeAt: world.iso(wakeAt) });
      await deliverEvent(world.store, "r", "noise");
      expect(await world.run(flow)).toEqual({ status: "retrying", wakeAt: world.iso(wakeAt) });
      world.advance(pause);
    }
    expect((await world.run(flow)).error?.detail).toBe('Step "flaky" failed: try 4');
    expect(keys.size).toBe(1);
  });

  it("has an idempotency key of its own, by call and by run", async () => {
    const { store } = new World();
    const flow = workflow("flow", async (ctx) => [
      await ctx.step("key", (step) => ({ ...step }).idempotencyKey),
      await ctx.step("key", (step) => step.idempotencyKey),
    ]);
    const outcomes = await Promise.all(["a", "b"].map((runId) => executeRun({ workflow: flow, runId, store })));
    expect(new Set(outcomes.flatMap(({ output }) => output)).size).toBe(4);
  });

  it("spends no retry on a crash, and keeps its key and memos", async () => {
    const world = new World();
    const seen: unknown[] = [];
    let computed = 0;
    const flow = workflow("flow", async (ctx) =>
      ctx.step("pay", async ({ attempt, idempotencyKey, memo }) => {
        seen.push([attempt, idempotencyKey, await memo("quote", () => ++computed)]);
      }),
    );
    world.store.crashAt(({ text }) => text.includes("step-completed"));
    await expect(world.run(flow)).rejects.toThrow("Crashed");
    expect((await world.run(flow)).status).toBe("running");
    world.advance("30s");
    expect((await world.run(flow)).status).toBe("completed");
    expect(seen).toEqual([[1, expect.any(String), 1], seen[0]]);
  });

  it("is aborted at its timeout, and does not wait for a body that ignores it", async () => {
    const reasons: unknown[] = [];
    const hang = (signal: AbortSignal) => {
      signal.addEventListener("abort", () => reasons.push(signal.reason.name));
      return new Promise(() => {});
    };
    const flow = workflow("flow", async (ctx) =>
      ctx.step("hang", ({ signal, memo }) => memo("slow", () => hang(signal)), { timeout: 50, retries: 1 }),
    );
    expect((await new World().run(flow)).error?.detail).toContain("Timed out after 50ms");
    expect(reasons).toEqual(["TimeoutError", "TimeoutError"]);
  });

  it("survives a timeout longer than setTimeout can hold", async () => {
    const body = () => new Promise((resolve) => setTimeout(resolve, 20, "done"));
    const flow = workflow("flow", async (ctx) => ctx.step("slow", body, { timeout: "100d" }));
    expect((await new World().run(flow)).output).toBe("done");
  });

  it.each([
    ["NonRetryableError", () => Promise.reject(new NonRetryableError("declined")), "declined"],
    ["a Map", () => ({ items: [new Map()] }), 'result of step "once" holds a Map at $.items[0]'],
    ["a BigInt", () => 1n, "a BigInt"],
    ["NaN", () => [Number.NaN], "non-finite"],
    ["bytes", () => Buffer.from("x"), "bytes"],
    ["too much", () => "x".repeat(2000), "limit of 1000 bytes"],
    ["too deep", () => [[[[[1]]]]], "limit of 4"],
  ])("is not retried after %s", async (_, make, message) => {
    const body = vi.fn<() => unknown>(make);
    const flow = workflow("flow", async (ctx) => ctx.step("once", body, { retries: 5 }));
    expect((await new World({ payloadBytes: 1000, nesting: 4 }).run(flow)).error?.detail).toContain(message);
    expect(body).toHaveBeenCalledTimes(1);
  });

  it("fails at once if its body calls ctx, even if the body catches that", async () => {
    let attempts = 0;
    const flow = workflow("flow", async (ctx) =>
      ctx.step(
        "outer",
        async () => {
          attempts++;
          await new Promise(setImmediate);
          await (async () => ctx.sleep(1))().catch(() => {});
        },
        { retries: 3 },
      ),
    );
    expect((await new World().run(flow)).error?.detail).toContain(
      'ctx.sleep() was called inside the body of step "outer"',
    );
    expect(attempts).toBe(1);
  });

  it("may run another workflow", async () => {
    const world = new World();
    const inner = workflow("inner", async (ctx) => ctx.step("deep", () => 3));
    const flow = workflow("flow", async (ctx) =>
      ctx.step("nest", () => executeRun({ workflow: inner, runId: "inner", store: world.store })),
    );
    expect((await world.run(flow)).output).toEqual({ status: "completed", output: 3 });
  });

  it("is signalled and not retried once it has lost a race", async () => {
    const world = new World();
    const started = gate();
    const body = vi.fn(({ signal }: { signal: AbortSignal }) => (started.open(), untilAborted(signal)));
    const flow = workflow("flow", async (ctx) =>
      ctx.race({ work: ctx.step("work", body, { retries: 3 }), stop: ctx.waitForEvent("stop") }),
    );
    const running = world.run(flow);
    await started.opened;
    await deliverEvent(world.store, "r", "stop", 1);
    expect((await running).output).toEqual({ key: "stop", value: 1 });
    expect(body).toHaveBeenCalledTimes(1);
  });
});

describe("live code and replayed code", () => {
  /** What the code saw on its first pass, and on the replay. */
  async function bothViews(operation: (ctx: Parameters<Parameters<typeof workflow>[1]>[0]) => Promise<unknown>) {
    const world = new World();
    const views: unknown[] = [];
    const flow = workflow("flow", async (ctx) => {
      views.push(await operation(ctx).catch((error: unknown) => error));
      await ctx.waitForEvent("never");
    });
    await world.run(flow);
    await world.run(flow);
    expect(views[1]).toEqual(views[0]);
    return views;
  }

  it("see the same value after JSON", async () => {
    const value = { z: new Date(0), a: "\0\ud800", gone: undefined, 2: [undefined] };
    const views = await bothViews((ctx) => ctx.step("value", () => value));
    for (const view of views) expect(JSON.stringify(view)).toBe(JSON.stringify(value));
    expect(await bothViews((ctx) => ctx.step("nothing", () => undefined))).toEqual([null, null]);
  });

  it("get rich types back under a schema", async () => {
    const value = { at: new Date(5), ids: new Set([1n]), bytes: new Uint8Array([1]) };
    const zod = z.object({ at: z.date(), ids: z.set(z.bigint()), bytes: z.instanceof(Uint8Array) });
    const effect = S.Struct({ at: S.Date, ids: S.ReadonlySet(S.BigInt), bytes: S.Uint8Array });
    expect((await bothViews((ctx) => ctx.step("zod", () => value, { schema: zod })))[1]).toEqual(value);
    expect((await bothViews((ctx) => ctx.step("effect", () => value, { schema: effect })))[1]).toEqual(value);
  });

  it("see the same error, with its name, stack, fields and cause", async () => {
    const thrown = Object.assign(new TypeError("outer", { cause: new RangeError("inner") }), { code: 42 });
    for (const view of await bothViews((ctx) => ctx.step("throw", () => Promise.reject(thrown)))) {
      expect(view).toBeInstanceOf(StepError);
      const cause = {
        name: "TypeError",
        stack: thrown.stack,
        code: 42,
        cause: { name: "RangeError", message: "inner" },
      };
      expect(view).toMatchObject({ stepName: "throw", cause });
    }
  });

  it("see the same now, random and uuid", async () => {
    const [view] = await bothViews((ctx) => Promise.all([ctx.now(), ctx.random(), ctx.uuid()]));
    expect(view).toEqual([new World().now, expect.any(Number), expect.stringMatching(/^[\da-f-]{36}$/)]);
  });
});

describe("a memo", () => {
  it("is shared by steps with one memoKey, and computed once when they ask together", async () => {
    let computed = 0;
    const flow = workflow("flow", async (ctx) => {
      const ask = (memoKey: string) => ctx.step("ask", ({ memo }) => memo("m", async () => ++computed), { memoKey });
      return [await Promise.all([ask("a"), ask("a")]), await ask("a"), await ask("b")];
    });
    expect((await new World().run(flow)).output).toEqual([[1, 1], 1, 2]);
  });

  it("is committed before its step settles, even if the body does not await it", async () => {
    const world = new World();
    const later = () => new Promise((resolve) => setTimeout(resolve, 10, 1));
    await world.run(workflow("flow", async (ctx) => ctx.step("s", ({ memo }) => void memo("m", later))));
    expect((await world.log()).slice(2, 4)).toEqual(["memo-recorded m", "step-completed s"]);
  });
});
