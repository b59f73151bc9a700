import { MockLanguageModelV4 } from "ai/test";
import { describe, expect, it } from "vitest";
import { retryRun } from "../../dacapo/index.ts";
import { answer, call, chunksOf, modelOf, providerError, say, scripted, streamOf } from "../fixtures/model.ts";
import { agentRun, approve, shop } from "../fixtures/run.ts";
import type { TextChunk } from "../index.ts";

/** Calls a tool, then throws each of `errors`, then answers. */
const failing = (...errors: unknown[]) =>
  modelOf((turn) => {
    if (turn === 0) return [call("a", "lookup", { order: "1" })];
    if (errors.length > 0) throw errors.shift();
    return [say("Done.")];
  });

describe.each([
  ["generated", undefined],
  ["streamed", () => {}],
])("a provider's error in a %s turn", (_, onText) => {
  it.each<[Record<string, string>, number]>([
    [{ "Retry-After": "3600" }, 3_600_000],
    [{ "retry-after": "2", "retry-after-ms": "1500" }, 1500],
    [{ "retry-after": "Tue, 01 Jan 2030 00:10:00 GMT", date: "Tue, 01 Jan 2030 00:00:00 GMT" }, 600_000],
    [{ "retry-after": "9".repeat(30) }, 30 * 86_400_000],
    [{ "retry-after": "soon" }, 2000],
    [{ "retry-after": "-5" }, 2000],
  ])("with %j parks the run for %i ms", async (headers, ms) => {
    const { ran, tools } = shop();
    const run = agentRun({ model: failing(providerError(429, headers)), tools, prompt: "", onText });
    const parked = { status: "retrying", wakeAt: new Date(run.clock.ms + ms).toISOString() };
    expect(await run.pass()).toEqual(parked);
    run.clock.ms += ms - 1;
    expect(await run.pass()).toEqual(parked);
    run.clock.ms += 1;
    expect(await run.pass()).toMatchObject({ output: { text: "Done.", usage: { totalTokens: 30 } } });
    expect(ran).toEqual(["lookup 1"]);
  });

  it("is retried with backoff until maxRetries, and retryRun goes on from that turn", async () => {
    const { ran, tools } = shop();
    const model = failing(providerError(500), providerError(503), providerError(529));
    const run = agentRun({ model, tools, prompt: "", retryDelay: "1m", onText });
    for (const ms of [60_000, 120_000]) {
      expect((await run.pass()).wakeAt).toBe(new Date(run.clock.ms + ms).toISOString());
      run.clock.ms += ms;
    }
    expect((await run.pass()).error?.detail).toBe('Step "agent[1]" failed: Status 529');
    await retryRun(run.store, run.runId);
    expect((await run.pass()).status).toBe("completed");
    expect([ran.length, model.doGenerateCalls.length + model.doStreamCalls.length]).toEqual([1, 5]);
  });

  it("that is not retryable fails at once, and leaves the request and the headers out of the log", async () => {
    const model = failing(providerError(401, { "set-cookie": "private" }));
    const run = agentRun({ model, tools: shop().tools, prompt: "", onText });
    expect((await run.pass()).status).toBe("failed");
    const history = await run.history();
    expect(history.filter(({ type }) => type === "step-failed")).toMatchObject([
      { data: { error: { name: "AI_APICallError", fields: { statusCode: 401 } } } },
    ]);
    expect(JSON.stringify(history)).not.toMatch(/the whole request|private/);
  });
});

it("aborts and retries a turn that outlasts turnTimeout", async () => {
  const model = modelOf(() => new Promise(() => {}));
  const { status } = await agentRun({ model, prompt: "", turnTimeout: 200 }).pass();
  expect(status).toBe("retrying");
  expect(model.doGenerateCalls.filter(({ abortSignal }) => !abortSignal?.aborted)).toEqual([]);
});

describe("onText", () => {
  it("gets each turn's text once, and nothing on replay", async () => {
    const chunks: TextChunk[] = [];
    const model = scripted([say("One moment."), call("a", "refund", { amount: 1 })]);
    const run = agentRun({ model, tools: shop().tools, prompt: "", onText: (chunk) => chunks.push(chunk) });
    await run.pass();
    await run.decide([approve("a")]);
    expect(chunks).toEqual([
      { text: "One", turn: 0, attempt: 1, offset: 0 },
      { text: " moment.", turn: 0, attempt: 1, offset: 3 },
      { text: "Done.", turn: 1, attempt: 1, offset: 0 },
    ]);
  });

  it("is called while the model is still writing", async () => {
    const heard = Promise.withResolvers<void>();
    async function* write() {
      const [start, delta, ...rest] = chunksOf(answer([say("Live text")]));
      yield* [start, delta];
      await heard.promise;
      yield* rest;
    }
    const model = new MockLanguageModelV4({
      doStream: async () => ({ stream: ReadableStream.from(write()) as never }),
    });
    const { output } = await agentRun({ model, prompt: "", onText: () => heard.resolve() }).pass();
    expect(output?.text).toBe("Live text");
  });

  it("tags a broken stream's text and its retry's apart, and only the retry's is kept", async () => {
    const broken = chunksOf(answer([say("Wrong start")])).slice(0, 2);
    const model = new MockLanguageModelV4({
      doStream: [
        streamOf([...broken, { type: "error", error: { message: "Overloaded" } }]),
        streamOf(chunksOf(answer([say("Right")]))),
      ],
    });
    const chunks: TextChunk[] = [];
    const run = agentRun({ model, prompt: "", retryDelay: 0, onText: (chunk) => chunks.push(chunk) });
    expect((await run.pass()).output?.text).toBe("Right");
    expect(chunks.map(({ attempt, text }) => `${attempt} ${text}`)).toEqual(["1 Wrong", "2 Right"]);
  });

  it("cannot fail the turn", async () => {
    const run = agentRun({ model: scripted(), prompt: "", onText: () => Promise.reject(new Error("Socket closed")) });
    expect((await run.pass()).output?.text).toBe("Done.");
  });
});
