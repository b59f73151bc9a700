import * as Effect from "effect/Effect";
import * as Fiber from "effect/Fiber";
import * as Latch from "effect/Latch";
import type { Haul } from "./intake.ts";
import type { PassEnd } from "./worker.ts";

// What lives as long as a started scheduler. Imported on first use, since Effect is slow to load.

export interface Listeners {
  readonly runFellDue: () => void;
  readonly passEnded: (end: PassEnd) => void;
}

export interface Resident {
  readonly intervalMs: number;
  /** Each opens a subscription, and returns the function that ends it. */
  readonly subscriptions: readonly ((listeners: Listeners) => (() => void) | undefined)[];
  /** Claims what is due. It never rejects. */
  readonly look: () => Promise<Pick<Haul, "isCapped" | "nextDueInMs">>;
  /** It never rejects. */
  readonly sweep: () => Promise<void>;
  readonly sweepEveryMs: number;
}

/** A run that falls due further ahead than this is a timer, and not one that we keep failing to advance. */
const IMMINENT_MS = 50;

/** Looks now, at each interval, and sooner when told of a reason. Interrupting it waits for the look under way. */
export function reside({ intervalMs, subscriptions, look, sweep, sweepEveryMs }: Resident): Effect.Effect<never> {
  return Effect.gen(function* () {
    const clock = yield* Effect.clockWith(Effect.succeed);
    const now = () => Number(clock.monotonicTimeNanosUnsafe()) / 1e6;
    const broughtForward = yield* Latch.make();
    let lookAt = 0;
    let isCapped = false;
    // Looks since anything last moved. They slow the next one down, so that a run we cannot advance is no busy loop.
    let idleLooks = 0;
    const lookIn = (ms: number) => {
      const at = now() + Math.max(ms, 2 ** idleLooks / 2 - 1, 0);
      if (at >= lookAt) return;
      lookAt = at;
      broughtForward.openUnsafe();
    };
    const lookNow = () => ((idleLooks = 0), lookIn(0));
    const passEnded = ({ hasProgressed, dueInMs }: PassEnd) => {
      if (hasProgressed) idleLooks = 0;
      if (isCapped) lookNow();
      else if (dueInMs !== undefined) lookIn(dueInMs);
    };
    for (const subscribe of subscriptions) {
      const opened = Effect.sync(() => subscribe({ runFellDue: lookNow, passEnded }));
      yield* Effect.acquireRelease(opened, (end) => Effect.sync(() => end?.()));
    }
    const sweeping = Effect.uninterruptible(Effect.promise(sweep));
    yield* Effect.forkScoped(Effect.forever(Effect.delay(sweeping, sweepEveryMs)));
    for (;;) {
      lookAt = now() + intervalMs;
      const haul = yield* Effect.uninterruptible(Effect.promise(look));
      isCapped = haul.isCapped;
      idleLooks = (haul.nextDueInMs ?? 0) < IMMINENT_MS ? idleLooks + 1 : 0;
      if (haul.nextDueInMs === 0 && isCapped) lookNow();
      else if (haul.nextDueInMs !== undefined) lookIn(haul.nextDueInMs);
      while (now() < lookAt) {
        broughtForward.closeUnsafe();
        yield* Effect.timeoutOption(broughtForward.await, Math.ceil(lookAt - now()));
      }
    }
  }).pipe(Effect.scoped);
}

/** Returns the function that ends it. */
export function startResiding(resident: Resident): () => Promise<void> {
  const fiber = Effect.runFork(reside(resident));
  return () => Effect.runPromise(Fiber.interrupt(fiber));
}
