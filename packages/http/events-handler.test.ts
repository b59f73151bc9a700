import { createHmac } from "node:crypto";
import { text } from "node:stream/consumers";
import { describe, expect, it, vi } from "vitest";
import * as z from "zod";
import { createEventsHandler, defineEvent, executeRun, MemoryEventStore, workflow } from "../dacapo/index.ts";
import { clientOf, hosts, listen } from "./fixtures/client.ts";
import { toNodeListener } from "./index.ts";

const paid = defineEvent("paid", z.object({ cents: z.number() }));
const order = workflow("order", (ctx) => ctx.waitForEvent(paid));
const sign = (body: string) => createHmac("sha256", "secret").update(body).digest("hex");

describe.each(Object.entries(hosts))("createEventsHandler under %s", (_name, mount) => {
  async function setUp(authorize?: (request: Request) => Promise<boolean>) {
    const store = new MemoryEventStore({ limits: { payloadBytes: 10_000 } });
    const pass = () => executeRun({ store, workflow: order, runId: "o" });
    await pass();
    const handler = createEventsHandler({ store, events: [paid], authorize });
    return { store, pass, hook: clientOf(await listen(mount(handler))) };
  }

  it("delivers an event once, however often it is sent", async () => {
    const { hook, store, pass } = await setUp();
    const event = { runId: "o", name: "paid", payload: { cents: 450 }, id: "evt-1" };
    for (const answer of await Promise.all([hook.post("/", event), hook.post("/", event)])) {
      expect(answer).toMatchObject({ status: 202, body: { delivered: true } });
    }
    expect(await pass()).toEqual({ status: "completed", output: { cents: 450 } });
    expect((await hook.post("/", event)).status).toBe(202);
    expect((await hook.post("/", { ...event, id: "evt-2" })).status).toBe(409);
    expect((await store.get("o"))?.inboxLength).toBe(1);
  });

  it("answers mistakes with problem details", async () => {
    const { hook, store } = await setUp();
    const large = JSON.stringify({ runId: "o", name: "x", payload: "x".repeat(2_000_000) });
    const answers = [
      await hook.postRaw("/", "{"),
      await hook.post("/", { name: "paid" }),
      await hook.post("/", { runId: "nobody", name: "x" }),
      await hook.postRaw("/", large),
      await hook.postRaw("/", new Blob([large]).stream()),
      await hook.post("/", { runId: "o", name: "paid", payload: { cents: "450" } }),
    ];
    expect(answers.map(({ status }) => status)).toEqual([400, 400, 404, 413, 413, 422]);
    for (const { status, headers, body } of answers) {
      expect([headers.get("content-type"), body.status]).toEqual(["application/problem+json", status]);
    }
    expect((await store.get("o"))?.inboxLength).toBe(0);
  });

  it("lets authorize verify a signature over the raw body", async () => {
    const { hook, pass } = await setUp(
      async (request) => request.headers.get("x-signature") === sign(await request.text()),
    );
    const body = '{ "runId": "o",\n  "name": "paid", "payload": { "cents": 4.50e2 } }';
    const headers = { "x-signature": sign(body) };
    expect((await hook.postRaw("/", JSON.stringify(JSON.parse(body)), headers)).status).toBeOneOf([401, 403]);
    expect((await pass()).status).toBe("waiting");
    expect((await hook.postRaw("/", body, headers)).status).toBe(202);
    expect((await pass()).output).toEqual({ cents: 450 });
  });
});

describe("toNodeListener", () => {
  it("passes on the URL, every cookie and an empty answer", async () => {
    const echo = async ({ url }: Request) =>
      new Response(null, {
        status: 204,
        headers: [
          ["set-cookie", "a=1"],
          ["set-cookie", "b=2"],
          ["x-url", url],
        ],
      });
    const url = await listen(toNodeListener(echo));
    const { status, headers } = await fetch(`${url}//a/b?c=%2F`);
    expect([status, headers.getSetCookie(), headers.get("x-url")]).toEqual([204, ["a=1", "b=2"], `${url}//a/b?c=%2F`]);
  });

  it("says so when a body parser got there first", async () => {
    const handler = vi.fn();
    const url = await listen((incoming, outgoing) =>
      text(incoming).then(() => toNodeListener(handler)(incoming, outgoing)),
    );
    expect((await clientOf(url).post("/", {})).body.detail).toMatch(/ahead of any body parser/);
    expect(handler).not.toHaveBeenCalled();
  });
});
