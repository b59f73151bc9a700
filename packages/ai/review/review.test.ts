import { dynamicTool, jsonSchema, tool } from "ai";
import * as fc from "fast-check";
import { describe, expect, it } from "vitest";
import { z } from "zod";
import { getRun, listRuns } from "../../dacapo/index.ts";
import { seeded } from "../../dev/seed.ts";
import { call, outputsSeenBy, type Part, scripted } from "../fixtures/model.ts";
import { agentRun, approve, DAY, deny, runOf, shop } from "../fixtures/run.ts";
import { type AgentOptions, agentStep } from "../index.ts";

const refund = (id: string, amount: number) => call(id, "refund", { amount });

async function parked(turns: Part[][], options: Partial<AgentOptions> = {}) {
  const { ran, tools } = shop();
  const model = scripted(...turns);
  const run = agentRun({ model, tools, prompt: "Refund me.", ...options } as AgentOptions);
  return { ...run, ran, model, outcome: await run.pass() };
}

describe("a call that needs approval", () => {
  it("parks the run, shows in the inbox, and holds up no other call", async () => {
    const { outcome, ran, store, runId } = await parked([[refund("a", 30), call("b", "lookup", { order: "7" })]]);
    expect(outcome).toEqual({ status: "waiting", eventName: "agent[0]:approvals" });
    expect(ran).toEqual(["lookup 7"]);
    const calls = [{ toolCallId: "a", toolName: "refund", input: { amount: 30 } }];
    const meta = { kind: "approval", source: "agent", agent: "agent", round: 0, calls };
    expect((await getRun(store, runId))?.waits).toMatchObject([{ name: "agent[0]:approvals", until: null }]);
    const { runs } = await listRuns(store, { waitKind: "approval" });
    expect(runs.flatMap(({ waits }) => waits.map((wait) => wait.meta))).toEqual([meta]);
  });

  it("runs weeks later, once, and the log says who approved it and when", async () => {
    const { clock, deliver, pass, ran, model, history } = await parked([[refund("a", 30)]]);
    clock.ms += 21 * DAY;
    await deliver([approve("a")], 0, "finance");
    expect(await pass()).toMatchObject({ status: "completed", output: { text: "Done.", rounds: 1 } });
    expect(ran).toEqual(["refund 30"]);
    expect(model.doGenerateCalls).toHaveLength(2);
    expect((await history()).filter(({ type }) => type === "event-received")).toMatchObject([
      { at: "2030-01-22T00:00:00.000Z", data: { by: "finance", payload: [approve("a")] } },
    ]);
  });

  it("tells the model of a denial and its reason", async () => {
    const { decide, ran, model } = await parked([[refund("a", 30)]]);
    await decide([deny("a", "Outside the return window.")]);
    expect(ran).toEqual([]);
    expect(outputsSeenBy(model)).toEqual({ a: { type: "execution-denied", reason: "Outside the return window." } });
  });

  it("starts when it is approved, while others are still open", async () => {
    const { decide, ran, meta } = await parked([[refund("a", 1), refund("b", 2)]]);
    expect((await decide([approve("b")])).status).toBe("waiting");
    expect(ran).toEqual(["refund 2"]);
    expect((await meta()).calls.map(({ toolCallId }) => toolCallId)).toEqual(["a"]);
  });

  it("counts as rounds only the turns that asked", async () => {
    const lookup = call("l", "lookup", { order: "7" });
    const { outcome, decide } = await parked([[lookup], [refund("a", 1)], [lookup], [refund("a", 2)]]);
    expect(outcome.eventName).toBe("agent[0]:approvals");
    expect((await decide([approve("a")])).eventName).toBe("agent[1]:approvals");
    expect((await decide([approve("a")], 0)).status).toBe("waiting");
    expect(await decide([approve("a")], 1)).toMatchObject({ output: { turns: 5, rounds: 2 } });
  });

  it("keeps the first decision, however decisions are ordered, grouped and repeated", async () => {
    const ids = ["a", "b", "c"];
    const decision = fc.record({ toolCallId: fc.constantFrom(...ids, "unknown"), approved: fc.boolean() });
    const deliveries = fc.array(fc.tuple(fc.array(decision, { maxLength: 4 }), fc.boolean()), { maxLength: 6 });
    const property = fc.asyncProperty(deliveries, async (given) => {
      const { deliver, pass, ran, model } = await parked([ids.map((id, index) => refund(id, index + 1))]);
      const all = [...given, [ids.map((toolCallId) => ({ toolCallId, approved: false })), true] as const];
      for (const [decisions, runsNow] of all) {
        await deliver(decisions);
        if (runsNow && (await pass()).status === "completed") break;
      }
      const first = ids.map((id) => all.flatMap(([each]) => each).find(({ toolCallId }) => toolCallId === id));
      expect(ran.toSorted()).toEqual(first.flatMap((each, index) => (each?.approved ? [`refund ${index + 1}`] : [])));
      expect(Object.keys(outputsSeenBy(model))).toEqual(ids);
    });
    await fc.assert(property, { ...seeded(), numRuns: 40 });
  });

  it.each([false, true])("is told from another call with the same id (streamed: %s)", async (isStreamed) => {
    const { meta, decide, ran } = await parked([[refund("a", 1), refund("a", 900)]], {
      onText: isStreamed ? () => {} : undefined,
      toolApproval: { refund: ({ amount }) => (amount > 100 ? "user-approval" : "approved") },
    });
    expect((await meta()).calls).toMatchObject([{ toolCallId: "a_2", input: { amount: 900 } }]);
    expect((await decide([approve("a")])).status).toBe("waiting");
    expect(ran).toEqual(["refund 1"]);
  });

  it("is not approved by a second click on an earlier agent's call of the same name and id", async () => {
    const { ran, tools } = shop();
    const run = runOf(async (ctx) => {
      for (const amount of [1, 900]) {
        await agentStep(ctx, "agent", { model: scripted([refund("a", amount)]), tools, prompt: "" });
      }
    });
    await run.pass();
    await run.deliver([approve("a")]);
    expect((await run.decide([approve("a")])).status).toBe("waiting");
    expect(ran).toEqual(["refund 1"]);
    expect((await run.decide([approve("a")])).status).toBe("completed");
    expect(ran).toEqual(["refund 1", "refund 900"]);
  });

  it("gets its own decision when agents run side by side", async () => {
    const { ran, tools } = shop();
    const run = runOf((ctx) =>
      Promise.all([1, 2].map((n) => agentStep(ctx, "agent", { model: scripted([refund("a", n)]), tools, prompt: "" }))),
    );
    await run.pass();
    const shown = (await run.meta()).calls[0]?.input as { amount: number };
    await run.decide([approve("a")]);
    expect((await run.decide([deny("a")])).status).toBe("completed");
    expect(ran).toEqual([`refund ${shown.amount}`]);
  });
});

