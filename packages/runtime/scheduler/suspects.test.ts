import { expect, it, vi } from "vitest";
import { refusal } from "../../core/errors.ts";
import { defineRate, executeRun, getRun, MemoryEventStore, Scheduler, startRun, workflow } from "../../dacapo/index.ts";

it("reports no error when a run is taken over before it can be put off", async () => {
  const store = new MemoryEventStore();
  const idle = workflow("idle", async () => null);
  await startRun({ workflow: idle, runId: "r", store });
  const rival = { runId: "r", workflow: "idle", token: "rival", owner: "rival", leaseMs: 600_000, steal: true };
  const leases = { acquire: () => store.claim(rival).then(() => null) };
  const onError = vi.fn();
  await new Scheduler({ workflows: [idle], store, leases, onError }).tick();
  expect([(await store.get("r"))?.token, onError.mock.calls]).toEqual(["rival", []]);
});

it("does not block a run whose claims expired before its code ever ran", async () => {
  const store = new MemoryEventStore();
  const innocent = workflow("innocent", (ctx) => ctx.step("work", () => 1).then(() => ctx.sleep("1d")));
  await startRun({ workflow: innocent, runId: "r", store });
  for (let n = 0; n < 9; n++) {
    await store.claim({ runId: "r", workflow: "innocent", token: `t${n}`, owner: "doomed", leaseMs: 0 });
  }
  await new Scheduler({ workflows: [innocent], store }).tick();
  expect(await store.get("r")).toMatchObject({
    status: "sleeping",
    strikes: 0,
    note: expect.not.stringContaining("trials"),
  });
});

it("blocks a run on which five executors in a row were lost", async () => {
  const clock = { ms: 1000, now: () => clock.ms };
  const store = new MemoryEventStore({ clock });
  const hang = vi.fn(() => new Promise<never>(() => {}));
  const deadly = workflow("deadly", (ctx) => ctx.step("hang", hang));
  const execute = () => executeRun({ workflow: deadly, runId: "r", store, leaseMs: 600_000 });
  const lost: Promise<unknown>[] = [];
  for (let n = 1; n <= 5; n++) {
    lost.push(execute());
    await vi.waitFor(() => expect(hang).toHaveBeenCalledTimes(n), 30_000);
    clock.ms += 600_000;
  }
  await expect(execute()).rejects.toThrow(/5 workers in a row/);
  expect((await getRun(store, "r"))?.blocked?.reason).toBe("crashes");
  await Promise.allSettled(lost);
});

it.each([
  ["parks it", false],
  ["is fully booked", true],
])("blocks such a run although its step's rate %s after each death", async (_, isBooked) => {
  const clock = { ms: 1000, now: () => clock.ms };
  const store = new MemoryEventStore({ clock });
  const hang = vi.fn(() => new Promise<never>(() => {}));
  const rate = defineRate("slow", { limit: 1, per: "1h" });
  const deadly = workflow("deadly", (ctx) => ctx.step("hang", hang, { rate }));
  const neighbour = workflow("neighbour", (ctx) => ctx.step("send", () => {}, { rate }));
  const execute = () => executeRun({ workflow: deadly, runId: "r", store, leaseMs: 600_000 });
  const lost: Promise<unknown>[] = [];
  for (let n = 1; n <= 5; n++) {
    lost.push(execute());
    await vi.waitFor(() => expect(hang).toHaveBeenCalledTimes(n), 10_000);
    clock.ms += 600_000;
    if (isBooked) await executeRun({ workflow: neighbour, runId: `neighbour-${n}`, store });
    if (n < 5) expect((await execute()).status).toBe("sleeping");
    expect((await store.get("r"))?.strikes).toBe(Math.min(n, 4));
    clock.ms += 14_400_000;
  }
  await expect(execute()).rejects.toThrow(/5 workers in a row/);
  await Promise.allSettled(lost);
});

it("reports no error when a finished run is deleted by its successor before this worker has read its end", async () => {
  const store = new MemoryEventStore();
  const brief = workflow("brief", async () => "done", { retention: 0 });
  const remove = vi.spyOn(store, "remove").mockRejectedValueOnce(refusal("store-refused", "Crashed."));
  await executeRun({ workflow: brief, runId: "r", store }).catch(() => {});
  await store.claim({ runId: "r", workflow: "brief", token: "dead", owner: "dead", leaseMs: 0, steal: true });
  const claimDue = store.claimDue.bind(store);
  vi.spyOn(store, "claimDue").mockImplementationOnce(async (request) => {
    const answer = await claimDue(request);
    await store.remove("r", {});
    return answer;
  });
  const onError = vi.fn();
  await new Scheduler({ workflows: [brief], store, onError }).tick();
  expect([remove.mock.calls.length, await store.get("r"), onError.mock.calls]).toEqual([2, null, []]);
});

it("reports no damage when a run was finished and deleted while its worker stalled", async () => {
  const clock = { ms: 1000, now: () => clock.ms };
  const store = new MemoryEventStore({ clock });
  const brief = workflow("brief", async () => "done", { retention: 0 });
  await startRun({ workflow: brief, runId: "r", store });
  const claimDue = store.claimDue.bind(store);
  vi.spyOn(store, "claimDue").mockImplementationOnce(async (request) => {
    const { claimed } = await claimDue(request);
    clock.ms += 60_000;
    await executeRun({ workflow: brief, runId: "r", store });
    return { claimed: claimed.map((each) => ({ ...each, whole: undefined })) };
  });
  const onError = vi.fn();
  await new Scheduler({ workflows: [brief], store, onError }).tick();
  expect([await store.get("r"), onError.mock.calls]).toEqual([null, []]);
});
