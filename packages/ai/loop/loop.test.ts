import { generateText, isStepCount, type ModelMessage, Output, tool, toolSearch } from "ai";
import { MockLanguageModelV4, MockProviderV4 } from "ai/test";
import { describe, expect, expectTypeOf, it, vi } from "vitest";
import { z } from "zod";
import { cancelRun } from "../../dacapo/index.ts";
import { answer, call, modelOf, outputsSeenBy, say, scripted } from "../fixtures/model.ts";
import { agentRun, approve, runOf, shop } from "../fixtures/run.ts";
import { type AgentOptions, agentStep, approvalEventName } from "../index.ts";

const inputSchema = z.object({});
const promptsOf = (model: MockLanguageModelV4) => model.doGenerateCalls.map(({ prompt }) => JSON.stringify(prompt));
const aborted = (signal?: AbortSignal) =>
  new Promise<never>((_, reject) => signal?.addEventListener("abort", () => reject(signal.reason)));

describe("the loop", () => {
  it("makes a step of each turn and each call, and sums the usage", async () => {
    const model = scripted([say("Looking."), call("a", "lookup", { order: "1" }), call("b", "lookup", { order: "2" })]);
    const run = agentRun({ model, tools: shop().tools, prompt: "Hello" });
    const { output } = await run.pass();
    expect(output).toMatchObject({ text: "Done.", finishReason: "stop", stoppedBy: "model", turns: 2, rounds: 0 });
    expect(output?.usage).toMatchObject({
      inputTokens: 20,
      totalTokens: 30,
      inputTokenDetails: { cacheReadTokens: 6 },
    });
    expect(output?.messages.map(({ role }) => role)).toEqual(["user", "assistant", "tool", "assistant"]);
    const steps = (await run.history()).flatMap((event) => (event.type === "step-started" ? [event.name] : []));
    expect(steps).toEqual(["agent[0]", "agent[0]:lookup[0]", "agent[0]:lookup[1]", "agent[1]"]);
  });

  it("sends the model what generateText sends it, for every kind of tool and result", async () => {
    const tools = {
      text: tool({ description: "Words", inputSchema, execute: () => "plain" }),
      json: tool({ inputSchema, execute: () => ({ at: new Date(0), gone: undefined, odd: "\0\ud800" }) }),
      nothing: tool({ inputSchema, execute: () => {} }),
      throws: tool({ inputSchema, execute: (): Promise<string> => Promise.reject(new RangeError("No such order.")) }),
      streams: tool({
        inputSchema,
        async *execute() {
          yield "half";
          yield "whole";
        },
      }),
      shaped: tool({
        inputSchema: z.object({ n: z.number().default(3) }),
        contextSchema: z.object({ tenant: z.string() }),
        execute: ({ n }, { context, messages }) => new Map([[context.tenant, n + messages.length]]),
        toModelOutput: ({ output }) => ({ type: "text", value: [...output].join() }),
      }),
      search: toolSearch(),
      weather: tool({ description: "Weather forecast", deferLoading: true, inputSchema, execute: () => "rain" }),
    };
    const signed = { providerMetadata: { vendor: { signature: "s" } } };
    const script = () =>
      scripted(
        [{ type: "reasoning", text: "Hm.", ...signed }, call("1", "text", {}, signed), call("2", "json")],
        [call("3", "nothing"), call("4", "throws"), call("5", "streams"), call("6", "shaped")],
        [call("7", "constructor"), call("8", "shaped", { n: "x" }), call("9", "text", {}, { input: "{" })],
        [call("10", "search", { query: "forecast" }), call("11", "text", {}, { input: "" })],
        [call("12", "weather")],
      );
    const files = [
      { type: "file", mediaType: "image/png", data: "AQID" },
      { type: "file", mediaType: "image/png", data: { type: "url", url: new URL("data:image/png;base64,AQID") } },
    ] as const;
    const messages: ModelMessage[] = [{ role: "user", content: [...files] }];
    const shared = {
      tools,
      messages,
      system: "Be brief.",
      temperature: 0.5,
      toolsContext: { shaped: { tenant: "t" } },
    };
    const [ours, theirs] = [script(), script()];
    await generateText({ ...shared, model: theirs, stopWhen: isStepCount(20) });
    expect((await agentRun({ ...shared, model: ours }).pass()).error).toBeUndefined();
    const requests = (model: MockLanguageModelV4) =>
      model.doGenerateCalls.map(({ abortSignal, ...request }) => JSON.stringify(request, null, 1));
    expect(requests(ours).join()).toBe(requests(theirs).join());
    expect(outputsSeenBy(ours)).toMatchObject({ 4: { type: "error-text" }, 12: { value: "rain" } });
  });

  it("sends the same bytes after a replay, though the prompt in the code has changed and a tool meddled", async () => {
    const script = () => scripted([call("a", "meddle", { z: 1, a: [2] }), call("b", "refund", { amount: 1 })]);
    const meddle = tool({
      inputSchema: z.object({ z: z.number(), a: z.array(z.number()) }),
      execute: (input, { messages }) => (input.a.push(3), messages.pop(), { z: 1, a: 2 }),
    });
    const tools = { ...shop().tools, meddle };
    const [straight, replayed] = [script(), script()];
    await agentRun({ model: straight, tools, system: "v1", prompt: "v1", toolApproval: { refund: "approved" } }).pass();
    let version = "v1";
    const run = agentRun(() => ({ model: replayed, tools, system: version, prompt: version }));
    await run.pass();
    version = "v2";
    await run.decide([approve("b")]);
    expect(promptsOf(replayed)).toEqual(promptsOf(straight));
    expect(promptsOf(replayed)[1]).toContain('"input":{"z":1,"a":[2]}');
  });

  it("counts maxSteps across approvals, and answers the last turn's calls", async () => {
    const { ran, tools } = shop();
    const model = modelOf((turn) => [call("a", "refund", { amount: turn + 1 })]);
    const run = agentRun({ model, tools, prompt: "", maxSteps: 2 });
    await run.pass();
    await run.decide([approve("a")], 0);
    const { output } = await run.decide([approve("a")], 1);
    expect(output).toMatchObject({ stoppedBy: "max-steps", turns: 2, usage: { totalTokens: 30 } });
    expect([ran, model.doGenerateCalls.length]).toEqual([["refund 1", "refund 2"], 2]);
  });

  it("hands back a call whose tool has no execute", async () => {
    const tools = { ...shop().tools, ask: tool({ inputSchema, outputSchema: z.string() }) };
    const model = scripted([call("a", "ask"), call("b", "lookup", { order: "1" })]);
    const { output } = await agentRun({ model, tools, prompt: "" }).pass();
    expect(output).toMatchObject({ stoppedBy: "unanswered-calls", unansweredCalls: [{ toolCallId: "a" }], turns: 1 });
    expect(output?.messages.at(-1)?.content).toMatchObject([{ toolCallId: "b" }]);
  });

  it("neither runs nor asks about the calls of a turn that was cut off", async () => {
    const { ran, tools } = shop();
    const calls = [call("a", "lookup", { order: "1" }), call("b", "refund", { amount: 1 })];
    const model = new MockLanguageModelV4({ doGenerate: answer(calls, "length") });
    const { output } = await agentRun({ model, tools, prompt: "" }).pass();
    expect([output?.finishReason, output?.unansweredCalls.length, ran]).toEqual(["length", 2, []]);
  });

  it("goes on while a provider's tool owes its result", async () => {
    const code = { type: "provider", id: "x.code", args: {}, isProviderExecuted: true, supportsDeferredResults: true };
    const model = scripted(
      [call("a", "code", {}, { providerExecuted: true })],
      [{ type: "tool-result", toolCallId: "a", toolName: "code", result: 4 }, say("Four.")],
    );
    const { output } = await agentRun({ model, tools: { code: { ...code, inputSchema } as never }, prompt: "" }).pass();
    expect(output).toMatchObject({ text: "Four.", turns: 2, stoppedBy: "model" });
  });

  it.each([undefined, () => {}])("parses a structured answer (onText: %s)", async (onText) => {
    const model = scripted([call("a", "lookup", { order: "1" })], [say('{"total":80}')]);
    const output = Output.object({ schema: z.object({ total: z.number() }) });
    const run = runOf(async (ctx) => {
      const result = await agentStep(ctx, "agent", { model, tools: shop().tools, prompt: "", output, onText });
      expectTypeOf(result.output).toEqualTypeOf<{ total: number } | undefined>();
      return result.output;
    });
    expect((await run.pass()).output).toEqual({ total: 80 });
  });

  it("takes a model by its id, bytes in the prompt, a repaired call and a listener", async ({ onTestFinished }) => {
    const model = scripted([call("a", "lookup", { order: 7 })]);
    vi.stubGlobal("AI_SDK_DEFAULT_PROVIDER", new MockProviderV4({ languageModels: { small: model } }));
    onTestFinished(() => void vi.unstubAllGlobals());
    const { ran, tools } = shop();
    const turns: number[] = [];
    await agentRun({
      model: "small",
      tools,
      messages: [{ role: "user", content: [{ type: "file", mediaType: "image/png", data: Buffer.from([1, 2, 3]) }] }],
      repairToolCall: async ({ toolCall }) => ({ ...toolCall, input: '{"order":"7"}' }),
      onStepFinish: ({ stepNumber }) => void turns.push(stepNumber),
    }).pass();
    expect([ran, turns]).toEqual([["lookup 7"], [0, 1]]);
    expect(promptsOf(model)[1]).toContain('"data":"AQID"');
  });
});

