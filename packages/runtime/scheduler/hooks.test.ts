import { expect, it, vi } from "vitest";
import { MemoryEventStore, Scheduler, startRun, waitForRun, workflow } from "../../dacapo/index.ts";
import { fail, gate, untilAborted } from "../fixtures/world.ts";
import { serve } from "./fixtures/fleet.ts";

it.each([
  ["is refused", async () => false],
  ["keeps failing", () => fail("down")],
  ["never answers", () => gate<boolean>().opened],
])("aborts a pass when the renewal of the application's lease %s, and spends no retry", async (_, renew) => {
  const store = new MemoryEventStore();
  const released: number[] = [];
  let acquired = 0;
  const acquire = async () => {
    const n = ++acquired;
    return { ttlSeconds: n === 1 ? 0.03 : 60, renew, release: async () => released.push(n) > 0 };
  };
  const flow = workflow("flow", (ctx) =>
    ctx.step("work", ({ signal, attempt }) => (acquired > 1 ? attempt : untilAborted(signal))),
  );
  const onError = vi.fn();
  await startRun({ workflow: flow, runId: "r", store });
  const scheduler = serve({ workflows: [flow], store, leases: { acquire }, onError });
  expect((await waitForRun(store, "r")).output).toBe(1);
  await scheduler.stop();
  expect(onError).toHaveBeenLastCalledWith(
    "r",
    expect.objectContaining({ message: expect.stringContaining("was lost") }),
  );
  expect(released).toEqual([2]);
});

it("reports hooks that throw at once, and keeps its slot", async () => {
  const store = new MemoryEventStore();
  const flow = workflow("flow", async () => null);
  for (const runId of ["a", "b"]) await startRun({ workflow: flow, runId, store });
  const errors: string[] = [];
  await new Scheduler({
    workflows: [flow],
    store,
    concurrency: 1,
    index: { record: () => fail("index") },
    leases: { acquire: async () => ({ renew: async () => true, release: () => fail("release") }) },
    onComplete: () => fail("complete"),
    onError: (runId, error) => errors.push(`${runId} ${(error as Error).message}`),
  }).tick();
  expect(errors.toSorted()).toEqual(["a complete", "a index", "a release", "b complete", "b index", "b release"]);
});

it("executes nothing once stop has resolved, whenever it is called", async () => {
  for (let delay = 0; delay < 12; delay++) {
    const store = new MemoryEventStore();
    let [isStopped, lateSteps] = [false, 0];
    const job = workflow("job", (ctx) => ctx.step("work", () => void (lateSteps += Number(isStopped))));
    const scheduler = new Scheduler({ workflows: [job], store, concurrency: 1 }).start();
    await startRun({ workflow: job, runId: "first", store });
    await waitForRun(store, "first");
    // Holds the event loop, so that the next look pauses before it claims.
    for (const end = performance.now() + 12; performance.now() < end; );
    for (const runId of ["a", "b", "c"]) void startRun({ workflow: job, runId, store });
    const ticked = scheduler.tick();
    for (let n = 0; n < delay * 3; n++) await Promise.resolve();
    await scheduler.stop();
    isStopped = true;
    await ticked;
    await new Promise((resolve) => setTimeout(resolve, 5));
    expect(lateSteps).toBe(0);
  }
});
