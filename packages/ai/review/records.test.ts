import { type ToolSet, tool } from "ai";
import * as fc from "fast-check";
import { describe, expect, it } from "vitest";
import { z } from "zod";
import { type Decision, decideApproval, listApprovals } from "../../approvals/index.ts";
import { type EventStore, MemoryEventStore } from "../../dacapo/index.ts";
import { seeded } from "../../dev/seed.ts";
import { type ApprovalRequest, StartEvent, StopEvent, Workflow } from "../../graph/index.ts";
import { call, type Part, scripted } from "../fixtures/model.ts";
import { agentRun, approve, DAY, shop } from "../fixtures/run.ts";
import { type AgentOptions, agentNode } from "../index.ts";

type Options = Partial<AgentOptions> & { tools: ToolSet };
const refund = (id: string, amount: number) => call(id, "refund", { amount });

function inbox(store: EventStore) {
  const open = async () => (await listApprovals(store)).approvals;
  const decide = (id: string | undefined, decision: Partial<Decision> = {}) =>
    decideApproval(store, id as string, { approved: true, by: "ann", ...decision });
  return { open, decide, ids: async () => (await open()).map(({ id }) => id) };
}

async function inWorkflow(turns: Part[][], options: Options) {
  const run = agentRun({ model: scripted(...turns), prompt: "", ...options } as AgentOptions);
  await run.pass();
  const answerAsReleased = (id: string) => run.deliver([approve(id)], 0, "bob");
  return { ...inbox(run.store), clock: run.clock, work: async () => void (await run.pass()), answerAsReleased };
}

async function inGraph(turns: Part[][], options: Options) {
  const clock = { ms: Date.UTC(2030, 0, 1), now: () => clock.ms };
  const store = new MemoryEventStore({ clock });
  const model = scripted(...turns);
  const agent = () => ({ model, prompt: "", ...options }) as AgentOptions;
  const flow = Workflow.make({ name: "graph", workflowId: "w" })
    .setPersistence(store)
    .retainCompletionUntilAcknowledged()
    .addNode(agentNode("agent", { on: StartEvent, emits: [StopEvent], agent, done: () => new StopEvent() }));
  await flow.run();
  const answerAsReleased = (id: string) => flow.resume({ [id]: "approve" });
  return { ...inbox(store), clock, flow, work: async () => void (await flow.resume()), answerAsReleased };
}

