import { expect, it } from "@effect/vitest";
import * as Effect from "effect/Effect";
import * as Fiber from "effect/Fiber";
import * as TestClock from "effect/testing/TestClock";
import { vi } from "vitest";
import { problem } from "./fixtures/harness.ts";
import { Pool, scopedPool } from "./pool.ts";

class Fake {
  isUsable = true;
  isHeld = true;
  hold(held: boolean): void {
    this.isHeld = held;
  }
  close(): void {
    this.isUsable = false;
  }
}

function fakes() {
  const opened: Fake[] = [];
  const connect = async () => opened[opened.push(new Fake()) - 1] as Fake;
  return { opened, options: { connect, size: 2, idleMs: 30_000, waitMs: 5000, where: "The server" } };
}

it.effect("opens a connection on demand, lends it again, and closes it once it has been idle", () =>
  Effect.gen(function* () {
    const { opened, options } = fakes();
    const borrow = yield* scopedPool(options);
    expect(opened).toEqual([]);
    const isHeldInUse = Effect.scoped(Effect.map(borrow, ({ isHeld }) => isHeld));
    for (const _ of [1, 2]) {
      expect(yield* isHeldInUse).toBe(true);
      yield* TestClock.adjust("29 seconds");
    }
    expect(opened).toEqual([{ isUsable: true, isHeld: false }]);
    yield* TestClock.adjust("2 seconds");
    expect(opened).toMatchObject([{ isUsable: false }]);
  }),
);

it.effect("replaces a connection that broke while it was idle", () =>
  Effect.gen(function* () {
    const { opened, options } = fakes();
    const borrow = yield* scopedPool(options);
    (yield* Effect.scoped(borrow)).close();
    expect(yield* borrow).toBe(opened[1]);
  }),
);

it.effect("says that all connections are busy, once a caller has waited its time", () =>
  Effect.gen(function* () {
    const borrow = yield* scopedPool(fakes().options);
    yield* Effect.all([borrow, borrow]);
    const third = yield* Effect.forkChild(Effect.flip(Effect.scoped(borrow)));
    yield* TestClock.adjust("5 seconds");
    expect(yield* Fiber.join(third)).toMatchObject(problem("store-unavailable", /all 2 connections busy/));
  }),
);

it("ends lent connections, those still opening and waiting callers when it closes", async () => {
  const { opened, options } = fakes();
  const [asked, answered] = [Promise.withResolvers<void>(), Promise.withResolvers<void>()];
  const connect = async () => {
    if (opened.length > 0) await (asked.resolve(), answered.promise);
    return options.connect();
  };
  const pool = new Pool({ ...options, connect });
  await pool.acquire();
  const waiting = Promise.allSettled([pool.acquire(), pool.acquire()]);
  await asked.promise;
  await pool.close();
  answered.resolve();
  const closed = { reason: problem("store-refused", /has been closed/) };
  expect(await waiting).toMatchObject([closed, closed]);
  await expect.poll(() => opened).toMatchObject([{ isUsable: false }, { isUsable: false }]);
});

it("lends a connection that was just used again, unless it broke or the process was suspended", async () => {
  const { opened, options } = fakes();
  const pool = new Pool(options);
  const lent = () => pool.use(async (connection) => [opened.indexOf(connection), connection.isHeld]);
  expect([await lent(), await lent(), opened[0]?.isHeld]).toEqual([[0, true], [0, true], false]);
  opened[0]?.close();
  expect(await lent()).toEqual([1, true]);
  const clock = vi.spyOn(Date, "now").mockReturnValue(Date.now() + 31_000);
  expect([await lent(), opened[1]?.isUsable]).toEqual([[2, true], false]);
  clock.mockRestore();
  await pool.close();
  await expect(lent()).rejects.toMatchObject(problem("store-refused", /has been closed/));
});

it("gives a connection to a caller who waits for one, and does not keep it spare", async () => {
  const pool = new Pool({ ...fakes().options, size: 1 });
  const order: number[] = [];
  const again = (n: number) => pool.use(async () => void order.push(n));
  await Promise.all([again(1).then(() => again(3)), again(2)]);
  expect(order).toEqual([1, 2, 3]);
  await pool.close();
});

it("gives a failure to connect to its callers, and tries again for the next", async () => {
  const { options } = fakes();
  let isDown = true;
  const pool = new Pool({
    ...options,
    connect: () => (isDown ? Promise.reject(new Error("down")) : options.connect()),
  });
  const down = { reason: { message: "down" } };
  expect(await Promise.allSettled([1, 2, 3].map(() => pool.acquire()))).toMatchObject([down, down, down]);
  isDown = false;
  expect(await pool.use(async ({ isUsable }) => isUsable)).toBe(true);
  await pool.close();
});
