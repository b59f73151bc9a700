import { expect, it } from "vitest";
import { executeRun, MemoryEventStore, startRun, waitForRun, workflow } from "../../dacapo/index.ts";
import { gate, status } from "../fixtures/world.ts";

it("keeps its timeout and its signal while the first read goes unanswered", async () => {
  const store = Object.assign(new MemoryEventStore(), { get: () => gate<null>().opened });
  await expect(waitForRun(store, "r", { timeout: 5 })).rejects.toMatchObject(status(408));
  await expect(waitForRun(store, "r", { signal: AbortSignal.timeout(5) })).rejects.toMatchObject({
    name: "TimeoutError",
  });
});

it("looks once when its timeout is 0", async () => {
  const store = new MemoryEventStore();
  const flow = workflow("flow", async () => 7);
  await startRun({ workflow: flow, runId: "r", store });
  await expect(waitForRun(store, "r", { timeout: 0 })).rejects.toMatchObject(status(408));
  await executeRun({ workflow: flow, runId: "r", store });
  expect((await waitForRun(store, "r", { timeout: 0 })).output).toBe(7);
});
