import { type ModelMessage, tool, type UIMessageChunk } from "ai";
import { expect, expectTypeOf, it } from "vitest";
import { z } from "zod";
import { checkDeploy, getHistory, getRun, MemoryEventStore } from "../../dacapo/index.ts";
import {
  type ApprovalRequest,
  AsyncBranchRunner,
  Event,
  type NodeContext,
  node,
  ParallelEvent,
  StartEvent,
  StopEvent,
  Workflow,
  WorkflowResources,
  WorkflowState,
} from "../../graph/index.ts";
import { createTestRuntime } from "../../testing/index.ts";
import { call, modelOf, outputsSeenBy, providerError, say, scripted } from "../fixtures/model.ts";
import { collect, shop } from "../fixtures/run.ts";
import { type AgentOptions, agentNode, workflowTool } from "../index.ts";

class Next extends Event("next") {}

const refund = (id: string, amount: number) => call(id, "refund", { amount });
const done = () => new StopEvent();

const graphOf = (options: () => object, awaitToolResults = false) =>
  Workflow.make({ name: "graph", workflowId: "w" }).addNode(
    agentNode("agent", {
      on: StartEvent,
      emits: [StopEvent],
      awaitToolResults,
      agent: () => ({ prompt: "", ...options() }) as AgentOptions,
      done,
    }),
  );

it("streams the SDK's chunks to events(), and none of them again after a pause", async () => {
  const model = scripted([say("One moment."), refund("a", 1)]);
  const flow = graphOf(() => ({ model, tools: shop().tools, stream: true }));
  const textOf = (items: unknown[]) =>
    (items as UIMessageChunk[]).map((item) => (item.type === "text-delta" ? item.delta : "")).join("");
  expect(textOf(await collect(flow.events()))).toBe("One moment.");
  const rest = await collect(flow.submitApprovalDecisions({ a: "approve" }).events());
  expect([textOf(rest), rest]).toEqual([
    "Done.",
    expect.arrayContaining([expect.objectContaining({ output: "Refunded 1." })]),
  ]);
});

it("counts its deadlines and pauses by the runtime's clock", async () => {
  const errors = [providerError(529)];
  const model = modelOf(() => (errors.length > 0 ? Promise.reject(errors.pop()) : [refund("a", 1)]));
  const t = createTestRuntime({ now: "2040-01-01T00:00:00Z" });
  const graph = graphOf(() => ({ model, tools: shop().tools, retryDelay: "10m", approvalTimeout: "7d" }));
  const { runId, wakeAt } = await t.start(graph.definition(), {});
  await t.advance("10m");
  expect([wakeAt, (await t.outcome(runId)).wakeAt]).toEqual(["2040-01-01T00:10:00.000Z", "2040-01-08T00:10:00.000Z"]);
});

it("stores a chat that keeps its messages in a typed state in linear space, across approvals", async () => {
  class Chat extends WorkflowState<{ chat: { messages: ModelMessage[] } }> {}
  async function bytesOf(length: number) {
    const store = new MemoryEventStore();
    const model = modelOf((turn) => (turn % 2 === 0 ? [refund("a", 1)] : [say(`${turn} `.padEnd(1000, "a"))]));
    const flow = Workflow.make({ name: "chat", workflowId: "w", state: new Chat({ chat: { messages: [] } }) })
      .setPersistence(store)
      .addNodes([
        node("listen", { on: StartEvent, emits: [Next], state: Chat }, async (_, { state, awaitEvent }) => {
          state.get("chat").messages.push({ role: "user", content: String(await awaitEvent("message")) });
          return new Next();
        }),
        agentNode("agent", {
          on: Next,
          emits: [StartEvent],
          state: Chat,
          agent: (_, { state }) => (
            expectTypeOf(state).toEqualTypeOf<Chat>(),
            { model, tools: shop().tools, messages: state.get("chat").messages }
          ),
          done: ({ messages }, { state }) => (state.set("chat", { messages }), new StartEvent()),
        }),
      ]);
    await flow.run();
    for (let n = 0; n < length; n++) {
      const request = (await flow.resume(`${n} `.padEnd(1000, "q"))).getInterruptRequest() as ApprovalRequest;
      await flow.resume({ [request.actions[0]?.id as string]: "approve" });
    }
    expect(model.doGenerateCalls.at(-1)?.prompt).toHaveLength(4 * length - 1);
    return JSON.stringify(await getHistory(store, (await getRun(store, { key: "w" }))?.runId as string)).length;
  }
  expect(await bytesOf(16)).toBeLessThan(2.1 * (await bytesOf(8)));
});

it("gives its callbacks the default state's type among a graph's other nodes", () => {
  Workflow.make().addNodes([
    agentNode("agent", {
      on: StartEvent,
      emits: [StopEvent],
      agent: (_, { state }) => (expectTypeOf(state).toEqualTypeOf<WorkflowState>(), { model: scripted(), prompt: "" }),
      done,
    }),
  ]);
});

