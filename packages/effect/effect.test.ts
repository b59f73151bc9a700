import { expect, it } from "@effect/vitest";
import * as Context from "effect/Context";
import * as Data from "effect/Data";
import * as Deferred from "effect/Deferred";
import * as Effect from "effect/Effect";
import * as Layer from "effect/Layer";
import * as Stream from "effect/Stream";
import { MemoryEventStore, type StepError, workflow } from "../dacapo/index.ts";
import * as Dacapo from "./index.ts";

const memory = Dacapo.storeLayer(() => new MemoryEventStore());
const approval = workflow("approval", async (ctx, input: { id: number }) => [input.id, await ctx.waitForEvent("ok")]);

it.live("runs a workflow on the scheduler's layer, and closes the store with it", () =>
  Effect.gen(function* () {
    const layer = Layer.provideMerge(Dacapo.schedulerLayer({ workflows: [approval] }), memory);
    const store = yield* Effect.gen(function* () {
      expect(yield* Dacapo.startRun({ workflow: approval, runId: "r", input: { id: 7 } })).toMatchObject({
        created: true,
      });
      yield* Dacapo.deliverEvent("r", "ok", "yes");
      expect(yield* Dacapo.waitForRun("r")).toEqual({ status: "completed", output: [7, "yes"] });
      expect((yield* Dacapo.listRuns()).runs).toHaveLength(1);
      return yield* Dacapo.Store;
    }).pipe(Effect.provide(layer));
    yield* Effect.promise(() => expect(store.get("r")).rejects.toThrow("closed"));
  }),
);

it.live("fails with a tagged error for each kind of refusal", () =>
  Effect.gen(function* () {
    const tagOf = <Value>(verb: Effect.Effect<Value, Dacapo.RunError, Dacapo.Store>) =>
      Effect.map(Effect.flip(verb), (error) => `${error._tag} ${error.problem.status}`);
    const changed = workflow("approval", async (ctx) => ctx.sleep(1));
    yield* Dacapo.executeRun({ workflow: approval, runId: "r", input: { id: 1 } });

    expect(yield* tagOf(Dacapo.cancelRun("nobody"))).toBe("RunNotFound 404");
    expect(yield* tagOf(Dacapo.deleteRun("r"))).toBe("RunConflict 409");
    expect(yield* tagOf(Dacapo.executeRun({ workflow: changed, runId: "r" }))).toBe("Nondeterminism 409");
    expect(yield* tagOf(Dacapo.deliverEvent("r", "ok", new Map()))).toBe("InvalidRequest 422");
    expect(yield* tagOf(Dacapo.waitForRun("r", { timeout: 1 }))).toBe("WaitTimedOut 408");
    yield* Effect.flatMap(Dacapo.Store, (store) => Effect.promise(() => store.close()));
    expect(yield* tagOf(Dacapo.getRun("r"))).toBe("StoreError 500");
  }).pipe(Effect.provide(memory)),
);

class Prices extends Context.Service<Prices, { readonly cents: number }>()("Prices") {}
class Declined extends Data.TaggedError("Declined")<{ readonly code: string }> {}

it.live("runs an Effect as a step's body, with its services and its typed failure", () =>
  Effect.gen(function* () {
    const services = Context.make(Prices, { cents: 250 });
    const priced = workflow("priced", async (ctx) => {
      const cents = await ctx.step(
        "price",
        Dacapo.stepBody(
          Effect.map(Prices, (prices) => prices.cents),
          services,
        ),
      );
      const decline = Dacapo.stepBody(({ attempt }) => Effect.fail(new Declined({ code: `try ${attempt}` })));
      const cause = await ctx
        .step("charge", decline, { retries: 1 })
        .catch((error: StepError) => error.cause as Declined);
      return { cents, tag: cause._tag, code: cause.code };
    });
    const { output } = yield* Dacapo.executeRun({ workflow: priced, runId: "r" });
    expect(output).toEqual({ cents: 250, tag: "Declined", code: "try 2" });
  }).pipe(Effect.provide(memory)),
);

it.live("interrupts the Effect when the run is cancelled, and runs its finalizers before the run ends", () =>
  Effect.gen(function* () {
    const started = yield* Deferred.make<void>();
    const seen: string[] = [];
    const finalizer = Effect.andThen(
      Effect.sleep(5),
      Effect.sync(() => seen.push("finalized")),
    );
    const hang = Effect.ensuring(Effect.andThen(Deferred.succeed(started, undefined), Effect.never), finalizer);
    const hanging = workflow("hanging", async (ctx) => ctx.step("hang", Dacapo.stepBody(hang)));
    const cancel = Effect.andThen(Deferred.await(started), Dacapo.cancelRun("r"));
    const [outcome] = yield* Effect.all([Dacapo.executeRun({ workflow: hanging, runId: "r" }), cancel], {
      concurrency: 2,
    });
    expect([outcome.status, ...seen]).toEqual(["cancelled", "finalized"]);
  }).pipe(Effect.provide(memory)),
);

it.live("starts, reaches and cancels runs in bulk, and keeps schedules", () =>
  Effect.gen(function* () {
    yield* Dacapo.startRuns({ workflow: approval, runs: [1, 2].map((id) => ({ runId: `r${id}`, input: { id } })) });
    yield* Dacapo.executeRun({ workflow: approval, runId: "r1" });
    expect(yield* Dacapo.publishEvent("ok")).toEqual({ delivered: 1 });
    yield* Dacapo.deliverEvent({ key: "k" }, "ok", null, { start: { workflow: approval, input: { id: 3 } } });
    yield* Dacapo.setSchedule("s", { workflow: approval, every: "1h", input: { id: 4 } });
    yield* Dacapo.triggerSchedule("s");
    expect(yield* Dacapo.countRuns()).toMatchObject({ pending: 3, waiting: 1 });
    expect(yield* Dacapo.cancelRuns({ status: "pending" })).toEqual({ changed: 3, skipped: 0 });
  }).pipe(Effect.provide(memory)),
);

it.live("reads a run's stream, and can be interrupted while it waits for more", () =>
  Effect.gen(function* () {
    const writing = workflow("writing", async (ctx) => {
      await ctx.step("write", ({ write }) => write("hello"));
      await ctx.waitForEvent("never");
    });
    yield* Dacapo.executeRun({ workflow: writing, runId: "r" });
    const seen = yield* Deferred.make<unknown>();
    const reading = Stream.runForEach(Dacapo.readStream("r"), ({ value }) => Deferred.succeed(seen, value));
    const seenAndWaiting = Effect.tap(Deferred.await(seen), () => Effect.sleep(5));
    expect(yield* Effect.raceFirst(reading, seenAndWaiting)).toBe("hello");
    expect((yield* Effect.flip(Stream.runDrain(Dacapo.readStream("nobody"))))._tag).toBe("RunNotFound");
  }).pipe(Effect.provide(memory)),
);
