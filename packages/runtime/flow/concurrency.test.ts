import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import * as dacapo from "../../dacapo/index.ts";
import { describeWith, freshDatabase } from "../../dev/servers/index.ts";
import { openStore } from "../across-processes/fixtures/transfer.ts";
import { gate, status, untilAborted, World } from "../fixtures/world.ts";
import { eventually, Link, serve, statusOf } from "../scheduler/fixtures/fleet.ts";

const { cancelRun, executeRun, getRun, MemoryEventStore, retryRun, Scheduler, startRun, waitForRun, workflow } = dacapo;

const NEVER_MS = 3_600_000;
const ONE = { concurrency: { total: 1 } };

/** Its run "holder" keeps the only slot until it is let go. */
function oneAtATime(options: dacapo.WorkflowOptions = {}) {
  const [began, released] = [gate(), gate()];
  const body = vi.fn((runId: string) => (runId === "holder" ? (began.open(), released.opened) : undefined));
  const flow = workflow("flow", (ctx) => ctx.step("work", () => body(ctx.runId)), { ...ONE, ...options });
  return { flow, body, began: began.opened, release: released.open };
}

it("creates a run for executeRun when no slot is free, and says when to come back and why", async () => {
  const world = new World();
  const { flow, began, release } = oneAtATime();
  const holder = executeRun({ workflow: flow, runId: "holder", store: world.store });
  await began;
  expect(await world.run(flow)).toEqual({ status: "sleeping", wakeAt: world.iso("1s") });
  expect(await getRun(world.store, "r")).toMatchObject({ status: "pending", heldBy: "concurrency" });
  release();
  await holder;
  expect((await world.run(flow)).status).toBe("completed");
});

it("tells executeRun of a start that lies ahead, with a free slot or without", async () => {
  const world = new World();
  const { flow, began, release } = oneAtATime();
  await startRun({ workflow: flow, runId: "r", store: world.store, startAt: world.iso("1h") });
  const early = { status: "sleeping", wakeAt: world.iso("1h") };
  expect(await world.run(flow)).toEqual(early);
  const holder = executeRun({ workflow: flow, runId: "holder", store: world.store });
  await began;
  expect(await world.run(flow)).toEqual(early);
  release();
  await holder;
});

it("ends cancelled and timed-out runs without a slot, but makes a retried one wait for it", async () => {
  const world = new World();
  const { store } = world;
  const { flow, body, began, release } = oneAtATime({ timeout: "1m" });
  for (const runId of ["cancelled", "late"]) await startRun({ workflow: flow, runId, store });
  world.advance("50s");
  const holder = executeRun({ workflow: flow, runId: "holder", store, leaseMs: NEVER_MS });
  await began;
  world.advance("10s");
  await cancelRun(store, "cancelled");
  await world.tick(flow);
  expect([await statusOf(store, "cancelled"), await statusOf(store, "late")]).toEqual(["cancelled", "failed"]);
  await retryRun(store, "late");
  await world.tick(flow);
  expect(body.mock.calls).toEqual([["holder"]]);
  release();
  await holder;
  await world.tick(flow);
  expect(await statusOf(store, "late")).toBe("completed");
});

it("lets a child of the same workflow have its parent's slot", async () => {
  const world = new World();
  const flow: dacapo.WorkflowDefinition<number, number> = workflow(
    "flow",
    async (ctx, depth: number) => (depth === 0 ? 0 : 1 + (await ctx.child(flow, depth - 1))),
    ONE,
  );
  await startRun({ workflow: flow, runId: "r", store: world.store, input: 3 });
  await world.tick(flow);
  expect((await world.run(flow)).output).toBe(3);
});

it("aborts the steps of a run whose slot may be another's, although the store cannot say so", async () => {
  const link = new Link(new MemoryEventStore());
  const aborted = gate();
  const body = ({ signal }: dacapo.StepContext) => ((link.state = "down"), untilAborted(signal).catch(aborted.open));
  const flow = workflow("flow", (ctx) => ctx.step("work", body), ONE);
  await startRun({ workflow: flow, runId: "r", store: link.store });
  serve({ workflows: [flow], store: link.store, leaseMs: 300 });
  expect(await aborted.opened).toMatchObject({ name: "AbortError" });
  link.state = "dead";
});

it("refuses a limit by name on a store that cannot keep it", async () => {
  const store = { ...new Link(new MemoryEventStore()).store, features: undefined };
  const { flow } = oneAtATime();
  expect(() => new Scheduler({ workflows: [flow], store })).toThrow(/concurrency of workflow "flow".*feature "flow"/);
  await expect(executeRun({ workflow: flow, runId: "r", store })).rejects.toMatchObject(status(501));
});

/** Each call opens connections of its own, as another process would. */
const acrossConnections = (locate: () => Promise<string>) => () => {
  async function opener(): Promise<() => dacapo.EventStore> {
    const location = await locate();
    return () => {
      const store = openStore(location);
      onTestFinished(() => store.close());
      return store;
    };
  }

  it("uses a slot that another freed, without waiting for its interval", async () => {
    const open = await opener();
    const [store, other] = [open(), open()];
    const { flow, began, release } = oneAtATime();
    const holder = executeRun({ workflow: flow, runId: "holder", store: other });
    await began;
    await startRun({ workflow: flow, runId: "r", store });
    const claimDue = vi.spyOn(store, "claimDue");
    serve({ workflows: [flow], store, intervalMs: NEVER_MS });
    await eventually(() => expect(claimDue.mock.settledResults.at(-1)?.value).toMatchObject({ isFull: true }));
    release();
    await holder;
    expect((await waitForRun(store, "r")).status).toBe("completed");
  });

  it("keeps each tenant's limit and the total among three schedulers", async () => {
    const open = await opener();
    const running: string[] = [];
    const peaks = { group: 0, total: 0 };
    const work = async (tenant: string) => {
      running.push(tenant);
      peaks.group = Math.max(peaks.group, running.filter((each) => each === tenant).length);
      peaks.total = Math.max(peaks.total, running.length);
      await eventually(() => expect(peaks.total).toBeGreaterThanOrEqual(5));
      await new Promise((resolve) => setTimeout(resolve, 5));
      running.splice(running.indexOf(tenant), 1);
    };
    const flow = workflow("flow", (ctx, tenant: string) => ctx.step("work", () => work(tenant)), {
      group: (tenant) => tenant,
      concurrency: { perGroup: 2, total: 5 },
    });
    const store = open();
    for (let n = 0; n < 36; n++) await startRun({ workflow: flow, runId: `r${n}`, store, input: `tenant ${n % 3}` });
    for (let n = 0; n < 3; n++) serve({ workflows: [flow], store: open(), concurrency: 4 });
    await eventually(async () => expect((await store.count({})).completed).toBe(36));
    expect(peaks).toEqual({ group: 2, total: 5 });
  });
};

describeWith(
  "postgres",
  "on Postgres",
  acrossConnections(async () => (await freshDatabase("postgres")).url),
);
describe(
  "on SQLite",
  acrossConnections(async () => {
    const folder = mkdtempSync(join(tmpdir(), "dacapo-flow-"));
    onTestFinished(() => rmSync(folder, { recursive: true }));
    return join(folder, "runs.db");
  }),
);