describe("tools", () => {
  it("of one turn run at once, each with a key of its own, and are answered in the model's order", async () => {
    const keys: unknown[] = [];
    const second = Promise.withResolvers<void>();
    const work = tool({
      inputSchema,
      async execute(_, { toolCallId, idempotencyKey }) {
        keys.push(idempotencyKey);
        await (toolCallId === "a" ? second.promise.then(() => new Promise(setImmediate)) : second.resolve());
      },
    });
    const model = scripted([call("a", "work"), call("b", "work")], [call("b", "work")]);
    await agentRun({ model, tools: { work }, prompt: "" }).pass();
    expect(new Set(keys).size).toBe(3);
    expect(keys[0]).toMatch(/^[\da-f-]{36}$/);
    expect(Object.keys(outputsSeenBy(model))).toEqual(["a", "b"]);
  });

  it("are signalled when the run is cancelled, and the model is not asked again", async () => {
    const started = Promise.withResolvers<void>();
    const hang = tool({
      inputSchema,
      execute: (_, { abortSignal }): Promise<string> => (started.resolve(), aborted(abortSignal)),
    });
    const model = scripted([call("a", "hang")]);
    const run = agentRun({ model, tools: { hang }, prompt: "" });
    const pass = run.pass();
    await started.promise;
    await cancelRun(run.store, run.runId);
    expect([(await pass).status, model.doGenerateCalls.length]).toEqual(["cancelled", 1]);
  });

  it("that time out are reported to the model", async () => {
    const hang = tool({ inputSchema, execute: () => new Promise<string>(() => {}) });
    const model = scripted([call("a", "hang")]);
    await agentRun({ model, tools: { hang }, prompt: "", toolTimeout: 5 }).pass();
    expect(outputsSeenBy(model).a).toEqual({ type: "error-text", value: expect.stringMatching(/Timed out/) });
  });

  it("may return what a step may not, and the model is told when one ran but cannot be shown", async () => {
    const cycle: unknown[] = [];
    cycle.push(cycle);
    const tools = {
      rich: tool({ inputSchema, execute: () => ({ id: 1n, tags: new Set(["x"]) }) }),
      cyclic: tool({ inputSchema, execute: () => cycle }),
    };
    const model = scripted([call("a", "rich"), call("b", "cyclic")]);
    await agentRun({ model, tools, prompt: "" }).pass();
    expect(outputsSeenBy(model)).toEqual({
      a: { type: "json", value: { id: "1", tags: ["x"] } },
      b: { type: "error-text", value: expect.stringMatching(/The tool ran, but/) },
    });
  });
});

