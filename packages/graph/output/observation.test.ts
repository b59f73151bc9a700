import { describe, expect, test } from "vitest";
import { asks, Next, single, world } from "../fixtures/kit.ts";
import {
  BranchEnd,
  BranchStart,
  MiddlewareEnd,
  MiddlewareStart,
  Node,
  type NodeInterface,
  node,
  ObservabilityEvent,
  ParallelEvent,
  StartEvent,
  StopEvent,
  WaitForEventRequest,
  Workflow,
  WorkflowErrorEvent,
  WorkflowInterrupted,
  type WorkflowMiddleware,
  WorkflowNodeEnd,
  WorkflowNodeStart,
  WorkflowResources,
} from "../index.ts";

class First extends Node("first", { on: StartEvent, emits: [Next] }) {
  invoke() {
    return new Next();
  }
}

const second = node("second", { on: Next, emits: [StopEvent] }, async (_, { awaitEvent }) => {
  if ((await awaitEvent("go")) === "fail") throw new Error("boom");
  return new StopEvent();
});

describe("middleware", () => {
  const logging = (log: string[], tag: string): WorkflowMiddleware => ({
    before: (visited, event) => log.push(`${tag} before ${visited.name} ${event.getEventName()}`),
    after: async (visited, result) => log.push(`${tag} after ${visited.name} ${result.getEventName()}`),
  });

  test("global comes before a class's own, hooks before added ones, and after is not reversed", async () => {
    const log: string[] = [];
    class Derived extends First {}
    class Hooked extends Workflow {
      protected override globalMiddleware() {
        return [logging(log, "hooked global")];
      }
      protected override middleware() {
        return [[First, logging(log, "hooked own")] as const];
      }
    }
    await Hooked.make({ workflowId: "w" })
      .addNodes([new Derived(), second])
      .addMiddleware(Derived, [logging(log, "own 1"), logging(log, "own 2")])
      .addGlobalMiddleware(logging(log, "global"))
      .run();
    const order = ["hooked global", "global", "hooked own", "own 1", "own 2"];
    expect(log).toEqual([
      ...order.map((tag) => `${tag} before first start`),
      ...order.map((tag) => `${tag} after first next`),
      "hooked global before second next",
      "global before second next",
    ]);
  });

  test("skips replayed nodes, runs before again on a resume, and skips after on an error", async () => {
    const log: string[] = [];
    const flow = world()
      .flow(new First(), second)
      .addMiddleware(First, logging(log, "1"))
      .addMiddleware(second, logging(log, "2"));
    await flow.run();
    await expect(flow.resume("fail")).rejects.toThrow("boom");
    expect(log).toEqual(["1 before first start", "1 after first next", "2 before second next", "2 before second next"]);
  });

  test("shares the node's state and resources, and can pause it", async () => {
    const guard: WorkflowMiddleware = {
      async before(visited, _event, state, resources) {
        state.set("by", [resources.get("guard"), await visited.interrupt(new WaitForEventRequest("allow"))]);
      },
    };
    const flow = world()
      .flow(single(({ state }) => state.get("by")))
      .addGlobalMiddleware(guard);
    flow.setResources(() => new WorkflowResources({ guard: "g" }));
    expect((await flow.run()).has("out")).toBe(false);
    expect((await flow.resume("ann")).get("out")).toEqual(["g", "ann"]);
  });
});

describe("listeners", () => {
  const summary = (event: ObservabilityEvent) =>
    [
      event.constructor.name,
      event.source instanceof Workflow ? "" : (event.source as NodeInterface).name,
      event instanceof WorkflowNodeEnd ? event.outcome : "",
    ]
      .filter(Boolean)
      .join(" ");

  test("hear each segment, and nothing of replayed nodes or polls", async () => {
    const heard: string[] = [];
    const requests: unknown[] = [];
    const flow = world()
      .flow(new First(), second)
      .subscribe(ObservabilityEvent, (event) => heard.push(summary(event)))
      .subscribe(WorkflowInterrupted, ({ request, execution }) => requests.push([request.getId(), execution]));
    const state = await flow.run();
    await flow.resume();
    expect(heard.splice(0)).toEqual([
      "WorkflowStart",
      "WorkflowNodeStart first",
      "WorkflowNodeEnd first completed",
      "WorkflowNodeStart second",
      "WorkflowNodeEnd second suspended",
      "WorkflowInterrupted",
      "WorkflowEnd",
    ]);
    expect(requests).toEqual([[1, { workflowId: "w", runId: state.getRunId(), executionAttempt: 1 }]]);
    await expect(flow.resume("fail")).rejects.toThrow("boom");
    expect(heard).toEqual([
      "WorkflowStart",
      "WorkflowNodeStart second",
      "WorkflowNodeEnd second failed",
      "WorkflowErrorEvent",
      "WorkflowEnd",
    ]);
  });

  test("a state that a listener keeps stays as its node left it", async () => {
    const kept: WorkflowNodeEnd[] = [];
    await world()
      .flow(new First(), second)
      .setState({ log: [] })
      .addGlobalMiddleware({ before: (visited, _, state) => state.append("log", visited.name) })
      .subscribe(WorkflowNodeEnd, (event) => kept.push(event))
      .run();
    expect(kept.map(({ state }) => state.get("log"))).toEqual([["first"], ["first", "second"]]);
  });

  test("hear of branches and middleware", async () => {
    class Both extends ParallelEvent("both") {}
    const heard: string[] = [];
    const flow = world()
      .flow(
        node("fork", { on: StartEvent, emits: [Both] }, () => new Both({ a: new Next(), b: new Next() })),
        node("leaf", { on: Next, emits: [StopEvent] }, () => new StopEvent()),
        node("join", { on: Both, emits: [StopEvent] }, () => new StopEvent()),
      )
      .addGlobalMiddleware({ before() {} });
    for (const eventClass of [BranchStart, BranchEnd, MiddlewareStart, MiddlewareEnd]) {
      flow.subscribe<ObservabilityEvent>(
        eventClass,
        ({ branchId }) => branchId && heard.push(`${eventClass.name} ${branchId}`),
      );
    }
    await flow.run();
    const inBranch = (id: string) =>
      ["BranchStart", "MiddlewareStart", "MiddlewareEnd", "BranchEnd"].map((name) => `${name} ${id}`);
    expect(heard).toEqual([...inBranch("a"), ...inBranch("b")]);
  });

  test("what a node emits reaches its class's listeners, observers and the dispatcher", async () => {
    class Progress {}
    const heard: string[] = [];
    await world()
      .flow(single(({ emit }) => emit(new Progress())))
      .subscribe(Progress, () => heard.push("listener"))
      .observe((event) => event instanceof Progress && heard.push("observer"))
      .setEventDispatcher({ dispatch: (event) => event instanceof Progress && heard.push("dispatcher") })
      .run();
    expect(heard).toEqual(["listener", "observer", "dispatcher"]);
  });

  test("a listener's error is reported, and the run goes on", async () => {
    const errors: unknown[] = [];
    const state = await world()
      .flow(asks)
      .subscribe(WorkflowNodeStart, () => JSON.parse("{") as unknown)
      .subscribe(WorkflowNodeStart, () => Promise.reject(new RangeError()))
      .subscribe(WorkflowErrorEvent, ({ error }) => (errors.push(error), Promise.reject(new Error("again"))))
      .run();
    expect([state.isInterrupted(), errors]).toEqual([true, [expect.any(SyntaxError), expect.any(RangeError)]]);
  });
});
