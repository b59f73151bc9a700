import { isStepCount, tool } from "ai";
import { expect, it } from "vitest";
import { z } from "zod";
import { workflow } from "../dacapo/index.ts";
import { seeded } from "../dev/seed.ts";
import { simulate } from "../testing/index.ts";
import { call, modelOf, say } from "./fixtures/model.ts";
import { approve, deny } from "./fixtures/run.ts";
import { agentStep, approvalEventName, workflowTool } from "./index.ts";

it("under crashes and badly timed decisions, pays only what was approved and never changes a request", async () => {
  /** By run: what each idempotency key paid, and the requests of each turn. */
  const worlds = new Map<string, { paid: Map<unknown, number>; requests: Set<string>[] }>();
  const agent = workflow("agent", async (ctx) => {
    const world = worlds.get(ctx.runId) ?? { paid: new Map<unknown, number>(), requests: [] };
    worlds.set(ctx.runId, world);
    const refund = tool({
      inputSchema: z.object({ amount: z.number().positive() }),
      needsApproval: ({ amount }) => amount > 10,
      execute: ({ amount }, { idempotencyKey }) => void world.paid.set(idempotencyKey, amount),
    });
    const model = modelOf((turn, { prompt }) => {
      (world.requests[turn] ??= new Set()).add(JSON.stringify(prompt));
      return turn > 0 ? [say("Done.")] : [5, 50, 500].map((amount) => call(`c${amount}`, "refund", { amount }));
    });
    const { messages, usage } = await agentStep(ctx, "agent", {
      model,
      tools: { refund },
      prompt: "Go",
      approvalTimeout: "7d",
    });
    const isEditRun = JSON.stringify(messages).includes('"amount":40');
    return { isEditRun, tokens: usage.totalTokens };
  });

  const name = approvalEventName("agent", 0);
  const seen = new Set<boolean>();
  const report = await simulate({
    workflow: agent,
    events: [
      { name, payload: [approve("c50", { input: { amount: -1 } }), deny("c500")], after: "1d" },
      { name, payload: [approve("c50", { input: { amount: 40 } })], after: "2d" },
    ],
    runs: 15,
    seed: seeded().seed,
    invariant({ runId, outcome }) {
      const { paid, requests = [] } = worlds.get(runId) ?? {};
      expect(outcome).toMatchObject({ status: "completed", output: { tokens: 30 } });
      expect([...(paid?.values() ?? [])].toSorted((a, b) => a - b)).toEqual(outcome.output?.isEditRun ? [5, 40] : [5]);
      expect(requests.map(({ size }) => size)).toEqual([1, 1]);
      seen.add(outcome.output?.isEditRun === true);
    },
  });
  expect(report.faults).toBeGreaterThan(30);
  expect(seen).toEqual(new Set([true, false]));
});

it("under crashes, a streamed agent with a workflow tool and a stop condition pays once and stops where it should", async () => {
  const keys = new Map<string, Set<string>>();
  const agent = workflow("agent", async (ctx) => {
    const paid = keys.get(ctx.runId) ?? new Set<string>();
    keys.set(ctx.runId, paid);
    const pay = workflowTool({
      inputSchema: z.object({}),
      async execute(_, { ctx: own }) {
        await own.sleep("1h");
        return own.step("pay", ({ idempotencyKey }) => paid.add(idempotencyKey).has(idempotencyKey));
      },
    });
    const model = modelOf(() => [say("Paying."), call("a", "pay"), call("b", "pay")]);
    const options = { model, tools: { pay }, prompt: "Go", stream: true, stopWhen: isStepCount(2) };
    return (await agentStep(ctx, "agent", options)).steps.flatMap(({ toolResults }) => toolResults).length;
  });
  const report = await simulate({
    workflow: agent,
    runs: 8,
    seed: seeded().seed,
    invariant: ({ runId, outcome }) => expect([outcome.output, keys.get(runId)?.size]).toEqual([4, 4]),
  });
  expect(report.faults).toBeGreaterThan(8);
});