describe("a bad decision", () => {
  it.each<[unknown, RegExp]>([
    [null, /no decision/],
    ["yes", /no decision/],
    [[], /no decision/],
    [approve("a"), /Deliver an array/],
    [[null, 7, {}], /names no toolCallId/],
    [[approve("__proto__")], /"__proto__" is unknown/],
    [[{ toolCallId: "a" }], /neither approves nor denies/],
    [[{ toolCallId: "a", approved: "false" }], /neither approves nor denies/],
    [[approve("a", { reason: 7 })], /reason must be text/],
    [[approve("a", { args: { amount: 1 } })], /no field "args"/],
    [[approve("a", { rawInput: { amount: 1 } })], /edit goes in input/],
    [[approve("a", { toolName: "lookup" })], /cannot be changed/],
    [[approve("a", { input: { amount: -1 } })], /fails the tool's schema: amount: /],
    [[approve("a", { input: null })], /fails the tool's schema/],
  ])("%j leaves the call open, and says why", async (payload, why) => {
    const { decide, ran, meta } = await parked([[refund("a", 30)]]);
    expect((await decide(payload)).status).toBe("waiting");
    const { calls, refused } = await meta();
    expect(calls).toMatchObject([{ toolCallId: "a", input: { amount: 30 } }]);
    expect(calls[0]?.refused ?? refused).toMatch(why);
    expect(ran).toEqual([]);
    expect((await decide([{ ...calls[0], approved: true }])).status).toBe("completed");
    expect(ran).toEqual(["refund 30"]);
  });

  it("does not spoil the good ones beside it", async () => {
    const { decide, ran } = await parked([[refund("a", 1), refund("b", 2)]]);
    const outcome = await decide([7, approve("a", { input: {} }), approve("b"), deny("a"), approve("a")]);
    expect([outcome.status, ran]).toEqual(["completed", ["refund 2"]]);
  });
});

describe("approvalTimeout", () => {
  it("denies what is open at the deadline, which no delivery moves", async () => {
    const run = await parked([[refund("a", 1), refund("b", 2)]], { approvalTimeout: "7d" });
    run.clock.ms += 6 * DAY;
    expect(await run.decide([approve("a"), "junk"])).toMatchObject({ wakeAt: "2030-01-08T00:00:00.000Z" });
    run.clock.ms += DAY;
    expect((await run.pass()).status).toBe("completed");
    expect(run.ran).toEqual(["refund 1"]);
    expect(outputsSeenBy(run.model).b).toEqual({
      type: "execution-denied",
      reason: expect.stringMatching(/timed out/),
    });
  });

  it("goes by when a decision arrived, not by when a worker got to it", async () => {
    const run = await parked([[refund("a", 1), refund("b", 2), refund("c", 3)]], { approvalTimeout: "7d" });
    await run.deliver([approve("a", { input: { amount: 10 } })]);
    await run.deliver([approve("b")]);
    run.clock.ms += 8 * DAY;
    expect((await run.decide([approve("c")])).status).toBe("completed");
    expect(run.ran).toEqual(["refund 10", "refund 2"]);
  });
});

describe("what runs", () => {
  async function asked(inputSchema: () => Parameters<typeof dynamicTool>[0]["inputSchema"], input: unknown) {
    const ran: unknown[] = [];
    const model = scripted([call("a", "pay", input)]);
    const pay = () => dynamicTool({ inputSchema: inputSchema(), needsApproval: true, execute: (got) => ran.push(got) });
    const run = agentRun(() => ({ model, prompt: "", tools: { pay: pay() } }));
    await run.pass();
    return { ...run, ran, model };
  }

  it("is the edit, and the model sees the call as it ran", async () => {
    const { decide, ran, model } = await parked([[refund("a", 30)]]);
    await decide([approve("a", { input: { amount: 20 } })]);
    expect(ran).toEqual(["refund 20"]);
    expect(model.doGenerateCalls[1]?.prompt[1]?.content).toMatchObject([{ input: { amount: 20 } }]);
  });

  it.each([
    [undefined, 500n],
    [{ amount: "500", on: "2030-01-01T00:00:00.000Z" }, 500n],
    [{ amount: 7, on: "2030-01-01" }, 700n],
  ])("has been through the schema's transforms once (input: %j)", async (input, amount) => {
    const schema = z.object({
      amount: z.number().transform((n) => BigInt(n * 100)),
      on: z.iso.date().transform((day) => new Date(day)),
    });
    const rawInput = { amount: 5, on: "2030-01-01" };
    const { meta, decide, ran } = await asked(() => schema, rawInput);
    expect((await meta()).calls).toMatchObject([
      { input: { amount: "500", on: "2030-01-01T00:00:00.000Z" }, rawInput },
    ]);
    await decide([approve("a", { input })]);
    expect(ran).toEqual([{ amount, on: new Date("2030-01-01") }]);
  });

  it("has the random default that the approver saw", async () => {
    const { meta, decide, ran } = await asked(
      () => z.object({ id: z.string().default(() => crypto.randomUUID()) }),
      {},
    );
    const shown = (await meta()).calls[0]?.input;
    await decide([approve("a")]);
    expect(ran).toEqual([shown]);
  });

  it.each([
    [z.number().transform((n) => n * 100), /no longer gives the input that was approved/],
    [z.number().max(1), /now refuses/],
  ])("is nothing, if a deploy has changed what the arguments mean (%#)", async (changed, why) => {
    let amount: z.ZodType = z.number();
    const { decide, ran, model } = await asked(() => z.object({ amount }), { amount: 5 });
    amount = changed;
    await decide([approve("a")]);
    expect(ran).toEqual([]);
    expect(outputsSeenBy(model).a).toEqual({ type: "error-text", value: expect.stringMatching(why) });
  });

  it("passes a bare JSON Schema, as an MCP tool has", async () => {
    const schema = jsonSchema({
      type: "object",
      properties: { amount: { type: "integer", maximum: 100 }, to: { $ref: "#/definitions/account" } },
      definitions: { account: { type: "string", pattern: "^acct_" } },
      required: ["amount"],
      additionalProperties: false,
    });
    const { decide, ran, meta } = await asked(() => schema, { amount: 5 });
    for (const input of [{}, { amount: "5" }, { amount: 101 }, { amount: 1, to: "x" }, { amount: 1, more: 1 }]) {
      await decide([approve("a", { input })]);
      expect((await meta()).calls[0]?.refused).toMatch(/schema: (?!it cannot)/);
    }
    await decide([approve("a", { input: { amount: 6, to: "acct_1" } })]);
    expect(ran).toEqual([{ amount: 6, to: "acct_1" }]);
  });

  it("may have fields that an open JSON Schema does not list", async () => {
    const { decide, ran } = await asked(
      () => jsonSchema({ type: "object", properties: { n: { type: "number" } } }),
      {},
    );
    await decide([approve("a", { input: { n: 1, note: "x" } })]);
    expect(ran).toEqual([{ n: 1, note: "x" }]);
  });

  it("is no edit that cannot be checked", async () => {
    const { decide, meta } = await asked(() => jsonSchema({ type: "array", contains: { type: "number" } }), [1]);
    await decide([approve("a", { input: ["x"] })]);
    expect((await meta()).calls[0]?.refused).toMatch(/cannot be checked.*validate/s);
  });

  it("still waits for its decision after a deploy that drops the rule and the timeout", async () => {
    const { ran, tools } = shop();
    let changed: Partial<AgentOptions> = { approvalTimeout: "7d" };
    const model = scripted([refund("a", 30)]);
    const run = agentRun(() => ({ model, tools, prompt: "", ...changed }) as AgentOptions);
    await run.pass();
    changed = { toolApproval: () => "approved" };
    expect(await run.decide("junk")).toMatchObject({ status: "waiting", wakeAt: "2030-01-08T00:00:00.000Z" });
    expect(ran).toEqual([]);
  });
});

describe("toolApproval", () => {
  const rule = ({ amount }: { amount: number }) =>
    amount > 500
      ? ({ type: "denied", reason: "Too much." } as const)
      : amount > 50
        ? ({ type: "user-approval", reason: "Over 50." } as const)
        : "approved";

  it.each<[string, Partial<AgentOptions>]>([
    ["by tool", { toolApproval: { refund: rule } }],
    ["as one function", { toolApproval: ({ toolCall }) => rule(toolCall.input) }],
    ["in a streamed turn", { toolApproval: { refund: rule }, onText: () => {} }],
  ])("%s approves, denies and asks, and no edit gets past it", async (_, options) => {
    const run = await parked([[refund("a", 5), refund("b", 90), refund("c", 900)]], options);
    expect((await run.meta()).calls).toMatchObject([{ toolCallId: "b", requestReason: "Over 50." }]);
    await run.decide([approve("c"), approve("b", { input: { amount: 501 } })]);
    expect((await run.meta()).calls[0]?.refused).toBe("toolApproval denies the edit: Too much.");
    await run.decide([approve("b")]);
    expect(run.ran).toEqual(["refund 5", "refund 90"]);
    expect(outputsSeenBy(run.model).c).toEqual({ type: "execution-denied", reason: "Too much." });
  });

  it.each([{ refund: true }, { refund: () => "ask" }, () => true])(
    "runs nothing on an unknown status (%#)",
    async (bad) => {
      const { outcome, ran } = await parked([[refund("a", 5)]], { toolApproval: bad as never });
      expect(outcome.error?.detail).toMatch(/toolApproval gave .* for "refund"/);
      expect(ran).toEqual([]);
    },
  );

  it("is not needed for a needsApproval function, which is asked once", async () => {
    const asked: number[] = [];
    const needsApproval = async ({ amount }: { amount: number }) => (asked.push(amount), amount > 50);
    const tools = { refund: tool({ inputSchema: z.object({ amount: z.number() }), needsApproval, execute: () => "" }) };
    const { meta, decide } = await parked([[refund("a", 5), refund("b", 90)]], { tools });
    expect((await meta()).calls).toMatchObject([{ toolCallId: "b" }]);
    expect((await decide([approve("b")])).status).toBe("completed");
    expect(asked).toEqual([5, 90]);
  });
});

it.each([
  [true, undefined],
  [false, undefined],
  [true, () => {}],
])("answers a provider's own request for approval (approved: %s, onText: %s)", async (approved, onText) => {
  const { decide, meta, model } = await parked(
    [
      [
        call("a", "mcp.delete", { id: 1 }, { providerExecuted: true, dynamic: true }),
        { type: "tool-approval-request", approvalId: "theirs", toolCallId: "a" },
      ],
    ],
    { onText },
  );
  await decide([approve("a", { input: { id: 2 } })]);
  expect((await meta()).calls).toMatchObject([{ toolName: "mcp.delete", refused: expect.stringMatching(/provider/) }]);
  expect((await decide([{ toolCallId: "a", approved }])).status).toBe("completed");
  expect((onText ? model.doStreamCalls : model.doGenerateCalls)[1]?.prompt.at(-1)?.content).toMatchObject([
    { type: "tool-approval-response", approvalId: "theirs", approved },
    ...(approved ? [] : [{ output: { type: "execution-denied" } }]),
  ]);
});
