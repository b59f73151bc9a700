import assert from "node:assert/strict";
import { randomBytes, randomInt, randomUUID } from "node:crypto";
import { jsonSchema, tool } from "ai";
import { MockLanguageModelV4 } from "ai/test";
import { executeRun, workflow } from "dacapo";
import { agentStep } from "dacapo/ai";
import { type Codec, compression, encryption, withCodecs } from "dacapo/codecs";
import { rounded } from "../report.ts";
import type { Trial } from "./trial.ts";

const TURNS = 10;

const model = new MockLanguageModelV4({
  async doGenerate({ prompt }) {
    const page = prompt.filter(({ role }) => role === "tool").length;
    const call = {
      type: "tool-call",
      toolCallId: randomUUID(),
      toolName: "orders",
      input: JSON.stringify({ page }),
    } as const;
    return {
      content: [page < TURNS ? call : { type: "text", text: "None of these orders was charged twice." }],
      finishReason: { unified: page < TURNS ? "tool-calls" : "stop", raw: undefined },
      usage: {
        inputTokens: { total: 900, noCache: 900, cacheRead: 0, cacheWrite: 0 },
        outputTokens: { total: 20, text: 20, reasoning: 0 },
      },
      warnings: [],
    };
  },
});

/** A page of an API's answer: the same fields each time, with random values. */
const orders = tool({
  inputSchema: jsonSchema({ type: "object" }),
  execute: () =>
    Array.from({ length: 25 }, () => ({
      id: randomUUID(),
      placedAt: new Date(randomInt(1.7e12, 1.8e12)).toISOString(),
      status: ["paid", "shipped", "refunded"][randomInt(3)],
      lines: Array.from({ length: randomInt(1, 4) }, () => ({
        sku: `SKU-${randomInt(9999)}`,
        quantity: randomInt(1, 5),
        cents: randomInt(99_999),
      })),
    })),
});

const agent = workflow(
  "agent",
  async (ctx) => (await agentStep(ctx, "agent", { model, prompt: "Was I charged twice?", tools: { orders } })).text,
);

export const compressed: Trial = async (store) => {
  const sealed = encryption({ keys: { bench: randomBytes(32) }, current: "bench" });
  const sizes = [];
  for (const codecs of [[], [compression()], [sealed], [compression(), sealed]] satisfies Codec[][]) {
    const runId = randomUUID();
    assert.equal((await executeRun({ workflow: agent, runId, store: withCodecs(store, codecs) })).status, "completed");
    const { log } = await store.read({ runId, logFrom: 0 });
    sizes.push(`${rounded(log.reduce((sum, { text }) => sum + Buffer.byteLength(text), 0) / 1000)} KB`);
  }
  return [[`An agent's history of ${TURNS} tool calls: plain, compressed, encrypted, and both`, sizes.join(", ")]];
};
