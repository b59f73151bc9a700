import { expect, it, vi } from "vitest";
import {
  deliverEvent,
  type EventStore,
  executeRun,
  getRun,
  MemoryEventStore,
  startRun,
  waitForRun,
  workflow,
} from "../../dacapo/index.ts";
import { intercept } from "../../testing/simulation/intercept.ts";
import { gate } from "../fixtures/world.ts";
import { eventually, serve } from "../scheduler/fixtures/fleet.ts";
import { StoreTime } from "./store-time.ts";

const HOUR_MS = 3_600_000;

/** A store whose clock is off from this process's, and does not say so. */
function storeOffBy(skewMs: number) {
  const clock = { now: () => Date.now() + skewMs };
  return { clock, store: { ...intercept(new MemoryEventStore({ clock }), (_, send) => send()), clock: undefined } };
}

it.each([HOUR_MS, -HOUR_MS])("keeps deadlines by the clock of a store that is %i ms off", async (skewMs) => {
  const { clock, store } = storeOffBy(skewMs);
  const flow = workflow("flow", async (ctx) => {
    const answer = await ctx.waitForEvent("answer", { timeout: "10m" });
    await ctx.sleepUntil(clock.now() + 600_000 * Number(answer));
  });
  const { wakeAt = "" } = await executeRun({ workflow: flow, runId: "r", store });
  expect(Math.round((Date.parse(wakeAt) - clock.now()) / 120_000)).toBe(5);
  await deliverEvent(store, "r", "answer", 1, { wait: true });
  expect((await executeRun({ workflow: flow, runId: "r", store })).status).toBe("sleeping");
});

it("lets no event win that came after the deadline, while the answer to the claim was held up", async () => {
  const { store } = storeOffBy(HOUR_MS);
  const flow = workflow("flow", async (ctx) => (await ctx.waitForEvent("answer", { timeout: 300 })) ?? "timed out");
  await executeRun({ workflow: flow, runId: "r", store });
  const claim: EventStore["claim"] = async (request) => {
    const answer = await store.claim(request);
    await new Promise((resolve) => setTimeout(resolve, 350));
    await deliverEvent(store, "r", "answer", "late").catch(() => {});
    return { ...answer, whole: undefined };
  };
  // Another object, of whose clock nothing is known yet.
  expect((await executeRun({ workflow: flow, runId: "r", store: { ...store, claim } })).output).toBe("timed out");
});

it("takes a stamp for the store's time only as far as the store's last answer allows", () => {
  const time = new StoreTime({});
  const began = Date.now();
  time.observe(began - HOUR_MS, 60_000);
  time.observeStamp(began + HOUR_MS);
  expect(time.storeNow()).toBeGreaterThanOrEqual(began - HOUR_MS + 60_000);
  expect(time.storeNow()).toBeLessThanOrEqual(Date.now() - HOUR_MS + 60_000);
});

it("does not lag after a slow answer, if another claim on the store has had a quick one", () => {
  const store = {};
  const [early, quick] = [new StoreTime(store), new StoreTime(store)];
  const began = Date.now();
  const answerSlowly = (time: StoreTime) => time.observe(Date.now() + HOUR_MS - 30_000, 60_000);
  answerSlowly(early);
  expect(early.storeNow()).toBeLessThan(Date.now() + HOUR_MS - 29_000);
  quick.observe(Date.now() + HOUR_MS, 1);
  for (const time of [early, new StoreTime(store)]) {
    answerSlowly(time);
    expect(time.storeNow()).toBeGreaterThan(began + HOUR_MS - 1000);
    expect(time.storeNow()).toBeLessThanOrEqual(Date.now() + HOUR_MS);
  }
  // This machine's clock was set forward.
  quick.observe(Date.now() - HOUR_MS, 1);
  expect(new StoreTime(store).storeNow()).toBeLessThanOrEqual(Date.now() - HOUR_MS);
});

it("does not spin on a run that the store calls due and its own clock does not", async () => {
  const store = new MemoryEventStore();
  let lagMs = HOUR_MS;
  const flow = workflow("flow", (ctx) => ctx.sleep("1m"));
  await startRun({ workflow: flow, runId: "r", store });
  const onRunStart = vi.fn();
  serve({ workflows: [flow], store, clock: { now: () => Date.now() - lagMs }, intervalMs: HOUR_MS, onRunStart });
  await eventually(async () => expect((await getRun(store, "r"))?.status).toBe("sleeping"));
  await new Promise((resolve) => setTimeout(resolve, 50));
  expect(onRunStart).toHaveBeenCalledTimes(1);
  lagMs = 0;
  await deliverEvent(store, "r", "wake");
  expect((await waitForRun(store, "r")).status).toBe("completed");
});

it("renews a lease during a burst of deliveries that never leaves the microtask queue", async () => {
  const store = new MemoryEventStore();
  const renew = vi.spyOn(store, "renew");
  const [began, released] = [gate(), gate()];
  const flow = workflow("flow", (ctx) => ctx.step("work", () => (began.open(), released.opened)));
  const outcome = executeRun({ workflow: flow, runId: "r", store, leaseMs: 60 });
  await began.opened;
  for (let n = 0; n < 90_000 && renew.mock.calls.length < 3; n++) await deliverEvent(store, "r", "tick");
  expect(renew.mock.calls.length).toBeGreaterThanOrEqual(3);
  released.open();
  await outcome;
});
