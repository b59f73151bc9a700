import { expect, it } from "vitest";
import {
  createEventsHandler,
  executeRun,
  LeaseManager,
  NucleusEventStore,
  RunIndex,
  Scheduler,
  waitForRun,
  workflow,
} from "../../dacapo/index.ts";
import { describeWith } from "../../dev/servers/index.ts";
import { nucleusOnRedis } from "./fixtures/on-redis.ts";

describeWith("redis", "a scheduler on Nucleus's interfaces, over Redis", () => {
  it("takes a run through a sleep and a webhook, under its leases, and keeps its index", async () => {
    const db = await nucleusOnRedis();
    const store = new NucleusEventStore(db.streams);
    const leases = new LeaseManager(db.kv);
    const index = new RunIndex(db.document);
    const analyze = workflow("analyze", async (ctx) => {
      await ctx.sleep("7d");
      const approval = await ctx.waitForEvent("approved");
      return ctx.step("publish", async () => ({ approval, isLeased: (await leases.acquire("r", "rival")) === null }));
    });
    const scheduler = new Scheduler({ workflows: [analyze], store, leases, index, owner: "host" });
    const POST = createEventsHandler({ store, index });
    const indexed = () => db.document.find("wf_runs", {});

    const { wakeAt } = await executeRun({ workflow: analyze, runId: "r", store });
    await scheduler.tick(wakeAt);
    expect(await indexed()).toMatchObject([
      { runId: "r", workflow: "analyze", status: "waiting", eventName: "approved" },
    ]);

    const body = JSON.stringify({ runId: "r", name: "approved", payload: { ok: true } });
    const headers = { "content-type": "application/json" };
    expect((await POST(new Request("http://localhost/events", { method: "POST", headers, body }))).status).toBe(202);
    expect(await index.due()).toEqual([{ runId: "r", sleeping: false }]);

    await scheduler.tick();
    expect((await waitForRun(store, "r")).output).toEqual({ approval: { ok: true }, isLeased: true });
    expect([await indexed(), await db.redis.exists("wf:lease:r")]).toMatchObject([[{ status: "completed" }], 0]);
  });
});
