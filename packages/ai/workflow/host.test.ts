import { tool } from "ai";
import { describe, expect, it } from "vitest";
import { z } from "zod";
import { decideApproval, listApprovals, requestApproval } from "../../approvals/index.ts";
import { checkDeploy, defineRate, deliverEvent, readStream, retryRun, workflow } from "../../dacapo/index.ts";
import { call, modelOf, outputsSeenBy, providerError, say, scripted } from "../fixtures/model.ts";
import { agentRun, approve, collect, DAY, runOf, shop } from "../fixtures/run.ts";
import { agentStep, isAgentError, workflowTool } from "../index.ts";

const inputSchema = z.object({});
const refund = (id: string, amount: number) => call(id, "refund", { amount });

describe("an agent that loses a race", () => {
  it("stops, tools and all", async () => {
    const signals: AbortSignal[] = [];
    const started = Promise.withResolvers<void>();
    const pay = tool({
      inputSchema,
      execute: (_, { abortSignal }) =>
        new Promise<string>((resolve) => {
          signals.push(abortSignal as AbortSignal);
          abortSignal?.addEventListener("abort", () => resolve("Paid."));
          started.resolve();
        }),
    });
    const model = modelOf(() => [call("a", "pay")]);
    const run = runOf(async (ctx) => {
      const agent = (arm: typeof ctx) => agentStep(arm, "agent", { model, tools: { pay }, prompt: "" });
      const { key } = await ctx.race({ agent, stop: ctx.waitForEvent("stop") });
      await ctx.sleep("1d");
      return key;
    });
    const pass = run.pass();
    await started.promise;
    await deliverEvent(run.store, run.runId, "stop");
    await pass;
    run.clock.ms += DAY;
    expect((await run.pass()).output).toBe("stop");
    expect([signals.map(({ aborted }) => aborted), model.doGenerateCalls.length]).toEqual([[true], 1]);
  });

  it("can no longer be approved, and lets the next agent of its name ask", async () => {
    const { ran, tools } = shop();
    const run = runOf(async (ctx) => {
      const agent = (arm: typeof ctx, amount: number) =>
        agentStep(arm, "agent", { model: scripted([refund("a", amount)]), tools, prompt: "" });
      await ctx.race({ agent: (arm) => agent(arm, 100), stop: ctx.waitForEvent("stop") });
      await agent(ctx, 9900);
    });
    await run.pass();
    const [stale] = (await listApprovals(run.store)).approvals;
    await deliverEvent(run.store, run.runId, "stop");
    await run.deliver([approve("a")]);
    await run.pass();
    await expect(decideApproval(run.store, stale?.id as string, { approved: true, by: "ann" })).rejects.toMatchObject({
      problem: { status: 409 },
    });
    expect([ran, (await listApprovals(run.store)).approvals]).toMatchObject([[], [{ input: { amount: 9900 } }]]);
  });
});

describe("workflowTool", () => {
  it("waits, retries, asks for approval and runs a sub-agent, across replays", async () => {
    const log: unknown[] = [];
    const ship = workflowTool({
      inputSchema: z.object({ on: z.iso.date().transform((day) => new Date(day)) }),
      async execute({ on }, { ctx, idempotencyKey }) {
        await ctx.sleepUntil(on);
        await ctx.step(
          "book",
          ({ attempt }) => (attempt < 2 ? Promise.reject(new Error("Busy")) : log.push(idempotencyKey)),
          { retries: 1 },
        );
        const { by } = await requestApproval(ctx, "ship", { title: "Ship?" });
        await ctx.step("confirm", () => log.push(idempotencyKey));
        return { by, note: (await agentStep(ctx, "writer", { model: scripted(), prompt: "" })).text };
      },
    });
    const model = scripted([call("a", "ship", { on: "2030-01-02" })]);
    const run = agentRun({ model, tools: { ship }, prompt: "" });
    expect(await run.pass()).toEqual({ status: "sleeping", wakeAt: "2030-01-02T00:00:00.000Z" });
    run.clock.ms += DAY;
    await run.pass();
    await decideApproval(run.store, (await listApprovals(run.store)).approvals[0]?.id as string, {
      approved: true,
      by: "ann",
    });
    expect((await run.pass()).status).toBe("completed");
    expect(outputsSeenBy(model).a).toEqual({ type: "json", value: { by: "ann", note: "Done." } });
    expect([log.length, new Set(log).size]).toEqual([2, 1]);
  });

  it("compensates its own steps and no others, and its error goes to the model", async () => {
    const undone: string[] = [];
    const book = workflowTool({
      inputSchema,
      async execute(_, { ctx }) {
        await ctx.step("hotel", () => 1, { compensate: () => undone.push("hotel") });
        return ctx
          .step("flight", () => Promise.reject(new RangeError("Sold out.")))
          .catch(async (error: unknown) => {
            await ctx.compensate();
            throw error;
          });
      },
    });
    const model = scripted([call("a", "book")]);
    const run = runOf(async (ctx) => {
      await ctx.step("deposit", () => 1, { compensate: () => undone.push("deposit") });
      await agentStep(ctx, "agent", { model, tools: { book }, prompt: "" });
    });
    expect([(await run.pass()).status, undone]).toEqual(["completed", ["hotel"]]);
    expect(outputsSeenBy(model).a).toEqual({ type: "error-text", value: "RangeError: Sold out." });
  });

  it("runs only after its approval, with the edit", async () => {
    const paid: number[] = [];
    const tools = {
      refund: workflowTool({
        inputSchema: z.object({ amount: z.number() }),
        needsApproval: true,
        execute: ({ amount }, { ctx }) => ctx.step("pay", () => paid.push(amount)),
      }),
    };
    const run = agentRun({ model: scripted([refund("a", 5)]), tools, prompt: "" });
    expect([(await run.pass()).status, paid]).toEqual(["waiting", []]);
    await run.decide([approve("a", { input: { amount: 4 } })]);
    expect(paid).toEqual([4]);
  });
});