describe("storage is linear", () => {
  const sizeOf = async (run: { history(): Promise<unknown> }) => JSON.stringify(await run.history()).length;

  it("over 200 turns", async () => {
    const sizes = [];
    for (const maxSteps of [50, 200]) {
      const model = modelOf((turn) => [say("word ".repeat(50)), call(`c${turn}`, "lookup", { order: `${turn}` })]);
      const run = runOf(async (ctx) => {
        return (await agentStep(ctx, "agent", { model, tools: shop().tools, prompt: "Go", maxSteps })).turns;
      });
      expect((await run.pass()).output).toBe(maxSteps);
      sizes.push((await sizeOf(run)) / maxSteps);
    }
    expect(sizes[1]).toBeLessThan((sizes[0] as number) * 1.05);
  });

  it("over a chat that passes its whole history to each agent", async () => {
    const sizes = [];
    for (const length of [10, 40]) {
      const model = modelOf((turn) => [say(`${turn} ${"word ".repeat(50)}`)]);
      const run = runOf(async (ctx) => {
        let messages: ModelMessage[] = [];
        for (let n = 0; n < length; n++) {
          if (n === length - 1) await ctx.waitForEvent(approvalEventName("agent", 0));
          messages.push({ role: "user", content: `Question ${n}` });
          ({ messages } = await agentStep(ctx, `reply ${n}`, { model, messages }));
        }
      });
      await run.pass();
      expect((await run.decide(null)).status).toBe("completed");
      const [before, last] = model.doGenerateCalls.slice(-2).map(({ prompt }) => prompt);
      expect([last?.length, last?.slice(0, -2)]).toEqual([2 * length - 1, before]);
      sizes.push((await sizeOf(run)) / length);
    }
    expect(sizes[1]).toBeLessThan((sizes[0] as number) * 1.05);
  });
});

