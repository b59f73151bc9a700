import * as fc from "fast-check";
import { expect, it, vi } from "vitest";
import {
  deliverEvent,
  executeRun,
  getHistory,
  NondeterminismError,
  type WorkflowContext,
  workflow,
} from "../../dacapo/index.ts";
import { seeded } from "../../dev/seed.ts";
import { onScopeLost } from "../../core/machine/scopes.ts";
import type { World } from "../../testing/simulation/world.ts";
import { attempt, expectSound, planFor, times, weathers } from "./fixtures/cases.ts";
import { Interpreter, type Outside } from "./fixtures/interpreter.ts";
import { MARKED } from "./fixtures/mixes.ts";
import { group, once, wait } from "./fixtures/notation.ts";
import { actionsOf, programsOf } from "./fixtures/program.ts";

vi.setConfig({ testTimeout: times(300_000) });

type Mark = NonNullable<Outside["mark"]>;

const markedPrograms = programsOf(MARKED);
const errands = actionsOf(MARKED);
const helper = (name: string) => workflow(name, async () => {});

const CALLS: Record<string, (ctx: WorkflowContext, name: string) => unknown> = {
  step: (ctx, name) => ctx.step(name, () => {}),
  wait: (ctx, name) => ctx.waitForEvent(name, { timeout: 5 }),
  child: (ctx, name) => ctx.child(helper(name)),
  // These have no names. Awaited, one could take the place of the program's next, and the log would not differ.
  sleep: (ctx) => void ctx.sleep(5),
  random: (ctx) => void ctx.random(),
};

const changes = fc.oneof(
  fc.tuple(fc.constantFrom("inserted", "removed"), fc.constantFrom(...Object.keys(CALLS))),
  fc.tuple(fc.constant("renamed"), fc.constantFrom("step", "wait", "child")),
);

function resume(world: World, mark: Mark) {
  const { runId, store } = world;
  return executeRun({ workflow: new Interpreter({ isMended: false, mark }).root, runId, store, create: false });
}

it("refuses an inserted, removed or renamed operation, and writes nothing", async () => {
  let refusals = 0;
  const property = fc.property(
    markedPrograms,
    errands,
    weathers,
    changes,
    async ({ body }, sent, weather, [change, kind]) => {
      let isReached = false;
      // A call in an arm that has lost leaves no event, nor does a `random` whose arm loses in the same turn.
      let mayBeUnrecorded = false;
      const version =
        (name: string | undefined): Mark =>
        (ctx) => {
          isReached = true;
          let isLater = false;
          onScopeLost(ctx, () => (mayBeUnrecorded ||= !isLater || kind === "random"));
          isLater = true;
          return name === undefined ? undefined : CALLS[kind]?.(ctx, name);
        };
      const before = version(change === "inserted" ? undefined : "old");
      const after = version(change === "removed" ? undefined : "new");

      const atEnd = async (world: World) => {
        const { runId, store } = world;
        // The log's last turn may gain operations, so it has to be one in which the code is the same.
        await deliverEvent(store, runId, "last");
        await resume(world, before);
        const [history, row] = [await getHistory(store, runId), await store.get(runId)];
        isReached = false;
        const outcome = await resume(world, after).catch((error: unknown) => error);
        const isRefused = mayBeUnrecorded ? outcome instanceof NondeterminismError : isReached;
        if (isRefused) refusals++;
        expect(outcome).toEqual(
          isRefused ? expect.any(NondeterminismError) : expect.objectContaining({ status: "waiting" }),
        );
        expect(await getHistory(store, runId)).toEqual(history);
        expect(await store.get(runId)).toEqual({ ...row, updatedAt: expect.any(Number) });
      };
      const program = once(group("seq", { kind: "detach", body }, wait("last"), wait("never")));
      await expectSound(
        (plan) => attempt({ program, actions: sent }, plan, { mark: before, atEnd, replaysEveryPrefix: false }),
        planFor(weather),
      );
    },
  );
  await fc.assert(property, seeded({ numRuns: times(250) }));
  expect(refusals).toBeGreaterThan(20);
});

it("lets a patched change take over a run at any moment", async () => {
  const sides = new Set<boolean>();
  const before: Mark = (ctx) => ctx.step("old", () => {});
  const after: Mark = (ctx) => {
    const isPatched = ctx.patched("change");
    sides.add(isPatched);
    return isPatched ? ctx.sleep(1).then(() => ctx.step("new", () => {})) : before(ctx);
  };
  const deployedAt = fc.constantFrom(0, 1, 5, 10, 25);
  const property = fc.property(markedPrograms, errands, weathers, deployedAt, async (program, sent, weather, ms) => {
    const atEnd = async (world: World) => {
      // Each pass replays from the top, so each checks what the one before it wrote.
      for (let outcome = await resume(world, after); outcome.wakeAt; outcome = await resume(world, after)) {
        world.time.moveTo(Date.parse(outcome.wakeAt));
      }
      await resume(world, after);
    };
    await expectSound(
      (plan) =>
        attempt({ program, actions: sent }, plan, { mark: before, atEnd, lasts: ms, replaysEveryPrefix: false }),
      planFor(weather),
    );
  });
  await fc.assert(property, seeded({ numRuns: times(200) }));
  expect(sides.size).toBe(2);
});