it("gives the calls of branches that run at once ids of their own", async () => {
  class Both extends ParallelEvent("both") {}
  class Ask extends Event("ask")<{ amount: number }> {}
  const { ran, tools } = shop();
  const flow = Workflow.make({ workflowId: "w" })
    .setBranchRunner(new AsyncBranchRunner())
    .addNodes([
      node(
        "fork",
        { on: StartEvent, emits: [Both] },
        () => new Both({ left: new Ask({ amount: 1 }), right: new Ask({ amount: 2 }) }),
      ),
      agentNode("agent", {
        on: Ask,
        emits: [StopEvent],
        agent: ({ amount }) => ({ model: scripted([refund("a", amount)]), tools, prompt: "" }),
        done,
      }),
      node("join", { on: Both, emits: [StopEvent] }, done),
    ]);
  const [first] = ((await flow.run()).getInterruptRequest() as ApprovalRequest).actions;
  for (let clicks = 0; clicks < 2; clicks++) await flow.resume({ [first?.id as string]: "approve" });
  expect(ran).toEqual([`refund ${first?.inputs.amount as number}`]);
});

it("waits for the results of tools that run elsewhere, together or one at a time", async () => {
  const model = scripted([call("a", "locate", { precise: true }), call("b", "locate")]);
  const locate = tool({ inputSchema: z.object({ precise: z.boolean().optional() }), outputSchema: z.string() });
  const flow = graphOf(() => ({ model, tools: { locate } }), true);
  expect((await flow.run()).getInterruptRequest()?.toJSON()).toMatchObject({
    eventName: "tool_results",
    calls: [{ id: "a", name: "locate", input: { precise: true } }, { id: "b" }],
  });
  await expect(flow.submitToolResults({ a: "Oslo" as never }).run()).rejects.toThrow(/\{ result \} or \{ error \}/);
  expect((await flow.submitToolResults({ b: { error: "Refused." } }).run()).isInterrupted()).toBe(true);
  expect((await flow.submitToolResults({ a: { result: "Oslo" } }).run()).getStatus()).toBe("completed");
  expect(outputsSeenBy(model)).toEqual({
    a: { type: "text", value: "Oslo" },
    b: { type: "error-text", value: "Refused." },
  });
});

it("lets an approved call wait for a tool that a deploy has dropped", async () => {
  const { ran, tools } = shop();
  let deployed: object = tools;
  const model = scripted([refund("a", 1)]);
  const t = createTestRuntime();
  const { runId } = await t.start(graphOf(() => ({ model, tools: deployed })).definition(), {});
  deployed = {};
  await t.deliver(runId, "approval", { a: "approve" });
  await t.advance("1m");
  expect([(await t.outcome(runId)).status, model.doGenerateCalls.length]).toEqual(["sleeping", 1]);
  deployed = tools;
  await t.advance("10m");
  expect([(await t.outcome(runId)).status, ran]).toEqual(["completed", ["refund 1"]]);
});

it("lets the deploy check name a run whose open call has lost its tool, and no other", async () => {
  const { tools } = shop();
  const store = new MemoryEventStore();
  const model = scripted([refund("a", 1)]);
  const build = (toolsOf: (context: NodeContext) => unknown) =>
    Workflow.make({ name: "graph", workflowId: "w" })
      .setPersistence(store)
      .setState({ mayRefund: true })
      .setResources(() => new WorkflowResources({ tools }))
      .addNode(
        agentNode("agent", {
          on: StartEvent,
          emits: [StopEvent],
          agent: (_, context) => ({ model, prompt: "", tools: toolsOf(context) }) as AgentOptions,
          done,
        }),
      );
  const problemsOf = async (flow: Workflow) =>
    (await checkDeploy({ store, workflows: [flow.definition()] })).problems.map(({ message }) => message);
  const kept = build(({ state }) => (state.get("mayRefund") ? tools : {}));
  const dropped = build(() => ({}));
  const unknowable = [
    build(({ resources }) => ({ ...resources.get<object>("tools") })),
    build(({ state }) => (state.get("user") ? tools : {})).addGlobalMiddleware({
      before: (_node, _event, state) => state.set("user", "ada"),
    }),
  ];
  const expected = [[expect.stringContaining('the tool "refund"')], [], [], []];

  await kept.run();
  expect(await Promise.all([dropped, kept, ...unknowable].map(problemsOf))).toEqual(expected);
  await dropped.resume({ a: "approve" });
  expect(await Promise.all([dropped, kept, ...unknowable].map(problemsOf))).toEqual(expected);
  expect(model.doGenerateCalls).toHaveLength(1);
});

it("refuses a workflowTool before the model is asked", async () => {
  const model = scripted();
  const tools = { wait: workflowTool({ inputSchema: z.object({}), execute: (_, { ctx }) => ctx.sleep("1d") }) };
  await expect(graphOf(() => ({ model, tools })).run()).rejects.toThrow(/"wait" .* is a workflowTool/);
  expect(model.doGenerateCalls).toEqual([]);
});
