import { expect, it, vi } from "vitest";
import { MemoryEventStore, Scheduler, startRun, workflow } from "../../dacapo/index.ts";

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