it.each<[object, RegExp]>([
  [{ model: undefined }, /model of agent "agent" is missing/],
  [{ prompt: undefined }, /either prompt .* or messages/],
  [{ messages: [] }, /not both/],
  [{ tools: [shop().tools.refund] }, /object of tools by name/],
  [{ maxSteps: 0 }, /maxSteps of agent "agent" is 0/],
  [{ maxRetries: "2" }, /maxRetries .* whole number/],
  [{ approvalTimeout: "1 month" }, /approvalTimeout .* is ambiguous/],
  [{ toolApproval: "user-approval" }, /toolApproval .* rules by tool/],
  [{ onText: true }, /onText .* not a function/],
  [{ stopWhen: 2 }, /stopWhen .* not a condition/],
  [{ onFinish() {} }, /no option "onFinish".*Use the result/],
  [{ toolApprovals: {} }, /no option "toolApprovals"/],
])("refuses bad options before the model is called (%#)", async (bad, why) => {
  const model = scripted();
  const { error } = await agentRun({ model, prompt: "", ...bad } as AgentOptions).pass();
  expect(error).toMatchObject({ status: 400, detail: expect.stringMatching(why) });
  expect(model.doGenerateCalls).toEqual([]);
});

it("refuses a round that is no count", () => {
  expect(() => approvalEventName("agent", undefined as never)).toThrow(/round is of type undefined/);
});
