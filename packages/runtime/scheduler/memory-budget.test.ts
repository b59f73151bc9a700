import { expect, it, vi } from "vitest";
import { deliverEvent, executeRun, MemoryEventStore, startRun, waitForRun, workflow } from "../../dacapo/index.ts";
import { gate } from "../fixtures/world.ts";
import { eventually, serve } from "./fixtures/fleet.ts";

// A worker's budget is then 1,000,000 characters.
vi.mock("../process/heap.ts", () => ({ shareOfHeap: (fraction: number) => 16_000_000 * fraction }));

const LARGE = "x".repeat(400_000);
const small = workflow("small", async () => "done");

it.each(["input", "inbox", "results"])("loads few runs at once that are large in their %s", async (where) => {
  const store = new MemoryEventStore();
  const released = gate();
  let [held, peak] = [0, 0];
  const large = workflow("large", async (ctx) => {
    if (where === "results") await ctx.step("fetch", () => LARGE).then(() => ctx.waitForEvent("go"));
    await ctx.step("work", () => ((peak = Math.max(peak, ++held)), released.opened.then(() => held--)));
  });
  const runIds = ["a", "b", "c", "d", "e", "f"];
  for (const runId of runIds) {
    await startRun({ workflow: large, runId, store, input: where === "input" ? LARGE : null });
    if (where === "results") await executeRun({ workflow: large, runId, store });
    await deliverEvent(store, runId, "go", where === "inbox" ? LARGE : null);
  }
  await startRun({ workflow: small, runId: "small", store });
  serve({ workflows: [large, small], store, concurrency: 4 });
  await waitForRun(store, "small");
  await eventually(() => expect(held).toBe(2));
  released.open();
  for (const runId of runIds) await waitForRun(store, runId);
  expect(peak).toBe(2);
});

it("holds back the reading of deliveries that come to runs under way", async () => {
  const store = new MemoryEventStore();
  const released = gate();
  const [began, got] = [vi.fn(() => released.opened), vi.fn()];
  const flow = workflow("flow", (ctx) => Promise.all([ctx.step("work", began), ctx.waitForEvent("upload").then(got)]));
  const runIds = ["a", "b", "c", "d"];
  for (const runId of runIds) await startRun({ workflow: flow, runId, store });
  serve({ workflows: [flow], store });
  await eventually(() => expect(began).toHaveBeenCalledTimes(4));
  for (const runId of runIds) await deliverEvent(store, runId, "upload", LARGE);
  await eventually(() => expect(got).toHaveBeenCalledTimes(2));
  await new Promise((resolve) => setTimeout(resolve, 50));
  expect(got).toHaveBeenCalledTimes(2);
  released.open();
  for (const runId of runIds) expect((await waitForRun(store, runId)).status).toBe("completed");
});
