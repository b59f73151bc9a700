import { expectTypeOf } from "vitest";
import { z } from "zod";
import {
  ApprovalRequest,
  Event,
  Node,
  type NodeInterface,
  node,
  ParallelEvent,
  StartEvent,
  StopEvent,
  Workflow,
  type WorkflowMiddleware,
  WorkflowResources,
  WorkflowState,
} from "../index.ts";

class A extends Event("a")<{ id: string }> {}
class B extends Event("b")<{ id: string }> {}
class Empty extends Event("empty") {}
class Dated extends Event("dated", z.object({ at: z.date() })) {}
class Both extends ParallelEvent("both")<{ left: number }> {}
class Loose extends ParallelEvent("loose") {}

expectTypeOf(new A({ id: "1" }).id).toEqualTypeOf<string>();
expectTypeOf(new Dated({ at: new Date() }).at).toEqualTypeOf<Date>();
expectTypeOf(new Both({ left: new Empty() }).getResult("left")).toEqualTypeOf<number>();
expectTypeOf(new Loose({ any: new Empty() }).getResult("any")).toEqualTypeOf<unknown>();
// @ts-expect-error The fields are required.
new A();

// An event outside `emits` is a compile error, even with the same fields, in every form of node.
// @ts-expect-error
node("n", { on: StartEvent, emits: [A] }, () => new B({ id: "1" }));
// @ts-expect-error
node("n", { on: StartEvent, emits: [Empty] }, async () => new StopEvent());
// @ts-expect-error
node("n", { on: StartEvent, emits: [A] }, async function* () {
  yield 1;
  return new B({ id: "1" });
});
// @ts-expect-error
node("n", { on: StartEvent, emits: [A] }, async () => {});

export class WrongReturn extends Node("n", { on: A, emits: [StopEvent] }) {
  // @ts-expect-error
  async invoke() {
    return new Empty();
  }
}

export class WrongStream extends Node("n", { on: A, emits: [StopEvent] }) {
  // @ts-expect-error
  async *invoke() {
    yield 1;
    return new Empty();
  }
}

export class WrongEvent extends Node("n", { on: A, emits: [StopEvent] }) {
  // @ts-expect-error
  invoke(_event: B) {
    return new StopEvent();
  }
}

// @ts-expect-error A node must implement invoke.
export class Lazy extends Node("n", { on: A, emits: [StopEvent] }) {}

class OrderState extends WorkflowState<{ total: number; lines: string[] }> {
  isFree(): boolean {
    return this.get("total", 0) === 0;
  }
}

class Crm extends WorkflowResources {
  readonly url: string = "";
}

class Plain extends Node("plain", { on: A, emits: [B, StopEvent] }) {
  async invoke(event: A, state: WorkflowState, resources: WorkflowResources): Promise<B | StopEvent> {
    expectTypeOf(await this.memoize("at", () => new Date())).toEqualTypeOf<string>();
    expectTypeOf(state.get("n", 0) + 1).toEqualTypeOf<number>();
    expectTypeOf(state.get<string[]>("list")).toEqualTypeOf<string[]>();
    expectTypeOf(resources.get<URL>("url")).toEqualTypeOf<URL>();
    const answer = await this.interrupt<{ ok: boolean }>(new ApprovalRequest("?"));
    return answer?.ok ? new B({ id: event.id }) : new StopEvent(answer);
  }
}

class Annotated extends Node("annotated", { on: B, emits: [StopEvent] }) {
  invoke(_event: B, state: OrderState, crm: Crm) {
    return new StopEvent([state.isFree(), crm.url]);
  }
}

const typed = node("typed", { on: Empty, emits: [StopEvent], state: OrderState, resources: Crm }, (_, context) => {
  expectTypeOf(context.state.get("total")).toEqualTypeOf<number>();
  expectTypeOf(context.resources.url).toEqualTypeOf<string>();
  context.state.append("lines", "tea");
  // @ts-expect-error
  context.state.set("total", "free");
  // @ts-expect-error
  context.state.get("totl");
  return new StopEvent();
});

class Logging implements WorkflowMiddleware {
  before(visited: NodeInterface, event: Event, state: WorkflowState) {
    state.append("log", visited.name, event.getEventName());
  }
}

class Orders extends Workflow<OrderState> {
  protected override state() {
    return new OrderState();
  }

  protected override nodes() {
    return [new Plain(), new Annotated(), typed];
  }

  protected override middleware() {
    return new Map([[Plain, new Logging()]]);
  }
}

expectTypeOf(Orders.make({ workflowId: "w" }).run()).resolves.toEqualTypeOf<OrderState>();
expectTypeOf(Orders.make({ state: new OrderState() })).toEqualTypeOf<Orders>();
expectTypeOf(Orders.make().for("w").setMaxSteps(3).events().state).resolves.toEqualTypeOf<OrderState>();
expectTypeOf(Workflow.make({ state: new OrderState() }).run()).resolves.toEqualTypeOf<OrderState>();
expectTypeOf(Workflow.make({ workflowId: "w" }).run()).resolves.toEqualTypeOf<WorkflowState>();
expectTypeOf(Workflow.make({ state: { n: 1 } }).run()).resolves.toEqualTypeOf<WorkflowState>();
expectTypeOf(Workflow.make().run()).resolves.toEqualTypeOf<WorkflowState>();

Workflow.make()
  .addMiddleware(Plain, [new Logging()])
  .addGlobalMiddleware({ after: (visited, _result, state) => state.set("last", visited.name) });

class Untyped extends Workflow {
  own(): void {}
}
expectTypeOf(Untyped.make({ workflowId: "w" })).toEqualTypeOf<Untyped>();
expectTypeOf(Untyped.make({ state: new WorkflowState() })).toEqualTypeOf<Untyped>();
expectTypeOf(new WorkflowState().get("n", 0)).toEqualTypeOf<number>();
expectTypeOf(new OrderState()).toExtend<WorkflowState>();

interface Declared {
  total: number;
}
class DeclaredState extends WorkflowState<Declared> {}
const declared = Workflow.make({ state: new DeclaredState({ total: 1 }) }).addGlobalMiddleware(new Logging());
expectTypeOf(declared.run()).resolves.toEqualTypeOf<DeclaredState>();
