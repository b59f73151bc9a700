import * as S from "effect/Schema";
import { describe, expect, test } from "vitest";
import { z } from "zod";
import { listRuns, MemoryEventStore, WorkflowError } from "../../dacapo/index.ts";
import { asks, gate, Next, reasonOf, single, world } from "../fixtures/kit.ts";
import {
  AsyncBranchRunner,
  Event,
  ExecutionRequest,
  Node,
  node,
  ParallelEvent,
  ProtocolEvent,
  StartEvent,
  StopEvent,
  Workflow,
  WorkflowEnd,
  WorkflowResources,
  WorkflowState,
} from "../index.ts";

class Count extends Event("count")<{ n: number }> {}

class Begin extends Node("begin", { on: StartEvent, emits: [Count] }) {
  invoke() {
    return new Count({ n: 1 });
  }
}

const counter = (upTo: number, seen: number[] = []) =>
  node("counter", { on: Count, emits: [Count, StopEvent] }, ({ n }, { state }) => {
    seen.push(n);
    state.set("sum", state.get("sum", 0) + n);
    return n < upTo ? new Count({ n: n + 1 }) : new StopEvent(new Set(["not kept, so not JSON"]));
  });

describe("routing", () => {
  test("events lead from start to stop through class and function nodes, in a loop", async () => {
    const state = await Workflow.make({ workflowId: "w", state: new WorkflowState({ sum: 100 }) })
      .addNodes([counter(4), new Begin()])
      .run();
    expect(state.all()).toEqual({ sum: 110 });
    expect([state.getStatus(), state.getWorkflowId(), state.getExecutionAttempt()]).toEqual(["completed", "w", 1]);
    expect(state.getRunId()).toMatch(/^run_/);
  });

  test.each([
    [true, "counter"],
    [false, "other"],
  ])("a node chooses among its events (%s)", async (isHigh, expected) => {
    const router = node("router", { on: StartEvent, emits: [Count, Next] }, () =>
      isHigh ? new Count({ n: 1 }) : new Next(),
    );
    const other = node(
      "other",
      { on: Next, emits: [StopEvent] },
      (_, { state }) => (state.set("other", 1), new StopEvent()),
    );
    const state = await world().flow(router, other, counter(1)).run();
    expect(state.has("other") ? "other" : state.has("sum") && "counter").toBe(expected);
  });

  test("a run starts from the request's event, or the workflow's own", async () => {
    const flow = world().flow(counter(3));
    expect((await flow.run(ExecutionRequest.start(new Count({ n: 3 })))).get("sum")).toBe(3);
    expect((await flow.setStartEvent(new Count({ n: 2 })).run()).get("sum")).toBe(5);
  });

  test("an event comes back as its class, without its constructor, and with its fields after JSON", async () => {
    let built = 0;
    class Order extends Event("order")<{ id: string; at: unknown }> {
      constructor(id: string) {
        super({ id, at: new Date(0) });
        built++;
      }

      shout() {
        return `${this.id.toUpperCase()} ${JSON.stringify(typeof this.at)}`;
      }
    }
    const take = node(
      "take",
      { on: Order, emits: [StopEvent] },
      (order, { state }) => (state.set("out", order.shout()), new StopEvent()),
    );
    const state = await world()
      .flow(take)
      .run(ExecutionRequest.start(new Order("a")));
    expect([state.get("out"), built]).toEqual(['A "string"', 1]);
  });

  test.each([
    ["Zod", z.object({ at: z.date(), cents: z.bigint() })],
    ["Effect", S.Struct({ at: S.Date, cents: S.BigInt })],
  ])("a %s schema validates an event and brings its types back", async (_, schema) => {
    class Paid extends Event("paid", schema as z.ZodType<{ at: Date; cents: bigint }, { at: Date; cents: bigint }>) {}
    expect(() => new Paid({ at: new Date(0), cents: 1 as never })).toThrow(/event "paid" does not match.*cents/);
    const seen: unknown[] = [];
    const again = node("again", { on: Paid, emits: [Paid, StopEvent] }, (paid) =>
      seen.push({ at: paid.at, cents: paid.cents }) < 2 ? paid : new StopEvent(),
    );
    await world()
      .flow(again)
      .run(ExecutionRequest.start(new Paid({ at: new Date(5), cents: 7n })));
    expect(seen).toEqual([0, 1].map(() => ({ at: new Date(5), cents: 7n })));
  });

  test("a schema transforms once, and an asynchronous one is heard when the event is stored", async () => {
    class Sized extends Event("sized", z.object({ size: z.string().transform((text) => text.length) })) {}
    const take = node(
      "take",
      { on: Sized, emits: [StopEvent] },
      ({ size }, { state }) => (state.set("out", size), new StopEvent()),
    );
    expect(
      (
        await world()
          .flow(take)
          .run(ExecutionRequest.start(new Sized({ size: "four" })))
      ).get("out"),
    ).toBe(4);

    class Slow extends Event("slow", z.object({ n: z.number().refine(async (n) => n > 0) })) {}
    const flow = world().flow(node("slow", { on: Slow, emits: [StopEvent] }, () => new StopEvent()));
    await expect(flow.run(ExecutionRequest.start(new Slow({ n: 0 })))).rejects.toMatchObject({
      problem: { status: 422 },
    });
  });

  test("an event outside emits fails the run by name, where the compiler was not asked", async () => {
    const liar = node("liar", { on: StartEvent, emits: [StopEvent] }, () => new Next() as never);
    await expect(world().flow(liar).run()).rejects.toThrow('The node "liar" returned the event "next"');
    const mute = node("mute", { on: StartEvent, emits: [StopEvent] }, () => undefined as never);
    await expect(world().flow(mute).run()).rejects.toThrow('The node "mute" returned undefined');
  });
});

