import { expect, it, vi } from "vitest";
import { z } from "zod";
import { createEventsHandler, defineEvent, type EventsHandlerOptions, workflow } from "../../dacapo/index.ts";
import { World } from "../fixtures/world.ts";

const paid = defineEvent("paid", z.object({ cents: z.number() }));
const flow = workflow("flow", async (ctx) => ctx.waitForEvent(paid));
const good = { runId: "r", name: "paid", payload: { cents: 5 }, id: "hook-1" };

async function serve(options: Partial<EventsHandlerOptions> = {}) {
  const world = new World({ payloadBytes: 1000 });
  await world.run(flow);
  const handler = createEventsHandler({ store: world.store, events: [paid], ...options });
  const post = (body: unknown, init: RequestInit = {}) => {
    const text = typeof body === "string" ? body : JSON.stringify(body);
    return handler(new Request("http://localhost/", { method: "POST", body: text, ...init }));
  };
  return { world, post };
}

it("delivers once, however often the sender repeats itself", async () => {
  const { world, post } = await serve();
  expect((await post(good)).status).toBe(202);
  expect((await world.run(flow)).output).toEqual({ cents: 5 });
  const repeat = await post(good);
  expect([repeat.status, await repeat.json()]).toEqual([202, { delivered: true }]);
  expect((await post({ ...good, id: "hook-2" })).status).toBe(409);
});

it.each([
  ["{", 400],
  ["null", 400],
  ['{"runId":"r","name":"other","payload":12345678901234567891}', 400],
  [{ name: "paid" }, 400],
  [{ ...good, id: 7 }, 400],
  [{ ...good, runId: "nobody" }, 404],
  [{ ...good, name: "other", payload: "x".repeat(1001) }, 413],
  [{ ...good, payload: { cents: "5" } }, 422],
])("answers %j with the problem %i", async (body, status) => {
  const { world, post } = await serve();
  const response = await post(body);
  expect([response.status, response.headers.get("content-type")]).toEqual([status, "application/problem+json"]);
  expect(await response.json()).toMatchObject({ status, detail: expect.any(String) });
  expect(await world.log()).toHaveLength(2);
});

it("stops reading an endless body", async () => {
  const { post } = await serve();
  let pulls = 0;
  const body = new ReadableStream({ pull: (stream) => (pulls++, stream.enqueue(new Uint8Array(4096))) });
  expect((await post("", { body, duplex: "half" })).status).toBe(413);
  expect(pulls).toBeLessThan(10);
});

it("lets authorize read the raw body, and refuses unless it says true", async () => {
  const raw = `${JSON.stringify(good)}  `;
  const { post } = await serve({ authorize: async (request) => (await request.text()) === raw });
  expect([(await post(good)).status, (await post(raw)).status]).toEqual([401, 202]);
});

it("keeps the cause of a server error from the sender", async () => {
  const log = vi.spyOn(console, "error").mockImplementation(() => {});
  const { post } = await serve({ authorize: () => Promise.reject(new Error("secret")) });
  const response = await post(good);
  expect([response.status, (await response.text()).includes("secret"), log.mock.calls.length]).toEqual([500, false, 1]);
  log.mockRestore();
});
