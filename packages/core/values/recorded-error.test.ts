import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { createServer, get } from "node:http";
import type { AddressInfo } from "node:net";
import axios from "axios";
import * as fc from "fast-check";
import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { seeded } from "../../dev/seed.ts";
import { recordError, reviveError } from "./recorded-error.ts";

const SECRET = "made-up-secret";

/** What workflow code gets back, having checked that the record holds no secret. */
function kept(thrown: unknown): Error {
  const text = JSON.stringify(recordError(thrown));
  expect(text).not.toContain(SECRET);
  return reviveError(JSON.parse(text));
}

const fieldsOf = (error: Error) => Object.fromEntries(Object.entries(error));
const failure = (fields: object) => Object.assign(new Error("It failed."), fields);
const thrownBy = (call: () => unknown) =>
  Promise.resolve()
    .then(call)
    .then(
      () => expect.unreachable(),
      (error: unknown) => error,
    );

describe("the errors of HTTP clients", () => {
  const server = createServer((_, response) => {
    response.writeHead(429, { "retry-after": "7", "set-cookie": `id=${SECRET}`, "content-type": "application/json" });
    response.end('{"reason":"slow down"}');
  });
  const headers = { authorization: `Bearer ${SECRET}`, "x-api-key": SECRET };
  let url = "";
  beforeAll(async () => {
    await once(server.listen(0, "127.0.0.1"), "listening");
    url = `http://127.0.0.1:${(server.address() as AddressInfo).port}/charges`;
  });
  afterAll(() => void server.close().closeAllConnections());

  it("keep axios's response, and none of its request's credentials", async () => {
    const call = () => axios.post(`${url}?key=${SECRET}`, { card: SECRET }, { headers, proxy: false });
    const error = await thrownBy(call);
    const response = { status: 429, data: { reason: "slow down" }, headers: { "retry-after": "7" } };
    expect(kept(error)).toMatchObject({ name: "AxiosError", code: "ERR_BAD_REQUEST", response, config: { url } });
    expect(axios.isAxiosError(kept(error))).toBe(true);
    expect(kept(failure({ original: error }))).toMatchObject({ original: { name: "AxiosError", response } });
  });

  it("keep the status of a fetch Response, in a field, as a cause, or thrown itself", async () => {
    const request = new Request(`${url}?key=${SECRET}`, { headers });
    const response = await fetch(request);
    const shown = { status: 429, url, headers: { "retry-after": "7" } };
    expect(kept(failure({ request, response, options: { headers, password: SECRET } }))).toMatchObject({
      response: shown,
      request: { url },
    });
    expect(kept(new Error("It failed.", { cause: response })).cause).toMatchObject(shown);
    expect(kept(response).message).toContain("429");
  });

  it("keep the status of Node's own response, and nothing of its request or socket", async () => {
    const request = get(url, { headers });
    const [response] = await once(request, "response");
    const error = kept(failure({ request, response, socket: request.socket }));
    expect(fieldsOf(error)).toEqual({ response: expect.objectContaining({ statusCode: 429 }) });
  });
});

it("keeps the plain members of a field with a cycle, and not the other side of the cycle", () => {
  const sent = { line: `authorization: ${SECRET}` };
  const response = { status: 429, data: { token: "why" }, sent, session: { password: SECRET } };
  const request = { line: SECRET, response };
  const error = failure({ response, request, details: { response } });
  Object.assign(sent, { response });
  Object.assign(response, { request, error });
  const shown = { status: 429, data: { token: "why" }, session: {} };
  expect(fieldsOf(kept(error))).toEqual({ response: shown, details: { response: shown } });
});

it("leaves out what toJSON does, at any depth, and all fields if it throws", () => {
  class ApiError extends Error {
    status = 401;
    apiKey = SECRET;
    toJSON() {
      return { error: { httpStatus: this.status } };
    }
  }
  const error = new ApiError("Not signed in.", { cause: { sent: SECRET } });
  expect(fieldsOf(kept(error))).toEqual({ status: 401, error: { httpStatus: 401 } });
  expect(kept(new AggregateError([failure({ inner: [error] })], "All failed.", { cause: error }))).toMatchObject({
    cause: { message: "Not signed in.", status: 401 },
    errors: [{ inner: [{ message: "Not signed in.", status: 401 }] }],
  });
  expect(fieldsOf(kept(failure({ apiKey: SECRET, toJSON: () => expect.unreachable() })))).toEqual({});
  expect(fieldsOf(kept(Object.defineProperty(failure({}), "code", { value: SECRET })))).toEqual({});
  expect(kept({ status: 500, headers: { Cookie: SECRET } }).message).toBe('{"status":500,"headers":{}}');
});

it("keeps what Node and the language put out of JSON's sight", async () => {
  const exit = () =>
    execFileSync(process.execPath, ["-e", "console.error('no disk'); process.exit(3)"], { stdio: "pipe" });
  expect(kept(await thrownBy(exit))).toMatchObject({ status: 3, stderr: "no disk\n" });
  expect(kept(AbortSignal.abort().reason)).toMatchObject({ name: "AbortError", code: 20 });
  const both = Object.defineProperties(new Error(""), {
    name: { value: "SuppressedError" },
    error: { value: new Error("close failed") },
    suppressed: { value: new RangeError("write failed", { cause: failure({ code: "ENOSPC" }) }) },
  });
  expect(kept(both)).toMatchObject({
    error: { message: "close failed" },
    suppressed: { name: "RangeError", message: "write failed", cause: { code: "ENOSPC" } },
  });
  const odd = {
    id: 5n,
    ratio: Number.NaN,
    seen: new Set([1]),
    by: new Map([["a", /b/]]),
    at: new Date(0),
    later: Promise.resolve(),
  };
  expect(fieldsOf(kept(failure({ odd })))).toEqual({
    odd: { id: "5", ratio: "NaN", seen: [1], by: { a: "/b/" }, at: "1970-01-01T00:00:00.000Z" },
  });
});

it("cuts what is long, keeps the status beside it, and stops in a value that expands without bound", () => {
  let bomb: unknown[] = [() => {}];
  for (let level = 0; level < 15; level++) bomb = Array.from({ length: 50 }, () => bomb);
  const bodies = Object.fromEntries(Array.from({ length: 20 }, (_, n) => [`body${n}`, "x".repeat(1e6)]));
  const recorded = recordError(
    failure({ response: { data: "x".repeat(1e6), status: 502 }, bomb, ...bodies, code: "E" }),
  );
  expect(recorded.fields).toMatchObject({ code: "E", response: { status: 502, data: expect.stringMatching(/^x+…$/) } });
  expect(JSON.stringify(recorded).length).toBeLessThan(200_000);
});

it("keeps a plain field as it is, and records anything as JSON", async () => {
  const keeps = async (value: unknown, anything: unknown) => {
    expect(JSON.stringify(recordError(failure({ value })).fields)).toBe(JSON.stringify({ value }));
    for (const thrown of [anything, failure({ anything })]) kept(thrown);
  };
  const anything = fc.anything({
    withBigInt: true,
    withMap: true,
    withSet: true,
    withTypedArray: true,
    withDate: true,
    withNullPrototype: true,
    withSparseArray: true,
    withBoxedValues: true,
  });
  await fc.assert(fc.asyncProperty(fc.jsonValue({ maxDepth: 3 }), anything, keeps), seeded());
});
