import { Ajv2020 } from "ajv/dist/2020.js";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { requestApproval } from "../approvals/index.ts";
import type { StreamsFeature } from "../core/store/contract.ts";
import { executeRun, getRun, MemoryEventStore, Scheduler, setSchedule, waitForRun, workflow } from "../dacapo/index.ts";
import { clientOf, hosts, listen } from "./fixtures/client.ts";
import { type Access, type Authorize, createApiHandler } from "./index.ts";

const job = workflow("job", async (ctx, fails: boolean | undefined) => {
  await ctx.step("read", ({ write }) => Promise.all([write("a\nb"), write({ rows: 2 })]));
  if (fails) await ctx.step("fail", () => Promise.reject(new Error("down")));
  const go = await ctx.waitForEvent("go");
  await ctx.step("finish", ({ write }) => write(go));
  return go;
});
const payout = workflow("payout", (ctx) => requestApproval(ctx, "pay", { title: "Pay" }));

async function setUp(authorize: Authorize = () => true, mount = hosts.Node) {
  const store = new MemoryEventStore();
  const client = clientOf(await listen(mount(createApiHandler({ store, workflows: [job], authorize }))));
  const scheduler = new Scheduler({ store, workflows: [job, payout], onError() {} });
  onTestFinished(() => scheduler.stop());
  const run = (runId: string, input?: boolean, key?: string) => executeRun({ store, workflow: job, runId, input, key });
  return { store, api: client, run, work: () => scheduler.tick() };
}

it("starts with tags, a priority and a time, and finds and counts by them, as its OpenAPI document says", async () => {
  const { api, store } = await setUp();
  await api.post("/runs", { workflow: "job", runId: "now", tags: { customer: "a=b" } });
  await api.post("/runs", { workflow: "job", runId: "later", startAt: "2100-01-01T00:00:00Z", priority: 5 });
  await setSchedule(store, "hourly", { workflow: job, every: "1h" });
  expect((await api.get("/runs/later")).body).toMatchObject({ heldBy: "start", priority: 5, tags: {}, state: null });
  expect((await api.get("/runs?tag=customer%3Da%3Db")).body.runs).toMatchObject([{ runId: "now" }]);
  expect((await api.get("/runs?createdBefore=2020-01-01T00:00:00Z")).body.runs).toEqual([]);
  expect((await api.get("/counts")).body.counts).toMatchObject({ pending: 1, sleeping: 1, failed: 0 });
  expect(await api.get("/runs?tag=customer")).toMatchObject({
    status: 400,
    body: { detail: expect.stringContaining("NAME=VALUE") },
  });

  const { paths, components } = (await api.get("/openapi.json")).body;
  const ajv = new Ajv2020({ strict: false, validateFormats: false });
  for (const path of ["/runs", "/counts", "/schedules", "/approvals"]) {
    const { schema } = paths[path].get.responses[200].content["application/json"];
    expect(ajv.validate({ ...schema, components }, (await api.get(path)).body), ajv.errorsText()).toBe(true);
  }
});

it("delivers by key, starts a run to take an event, publishes and forks", async () => {
  const { api, store, run, work } = await setUp();
  expect((await api.post("/keys/cart%2F1/events", { name: "go" })).status).toBe(404);
  const { body } = await api.post("/keys/cart%2F1/events", { name: "go", payload: 1, start: { workflow: "job" } });
  await Promise.all([run("a"), run("b")]);
  const publication = { name: "go", payload: 2, id: "p" };
  expect((await api.post("/publications", publication)).body).toEqual({ delivered: 2, forbidden: 0 });
  expect((await api.post("/publications", publication)).body.delivered).toBe(0);
  await work();
  expect([(await waitForRun(store, body.runId)).output, (await waitForRun(store, "a")).output]).toEqual([1, 2]);
  expect(await api.post("/runs/a/fork", { step: "finish", runId: "again" })).toMatchObject({
    status: 201,
    body: { runId: "again" },
  });
  await work();
  expect((await waitForRun(store, "again")).output).toBe(2);
});

it("pauses, resumes and triggers a schedule, whose own run cannot be reached", async () => {
  const { api, store } = await setUp();
  await setSchedule(store, "a/b", { workflow: job, cron: "0 9 * * MON" });
  await api.post("/schedules/a%2Fb/pause", {});
  expect((await api.get("/schedules")).body.schedules).toMatchObject([{ id: "a/b", paused: true, nextAt: null }]);
  await api.post("/schedules/a%2Fb/resume", {});
  const { runId } = (await api.post("/schedules/a%2Fb/trigger", {})).body;
  expect((await api.get("/schedules")).body.schedules).toMatchObject([{ paused: false, lastRunId: runId }]);
  expect((await api.get("/runs")).body.runs).toMatchObject([{ runId }]);
  const own = (await store.list({ limit: 10 })).find((row) => row.runId !== runId)?.runId ?? "";
  expect((await api.post(`/runs/${encodeURIComponent(own)}/cancel`, { force: true })).status).toBe(404);
});

