import { setTimeout as pause } from "node:timers/promises";
import { createOpenAI } from "@ai-sdk/openai";
import type { LanguageModel } from "ai";
import { MockLanguageModelV4 } from "ai/test";

type Prompt = Parameters<MockLanguageModelV4["doStream"]>[0]["prompt"];
type Part = { type: "text"; text: string } | { type: "tool-call"; toolCallId: string; toolName: string; input: string };

const POLICY =
  "You may return anything within thirty days of its delivery. We refund small orders at once, and a member of our " +
  "staff looks at the larger ones, usually on the same day. The money goes back to the card that you paid with.";

const say = (text: string): Part => ({ type: "text", text });

/** Looks up the order that the customer names, refunds what is left of it, and reports how that went. */
function nextPart(prompt: Prompt): Part {
  const call = (toolName: string, input: object): Part => {
    return { type: "tool-call", toolCallId: `call_${toolName}`, toolName, input: JSON.stringify(input) };
  };
  const asked = JSON.stringify(prompt.findLast(({ role }) => role === "user"));
  const orderId = /\b\d{4}\b/.exec(asked)?.[0];
  if (orderId === undefined) return say(/polic|return/i.test(asked) ? POLICY : "Which order is this about?");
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

/** A word at a time, as a real model writes. */
async function* write(part: Part, wordMs: number, signal: AbortSignal | undefined) {
  if (part.type === "tool-call") yield part;
  else {
    yield { type: "text-start", id: "text" };
    for (const delta of part.text.split(/(?= )/)) {
      yield { type: "text-delta", id: "text", delta };
      await pause(wordMs, undefined, { signal });
    }
    yield { type: "text-end", id: "text" };
  }
  const finishReason = { unified: part.type === "text" ? "stop" : "tool-calls", raw: undefined };
  yield { type: "finish", finishReason, usage: { inputTokens: { total: 0 }, outputTokens: { total: 0 } } };
}

/** A script, unless there is a key. `WORD_MS` sets the script's pace. */
export function modelFrom({
  OPENAI_API_KEY: apiKey,
  OPENAI_MODEL: modelId,
  WORD_MS = "120",
}: NodeJS.ProcessEnv): LanguageModel {
  if (apiKey) return createOpenAI({ apiKey })(modelId || "gpt-5-mini");
  return new MockLanguageModelV4({
    doStream: async ({ prompt, abortSignal }) => ({
      stream: ReadableStream.from(write(nextPart(prompt), Number(WORD_MS), abortSignal)) as never,
    }),
  });
}
