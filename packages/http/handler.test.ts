import { Ajv2020 } from "ajv/dist/2020.js";
import { describe, expect, it, vi } from "vitest";
import * as z from "zod";
import {
  defineEvent,
  getHistory,
  getRun,
  MemoryEventStore,
  Scheduler,
  startRun,
  WorkflowError,
  workflow,
} from "../dacapo/index.ts";
import { refusal } from "../core/errors.ts";
import { type Answer, clientOf, hosts, listen } from "./fixtures/client.ts";
import { type Access, type ApiHandlerOptions, createApiHandler } from "./index.ts";

const paid = defineEvent("paid", z.object({ cents: z.number() }));
const order = workflow(
  "order",
  async (ctx, { sku }) => ({ sku, ...(await ctx.waitForEvent(paid, { meta: { sku } })) }),
  { input: z.object({ sku: z.string() }) },
);

function expectProblem(answer: Answer, status: number, detail: RegExp): void {
  expect(answer.body).toEqual({
    type: expect.stringMatching(/^urn:dacapo:error:/),
    title: expect.any(String),
    status,
    detail: expect.stringMatching(detail),
  });
  expect([answer.status, answer.headers.get("content-type")]).toEqual([status, "application/problem+json"]);
}

describe.each(Object.entries(hosts))("the API under %s", (_name, mount) => {
  async function setUp(options: Partial<ApiHandlerOptions> = {}) {
    const store = new MemoryEventStore({ limits: { payloadBytes: 10_000 } });
    const gateway = { isDown: true };
    const flaky = workflow("flaky", (ctx) =>
      ctx.step("charge", () => (gateway.isDown ? Promise.reject(new Error("gateway down")) : "charged")),
    );
    const workflows = [order, flaky];
    const handler = createApiHandler({
      store,
      workflows,
      events: [paid],
      token: "sesame",
      basePath: "/api",
      ...options,
    });
    const api = clientOf(`${await listen(mount(handler))}/api`, { authorization: "Bearer sesame" });
    const start = (runId: string) => startRun({ store, workflow: order, runId, input: { sku: "tea" } });
    return { store, api, gateway, start, work: () => new Scheduler({ store, workflows }).tick() };
  }

  it("starts a run once, delivers to it once, and reads its output", async () => {
    const { api, work } = await setUp();
    const request = { workflow: "order", runId: "o-1", key: "cart-1", input: { sku: "tea" } };
    expect(await api.post("/runs", request)).toMatchObject({ status: 201, body: { created: true, runId: "o-1" } });
    const again = await api.post("/runs", { ...request, runId: undefined });
    expect(again).toMatchObject({ status: 200, body: { created: false, runId: "o-1" } });
    await work();
    const waiting = (await api.get("/runs/o-1")).body;
    expect(waiting).toMatchObject({
      status: "waiting",
      key: "cart-1",
      waits: [{ name: "paid", meta: { sku: "tea" } }],
    });

    const delivery = { name: "paid", payload: { cents: 450 }, id: "evt-1", wait: waiting.waits[0].id };
    expect(await api.post("/runs/o-1/events", delivery)).toMatchObject({ status: 202, body: { status: "accepted" } });
    await work();
    expect(await api.post("/runs/o-1/events", delivery)).toMatchObject({ status: 202, body: { status: "duplicate" } });
    expect((await api.get("/runs/o-1")).body).toMatchObject({
      status: "completed",
      output: { sku: "tea", cents: 450 },
    });
    expectProblem(await api.post("/runs/o-1/events", { name: "late" }), 409, /o-1/);
  });

  it("cancels, with or without a body, and retries", async () => {
    const { api, store, start, work, gateway } = await setUp();
    await Promise.all([start("polite"), start("forced"), api.post("/runs", { workflow: "flaky", runId: "f" })]);
    await work();
    expect((await api.send("/runs/polite/cancel", { method: "POST" })).status).toBe(202);
    expect((await api.post("/runs/forced/cancel", { force: true, reason: "test order" })).status).toBe(202);
    expect(await getHistory(store, "forced")).toContainEqual(
      expect.objectContaining({ type: "run-cancelled", data: expect.objectContaining({ reason: "test order" }) }),
    );
    expect((await api.get("/runs/f")).body.error.detail).toMatch(/gateway down/);
    gateway.isDown = false;
    expectProblem(await api.post("/runs/forced/retry", {}), 409, /forced/);
    expect((await api.post("/runs/f/retry", { step: "charge" })).status).toBe(202);
    await work();
    expect((await api.get("/runs/polite")).body.status).toBe("cancelled");
    expect((await api.get("/runs/f")).body.output).toBe("charged");
  });

  it("filters runs, and pages through runs and histories", async () => {
    const { api, store, start, work } = await setUp();
    for (const runId of ["a1", "a2", "a3", "b1", "b2"]) await start(runId);
    await work();
    for (const name of ["x", "y", "z"]) await api.post("/runs/a1/events", { name });
    await api.post("/runs/b2/cancel", { force: true });
    await start("c1");

    async function all(path: string, field: string) {
      const items: { runId: string }[] = [];
      for (let after: string | null = ""; after !== null; ) {
        const { body }: Answer = await api.get(`${path}limit=2${after && `&after=${encodeURIComponent(after)}`}`);
        expect(body[field].length).toBeLessThanOrEqual(2);
        items.push(...body[field]);
        after = body.next;
      }
      return items;
    }
    const ids = async (query: string) => (await all(`/runs?${query}&`, "runs")).map(({ runId }) => runId).join();
    expect(await ids("workflow=order")).toBe("c1,b2,b1,a3,a2,a1");
    expect(await ids("status=pending&status=cancelled")).toBe("c1,b2");
    expect(await ids("waitingFor=paid&search=b")).toBe("b1");
    expect(await all("/runs/a1/history?", "events")).toEqual(await getHistory(store, "a1"));
  });

  it("takes any run id in a path", async () => {
    const { api, start } = await setUp();
    for (const runId of ["a/b?c#d", "100%25 é😀", "x;y", "CaSe", "../up", "é".repeat(512)]) {
      await start(runId);
      expect((await api.get(`/runs/${encodeURIComponent(runId)}`)).body.runId).toBe(runId);
      expect((await api.post(`/runs/${encodeURIComponent(runId)}/events`, { name: "x" })).status).toBe(202);
    }
  });

  it("answers each mistake with problem details that name it, and changes nothing", async () => {
    const { api, store, start } = await setUp();
    await start("o");
    const events = "/runs/o/events";
    expectProblem(await api.get("/runs/nobody"), 404, /run "nobody"/);
    expectProblem(await api.get("/rnus"), 404, /no route "\/api\/rnus"/);
    expectProblem(await clientOf(new URL(api.url).origin).get("/runs"), 404, /basePath/);
    expectProblem(await api.get("/runs/100%"), 404, /percent-encode/);
    expectProblem(await api.get(`/runs/${"x".repeat(513)}`), 400, /"runId".*512/);
    expectProblem(await api.get("/runs?limit=0"), 400, /"limit"/);
    expectProblem(await api.get("/runs?status=done"), 400, /"status".*"completed"/);
    expectProblem(await api.get("/runs?state=failed"), 400, /"state"/);
    expectProblem(await api.get("/runs?after=nonsense"), 400, /nonsense/);
    expectProblem(await api.get("/runs/o/history?after=9"), 400, /no cursor/);
    expectProblem(await api.post("/runs", { workflow: "odrer" }), 404, /"odrer".*"order"/);
    expectProblem(await api.post("/runs", { workflow: "order", input: {} }), 422, /sku/);
    expectProblem(await api.post("/runs/o/cancel", { forse: true }), 400, /"forse": There is no such field/);
    expectProblem(await api.post(events, {}), 400, /"name"/);
    expectProblem(await api.post(events, { name: "paid", payload: { cents: "1" } }), 422, /cents/);
    expectProblem(await api.post(events, { name: "x", wait: true }), 409, /"x"/);
    expectProblem(await api.post(events, { name: "x", payload: "x".repeat(20_000) }), 413, /limit/);
    const deep = `${"[".repeat(30_000)}1000000000000000${"]".repeat(30_000)}`;
    expectProblem(await api.postRaw(events, `{"name":"x","payload":${deep}}`), 413, /nested/);
    expectProblem(await api.postRaw(events, "{name:"), 400, /not JSON/);
    expectProblem(await api.postRaw(events, '{"name":"x","payload":12345678901234567891}'), 400, /lose digits/);
    expectProblem(await api.postRaw(events, Buffer.from('{"name":"é"}', "latin1")), 400, /UTF-8/);
    expectProblem(await api.postRaw(events, '{"name":"x"}', { "content-type": "text/plain" }), 400, /text\/plain/);
    const fromAForm = await api.send("/runs/o/cancel", { method: "POST", headers: { origin: "https://shop.example" } });
    expectProblem(fromAForm, 400, /Content-Type is missing/);
    const wrongMethod = await api.send("/runs", { method: "DELETE" });
    expectProblem(wrongMethod, 405, /Use GET or POST/);
    expect(wrongMethod.headers.get("allow")).toBe("GET, POST");
    expect(await store.list({ limit: 10 })).toMatchObject([{ runId: "o", inboxLength: 0 }]);
  });

  it("refuses a body that is too large, whether or not it declares its length", async () => {
    const { api } = await setUp();
    const body = JSON.stringify({ workflow: "order", input: "x".repeat(200_000) });
    expectProblem(await api.postRaw("/runs", body), 413, /body is over/);
    expectProblem(await api.postRaw("/runs", new Blob([body]).stream()), 413, /body is over/);
  });

  it("refuses a body that is too deep before it parses it", async () => {
    const { api } = await setUp();
    for (const route of ["/runs", "/runs/o/events", "/runs/o/cancel", "/runs/o/retry"]) {
      expectProblem(await api.postRaw(route, `${"[".repeat(300)} no JSON`), 413, /nested/);
    }
  });

  it("reads a body as Windows tools save it, and keeps its values exactly", async () => {
    const { api, store, start } = await setUp();
    await start("o");
    const payload = '{"z":"é😀\\u0000\\ud800","__proto__":{"a":1},"n":9007199254740991}';
    const text = `\uFEFF{\r\n"name":"x","payload":${payload}}\r\n`;
    for (const body of [Buffer.from(text), Buffer.from(text, "utf16le"), Buffer.from(text, "utf16le").swap16()]) {
      expect((await api.postRaw("/runs/o/events", body)).status).toBe(202);
    }
    const stored = (await getHistory(store, "o")).flatMap(({ data }) => ("payload" in data ? [data.payload] : []));
    expect(stored.map((value) => JSON.stringify(value))).toEqual([payload, payload, payload]);
    expect(JSON.stringify((await api.get("/runs/o/history")).body.events.at(-1).data.payload)).toBe(payload);
  });

  it("wants the token on every route but health and the OpenAPI document", async () => {
    const { api, start } = await setUp();
    await start("o");
    const stranger = clientOf(api.url);
    const { paths } = (await stranger.get("/openapi.json")).body as { paths: Record<string, object> };
    const guarded = Object.entries(paths).filter(([path]) => path !== "/health");
    const routes = guarded.flatMap(([path, methods]) => Object.keys(methods).map((method) => ({ path, method })));
    expect(routes).toHaveLength(20);
    for (const { path, method } of routes) {
      const answer = await stranger.send(path.replace("{runId}", "o"), { method });
      expectProblem(answer, 401, /token is needed/);
      expect(answer.headers.get("www-authenticate")).toBe("Bearer");
    }
    expectProblem(await stranger.get("/runs", { headers: { authorization: "Bearer sesam" } }), 401, /wrong/);
    expect(await stranger.get("/health")).toMatchObject({ status: 200, body: { status: "ok" } });
  });

  it("gives authorize the action, the run and the raw body, and records the name that it returns", async () => {
    const seen: [Access, string, string][] = [];
    const { api, store, start } = await setUp({
      token: undefined,
      async authorize(request, access) {
        seen.push([access, new URL(request.url).pathname, await request.text()]);
        return access.action !== "cancel" && { by: "desk" };
      },
    });
    await start("o/1");
    const raw = '{ "name":"x",  "by":"somebody else" }';
    await api.postRaw("/runs/o%2F1/events", raw);
    await api.get("/runs/o%2F1/history");
    expectProblem(await api.post("/runs/o%2F1/cancel", { force: true }), 403, /may not cancel/);
    expect(seen.slice(0, 2)).toEqual([
      [{ action: "deliver", runId: "o/1" }, "/api/runs/o%2F1/events", raw],
      [{ action: "read", runId: "o/1" }, "/api/runs/o%2F1/history", ""],
    ]);
    expect((await getHistory(store, "o/1")).at(-1)?.data).toMatchObject({ by: "desk" });
    expect((await getRun(store, "o/1"))?.status).toBe("pending");
  });

  it("keeps the text of a store's error from callers", async () => {
    const onError = vi.fn();
    const { api, store } = await setUp({ onError });
    const error = new Error("cannot reach postgres://app:hunter2@db");
    vi.spyOn(store, "get").mockRejectedValue(refusal("store-refused", error.message));
    const [read, health] = [await api.get("/runs/o"), await api.get("/health")];
    expectProblem(read, 500, /store failed/);
    expectProblem(health, 503, /store failed/);
    expect(JSON.stringify([read.body, health.body])).not.toContain("hunter2");
    expect(onError.mock.calls).toMatchObject([[{ message: error.message }], [{ cause: { message: error.message } }]]);
  });

  it("answers as its OpenAPI document says", async () => {
    const { api, work } = await setUp();
    const document = (await api.get("/openapi.json")).body;
    expect(document).toMatchObject({ openapi: "3.1.0", servers: [{ url: "/api" }] });
    const ajv = new Ajv2020({ strict: false, validateFormats: false });
    const check = (method: string, path: string, { status, headers, body }: Answer) => {
      const { responses } = document.paths[path][method];
      const { schema } = (responses[status] ?? responses.default).content[headers.get("content-type") ?? ""];
      const validate = ajv.compile({ ...schema, components: document.components });
      expect(validate(body), ajv.errorsText(validate.errors)).toBe(true);
      expect([validate({}), validate({ ...body, addedLater: 1 })]).toEqual([false, true]);
    };
    check("post", "/runs", await api.post("/runs", { workflow: "order", runId: "o", input: { sku: "tea" } }));
    check("post", "/runs", await api.post("/runs", { workflow: "flaky" }));
    await work();
    check("get", "/runs", await api.get("/runs"));
    check("get", "/runs/{runId}", await api.get("/runs/o"));
    check("get", "/runs/{runId}", await api.get("/runs/nobody"));
    check("get", "/runs/{runId}/history", await api.get("/runs/o/history"));
    check("post", "/runs/{runId}/events", await api.post("/runs/o/events", { name: "x" }));
    check("post", "/runs/{runId}/cancel", await api.post("/runs/o/cancel", {}));
  });
});

