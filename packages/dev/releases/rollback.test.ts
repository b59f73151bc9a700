import { randomBytes } from "node:crypto";
import { expect, it } from "vitest";
import { encryption, withCodecs } from "../../codecs/index.ts";
import type { EventStore, WorkflowDefinition } from "../../dacapo/index.ts";
import { asOnly, onEveryDurableStore, present, previous, type Release } from "./fixtures/releases.ts";

const tick = ({ Scheduler }: Release, store: EventStore, workflows: WorkflowDefinition[]) =>
  new Scheduler({ store, workflows, onError() {} }).tick();

const statusesIn = async ({ listRuns }: Release, store: EventStore) =>
  Object.fromEntries((await listRuns(store)).runs.map(({ runId, status }) => [runId, status]));

onEveryDurableStore((prepare, name) => {
  it("keeps a delayed start and a schedule through a rollback, and runs neither early", async () => {
    const open = await prepare();
    const ran: string[] = [];
    const reportOf = ({ workflow }: Release) =>
      workflow("report", (ctx) => ctx.step("send", () => void ran.push(ctx.runId)));
    const startAt = Date.now() + 3_600_000;
    await asOnly(open, present, async (store) => {
      await present.startRun({ workflow: reportOf(present), runId: "later", store, startAt });
      await present.setSchedule(store, "yearly", { workflow: reportOf(present), cron: "0 0 1 1 *", paused: true });
    });
    await asOnly(open, previous, async (store) => {
      await previous.deliverEvent(store, "later", "nudge");
      await tick(previous, store, [reportOf(previous)]);
      expect([ran, (await statusesIn(previous, store)).later]).toEqual([[], "blocked"]);
    });
    await asOnly(open, present, async (store) => {
      const scheduler = new present.Scheduler({ store, workflows: [reportOf(present)] });
      await scheduler.tick();
      expect([ran, await statusesIn(present, store)]).toEqual([[], { later: "sleeping" }]);
      await scheduler.tick(startAt);
      expect(ran).toEqual(["later"]);
      expect((await present.listSchedules(store)).schedules).toMatchObject([{ id: "yearly", paused: true }]);
    });
  });

  it("has the previous release's workers leave a sealed run as it is", async () => {
    const open = await prepare();
    const codecs = [encryption({ keys: { k: randomBytes(32) }, current: "k" })];
    const echoOf = ({ workflow }: Release) => workflow("echo", (ctx) => ctx.waitForEvent("say", { meta: "m" }));
    const echo = (store: EventStore) =>
      present.executeRun({ workflow: echoOf(present), runId: "e", store: withCodecs(store, codecs) });
    await asOnly(open, present, echo);
    await asOnly(open, previous, async (store) => {
      const before = await store.read({ runId: "e", logFrom: 0 });
      await previous.deliverEvent(store, "e", "say", "plain");
      await tick(previous, store, [echoOf(previous)]);
      expect([await statusesIn(previous, store), await store.read({ runId: "e", logFrom: 0 })]).toEqual([
        { e: "blocked" },
        before,
      ]);
    });
    expect(await asOnly(open, present, echo)).toEqual({ status: "completed", output: "plain" });
  });

  if (name === "Nucleus") return;

  it("keeps groups, tags and streams through the previous release's writes, and drops them with their run", async () => {
    const open = await prepare();
    const tags = { customer: "c-7" };
    const importOf = (release: Release) =>
      release.workflow(
        "import",
        async (ctx) => {
          await ctx.step("read", ({ write }) => (release === present ? write("row") : undefined));
          return ctx.waitForEvent("done");
        },
        release === present ? { group: () => "acme", priority: 3, concurrency: { perGroup: 1 }, tags: () => tags } : {},
      );
    await asOnly(open, present, async (store) => {
      for (const runId of ["kept", "gone"]) await present.executeRun({ workflow: importOf(present), runId, store });
    });
    await asOnly(open, previous, async (store) => {
      await previous.deliverEvent(store, "kept", "done", 1);
      await tick(previous, store, [importOf(previous)]);
      await previous.cancelRun(store, "gone", "unwanted", { force: true });
      await previous.deleteRun(store, "gone");
      await previous.startRun({ workflow: importOf(previous), runId: "gone", store });
    });
    await asOnly(open, present, async (store) => {
      await tick(present, store, [importOf(present)]);
      await store.features?.sweep?.();
      expect((await present.listRuns(store, { tags })).runs).toMatchObject([
        { runId: "kept", status: "completed", group: "acme", priority: 3, tags },
      ]);
      expect(await present.getRun(store, "gone")).toMatchObject({ status: "waiting", tags: {}, group: null });
      expect(await present.countRuns(store, {})).toMatchObject({
        completed: 1,
        waiting: 1,
        blocked: 0,
        cancelled: 0,
        pending: 0,
        running: 0,
      });
      await present.cancelRun(store, "gone", "over", { force: true });
      for (const runId of ["kept", "gone"]) {
        const values = [];
        for await (const { value } of present.readStream(store, runId)) values.push(value);
        expect(values).toEqual(["row"]);
      }
    });
  });
});
