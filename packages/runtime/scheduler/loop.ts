import * as Effect from "effect/Effect";
import * as Fiber from "effect/Fiber";
import type { Alarm } from "../process/alarm.ts";

// Imported on first use, since Effect would double the time that `import "dacapo"` takes.

export interface Loop {
  /** Returns the function that ends the subscription. */
  readonly subscribe: () => (() => void) | undefined;
  readonly look: () => Promise<void>;
  readonly alarm: Alarm;
}

/** Looks now and whenever the alarm rings, until the returned function is called. */
export function runLoop({ subscribe, look, alarm }: Loop): () => Promise<void> {
  const subscription = Effect.acquireRelease(Effect.sync(subscribe), (end) => Effect.sync(() => end?.()));
  const rung = Effect.callback<void>((resume) => Effect.sync(alarm.whenRung(() => resume(Effect.void))));
  const looking = Effect.forever(Effect.andThen(Effect.promise(look), rung), { disableYield: true });
  const fiber = Effect.runFork(Effect.scoped(Effect.andThen(subscription, looking)));
  return () => Effect.runPromise(Fiber.interrupt(fiber));
}
