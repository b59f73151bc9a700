import { tool } from "ai";
import { expect, it } from "vitest";
import { z } from "zod";
import { listRuns, MemoryEventStore } from "../dacapo/index.ts";
import {
  type ApprovalRequest,
  Event,
  ExecutionRequest,
  node,
  SleepUntilRequest,
  StartEvent,
  StopEvent,
  Workflow,
  type WorkflowState,
} from "../graph/index.ts";
import { call, modelOf, outputsSeenBy, providerError, say, scripted } from "./fixtures/model.ts";
import { DAY, shop } from "./fixtures/run.ts";
import { type AgentOptions, agentNode } from "./index.ts";

class Asked extends Event("asked")<{ question: string }> {}

/** The agent is visited `visits` times. Each `run` builds the graph anew, as another process would. */
function graphOf(options: Omit<AgentOptions, "prompt" | "messages">, visits = 1) {
  const clock = { ahead: 0, now: () => Date.now() + clock.ahead };
  const store = new MemoryEventStore({ clock });
  const nodes = [
    node("greet", { on: StartEvent, emits: [Asked] }, () => new Asked({ question: "Refund me." })),
    agentNode("agent", {
      on: Asked,
      emits: [Asked, StopEvent],
      agent: ({ question }) => ({ ...options, prompt: question }),
      done: ({ text }, { state }, event) =>
        state.append("replies", text).get<string[]>("replies").length < visits ? event : new StopEvent(),
    }),
  ];
  const run = (request?: ExecutionRequest) =>
    Workflow.make({ name: "graph", workflowId: "w" }).setPersistence(store).addNodes(nodes).run(request);
  return { store, clock, run, answer: (payload?: unknown) => run(ExecutionRequest.resume(payload)) };
}

const refund = (id: string, amount: number) => call(id, "refund", { amount });
const actionsOf = (state: WorkflowState) => (state.getInterruptRequest() as ApprovalRequest).actions;

it("asks with an ApprovalRequest, takes answers one at a time, and repeats nothing", async () => {
  const { ran, tools } = shop();
  const model = scripted([refund("a", 1), call("l", "lookup", { order: "7" }), refund("b", 2), refund("c", 3)]);
  const { run, answer, store } = graphOf({ model, tools });
  expect(actionsOf(await run())).toMatchObject([
    { id: "a", name: "refund", inputs: { amount: 1 } },
    { id: "b" },
    { id: "c" },
  ]);
  expect(ran).toEqual(["lookup 7"]);
  expect((await listRuns(store, { waitKind: "approval" })).runs).toHaveLength(1);

  expect(actionsOf(await answer({ c: "approve", a: ["edit", { amount: -1 }], b: "yes", x: "approve" }))).toMatchObject([
    { id: "a", feedback: expect.stringMatching(/fails the tool's schema/) },
    { id: "b", feedback: expect.stringMatching(/neither approves nor denies.*"approve"/) },
  ]);
  expect(ran).toEqual(["lookup 7", "refund 3"]);

  const state = await answer({ a: ["edit", { amount: 10 }], b: ["reject", "No."], c: "reject" });
  expect(state.get("replies")).toEqual(["Done."]);
  expect([ran, model.doGenerateCalls.length]).toEqual([["lookup 7", "refund 3", "refund 10"], 2]);
  expect(outputsSeenBy(model)).toMatchObject({ b: { type: "execution-denied", reason: "No." }, c: { type: "text" } });
});

it("asks afresh at each visit, with keys of its own, whatever the call's id", async () => {
  const keys = new Set();
  const pay = tool({
    inputSchema: z.object({}),
    needsApproval: true,
    execute: (_, { idempotencyKey }) => keys.add(idempotencyKey).size,
  });
  const { run, answer } = graphOf({ model: scripted([call("x".repeat(600), "pay")]), tools: { pay } }, 2);
  const approval = { [actionsOf(await run())[0]?.id as string]: "approve" };
  expect([(await answer(approval)).isInterrupted(), keys.size]).toEqual([true, 1]);
  const askedAgain = await answer(approval);
  expect([askedAgain.isInterrupted(), keys.size]).toEqual([true, 1]);
  const second = { [actionsOf(askedAgain)[0]?.id as string]: "approve" };
  expect([(await answer(second)).isInterrupted(), keys.size]).toEqual([false, 2]);
});

it("denies at approvalTimeout", async () => {
  const { ran, tools } = shop();
  const model = scripted([refund("a", 1)]);
  const { run, answer, clock } = graphOf({ model, tools, approvalTimeout: "7d" });
  await run();
  clock.ahead = 8 * DAY;
  expect([(await answer()).get("replies"), ran]).toEqual([["Done."], []]);
  expect(outputsSeenBy(model).a).toMatchObject({ type: "execution-denied" });
});

it("sleeps out a Retry-After, and goes on from a failed turn when it is run again", async () => {
  const { ran, tools } = shop();
  const errors = [providerError(429, { "retry-after": "3600" }), providerError(400)];
  const model = modelOf((turn) => {
    if (turn === 0) return [call("l", "lookup", { order: "7" })];
    if (errors.length > 0) throw errors.shift();
    return [say("Done.")];
  });
  const { run, answer, clock } = graphOf({ model, tools });
  const earliest = Date.now() + 3_600_000;
  const request = (await run()).getInterruptRequest();
  expect(request instanceof SleepUntilRequest && +request.wakeAt).toBeGreaterThanOrEqual(earliest);
  clock.ahead = DAY;
  await expect(answer()).rejects.toThrow("Status 400");
  expect((await run()).get("replies")).toEqual(["Done."]);
  expect([ran, model.doGenerateCalls.length]).toEqual([["lookup 7"], 4]);
});

it("gives the model a tool's error and a tool's timeout, each once", async () => {
  let failures = 0;
  const inputSchema = z.object({});
  const tools = {
    ...shop().tools,
    fail: tool({ inputSchema, execute: (): Promise<string> => Promise.reject(new Error(`Failure ${++failures}`)) }),
    hang: tool({ inputSchema, execute: () => new Promise<string>(() => {}) }),
  };
  const failing = scripted([call("f", "fail"), refund("a", 1)]);
  const { run, answer } = graphOf({ model: failing, tools });
  await run();
  await answer({ a: "reject" });
  expect(outputsSeenBy(failing).f).toEqual({ type: "error-text", value: "Error: Failure 1" });

  const hanging = scripted([call("h", "hang")]);
  await graphOf({ model: hanging, tools, toolTimeout: 5 }).run();
  expect(outputsSeenBy(hanging).h).toEqual({ type: "error-text", value: "TimeoutError: Timed out after 5ms" });
});