describe("createApiHandler", () => {
  const store = new MemoryEventStore();
  const list = (authorize: () => unknown) =>
    createApiHandler({ store, authorize: authorize as () => boolean, onError() {} })(
      new Request("http://localhost/runs"),
    );

  it.each([
    [{}, /needs a token or an authorize function/],
    [{ token: undefined }, /needs a token or an authorize function/],
    [{ token: "" }, /not empty/],
    [{ token: "from a file\n" }, /no spaces/],
    [{ authorize: true }, /Pass a function/],
    [{ authorise: () => true }, /no option "authorise"/],
    [{ token: "t", basePath: "api" }, /such as "\/api"/],
    [{ token: "t", events: ["paid"] }, /defineEvent/],
    [{ token: "t", store: undefined }, /not a dacapo store/],
  ])("refuses the options %j", (options, message) => {
    expect(() => createApiHandler({ store, ...options } as ApiHandlerOptions)).toThrow(message);
  });

  it.each([[undefined], [null], ["denied"], [1], [{}], [{ by: "" }], [new Response(null, { status: 401 })]])(
    "takes %o from authorize as a refusal",
    async (verdict) => expect((await list(() => verdict)).status).toBe(403),
  );

  it("sends a WorkflowError from authorize as it is, and takes any other error as a failure", async () => {
    const slowDown = { type: "about:blank", title: "Too Many Requests", status: 429, detail: "Slow down." };
    expect(await (await list(() => Promise.reject(new WorkflowError(slowDown)))).json()).toEqual(slowDown);
    const failed = await list(() => Promise.reject(new Error("hunter2")));
    expect([failed.status, await failed.text()]).toEqual([500, expect.not.stringContaining("hunter2")]);
  });
});
