import { deliverEvent, getRun, waitForRun } from "dacapo";
import * as fc from "fast-check";
import { expect, it } from "vitest";
import { outputOf } from "../../packages/dev/run.ts";
import { seeded } from "../../packages/dev/seed.ts";
import { Plan } from "./billing.ts";
import { monthsAfter } from "./calendar.ts";
import { cancelled, cardUpdated, planChanged } from "./subscription.ts";
import { subscribe, type World } from "./world.ts";

const start = "2030-01-31";
const dayMs = 86_400_000;
const iso = (time: number): string => new Date(time).toISOString();
const periodStart = (period: number): number => monthsAfter(Date.parse(start), period);
const invoicesOf = (world: World) => [...world.billing.invoices.values()];

it("bills on the last day of short months, and returns to the 31st", async () => {
  const world = await subscribe(start);
  await world.runUntil("2030-04-30");
  const days = invoicesOf(world).map(({ issuedAt }) => iso(issuedAt).slice(0, 10));
  expect(days).toEqual(["2030-01-31", "2030-02-28", "2030-03-31", "2030-04-30"]);
});

it("retries a declined card, reminds once, and ends if no new card comes", async () => {
  const world = await subscribe(start);
  await world.runUntil("2030-02-27");
  world.billing.cardWorks = false;
  await world.runUntil("2030-03-08");
  expect(world.billing.reminders.size).toBe(0);
  await world.runUntil("2031-01-01");
  expect(world.billing.reminders.size).toBe(1);
  expect((await waitForRun(world.store, world.runId)).output).toEqual({ reason: "unpaid", periods: 2 });
});

it("carries an event over a rollover that no worker was up for, and knows its id afterwards", async () => {
  const world = await subscribe(start);
  const change = () => deliverEvent(world.store, world.runId, planChanged, { plan: "team" }, { id: "change-1" });
  await world.runUntil("2031-01-30");
  await world.jumpTo("2031-02-02");
  await change();
  await world.runUntil("2031-02-28");
  expect(await change()).toEqual({ status: "duplicate" });
  expect(invoicesOf(world).map(({ plan }) => plan)).toEqual([...Array(13).fill("basic"), "team"]);
});

const month = fc.record({
  /** Each is sent twice: how long before the renewal, and the new plan. */
  changes: fc.array(fc.tuple(fc.constantFrom(1, dayMs, 5 * dayMs), fc.constantFrom(...Plan.options)), { maxLength: 2 }),
  trouble: fc.constantFrom("none", "workers down", "card declined", "answer lost"),
});

/** The invoice is issued, and the call fails all the same. */
function loseNextAnswer({ billing }: World): void {
  const invoice = billing.invoice.bind(billing);
  billing.invoice = async (...args) => {
    billing.invoice = invoice;
    await invoice(...args);
    throw new Error("The connection was reset.");
  };
}

it("issues one invoice a period and loses no event in five disturbed years", async () => {
  const property = fc.asyncProperty(fc.array(month, { minLength: 60, maxLength: 60 }), async (months) => {
    const world = await subscribe(start);
    const { store, runId, billing } = world;
    const sent: Plan[] = [];
    const expected = [];
    for (const [period, { changes, trouble }] of months.entries()) {
      expected.push({ period, plan: sent.at(-1) ?? "basic", paidAt: expect.any(Number) });
      const passTime = trouble === "workers down" ? world.jumpTo : world.runUntil;
      if (trouble === "answer lost") loseNextAnswer(world);
      if (trouble === "card declined") {
        billing.cardWorks = false;
        await passTime(iso(periodStart(period) + 12 * dayMs));
        billing.cardWorks = true;
        await deliverEvent(store, runId, cardUpdated);
      }
      for (const [beforeMs, plan] of changes.toSorted(([a], [b]) => b - a)) {
        await passTime(iso(periodStart(period + 1) - beforeMs));
        const id = `change-${sent.push(plan)}`;
        await Promise.all([1, 2].map(() => deliverEvent(store, runId, planChanged, { plan }, { id })));
      }
      await passTime(iso(periodStart(period + 1) - 1));
    }
    await deliverEvent(store, runId, cancelled);
    await world.runUntil(iso(periodStart(61)));

    expect(invoicesOf(world)).toMatchObject(expected);
    expect([...billing.confirmedPlans.values()]).toEqual(sent);
    expect((await waitForRun(store, runId)).output).toEqual({ reason: "cancelled", periods: 60 });
    expect((await getRun(store, runId))?.generation).toBe(4);
  });
  await fc.assert(property, seeded({ numRuns: 5, endOnFailure: true }));
});

it("prints five years of invoices", async () => {
  const output = await outputOf([process.execPath, "main.ts"], { cwd: import.meta.dirname });
  expect(output.match(/ paid /g)).toHaveLength(60);
  expect(output).toMatch(/2032-03-31 team +paid 2032-04-20/);
});
