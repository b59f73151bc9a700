import { expect, test, vi } from "vitest";
import { defineRate, getRun, listRuns, MemoryEventStore, Scheduler, startRun } from "../../dacapo/index.ts";
import { createTestRuntime } from "../../testing/index.ts";
import { gate, reasonOf, single, world } from "../fixtures/kit.ts";
import { Event, node, RefusalReason, StartEvent, StopEvent, Workflow, WorkflowState } from "../index.ts";

class Import extends WorkflowState<{ tenant: string; isUrgent?: boolean }> {}

test("run() waits for a slot of its group, and other groups do not", async () => {
  const store = new MemoryEventStore();
  const held = gate();
  const ran: unknown[] = [];
  const imports = Workflow.make({
    name: "import",
    state: new Import(),
    group: ({ tenant }) => tenant,
    tags: ({ tenant }) => ({ tenant }),
    concurrency: { perGroup: 1 },
  })
    .setPersistence(store)
    .addNode(
      single(({ state }) => (ran.push(state.getWorkflowId()), state.getWorkflowId() === "big:1" ? held.pass() : 0)),
    );
  const run = (tenant: string, n: number) => imports.for(`${tenant}:${n}`).setState({ tenant }).run();

  const first = run("big", 1);
  await held.reached;
  const second = run("big", 2);
  await vi.waitFor(async () =>
    expect(await getRun(store, { key: "big:2" })).toMatchObject({
      heldBy: "concurrency",
      group: "big",
      tags: { tenant: "big" },
    }),
  );
  await run("small", 1);
  held.open();
  expect((await Promise.all([first, second])).map((state) => state.getStatus())).toEqual(["completed", "completed"]);
  expect(ran).toEqual(["big:1", "small:1", "big:2"]);
});

test("a run() whose waiting run a worker takes is told so, and the run is executed once", async () => {
  const store = new MemoryEventStore();
  const held = gate();
  const ran: unknown[] = [];
  const nodes = [single(({ state }) => (ran.push(state.getWorkflowId()), ran.length === 1 ? held.pass() : 0))];
  const flow = Workflow.make({ name: "one", concurrency: { total: 1 } })
    .setPersistence(store)
    .addNodes(nodes);
  const first = flow.for("a").run();
  await held.reached;
  const second = reasonOf(flow.for("b").run());
  await vi.waitFor(async () => expect(await flow.for("b").inspect()).not.toBeNull());
  await new Scheduler({ store, workflows: [flow.definition({ concurrency: { total: 2 } })] }).tick();
  held.open();
  await first;
  expect([await second, ran]).toEqual([RefusalReason.StaleAttempt, ["a", "b"]]);
});

test("workers take a graph's runs by the priority that their state gives them", async () => {
  const store = new MemoryEventStore();
  const ran: unknown[] = [];
  const imports = Workflow.make({
    name: "import",
    state: new Import({ tenant: "t" }),
    priority: ({ isUrgent }) => (isUrgent ? 1 : 0),
  }).addNode(single(({ state }) => ran.push(state.getWorkflowId())));
  await startRun({ store, ...(await imports.for("plain").prepare()) });
  await startRun({ store, ...(await imports.for("urgent").setState({ isUrgent: true }).prepare()) });
  await new Scheduler({ store, workflows: [imports.definition()], concurrency: 1 }).tick();
  expect(ran).toEqual(["urgent", "plain"]);
});

class Charge extends Event("charge")<{ account: string }> {}

test("a node's rate spaces its runs, for each key apart", async () => {
  const t = createTestRuntime();
  const stripe = defineRate("stripe", { limit: 1, per: "1m" });
  const began = t.now();
  const charged: [string, number][] = [];
  const graph = Workflow.make({ name: "charge" }).addNodes([
    node(
      "pick",
      { on: StartEvent, emits: [Charge] },
      (_, { state }) => new Charge({ account: state.get("account", "") }),
    ),
    node("charge", { on: Charge, emits: [StopEvent], rate: ({ account }) => stripe.for(account) }, ({ account }) => {
      charged.push([account, t.now() - began]);
      return new StopEvent();
    }),
  ]);
  const definition = graph.definition();
  for (const account of ["a", "a", "b"]) await t.start(definition, { account });
  await t.advance("5m");
  expect(charged).toEqual([
    ["a", 0],
    ["b", 0],
    ["a", 60_000],
  ]);
});

test("run() waits out a node's rate, and the run is not shown as suspended meanwhile", async () => {
  const clock = { ahead: 0, now: () => Date.now() + clock.ahead };
  const { flow, store } = world(() => new MemoryEventStore({ clock }));
  const rate = defineRate("mail", { limit: 1, per: "1h" });
  const mail = node(
    "mail",
    { on: StartEvent, emits: [StopEvent], rate },
    async (_, { awaitEvent }) => new StopEvent(await awaitEvent("go")),
  );
  await flow(mail).run();
  const resumed = flow(mail).resume({});
  await vi.waitFor(async () => expect((await getRun(store, { key: "w" }))?.heldBy).toBe("rate"));
  expect((await flow(mail).inspect())?.status).toBe("running");
  clock.ahead = 3_600_000;
  expect((await resumed).getStatus()).toBe("completed");
});

test("a definition takes a schedule, a debounce and onFailure, which get the state's data", async () => {
  const ran: unknown[] = [];
  const graph = (name: string) =>
    Workflow.make({ name, state: { doc: "seed" } }).addNode(
      single(({ state }) => {
        ran.push(state.all());
        if (name === "nightly") throw new Error("No disk.");
      }),
    );
  const nightly = graph("nightly").definition({
    schedule: { cron: "0 3 * * *", input: { kind: "full" } },
    onFailure: async (ctx, { input }) => ctx.step("page", () => ran.push(["failed", input])),
  });
  const index = graph("index").definition({ debounce: { by: ({ doc }) => String(doc), period: "30s" } });
  const t = createTestRuntime({ workflows: [nightly], now: "2030-01-01T00:00:00Z" });
  for (const version of [1, 2]) await t.start(index, { version });
  await t.advance("4h");
  const full = { doc: "seed", kind: "full" };
  expect(ran).toEqual([{ doc: "seed", version: 2 }, full, ["failed", full]]);
  expect((await listRuns(t.store, { workflow: "nightly" })).runs).toHaveLength(1);
});

test("bad flow options are refused before a run is stored", async () => {
  const store = new MemoryEventStore();
  const flow = Workflow.make({ workflowId: "w", concurrency: { total: 0 } })
    .setPersistence(store)
    .addNode(single(() => 1));
  await expect(flow.run()).rejects.toThrow(/concurrency.total/);
  expect(() => Workflow.make({ schedule: {} } as never)).toThrow(/no option "schedule"/);
  expect(() => node("n", { on: StartEvent, emits: [StopEvent], rate: 5 as never }, () => new StopEvent())).toThrow(
    /defineRate/,
  );
  expect((await listRuns(store)).runs).toEqual([]);
});
