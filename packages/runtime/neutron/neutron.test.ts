import { expect, it, vi } from "vitest";
import {
  cancelRun,
  checkDeploy,
  completeSleep,
  deliverEvent,
  executeRun,
  executeRunExclusive,
  isSuspension,
  LeaseManager,
  MemoryEventStore,
  RunIndex,
  Scheduler,
  WIRE_FORMAT_VERSION,
  workflow,
} from "../../dacapo/index.ts";

// Programs as they are written for @neutron-build/workflow, with only the import changed.

function nucleus() {
  const keys = new Map<string, string>();
  const documents: Record<string, unknown>[] = [];
  const matching = (filter: object) =>
    documents.filter((each) => Object.entries(filter).every(([name, value]) => each[name] === value));
  const leases = new LeaseManager({
    setNX: async (key, value) => !keys.has(key) && Boolean(keys.set(key, value)),
    cdel: async (key, expected) => keys.get(key) === expected && keys.delete(key),
    cexpire: async (key, expected) => keys.get(key) === expected,
  });
  const document = {
    insert: async (_: string, inserted: Record<string, unknown>) => documents.push(inserted),
    find: async (_: string, filter: object) => matching(filter),
    update: async (_: string, filter: object, patch: object) =>
      matching(filter).map((each) => Object.assign(each, patch)).length,
  };
  return { store: new MemoryEventStore(), keys, documents, document, leases, index: new RunIndex(document) };
}

const analyze = workflow("analyze", async (ctx) => {
  await ctx.step("fetch", () => "data");
  try {
    await ctx.sleep("7d");
  } catch (error) {
    if (isSuspension(error)) throw error;
  }
  const approval = await ctx.waitForEvent("approved");
  return ctx.step("publish", () => approval);
});

it("a loop of one's own over index.due, completeSleep and executeRunExclusive finishes a run, and load shows it", async () => {
  const { store, leases, index, keys } = nucleus();
  const pass = async (runId: string) => {
    const outcome = await executeRunExclusive({ workflow: analyze, runId, store, leases, owner: "host" });
    if (outcome) await index.record(runId, "analyze", outcome);
  };
  const poll = async () => {
    for (const { runId, sleeping } of await index.due(new Date(Date.now() + 8 * 86_400_000))) {
      if (sleeping) await completeSleep(store, runId);
      await pass(runId);
    }
  };
  await pass("r");
  await poll();
  await deliverEvent(store, "r", "approved", "yes");
  await index.markWake("r");
  await poll();
  const events = await store.load("r");
  expect(events.find(({ type }) => type === "run-completed")).toMatchObject({
    v: WIRE_FORMAT_VERSION,
    data: { output: "yes" },
  });
  expect([await store.load("unknown"), keys.size]).toEqual([[], 0]);
  await expect(store.append("r" as never)).rejects.toThrow(/deliverEvent/);
});

it("executeRunExclusive gives null while the lease or the run is held, and gives the lease back after an error", async () => {
  const { store, leases, keys } = nucleus();
  const onStart = vi.fn();
  const exclusive = (definition = analyze) =>
    executeRunExclusive({ workflow: definition, runId: "r", store, leases, owner: "host", onStart });
  const rival = await leases.acquire("r", "rival");
  expect(await exclusive()).toBeNull();
  await rival?.release();
  await executeRun({ workflow: analyze, runId: "r", store, onClaim: async () => expect(await exclusive()).toBeNull() });
  expect(onStart).not.toHaveBeenCalled();
  await expect(exclusive(workflow("analyze", (ctx) => ctx.step("other", () => null as unknown)))).rejects.toThrow(
    /other/,
  );
  expect([onStart.mock.calls.length, keys.size]).toEqual([1, 0]);
});

it("a scheduler polls the index: it corrects stale entries, and reports the index's errors without stopping", async () => {
  const { store, index, documents, document } = nucleus();
  const errors: unknown[] = [];
  const scheduler = new Scheduler({ workflows: [analyze], store, index, onTickError: (error) => errors.push(error) });
  await index.record("r", "analyze", await executeRun({ workflow: analyze, runId: "r", store }));
  await cancelRun(store, "r", "left", { force: true });
  await index.markWake("r");
  await scheduler.tick();
  expect(documents).toMatchObject([{ status: "cancelled" }]);

  const down = new Error("The index is down.");
  document.find = () => Promise.reject(down);
  const { wakeAt } = await executeRun({ workflow: analyze, runId: "next", store });
  await scheduler.tick(wakeAt);
  expect([errors, (await store.get("next"))?.status]).toEqual([[down], "waiting"]);
  scheduler.start();
  await vi.waitFor(() => expect(errors).toHaveLength(2), 30_000);
  await scheduler.stop();
});

it("the deploy check passes a version 1 run that was cancelled or timed out at any point", async () => {
  const at = "2024-03-01T10:00:00.000Z";
  const cursor = [
    { type: "run-started", data: { workflow: "old", input: null } },
    { type: "step-completed", name: "fetch", data: { result: 1 } },
    { type: "now", data: { value: 1 } },
    { type: "step-failed", name: "charge", data: { error: { message: "down" }, attempt: 1 } },
    { type: "step-failed", name: "charge", data: { error: { message: "down" }, attempt: 2 } },
    { type: "step-completed", name: "charge", data: { result: 1 } },
    { type: "event-waiting", name: "approved" },
  ].map((event, seq) => ({ v: 1, seq, at, ...event }));
  const old = workflow("old", async (ctx) => {
    await ctx.step("fetch", () => 1);
    await ctx.now();
    await ctx.step("charge", () => 1, { retries: 2, retryDelay: "10m" });
    await ctx.waitForEvent("approved");
  });
  const histories = cursor.flatMap((_, last) => {
    const cancelled = { v: 1, seq: 2 ** 40, at, type: "run-cancelled", data: { reason: null } };
    const timedOut = {
      v: 1,
      seq: last + 1,
      at,
      type: "run-failed",
      data: { error: { message: "Workflow exceeded its 30d budget" } },
    };
    return [cancelled, timedOut].map((end) => ({
      runId: `${end.type} after ${last}`,
      events: [...cursor.slice(0, last + 1), end],
    }));
  });
  const report = await checkDeploy({ workflows: [old], histories });
  expect([report.problems, report.checked]).toEqual([[], 14]);
});
