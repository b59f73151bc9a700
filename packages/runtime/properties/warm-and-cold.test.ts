import * as fc from "fast-check";
import { expect, it, vi } from "vitest";
import { MemoryEventStore } from "../../dacapo/index.ts";
import { seeded } from "../../dev/seed.ts";
import { intercept } from "../../testing/simulation/intercept.ts";
import { ALTERNATING, COLD, type MakeTestStore } from "../../testing/simulation/trial.ts";
import type { VirtualTime } from "../../testing/simulation/virtual-time.ts";
import type { World } from "../../testing/simulation/world.ts";
import { attempt, type Case, cases, expectSound, planFor, times, type Weather, weathers } from "./fixtures/cases.ts";
import { act, child, group, once, sleep, step } from "./fixtures/notation.ts";

vi.setConfig({ testTimeout: times(300_000) });

/** Every run's log, less what is random: ids, nonces and stacks. */
function logsOf({ ledger }: World): string[] {
  const steady = (key: string, value: unknown) => (["nonce", "stack", "runId"].includes(key) ? undefined : value);
  return [...ledger.runs.values()].flatMap(({ label, events }) =>
    events.map((event) => label + JSON.stringify(event, steady).replaceAll(/child:[-\w]+/g, "child")),
  );
}

/**
 * Runs that are due at one instant race each other, and a warm one is quicker. So this store takes one write at a time,
 * once all is at rest, from the oldest run first.
 */
const orderlyStore: MakeTestStore = ({ clock }) => {
  const runIds: string[] = [];
  const waiting: { readonly rank: number; readonly go: () => void }[] = [];
  let turns = Promise.resolve();
  const takeTurn = async () => {
    await (clock as VirtualTime).quiet();
    waiting
      .sort((a, b) => a.rank - b.rank)
      .shift()
      ?.go();
  };
  return intercept(new MemoryEventStore({ clock }), async (call, send) => {
    if (call.method === "other") return send();
    const runId = call.method === "claimDue" ? "" : call.request.runId;
    if (!runIds.includes(runId)) runIds.push(runId);
    const rank = runIds.indexOf(runId) * 2 + Number(call.method === "commit");
    turns = turns.then(takeTurn);
    await new Promise<void>((go) => waiting.push({ rank, go }));
    return send();
  });
};

async function passesOf(given: Case, weather: Weather, rota: string | undefined) {
  const result = { logs: [] as string[], executions: 0 };
  const atEnd = async (world: World) => {
    result.logs = logsOf(world);
    for (const { stretches } of world.ledger.runs.values()) {
      result.executions += new Set(stretches.map(({ execution }) => execution)).size;
    }
  };
  const faults = planFor({ ...weather, rates: { ...weather.rates, write: 0 } });
  await expectSound(
    (plan) =>
      attempt({ ...given, driver: "scheduler" }, plan, { atEnd, makeStore: orderlyStore, replaysEveryPrefix: false }),
    (point) => (point.kind === "worker" ? rota : faults(point)),
  );
  return result;
}

it("writes the same log from warm passes as from cold ones", async () => {
  let replaysSpared = 0;
  const property = fc.property(cases, weathers, async (given, weather) => {
    const cold = await passesOf(given, weather, COLD);
    // With two workers, each has to bring its warm machine up to date with what the other wrote.
    for (const rota of [undefined, ALTERNATING]) {
      const warm = await passesOf(given, weather, rota);
      expect(warm.logs).toEqual(cold.logs);
      replaysSpared += cold.executions - warm.executions;
    }
  });
  await fc.assert(property, seeded({ numRuns: times(150) }));
  expect(replaysSpared).toBeGreaterThan(50);
});

it("writes the same log for a parent that is woken by the child it retried", async () => {
  const program = once(child(group("seq", step("a", { failures: 1 }), sleep(10))));
  const logsFor = async (rota?: string) =>
    (await passesOf({ program, actions: [act("retry")] }, { seed: 0, rates: {} }, rota)).logs;
  expect(await logsFor()).toEqual(await logsFor(COLD));
});
