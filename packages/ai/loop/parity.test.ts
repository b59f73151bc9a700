import { generateText, hasToolCall, isStepCount, type ModelMessage, Output, tool } from "ai";
import { MockLanguageModelV4 } from "ai/test";
import { describe, expect, it } from "vitest";
import { z } from "zod";
import { answer, call, chunksOf, modelOf, type StreamPart, say, scripted, streamOf } from "../fixtures/model.ts";
import { agentRun, approve, deny, shop } from "../fixtures/run.ts";
import type { AgentOptions } from "../index.ts";

const lookup = (order: string) => call(`c${order}`, "lookup", { order });
const requestsOf = (model: MockLanguageModelV4) =>
  model.doGenerateCalls.map(({ abortSignal, ...request }) => JSON.stringify(request));
const source = { type: "source", sourceType: "url", id: "s", url: "https://example.com/returns" } as const;

/** Runs the same options through the SDK's loop and through ours. */
async function both(script: () => MockLanguageModelV4, options: () => object) {
  const [ours, theirs] = [script(), script()];
  const shared = () => ({ tools: shop().tools, prompt: "Go", stopWhen: isStepCount(20), ...options() });
  const expected = await generateText({ ...shared(), model: theirs });
  const { output, error } = await agentRun({ ...shared(), model: ours } as AgentOptions).pass();
  expect(error).toBeUndefined();
  expect(requestsOf(ours)).toEqual(requestsOf(theirs));
  return { expected, output: output as NonNullable<typeof output> };
}

describe("as in generateText", () => {
  it.each<[string, object, number]>([
    ["a count over the default of maxSteps", isStepCount(22), 22],
    ["one of several", [isStepCount(9), hasToolCall("lookup")], 1],
    [
      "a slow look at the results",
      async ({ steps }: Awaited<ReturnType<typeof generateText>>) => {
        await new Promise(setImmediate);
        return JSON.stringify(steps.at(-1)?.toolResults[0]?.output).includes('"2"');
      },
      3,
    ],
  ])("stopWhen ends the loop at %s", async (_, stopWhen, turns) => {
    const { output } = await both(
      () => modelOf((turn) => [lookup(`${turn}`)]),
      () => ({ stopWhen }),
    );
    expect(output).toMatchObject({ turns, stoppedBy: "max-steps", metStopCondition: true });
  });

  it("prepareStep changes a turn, and its messages, instructions and contexts carry on", async () => {
    const seen: string[][] = [];
    const script = () => {
      let turn = 0;
      return modelOf(() => (turn < 4 ? [lookup(`${turn++}`)] : [say("Done.")]));
    };
    await both(script, () => {
      const calls: string[] = [];
      seen.push(calls);
      const prepareStep: AgentOptions["prepareStep"] = (given) => {
        const { stepNumber, messages, steps, instructions, initialMessages, responseMessages, runtimeContext } = given;
        calls.push(
          JSON.stringify([
            stepNumber,
            messages,
            instructions,
            initialMessages,
            responseMessages,
            runtimeContext,
            steps.map(({ toolResults }) => toolResults[0]?.output),
          ]),
        );
        if (stepNumber === 0) return { temperature: 0.5, activeTools: ["lookup"], runtimeContext: { plan: "pro" } };
        if (stepNumber === 2)
          return { instructions: "Be brief.", messages: [{ role: "user", content: "Summary" }, ...messages.slice(-2)] };
        return undefined;
      };
      return { system: "Be kind.", prepareStep };
    });
    expect(seen[1]).toEqual(seen[0]);
  });

  it("each turn has its usage, calls, results and sources, and onStepEnd hears of it after its tools", async () => {
    const heard: unknown[][] = [];
    const { output, expected } = await both(
      () => scripted([say("Looking."), source, lookup("1")]),
      () => {
        const ends: unknown[] = [];
        heard.push(ends);
        const onStepEnd: AgentOptions["onStepEnd"] = ({ stepNumber, text, toolResults }) =>
          void ends.push([stepNumber, text, toolResults.map((result) => result.output as unknown)]);
        const onToolExecutionEnd: AgentOptions["onToolExecutionEnd"] = ({ toolOutput }) =>
          void ends.push(toolOutput.type);
        return { onStepEnd, onToolExecutionEnd };
      },
    );
    expect(heard[1]).toEqual(heard[0]);
    expect([output.sources, expected.sources]).toEqual([[source], [source]]);
    expect(
      JSON.parse(
        JSON.stringify(
          expected.steps.map(({ text, usage, toolCalls, toolResults }) => ({ text, usage, toolCalls, toolResults })),
        ),
      ),
    ).toMatchObject(
      output.steps.map(({ text, usage, toolCalls, toolResults }) => ({ text, usage, toolCalls, toolResults })),
    );
    expect(output.steps.map(({ usage }) => usage.totalTokens)).toEqual([15, 15]);
  });

  it("toolCallConcurrency runs a turn's calls in their order, so many at once", async () => {
    const log: string[] = [];
    const execute = async (_: object, { toolCallId }: { toolCallId: string }) => {
      log.push(`+${toolCallId}`);
      await new Promise(setImmediate);
      log.push(`-${toolCallId}`);
    };
    const tools = { work: tool({ inputSchema: z.object({}), execute }) };
    await agentRun({
      model: scripted(["a", "b", "c"].map((id) => call(id, "work"))),
      tools,
      prompt: "",
      toolCallConcurrency: 1,
    }).pass();
    expect(log.join("")).toBe("+a-a+b-b+c-c");
  });
});

