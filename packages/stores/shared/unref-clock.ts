import { setTimeout as sleep } from "node:timers/promises";
import * as Clock from "effect/Clock";
import * as Duration from "effect/Duration";
import * as Effect from "effect/Effect";

/** Its pauses do not keep the process alive, so a store that is idle and was never closed lets it end. */
export const unrefClock: Clock.Clock = Object.create(Effect.runSync(Clock.Clock), {
  sleep: {
    value: (duration: Duration.Duration) =>
      Effect.promise((signal) => sleep(Duration.toMillis(duration), undefined, { signal, ref: false })),
  },
}) as Clock.Clock;