describe("building", () => {
  class Crm extends WorkflowResources {}
  class OrderState extends WorkflowState {}
  class Fork extends ParallelEvent("fork", [Next]) {}
  class Twin extends Event("count") {}
  const stop = () => new StopEvent();
  const spec = { on: StartEvent, emits: [StopEvent] } as const;

  test.each<[string, unknown[], RegExp]>([
    ["an unhandled event", [new Begin()], /No node handles the event "count", which the node "begin" emits/],
    ["an event handled twice", [asks, node("rival", spec, stop)], /"start" is handled twice.*"only" and "rival"/],
    ["no node for the start", [counter(1)], /No node handles the event "start"/],
    ["two nodes of one name", [asks, node("only", { ...spec, on: Next }, stop)], /Two nodes are named "only"/],
    ["two events of one name", [new Begin(), node("t", { ...spec, on: Twin }, stop)], /Two event classes.*"count"/],
    ["an unhandled branch", [asks, node("join", { ...spec, on: Fork }, stop)], /"next", which begins a branch/],
    ["a node for StopEvent", [asks, node("late", { ...spec, on: StopEvent }, stop)], /"late" takes StopEvent/],
    ["a class for a node", [Begin], /Pass an instance/],
    ["something else for a node", [{}], /an object as a node/],
    ["a node without invoke", [new (Node("bare", spec) as unknown as new () => object)()], /"bare" has no invoke/],
    ["an unprovided state", [node("n", { ...spec, state: OrderState }, stop)], /state class "OrderState"/],
    ["unprovided resources", [node("n", { ...spec, resources: Crm }, stop)], /resources class "Crm"/],
  ])("%s is named, and nothing is stored", async (_, nodes, message) => {
    const { flow, store } = world();
    const running = flow(...(nodes as never[])).run();
    await expect(running).rejects.toThrow(message);
    await expect(running).rejects.toBeInstanceOf(WorkflowError);
    expect((await listRuns(store)).runs).toEqual([]);
  });

  test.each<[() => unknown, RegExp]>([
    [() => Event("stop"), /belongs to StartEvent or StopEvent/],
    [() => Event(""), /event's name/],
    [() => new Count(3 as never), /Pass an object of fields/],
    [() => node("n", { ...spec, emits: [] }, stop as never), /emits nothing/],
    [() => node("n", { ...spec, on: undefined as never }, stop), /"on" of node "n"/],
    [() => Workflow.make({ workflowID: "w" } as never), /no option "workflowID"/],
    [() => Workflow.make().setMaxSteps(0), /maxSteps is 0/],
    [() => Workflow.make().setLeaseTimeout(0), /lease timeout/],
    [() => Workflow.make().setPersistence({} as never), /event store/],
    [() => Workflow.make().addMiddleware(Count as never, { before() {} }), /no node/],
    [() => Workflow.make().addGlobalMiddleware({}), /no before\(\) or after\(\)/],
    [() => ExecutionRequest.resume({}, { runId: "r" } as never), /no option "runId"/],
    [() => new Begin().memoize("m", () => 1), /outside a run/],
  ])("bad input is refused where it is given (%#)", (give, message) => {
    expect(give).toThrow(message);
  });
});

describe("configuration", () => {
  class Shop extends WorkflowResources {
    readonly serial: number;

    constructor(serial: number) {
      super();
      this.serial = serial;
    }
  }

  class OrderState extends WorkflowState<{ serials: number[] }> {
    total() {
      return this.get("serials", []).reduce((sum, serial) => sum + serial, 0);
    }
  }

  class Note extends Node("note", { on: StartEvent, emits: [StopEvent], state: OrderState, resources: Shop }) {
    async invoke(_: StartEvent, state: OrderState, shop: Shop) {
      state.append("serials", await this.memoize("first", () => shop.serial));
      await this.awaitEvent("go");
      state.append("serials", shop.serial);
      return new StopEvent();
    }
  }

  test("a subclass supplies everything by hooks, and resources are built for each segment and never stored", async () => {
    const store = new MemoryEventStore();
    let serial = 770;
    class Orders extends Workflow<OrderState> {
      readonly orderId: string;

      constructor(orderId: string) {
        super();
        this.orderId = orderId;
      }

      protected override workflowId() {
        return `order:${this.orderId}`;
      }
      protected override nodes() {
        return [new Note()];
      }
      protected override state() {
        return new OrderState({ serials: [1] });
      }
      protected override resources() {
        return new Shop(++serial);
      }
      protected override persistence() {
        return store;
      }
    }
    expect((await Orders.make("7").run()).getWorkflowId()).toBe("order:7");
    const state = await Orders.make("7").resume({});
    expect(state).toBeInstanceOf(OrderState);
    expect([state.get("serials"), state.total()]).toEqual([[1, 771, 772], 1544]);
    await expect(Orders.make("7").setWorkflowId("order:8").run()).rejects.toThrow(/declares.*"order:7".*"order:8"/);
  });

  test("the other hooks apply, and a setter outranks its hook", async () => {
    class Looping extends Workflow {
      protected override nodes() {
        return [counter(5)];
      }
      protected override startEvent() {
        return new Count({ n: 1 });
      }
      protected override maxSteps() {
        return 2;
      }
      protected override exporter() {
        return { export: () => "hooked" };
      }
    }
    const flow = Looping.make({ workflowId: "w" });
    await expect(flow.run()).rejects.toThrow("maxSteps (2)");
    expect((await flow.setMaxSteps(null).run()).get("sum")).toBe(15);
    expect([flow.export(), flow.setExporter({ export: () => "set" }).export()]).toEqual(["hooked", "set"]);
  });

  test("hooks also name the graph, and choose its serializer, lease, adapter and channel", async () => {
    const { store, clock } = world();
    const heard: unknown[] = [];
    class Hooked extends Workflow {
      protected override name() {
        return "hooked";
      }
      protected override serializer() {
        return { serialize: () => "text", unserialize: () => "revived" };
      }
      protected override leaseTimeout() {
        return "1m";
      }
      protected override streamAdapter() {
        return { transform: () => [], end: () => [new ProtocolEvent("end")] };
      }
      protected override channel() {
        return { send: ({ type }: ProtocolEvent) => heard.push(type) };
      }
    }
    const looking = single(async () => heard.push(await store.getByKey("w")));
    const state = await Hooked.make({ workflowId: "w" }).setPersistence(store).addNode(looking).run();
    expect([state.get("out"), ...heard]).toMatchObject([
      "revived",
      { workflow: "hooked", dueAt: clock.ms + 60_000 },
      "end",
    ]);
  });

  test("resources can be a map, from a factory that is told the run", async () => {
    const state = await world()
      .flow(single(({ resources }) => [resources.get("who"), resources.has("other"), resources.get("other", 1)]))
      .setResources(async ({ workflowId, runId }) => new WorkflowResources({ who: `${workflowId}/${runId}` }))
      .run(ExecutionRequest.start(null, { runId: "r1" }));
    expect(state.get("out")).toEqual(["w/r1", false, 1]);
  });

  test("a segment keeps its configuration, and an overlapping call meets it as another process would", async () => {
    const held = gate();
    const heard: string[] = [];
    const first = node("first", { on: StartEvent, emits: [Next] }, async () => (await held.pass(), new Next()));
    const second = node("second", { on: Next, emits: [StopEvent] }, (_, { state, resources }) => {
      state.set("out", resources.get("version"));
      return new StopEvent();
    });
    const flow = world()
      .flow(first, second)
      .setResources(new WorkflowResources({ version: 1 }));
    const running = flow.run();
    await held.reached;
    flow
      .setResources(new WorkflowResources({ version: 2 }))
      .setMaxSteps(1)
      .retainCompletionUntilAcknowledged();
    flow.setBranchRunner(new AsyncBranchRunner()).subscribe(WorkflowEnd, () => heard.push("end"));
    flow.addGlobalMiddleware({ before: () => heard.push("before") });
    expect(await reasonOf(flow.run())).toBe("run_in_flight");
    held.open();
    expect([(await running).get("out"), heard, await flow.inspect()]).toEqual([1, [], null]);

    expect((await flow.setMaxSteps(2).run()).get("out")).toBe(2);
    expect([heard, (await flow.inspect())?.status]).toEqual([["before", "before", "end"], "completed"]);
  });

  test("a factory makes a node for each segment", async () => {
    let made = 0;
    const flow = world()
      .flow()
      .addNode(() => (made++, asks));
    await flow.run();
    await flow.resume({});
    expect(made).toBe(2);
  });

  test("a workflow ID is never invented, and for() binds a copy that shares the default store", async () => {
    const flow = Workflow.make().addNode(asks);
    for (const use of [flow.run(), flow.inspect(), flow.abandon(), flow.submitInputs({}), flow.events().state]) {
      await expect(use).rejects.toThrow("has no workflow ID");
    }
    await flow.for("a").run();
    expect(await flow.for("b").inspect()).toBeNull();
    expect((await flow.for("a").resume(1)).get("out")).toBe(1);
    expect(flow.getWorkflowId()).toBeNull();
  });

  test.each(["", "__control", "a\nb", "x".repeat(256)])("the workflow ID %j is refused", (workflowId) => {
    expect(() => Workflow.make({ workflowId })).toThrow("workflow ID");
  });

  test.each(["-a", "a:b", "x".repeat(129)])("the reserved run id %j is refused", (runId) => {
    expect(() => ExecutionRequest.start(null, { runId })).toThrow("run id");
  });
});

describe("maxSteps", () => {
  test("the excess fails the run, and a larger budget continues it from its finished nodes", async () => {
    const { flow } = world();
    const seen: number[] = [];
    await expect(flow(new Begin(), counter(5, seen)).setMaxSteps(3).run()).rejects.toThrow(/maxSteps \(3\).*"counter"/);
    expect((await flow(new Begin(), counter(5, seen)).setMaxSteps(6).run()).get("sum")).toBe(15);
    expect(seen).toEqual([1, 2, 3, 4, 5]);
  });

  test("replayed nodes count, and a node that resumes counts once", async () => {
    const { flow } = world();
    const loop = node("loop", { on: StartEvent, emits: [StartEvent] }, async (_, { awaitEvent }) => {
      await awaitEvent("go");
      return new StartEvent();
    });
    await flow(loop).setMaxSteps(2).run();
    expect((await flow(loop).setMaxSteps(2).resume({})).isInterrupted()).toBe(true);
    await expect(flow(loop).setMaxSteps(2).resume({})).rejects.toThrow("maxSteps (2)");
    expect((await flow(loop).inspect())?.status).toBe("failed");
  });
});