describe("a rule that knows only the first actions", () => {
  it("is asked about each run that a request touches", async () => {
    const { api, store, run } = await setUp((_, { runId = "mine" }) => runId.startsWith("mine"));
    await Promise.all([run("mine-1", true), run("theirs-1", true), run("mine-2"), run("theirs-2", false, "k")]);
    await executeRun({ store, workflow: payout, runId: "theirs-3" });
    await setSchedule(store, "s", { workflow: job, every: "1h" });
    const [approval] = (await api.get("/approvals")).body.approvals;
    const refused = await Promise.all([
      api.post("/keys/k/events", { name: "go" }),
      api.post("/runs/theirs-2/fork", { step: "read" }),
      api.post("/schedules/s/trigger", {}),
      api.post("/schedules/s/pause", {}),
      api.post(`/approvals/${approval.id}/decision`, { approved: true, by: "me" }),
      api.post("/bulk/cancel", { filters: { search: "theirs" } }),
      api.get("/runs/theirs-2/stream"),
    ]);
    expect(refused.map(({ status }) => status)).toEqual(Array(7).fill(403));
    expect((await api.post("/publications", { name: "go" })).body).toEqual({ delivered: 1, forbidden: 1 });
    expect((await api.post("/bulk/retry", { filters: { status: "failed" } })).body).toEqual({
      changed: 1,
      skipped: 0,
      forbidden: 1,
    });
    expect((await api.post("/bulk/retry", { filters: {} })).status).toBe(400);
    expect([(await getRun(store, "mine-1"))?.status, (await getRun(store, "theirs-1"))?.status]).toEqual([
      "pending",
      "failed",
    ]);
  });

  it("lets nothing start a run unless it allows start, and names who decides", async () => {
    const seen: Access[] = [];
    const { api, store, run, work } = await setUp(
      (_, access) => (seen.push(access), access.action !== "start" && { by: "ann" }),
    );
    await run("r");
    await setSchedule(store, "s", { workflow: job, every: "1h" });
    const start = { name: "go", start: { workflow: "job" } };
    const asked = {
      "/keys/k/events": start,
      "/runs/new/events": start,
      "/runs/r/fork": { step: "read" },
      "/schedules/s/trigger": {},
      "/schedules/s/resume": {},
    };
    for (const [path, body] of Object.entries(asked))
      expect([path, (await api.post(path, body)).status]).toEqual([path, 403]);

    await executeRun({ store, workflow: payout, runId: "p" });
    const [{ id }] = (await api.get("/approvals?runId=p")).body.approvals;
    expect((await api.post(`/approvals/${id}/decision`, { approved: true, by: "the boss" })).body).toEqual({
      status: "accepted",
    });
    expect(seen.at(-1)).toEqual({ action: "deliver", runId: "p", approvalId: id });
    await work();
    expect((await waitForRun(store, "p")).output).toMatchObject({ approved: true, by: "ann" });
  });
});

it.each(Object.entries(hosts))(
  "under %s, streams live, resumes by Last-Event-ID, and lets go of a reader that left",
  async (_, mount) => {
    const { api, store, run, work } = await setUp(undefined, mount);
    await run("r");
    const streams = store.features?.streams as Required<StreamsFeature>;
    const [subscribe, unsubscribed] = [streams.subscribe.bind(streams), vi.fn()];
    vi.spyOn(streams, "subscribe").mockImplementation((listener) => {
      const end = subscribe(listener);
      return () => (end(), unsubscribed());
    });
    const connect = (id?: string) => fetch(`${api.url}/runs/r/stream`, { headers: id ? { "last-event-id": id } : {} });
    const eventsIn = (text: string) =>
      [...text.matchAll(/^id: (.*)\ndata: (.*)\n\n/gm)].map(([, id, data]) => ({ ...JSON.parse(data ?? ""), id }));

    const first = await connect();
    expect(first.headers.get("content-type")).toContain("text/event-stream");
    let text = "";
    for await (const part of first.body?.pipeThrough(new TextDecoderStream()) ?? [])
      if (eventsIn((text += part)).length === 2) break;
    expect(eventsIn(text)).toMatchObject([{ type: "value", step: "read", value: "a\nb" }, { value: { rows: 2 } }]);
    await expect.poll(() => unsubscribed.mock.calls.length, { timeout: 30_000 }).toBe(1);

    const second = await connect(eventsIn(text)[0].id);
    await api.post("/runs/r/events", { name: "go", payload: "last" });
    await work();
    const rest = await second.text();
    expect(eventsIn(rest).map(({ value }) => value)).toEqual([{ rows: 2 }, "last"]);
    expect(rest).toMatch(/event: end\ndata: {}\n\n$/);
    expect([(await connect(eventsIn(rest)[1].id)).status, (await connect("x")).status]).toEqual([204, 400]);
    // As from an earlier, longer run with this id.
    expect((await connect("000000000099")).status).toBe(204);
  },
);
