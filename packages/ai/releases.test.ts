import { createRequire } from "node:module";
import { join } from "node:path";
import { type ModelMessage, tool } from "ai";
import { expect, it, onTestFinished } from "vitest";
import { z } from "zod";
import { decideApproval, listApprovals } from "../approvals/index.ts";
import * as core from "../dacapo/index.ts";
import { installRelease, PREVIOUS_RELEASE } from "../dev/releases/install.ts";
import * as graph from "../graph/index.ts";
import { call, modelOf, say, scripted } from "./fixtures/model.ts";
import { approve, shop } from "./fixtures/run.ts";
import * as ai from "./index.ts";

const present = { ...core, ...graph, ...ai };
type Release = typeof present;
const load = createRequire(join(installRelease(PREVIOUS_RELEASE), "package.json"));
const previous: Release = Object.assign({}, ...["", "/graph", "/ai"].map((path) => load(`dacapo${path}`) as object));

const refund = (id: string, amount: number) => call(id, "refund", { amount });

function newStore(): core.EventStore {
  const store = new core.MemoryEventStore();
  onTestFinished(() => store.close());
  return store;
}

async function approveNext(store: core.EventStore, input?: object): Promise<void> {
  await decideApproval(store, (await listApprovals(store)).approvals[0]?.id as string, {
    approved: true,
    by: "ann",
    input,
  });
}

const supportGraph = (
  release: Release,
  store: core.EventStore,
  agent: (state: graph.WorkflowState) => ai.AgentOptions,
) =>
  release.Workflow.make({ name: "support", workflowId: "w" })
    .setPersistence(store)
    .addNode(
      release.agentNode("agent", {
        on: release.StartEvent,
        emits: [release.StopEvent],
        agent: (_, { state }) => agent(state),
        done: () => new release.StopEvent(),
      }),
    );

it.each([0, 1])(
  "the two releases take turns at a chat of agents, and at their approvals (first: %i)",
  async (first) => {
    const store = newStore();
    const { ran, tools } = shop();
    const model = modelOf((turn) => (turn % 2 === 0 ? [refund("a", turn + 1), refund("b", 100)] : [say("Done.")]));
    let turn = first;
    const pass = () => {
      const release = turn++ % 2 === 0 ? previous : present;
      const workflow = release.workflow("chat", async (ctx) => {
        let messages: ModelMessage[] = [];
        for (const content of ["one", "two"]) {
          ({ messages } = await release.agentStep(ctx, content, {
            model,
            tools,
            messages: [...messages, { role: "user", content }],
          }));
        }
        return messages.length;
      });
      return release.executeRun({ workflow, runId: "run", store });
    };
    for (const input of [undefined, { amount: 50 }, undefined, undefined]) {
      await pass();
      await approveNext(store, input);
    }
    expect([(await pass()).output, ran]).toEqual([8, ["refund 1", "refund 50", "refund 3", "refund 100"]]);
    expect([model.doGenerateCalls.length, model.doGenerateCalls.at(-1)?.prompt.length]).toEqual([4, 7]);
  },
);

it("a run in which the previous release told the model of a tool's call to ctx goes on", async () => {
  const store = newStore();
  const { ran, tools } = shop();
  const model = scripted([call("n", "notify")], [refund("a", 1)]);
  const pass = (release: Release) => {
    const workflow = release.workflow("support", async (ctx) => {
      const notify = tool({ inputSchema: z.object({}), execute: () => ctx.step("email", () => "sent") });
      await release.agentStep(ctx, "agent", { model, tools: { ...tools, notify }, prompt: "" });
    });
    return release.executeRun({ workflow, runId: "run", store });
  };
  await pass(previous);
  await core.deliverEvent(store, "run", ai.approvalEventName("agent", 0), [approve("a")]);
  expect([(await pass(present)).status, ran]).toEqual(["completed", ["refund 1"]]);
});

it("a node that the previous release paused keeps the ids that it showed, though the model used one twice", async () => {
  const store = newStore();
  const { ran, tools } = shop();
  const options = { model: scripted([refund("a", 1)], [refund("a", 2)], [refund("a", 3)]), tools, prompt: "" };
  await supportGraph(previous, store, () => options).run();
  await supportGraph(previous, store, () => options).resume({ a: "approve" });
  const flow = supportGraph(present, store, () => options);
  for (let clicks = 0; clicks < 2; clicks++) await flow.resume({ a: "approve" });
  expect(ran).toEqual(["refund 1", "refund 2"]);
  await approveNext(store);
  expect([(await flow.resume()).getStatus(), ran]).toEqual(["completed", ["refund 1", "refund 2", "refund 3"]]);
});

it("an edit of a call that the previous release showed as parsed is transformed once", async () => {
  const store = newStore();
  const paid: number[] = [];
  const inputSchema = z.object({ amount: z.number().transform((euros) => euros * 100) });
  const tools = { refund: tool({ inputSchema, needsApproval: true, execute: ({ amount }) => paid.push(amount) }) };
  const options = { model: scripted([refund("a", 50)]), tools, prompt: "" };
  await supportGraph(previous, store, () => options).run();
  expect((await listApprovals(store)).approvals).toMatchObject([
    { input: { amount: 50 }, parsedInput: { amount: 5000 } },
  ]);
  await approveNext(store, { amount: 25 });
  await supportGraph(present, store, () => options).resume();
  expect(paid).toEqual([2500]);
});

it("the previous release leaves alone a node whose prompt refers to the state, and sends no shortened one", async () => {
  const store = newStore();
  const { tools } = shop();
  const model = scripted([refund("a", 1)]);
  const agent = (state: graph.WorkflowState) => ({ model, tools, messages: state.get<ModelMessage[]>("messages") });
  const messages = [{ role: "user", content: "a".repeat(3000) }];
  await supportGraph(present, store, agent).setState({ messages }).run();
  await approveNext(store);
  await expect(supportGraph(previous, store, agent).resume()).rejects.toThrow(/feature-required/);
  await supportGraph(present, store, agent).resume();
  expect(model.doGenerateCalls.map(({ prompt }) => prompt.length)).toEqual([1, 3]);
});
