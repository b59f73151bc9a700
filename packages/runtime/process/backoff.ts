import * as Effect from "effect/Effect";
import * as Schedule from "effect/Schedule";

// Imported on first use, since Effect would double the time that `import "dacapo"` takes.

const pauses = Schedule.jittered(Schedule.min([Schedule.exponential(10), Schedule.spaced(1000)]));

export function withBackoff<Value>(call: () => Promise<Value>, goesOn: (error: unknown) => boolean): Promise<Value> {
  return Effect.tryPromise({ try: call, catch: (error) => error }).pipe(
    Effect.retry({ schedule: pauses, while: goesOn }),
    Effect.runPromise,
  );
}