it("a plain tool that calls ctx fails the run, even if it catches the refusal, and retryRun runs the mended tool", async () => {
  let isMended = false;
  const model = scripted([call("a", "notify")]);
  const run = runOf((ctx) => {
    const execute = async () => {
      try {
        return isMended ? "Sent." : await ctx.step("email", () => "Sent.");
      } catch {
        return "Could not send.";
      }
    };
    return agentStep(ctx, "agent", { model, tools: { notify: tool({ inputSchema, execute }) }, prompt: "" });
  });
  expect((await run.pass()).error?.detail).toMatch(/ctx\.step.*workflowTool/s);
  expect(model.doGenerateCalls).toHaveLength(1);
  isMended = true;
  await retryRun(run.store, run.runId);
  await run.pass();
  expect(outputsSeenBy(model).a).toEqual({ type: "text", value: "Sent." });
});

it("an agent's error carries the messages so far, so a fallback does not refund again", async () => {
  const { ran, tools } = shop();
  const decide = (turn: number) => (turn === 0 ? [refund("a", 30)] : [say("Refunded.")]);
  const failing = modelOf((turn) => (turn === 0 ? decide(0) : Promise.reject(providerError(400))));
  const options = { tools, toolApproval: { refund: "approved" } } as const;
  const run = runOf(async (ctx) => {
    try {
      return await agentStep(ctx, "first", { ...options, model: failing, prompt: "Refund me." });
    } catch (error) {
      if (!isAgentError(error) || error.usage?.totalTokens !== 15) throw error;
      return agentStep(ctx, "fallback", { ...options, model: modelOf(decide), messages: error.messages });
    }
  });
  expect([(await run.pass()).output?.text, ran]).toEqual(["Refunded.", ["refund 30"]]);
});

it("a call whose tool a deploy has dropped waits for it, and the check says so until the call has run", async () => {
  const { ran, tools } = shop();
  const model = scripted([refund("a", 30)]);
  const code = (has: object) => async (ctx: Parameters<typeof agentStep>[0]) => {
    await agentStep(ctx, "agent", { model, tools: has as typeof tools, prompt: "" });
    await ctx.sleep("30d");
  };
  let deployed: object = tools;
  const run = runOf((ctx) => code(deployed)(ctx));
  const problems = async () =>
    (await checkDeploy({ workflows: [workflow("test", code({}))], store: run.store })).problems.map(
      ({ message }) => message,
    );
  await run.pass();
  expect(await problems()).toEqual([expect.stringContaining('the tool "refund"')]);
  deployed = {};
  expect((await run.decide([approve("a")])).status).toBe("retrying");
  expect([await problems(), model.doGenerateCalls.length]).toEqual([[expect.stringContaining('the tool "refund"')], 1]);
  deployed = tools;
  run.clock.ms += 10_000;
  await run.pass();
  expect([ran, await problems()]).toEqual([["refund 30"], []]);
});

it("a rate spaces an agent's turns", async () => {
  const model = scripted([call("a", "lookup", { order: "1" })]);
  const run = agentRun({ model, tools: shop().tools, prompt: "", rate: defineRate("model", { limit: 1, per: "1h" }) });
  expect([(await run.pass()).wakeAt, model.doGenerateCalls.length]).toEqual([
    expect.stringMatching(/^2030-01-01T01:00/),
    1,
  ]);
});

it("with stream, the run's stream has the SDK's chunks for text, calls, decisions and results", async () => {
  const model = scripted([say("One moment."), refund("a", 30), refund("b", 5)]);
  const run = agentRun({ model, tools: shop().tools, prompt: "", stream: true });
  await run.pass();
  await run.decide([approve("a", { input: { amount: 20 } })]);
  await run.decide([{ toolCallId: "b", approved: false }]);
  const chunks = (await collect(readStream<{ type: string }>(run.store, run.runId))).map(({ value }) => value);
  expect(chunks.map((chunk) => chunk?.type).join(" ")).toBe(
    "start-step text-start text-delta text-delta text-end tool-input-available tool-input-available finish-step " +
      "tool-approval-request tool-approval-request tool-input-available tool-approval-response tool-output-available " +
      "tool-approval-response tool-output-denied start-step text-start text-delta text-end finish-step",
  );
  expect(chunks).toContainEqual({ type: "tool-output-available", toolCallId: "a", output: "Refunded 20." });
});