it("messages hold each request for approval and its response, and the SDK goes on from them without running anything", async () => {
  const { ran, tools } = shop();
  const model = scripted([call("a", "refund", { amount: 1 }), call("b", "refund", { amount: 2 })]);
  const run = agentRun({ model, tools, prompt: "", maxSteps: 1 });
  await run.pass();
  const messages = (await run.decide([approve("a"), deny("b", "No.")])).output?.messages as ModelMessage[];
  const [requests, responses] = [1, 2].map((at) =>
    ((messages[at] as ModelMessage).content as { type: string; approvalId: string }[]).filter(({ type }) =>
      type.includes("approval"),
    ),
  );
  expect(requests).toMatchObject([{ toolCallId: "a" }, { toolCallId: "b" }]);
  expect(responses).toEqual([
    { type: "tool-approval-response", approvalId: requests?.[0]?.approvalId, approved: true },
    { type: "tool-approval-response", approvalId: requests?.[1]?.approvalId, approved: false, reason: "No." },
  ]);
  expect([(await generateText({ model, tools, messages })).text, ran]).toEqual(["Done.", ["refund 1"]]);
  expect(JSON.stringify(model.doGenerateCalls[1]?.prompt)).not.toContain("approval");
});

describe("a broken answer is tried again, within maxRetries", () => {
  const whole = chunksOf(answer([say("Half a")]));
  const half = whole.slice(0, 2);
  const madeUp = {
    type: "finish",
    finishReason: { unified: "other", raw: undefined },
    usage: { inputTokens: {}, outputTokens: {} },
  } as StreamPart;
  async function* dropped() {
    yield* half;
    throw new TypeError("terminated");
  }

  it.each<[string, () => ReturnType<typeof streamOf>]>([
    ["a stream that just stops", () => streamOf(half)],
    ["a stream that stops after a whole call", () => streamOf([lookup("1") as StreamPart])],
    ["a finish that the provider's package made up", () => streamOf([...half, madeUp])],
    ["a finish with an error", () => streamOf(chunksOf(answer([say("Half a")], "error")))],
    ["a dropped connection", () => ({ stream: ReadableStream.from(dropped()) as never })],
  ])("%s", async (_, broken) => {
    const outcomeAfter = (failures: number) => {
      const doStream = async () => (failures-- > 0 ? broken() : streamOf(chunksOf(answer([say("Whole.")]))));
      return agentRun({
        model: new MockLanguageModelV4({ doStream }),
        tools: shop().tools,
        prompt: "",
        retryDelay: 0,
        maxRetries: 1,
        onText() {},
      }).pass();
    };
    expect((await outcomeAfter(1)).output).toMatchObject({ text: "Whole.", turns: 1 });
    expect((await outcomeAfter(2)).status).toBe("failed");
  });

  it.each([undefined, () => {}])("output that fails its schema (onText: %s)", async (onText) => {
    const texts = ['{"total":"80"}', "{", '{"total":80}'];
    const output = Output.object({ schema: z.object({ total: z.number() }) });
    const run = agentRun({
      model: modelOf(() => [say(texts.shift() as string)]),
      prompt: "",
      output,
      onText,
      retryDelay: 0,
    });
    expect((await run.pass()).output?.output).toEqual({ total: 80 });
  });
});
