import { expect, it } from "@effect/vitest";
import * as Effect from "effect/Effect";
import * as Fiber from "effect/Fiber";
import * as TestClock from "effect/testing/TestClock";
import { gate } from "../fixtures/world.ts";
import { type Listeners, type Resident, reside } from "./resident.ts";

const NOTHING_DUE = { isCapped: false, nextDueInMs: undefined };
const settle = Effect.promise(() => new Promise((resolve) => setImmediate(() => setImmediate(resolve))));

const started = Effect.fnUntraced(function* (answer: Resident["look"] = async () => NOTHING_DUE) {
  const seen = { looks: 0, sweeps: 0, subscriptions: 0, listeners: undefined as unknown as Listeners };
  const subscribe = (listeners: Listeners) => {
    seen.listeners = listeners;
    seen.subscriptions++;
    return () => void seen.subscriptions--;
  };
  const look = () => (seen.looks++, answer());
  const sweep = async () => void seen.sweeps++;
  const fiber = yield* Effect.forkChild(
    reside({ intervalMs: 1000, subscriptions: [subscribe], look, sweep, sweepEveryMs: 60_000 }),
  );
  const looksAfter = (ms: number) =>
    settle.pipe(
      Effect.andThen(TestClock.adjust(ms)),
      Effect.andThen(settle),
      Effect.map(() => seen.looks),
    );
  yield* looksAfter(0);
  return { seen, fiber, looksAfter };
});

it.effect("looks at once, at each interval, and when a run falls due", () =>
  Effect.gen(function* () {
    const { seen, looksAfter } = yield* started();
    expect([yield* looksAfter(999), yield* looksAfter(1)]).toEqual([1, 2]);
    seen.listeners.runFellDue();
    expect([yield* looksAfter(0), yield* looksAfter(999), yield* looksAfter(1)]).toEqual([3, 3, 4]);
  }),
);

it.effect("comes back for the earliest run that it parked", () =>
  Effect.gen(function* () {
    const { seen, looksAfter } = yield* started();
    for (const dueInMs of [700, 300, 500]) seen.listeners.passEnded({ runId: "r", hasProgressed: true, dueInMs });
    expect([yield* looksAfter(299), yield* looksAfter(1)]).toEqual([1, 2]);
  }),
);

it.effect("slows down while a run stays due and nothing moves", () =>
  Effect.gen(function* () {
    const { looksAfter } = yield* started(async () => ({ isCapped: false, nextDueInMs: 0 }));
    const looks = [];
    for (const ms of [1, 3, 7, 14, 1]) looks.push(yield* looksAfter(ms));
    expect(looks).toEqual([3, 4, 5, 5, 6]);
  }),
);

it.effect("keeps to a pace that a look asks for, however long it is idle", () =>
  Effect.gen(function* () {
    const { looksAfter } = yield* started(async () => ({ isCapped: false, nextDueInMs: 200 }));
    for (let n = 2; n < 16; n++) expect(yield* looksAfter(200)).toBe(n);
  }),
);

it.effect("sweeps once a minute until it is stopped", () =>
  Effect.gen(function* () {
    const { seen, fiber, looksAfter } = yield* started();
    for (const ms of [60_000, 60_000, 59_000]) yield* looksAfter(ms);
    yield* Fiber.interrupt(fiber);
    yield* looksAfter(60_000);
    expect(seen.sweeps).toBe(2);
  }),
);

it.effect("ends its subscriptions only once the look under way is over", () =>
  Effect.gen(function* () {
    const look = gate<typeof NOTHING_DUE>();
    const { seen, fiber, looksAfter } = yield* started(() => look.opened);
    const stopping = yield* Effect.forkChild(Fiber.interrupt(fiber));
    yield* settle;
    expect(seen.subscriptions).toBe(1);
    look.open(NOTHING_DUE);
    yield* Fiber.join(stopping);
    expect([seen.subscriptions, yield* looksAfter(10_000)]).toEqual([0, 1]);
  }),
);