describe.each([
  ["agentStep", inWorkflow],
  ["agentNode", inGraph],
])("the calls of %s as approvals", (_, asked) => {
  it("keep their ids while their siblings are decided, in any order and whenever the worker runs", async () => {
    const decisions = fc.tuple(
      fc.shuffledSubarray([0, 1, 2], { minLength: 3 }),
      fc.array(fc.tuple(fc.boolean(), fc.boolean(), fc.boolean()), { minLength: 3, maxLength: 3 }),
    );
    const property = fc.asyncProperty(decisions, async ([order, choices]) => {
      const { ran, tools } = shop();
      const { ids, decide, work } = await asked([[refund("a", 1), refund("b", 2), refund("c", 3)]], { tools });
      const all = await ids();
      const paid: string[] = [];
      for (const [step, at] of order.entries()) {
        const [approved, isEdit, worksNow] = choices[step] as [boolean, boolean, boolean];
        const amount = (at + 1) * (isEdit ? 10 : 1);
        expect(await decide(all[at], { approved, input: { amount } })).toEqual({ status: "accepted" });
        if (approved) paid.push(`refund ${amount}`);
        if (worksNow) await work();
        expect(await ids()).toEqual(all.filter((_id, each) => order.indexOf(each) > step));
        expect(await decide(all[at], { approved, input: { amount } })).toEqual({ status: "duplicate" });
      }
      await work();
      expect(ran.toSorted()).toEqual(paid.toSorted());
    });
    await fc.assert(property, { ...seeded(), numRuns: 12 });
  });

  it("are not approved by a dialog that showed an earlier call of the same id", async () => {
    const { ran, tools } = shop();
    const { open, ids, decide, work } = await asked([[refund("a", 100)], [refund("a", 9900)]], { tools });
    const [stale] = await ids();
    await decide(stale);
    await work();
    await expect(decide(stale, { by: "bob" })).rejects.toThrow(/already decided by "ann"/);
    await work();
    expect([ran, await open()]).toMatchObject([["refund 100"], [{ title: "refund", input: { amount: 9900 } }]]);
  });

  it.each([25, 5000])("show the form that an edit takes, and transform an edit to %i once", async (amount) => {
    const paid: number[] = [];
    const inputSchema = z.object({ amount: z.number().transform((euros) => euros * 100) });
    const tools = { refund: tool({ inputSchema, needsApproval: true, execute: (input) => paid.push(input.amount) }) };
    const { open, decide, work } = await asked([[refund("a", 50)]], { tools });
    const [approval] = await open();
    expect(approval).toMatchObject({ input: { amount: 50 }, parsedInput: { amount: 5000 } });
    await expect(decide(approval?.id, { input: { amount: "25" } })).rejects.toMatchObject({ problem: { status: 422 } });
    await decide(approval?.id, { input: { amount } });
    await work();
    expect(paid).toEqual([amount * 100]);
  });

  it("are asked again under a new id when toolApproval denies the edit", async () => {
    const { ran, tools } = shop();
    const toolApproval = { refund: ({ amount }: { amount: number }) => (amount > 100 ? "denied" : "user-approval") };
    const { open, ids, decide, work } = await asked([[refund("a", 1)]], { tools, toolApproval } as Options);
    const [first] = await ids();
    await decide(first, { input: { amount: 101 } });
    await work();
    const [second] = await open();
    expect([second?.id === first, second?.refused]).toEqual([false, expect.stringMatching(/denies the edit/)]);
    await decide(second?.id);
    await work();
    expect(ran).toEqual(["refund 1"]);
  });

  it("run if they were approved in time, though a sibling expires", async () => {
    const { ran, tools } = shop();
    const { ids, decide, work, clock } = await asked([[refund("a", 1), refund("b", 2)]], {
      tools,
      approvalTimeout: "7d",
    });
    const [a, b] = await ids();
    await decide(a);
    clock.ms += 7 * DAY;
    await expect(decide(b)).rejects.toThrow(/expired/);
    await work();
    expect(ran).toEqual(["refund 1"]);
  });

  it("are the records that the released way decides, and the first decision stands", async () => {
    const { ran, tools } = shop();
    const { ids, decide, work, answerAsReleased } = await asked([[refund("a", 1), refund("b", 2)]], { tools });
    const [a, b] = await ids();
    await decide(a, { approved: false });
    await answerAsReleased("b");
    await expect(decide(b, { approved: false })).rejects.toThrow(/already decided by/);
    await work();
    expect([ran, await ids()]).toEqual([["refund 2"], []]);
  });
});

it("takes a sibling's decision while the worker is checking an edit", async () => {
  const paid: number[] = [];
  const [checking, checked] = [Promise.withResolvers<void>(), Promise.withResolvers<boolean>()];
  const amount = z.number().refine(async (n) => n !== 10 || (checking.resolve(), checked.promise));
  const tools = {
    refund: tool({
      inputSchema: z.object({ amount }),
      needsApproval: true,
      execute: (input) => paid.push(input.amount),
    }),
  };
  const { ids, decide, work } = await inWorkflow([[refund("a", 1), refund("b", 2)]], { tools });
  const [a, b] = await ids();
  await decide(a, { input: { amount: 10 } });
  const working = work();
  await checking.promise;
  expect(await decide(b)).toEqual({ status: "accepted" });
  checked.resolve(true);
  await working;
  expect(paid.toSorted((x, y) => x - y)).toEqual([2, 10]);
});

it("under agentNode, a repeated resume approves no later call of the same id", async () => {
  const { ran, tools } = shop();
  const { flow } = await inGraph([[refund("a", 100)], [refund("a", 9900)]], { tools });
  await flow.resume({ a: "approve" });
  const [action] = ((await flow.resume({ a: "approve" })).getInterruptRequest() as ApprovalRequest).actions;
  await expect(flow.submitApprovalDecisions({ a: "approve" }).run()).rejects.toThrow(/"a" is not asked about/);
  expect([ran, action?.inputs]).toEqual([["refund 100"], { amount: 9900 }]);
  await flow.submitApprovalDecisions({ [action?.id as string]: "approve" }).run();
  expect(ran).toEqual(["refund 100", "refund 9900"]);
});
