import { createOpenAI } from "@ai-sdk/openai";
import type { LanguageModel } from "ai";
import { MockLanguageModelV4 } from "ai/test";

type Prompt = Parameters<MockLanguageModelV4["doGenerate"]>[0]["prompt"];
type Part = Awaited<ReturnType<MockLanguageModelV4["doGenerate"]>>["content"][number];

const say = (text: string): Part => ({ type: "text", text });

/** Looks up the order that the customer names, refunds what is left of it, and reports how that went. */
function nextPart(prompt: Prompt): Part {
  const call = (toolName: string, input: object): Part => {
    return { type: "tool-call", toolCallId: `call_${toolName}`, toolName, input: JSON.stringify(input) };
  };
  const orderId = /\b\d{4}\b/.exec(JSON.stringify(prompt.find(({ role }) => role === "user")))?.[0];
  if (orderId === undefined) return say("Which order is this about?");
  const last = prompt.at(-1);
  const result = last?.role === "tool" ? last.content.find((part) => part.type === "tool-result") : undefined;
  if (!result) return call("lookUpOrder", { orderId });

  const { toolName, output } = result;
  if (output.type === "execution-denied") return say(`I am sorry, I cannot refund this. ${output.reason ?? ""}`.trim());
  if (output.type !== "json")
    return say(`I am sorry, that did not work. ${"value" in output ? JSON.stringify(output.value) : ""}`);
  const { paidCents, refundedCents } = output.value as { paidCents: number; refundedCents: number };
  if (toolName === "refund") return say(`I have refunded $${(refundedCents / 100).toFixed(2)} for order ${orderId}.`);
  if (refundedCents === paidCents) return say(`Order ${orderId} has been refunded already.`);
  return call("refund", { orderId, cents: paidCents - refundedCents });
}

function scriptedModel(): LanguageModel {
  return new MockLanguageModelV4({
    async doGenerate({ prompt }) {
      const part = nextPart(prompt);
      return {
        content: [part],
        finishReason: { unified: part.type === "text" ? "stop" : "tool-calls", raw: undefined },
        usage: {
          inputTokens: { total: 0, noCache: 0, cacheRead: 0, cacheWrite: 0 },
          outputTokens: { total: 0, text: 0, reasoning: 0 },
        },
        warnings: [],
      };
    },
  });
}

/** A script, unless there is a key. */
export function modelFrom({ OPENAI_API_KEY: apiKey, OPENAI_MODEL: modelId }: NodeJS.ProcessEnv): LanguageModel {
  return apiKey ? createOpenAI({ apiKey })(modelId || "gpt-5-mini") : scriptedModel();
}
