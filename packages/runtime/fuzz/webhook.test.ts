import * as fc from "fast-check";
import { describe, expect, it } from "vitest";
import { z } from "zod";
import {
  createEventsHandler,
  defineEvent,
  executeRun,
  getHistory,
  MemoryEventStore,
  workflow,
} from "../../dacapo/index.ts";
import { seeded } from "../../dev/seed.ts";
import { anyJson, anyPlace, anySplice, cases, spliced, timeout } from "./fixtures/damage.ts";

const limits = { payloadBytes: 2000, nesting: 8 };
const amount = defineEvent("amount", z.number());
const echo = workflow("echo", (ctx) => Promise.race([ctx.waitForEvent("note"), ctx.waitForEvent(amount)]));

/** Posts a body for a waiting run. It is either refused and leaves no trace, or is delivered exactly. */
async function post(body: Uint8Array, chunkBytes = 1000): Promise<number> {
  const run = { workflow: echo, runId: "run-1", store: new MemoryEventStore({ limits }) };
  await executeRun(run);
  const chunks = Array.from({ length: Math.ceil(body.length / chunkBytes) }, (_, n) =>
    body.subarray(n * chunkBytes, (n + 1) * chunkBytes),
  );
  const request = new Request("http://localhost/", {
    method: "POST",
    body: ReadableStream.from(chunks),
    duplex: "half",
  });
  const response = await createEventsHandler({ store: run.store, events: [amount] })(request);
  const received = (await getHistory(run.store, run.runId)).filter(({ type }) => type === "event-received");
  const { status } = response;

  if (status !== 202) {
    expect([400, 404, 413, 422]).toContain(status);
    expect(response.headers.get("content-type")).toBe("application/problem+json");
    expect(await response.json()).toMatchObject({ status, type: expect.stringMatching(/^urn:dacapo:error:/) });
    expect(received).toEqual([]);
    return status;
  }
  const { runId, name, payload = null } = JSON.parse(new TextDecoder("utf-8", { fatal: true }).decode(body));
  expect([runId, received]).toMatchObject([run.runId, [{ name }]]);
  const outcome = await executeRun(run);
  if (name !== "note" && name !== "amount") expect(outcome.status).toBe("waiting");
  else expect(JSON.stringify(outcome.output)).toBe(JSON.stringify(payload));
  return status;
}

const bytesOf = (value: unknown) => Buffer.from(JSON.stringify(value));
const payload = fc.oneof(anyJson, fc.jsonValue({ maxDepth: 3, stringUnit: "binary" }));
const wellFormed = fc.record({ runId: fc.constant("run-1"), name: fc.constant("note"), payload });

describe("webhook bodies", { timeout }, () => {
  it("delivers any payload within the limits, however the body is cut into chunks", async () => {
    const fitting = wellFormed.filter((body) => bytesOf(body.payload).length <= limits.payloadBytes);
    const property = fc.asyncProperty(fitting, fc.integer({ min: 1, max: 64 }), async (body, chunkBytes) => {
      expect(await post(bytesOf(body), chunkBytes)).toBe(202);
    });
    await fc.assert(property, seeded({ numRuns: cases(150) }));
  });

  it("refuses or delivers a body with wrong members", async () => {
    const mostly = (...right: string[]) => fc.oneof({ arbitrary: fc.constantFrom(...right), weight: 3 }, anyJson);
    const body = fc.record({ runId: mostly("run-1"), name: mostly("note", "amount"), id: mostly("id-1"), payload });
    const property = fc.asyncProperty(
      fc.oneof(body, body, anyJson),
      async (value) => void (await post(bytesOf(value))),
    );
    await fc.assert(property, seeded({ numRuns: cases(300) }));
  });

  it("refuses or delivers a body with damaged text or bytes", async () => {
    const withText = fc
      .tuple(wellFormed, anySplice)
      .map(([body, cut]) => Buffer.from(spliced(JSON.stringify(body), cut)));
    const withByte = fc.tuple(wellFormed.map(bytesOf), anyPlace, fc.nat(255));
    const bodies = fc.oneof(
      withText,
      withByte.map(([bytes, at, byte]) => bytes.with(at % bytes.length, byte)),
      fc.uint8Array(),
    );
    await fc.assert(
      fc.asyncProperty(bodies, async (body) => void (await post(body))),
      seeded({ numRuns: cases(400) }),
    );
  });

  it.each([
    ["8,000 levels of nesting", "[".repeat(8000) + "]".repeat(8000), 413],
    ["a payload just over the limit", `"${"x".repeat(limits.payloadBytes - 1)}"`, 413],
    ["a payload just at the limit", `"${"x".repeat(limits.payloadBytes - 2)}"`, 202],
    ["a number that no double holds", "1e999", 422],
    ["members named __proto__ and toJSON", '{"__proto__":{"a":1},"toJSON":1}', 202],
  ])("answers %s", async (_, text, status) => {
    expect(await post(Buffer.from(`{"runId":"run-1","name":"note","payload":${text}}`))).toBe(status);
  });
});
