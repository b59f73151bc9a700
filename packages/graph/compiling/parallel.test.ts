import { describe, expect, test } from "vitest";
import { getHistory } from "../../dacapo/index.ts";
import { gate, HOUR, Next, reasonOf, world } from "../fixtures/kit.ts";
import {
  AsyncBranchRunner,
  type BranchRunner,
  Event,
  ExecutionRequest,
  Node,
  type NodeContext,
  node,
  ParallelEvent,
  SequentialBranchRunner,
  StartEvent,
  StopEvent,
  WaitForEventRequest,
  Workflow,
  WorkflowInterrupted,
} from "../index.ts";

class Job extends Event("job")<{ id: string }> {}
class Wrap extends Event("wrap")<{ result: unknown }> {}
class Jobs extends ParallelEvent("jobs") {}

const jobs = (...ids: string[]) => new Jobs(Object.fromEntries(ids.map((id) => [id, new Job({ id })])));

/** Every branch goes through the same two nodes. */
function fanOut(ids: string[], work: (id: string, context: NodeContext) => unknown, ran: string[] = []) {
  return [
    node("fork", { on: StartEvent, emits: [Jobs] }, (_, { state }) => (state.set("shared", ["root"]), jobs(...ids))),
    node("work", { on: Job, emits: [Wrap] }, async ({ id }, context) => {
      ran.push(`work ${id}`);
      return new Wrap({ result: await work(id, context) });
    }),
    node(
      "wrap",
      { on: Wrap, emits: [StopEvent] },
      ({ result }, { branchId }) => (ran.push(`wrap ${branchId}`), new StopEvent(result)),
    ),
    node(
      "join",
      { on: Jobs, emits: [StopEvent] },
      (joined, { state }) => (state.set("out", joined.getAllResults()), new StopEvent()),
    ),
  ];
}

const concurrent = new AsyncBranchRunner();
const runners: [string, BranchRunner][] = [
  ["sequential", new SequentialBranchRunner()],
  ["concurrent", concurrent],
];

describe.each(runners)("the %s runner", (_, runner) => {
  test("branches get a copy of the state, and only their results reach the join", async () => {
    const editing = fanOut(["a", "b"], (id, { state, branchId }) => {
      state.get<string[]>("shared").push(id);
      return [branchId, ...state.get<string[]>("shared")];
    });
    const state = await world()
      .flow(...editing)
      .setBranchRunner(runner)
      .run();
    expect(state.all()).toEqual({ shared: ["root"], out: { a: ["a", "root", "a"], b: ["b", "root", "b"] } });
  });

  test("forks nest, each copying its parent branch's state", async () => {
    class Outer extends ParallelEvent("outer") {}
    class Split extends Event("split") {}
    const state = await world()
      .flow(
        node("top", { on: StartEvent, emits: [Outer] }, () => new Outer({ left: new Split(), right: new Split() })),
        node(
          "split",
          { on: Split, emits: [Jobs] },
          (_event, { state: own, branchId }) => (own.set("side", branchId), jobs("x", "y")),
        ),
        node(
          "work",
          { on: Job, emits: [StopEvent] },
          (_event, { state: own, branchId }) => new StopEvent(`${own.get<string>("side")}.${branchId}`),
        ),
        node(
          "inner",
          { on: Jobs, emits: [StopEvent] },
          (joined) => new StopEvent(Object.values(joined.getAllResults())),
        ),
        node("end", { on: Outer, emits: [StopEvent] }, (joined, { state: own, branchId }) => {
          own.set("out", [branchId, joined.getResult("left"), joined.getResult("right")]);
          return new StopEvent();
        }),
      )
      .setBranchRunner(runner)
      .run();
    expect(state.all()).toEqual({ out: [null, ["left.x", "left.y"], ["right.x", "right.y"]] });
  });

  test("one interruption is current at a time, and each answer reaches its branch", async () => {
    const { flow } = world();
    const asking = () =>
      flow(...fanOut(["a", "b", "c"], (id, { awaitEvent }) => awaitEvent(id))).setBranchRunner(runner);
    let state = await asking().run();
    expect((await asking().inspect())?.deferredInterrupts).toBe(runner.isConcurrent ? 2 : 0);
    expect(await reasonOf(asking().run(ExecutionRequest.signal("b", 1)))).toBe("not_awaited");
    for (const [index, id] of ["a", "b", "c"].entries()) {
      expect(state.getInterruptRequest()?.toJSON()).toMatchObject({ eventName: id, interruptId: index + 1 });
      state = await asking().run(ExecutionRequest.signal(id, id.toUpperCase()));
    }
    expect(state.get("out")).toEqual({ a: "A", b: "B", c: "C" });
  });

  test("maxSteps counts each path by itself", async () => {
    const flow = world()
      .flow(...fanOut(["a", "b", "c"], (id) => id))
      .setBranchRunner(runner);
    await expect(flow.setMaxSteps(1).run()).rejects.toThrow('The branch "a" exceeded maxSteps (1)');
    expect((await flow.setMaxSteps(2).run()).get("out")).toEqual({ a: "a", b: "b", c: "c" });
  });

  test("names of any shape stay apart, and a fork may be empty", async () => {
    const ids = ["a/b", "a%2Fb", "__proto__", "/".repeat(255), "%".repeat(255)];
    const memoizing = fanOut(ids, (id, { memoize }) => memoize("m", () => id));
    const state = await world()
      .flow(...memoizing)
      .setBranchRunner(runner)
      .run();
    expect(Object.entries(state.get<object>("out"))).toEqual(ids.map((id) => [id, id]));
    expect(
      (
        await world()
          .flow(...fanOut([], () => 1))
          .setBranchRunner(runner)
          .run()
      ).get("out"),
    ).toEqual({});
  });
});

test("branches share the segment's resources, and a subclass's hook can choose the runner", async () => {
  class Concurrent extends Workflow {
    protected override branchRunner() {
      return concurrent;
    }
  }
  const [ran, seen] = [[] as string[], new Set<unknown>()];
  const nodes = fanOut(["a", "b"], (_, { resources }) => seen.add(resources).size, ran);
  await Concurrent.make({ workflowId: "w" }).addNodes(nodes).run();
  expect([ran.slice(0, 2), seen.size]).toEqual([["work a", "work b"], 1]);
});

test("the default runner takes branches in order, and halts at the first wait", async () => {
  const ran: string[] = [];
  await world()
    .flow(
      ...fanOut(["a", "b", "c"], (id, { interruptIf }) => interruptIf(id === "b", new WaitForEventRequest("go")), ran),
    )
    .run();
  expect(ran).toEqual(["work a", "wrap a", "work b"]);
});

test("a join reads results by name: null is one, and an unknown name throws", async () => {
  const seen: unknown[] = [];
  const fork = node(
    "fork",
    { on: StartEvent, emits: [Jobs] },
    () => new Jobs({ none: new StopEvent(), zero: new StopEvent(0) }),
  );
  const join = node("join", { on: Jobs, emits: [StopEvent] }, (joined) => {
    seen.push(joined.hasResult("none"), joined.getResult("none"), joined.getResult("zero"), joined.hasResult("other"));
    seen.push(joined.branches.zero instanceof StopEvent);
    return new StopEvent(joined.getResult("other"));
  });
  await expect(world().flow(fork, join).run()).rejects.toThrow(
    'no result for the branch "other". It has "none", "zero"',
  );
  expect(seen).toEqual([true, null, 0, false, true]);
});

test("branches need names and handled events", async () => {
  expect(() => new Jobs([new Job({ id: "a" })] as never)).toThrow("have no names");
  expect(() => new Jobs({ "": new Job({ id: "a" }) })).toThrow("name of a branch");
  expect(() => new Jobs({ a: Job as never })).toThrow("Pass an event");
  const [fork, , , join] = fanOut(["a"], () => 1);
  await expect(world().flow(fork!, join!).run()).rejects.toThrow('"job", which begins the branch "a" of "jobs"');
});

describe("concurrent branches", () => {
  test("run at once in one node object, each with its own context", async () => {
    const [all, inside] = [gate(), new Set<string>()];
    class Shared extends Node("work", { on: Job, emits: [StopEvent] }) {
      async invoke({ id }: Job) {
        if (inside.add(id).size === 3) all.open();
        await all.pass();
        return new StopEvent([this.branchId, await this.memoize("same", () => id), await this.awaitEvent("go")]);
      }
    }
    const [fork, , , join] = fanOut(["a", "b", "c"], () => 1);
    const flow = world().flow(fork!, new Shared(), join!).setBranchRunner(concurrent);
    let state = await flow.run();
    while (state.isInterrupted()) state = await flow.resume("ok");
    expect(state.get("out")).toEqual({ a: ["a", "a", "ok"], b: ["b", "b", "ok"], c: ["c", "c", "ok"] });
  });

  /** Lets a branch finish only once the store holds an event of this type for another. */
  const after = async ({ store }: ReturnType<typeof world>, type: string, name: string) => {
    const history = async () => getHistory(store, "w:r1");
    await expect
      .poll(history, { interval: 1, timeout: 30_000 })
      .toContainEqual(expect.objectContaining({ type, name }));
  };
  const reserved = ExecutionRequest.start(null, { runId: "r1" });

  test("at an interruption, running nodes finish and no more start", async () => {
    const here = world();
    const ran: string[] = [];
    const nodes = fanOut(
      ["a", "b"],
      (id, { awaitEvent }) => (id === "a" ? awaitEvent("go") : after(here, "step-completed", "a/work")),
      ran,
    );
    await here
      .flow(...nodes)
      .setBranchRunner(concurrent)
      .run(reserved);
    expect(ran.splice(0)).toEqual(["work a", "work b"]);
    // The fork keeps the runner that it began with.
    await here.flow(...nodes).resume(1);
    expect(ran.toSorted()).toEqual(["work a", "wrap a", "wrap b"]);
  });

  test("at an interruption, a sibling's stream is drained to its result", async () => {
    const here = world();
    const streaming = node("work", { on: Job, emits: [StopEvent] }, async function* ({ id }, { awaitEvent }) {
      await (id === "a" ? awaitEvent("go") : after(here, "step-completed", "a/work"));
      yield* [`${id} 1`, `${id} 2`];
      return new StopEvent();
    });
    const [fork, , , join] = fanOut(["a", "b"], () => 1);
    const flow = here.flow(fork!, streaming, join!).setBranchRunner(concurrent);
    const items: unknown[] = [];
    for (const request of [reserved, ExecutionRequest.resume(1)]) {
      for await (const item of flow.events(request)) items.push(typeof item === "string" ? item : "pause");
    }
    expect(items).toEqual(["b 1", "b 2", "pause", "a 1", "a 2"]);
  });

  test("requests queue by arrival, and a deferred deadline waits its turn unchanged", async () => {
    const here = world();
    const until = here.clock.ms + HOUR;
    const nodes = fanOut(["timed", "first"], async (id, { awaitEvent }) => {
      if (id === "timed") await after(here, "step-completed", "first/work");
      return awaitEvent(id, id === "timed" ? until : null);
    });
    const flow = here.flow(...nodes).setBranchRunner(concurrent);
    await flow.run(reserved);
    here.clock.ms += 2 * HOUR;
    expect((await flow.resume()).getInterruptRequest()).toMatchObject({ eventName: "first" });
    expect((await flow.resume("yes")).get("out")).toEqual({ first: "yes", timed: null });
  });

  test("the first error is thrown once the others have drained, and one recovery retries every failure", async () => {
    const here = world();
    const ran: string[] = [];
    let isBroken = true;
    const errors = { a: new Error("a"), b: new Error("b") };
    const work = async (id: string) => {
      if (isBroken && id !== "a") await after(here, "step-failed", "a/work");
      if (isBroken && id in errors) throw errors[id as "a"];
      return id;
    };
    const flow = here.flow(...fanOut(["a", "b", "c"], work, ran)).setBranchRunner(concurrent);
    await expect(flow.run(reserved)).rejects.toBe(errors.a);
    expect(ran.splice(0)).toEqual(["work a", "work b", "work c"]);
    isBroken = false;
    expect((await flow.run()).get("out")).toEqual({ a: "a", b: "b", c: "c" });
    expect(ran.toSorted()).toEqual(["work a", "work b", "wrap a", "wrap b", "wrap c"]);
  });

  test("a sibling's wait survives a failure, and its answer recovers the run", async () => {
    let isBroken = true;
    const work = (id: string, { awaitEvent }: NodeContext) => {
      if (id === "asks") return awaitEvent("go");
      if (isBroken) throw new Error("broken");
      return "mended";
    };
    const flow = world()
      .flow(...fanOut(["asks", "fails"], work))
      .setBranchRunner(concurrent);
    await expect(flow.run()).rejects.toThrow("broken");
    expect(await flow.inspect()).toMatchObject({ status: "failed", interrupt: { eventName: "go" } });
    isBroken = false;
    expect((await flow.run(ExecutionRequest.signal("go", "yes"))).get("out")).toEqual({ asks: "yes", fails: "mended" });
  });
});

test("a pause names its branch, to the caller, to listeners and to another process", async () => {
  class Forked extends ParallelEvent("forked") {}
  const nodes = [
    node("fork", { on: StartEvent, emits: [Forked] }, () => new Forked({ left: new Next() })),
    node("ask", { on: Next, emits: [StopEvent] }, async (_, { awaitEvent }) => new StopEvent(await awaitEvent("go"))),
    node("join", { on: Forked, emits: [StopEvent] }, () => new StopEvent()),
  ];
  const { flow } = world();
  const heard: unknown[] = [];
  const paused = await flow(...nodes)
    .subscribe(WorkflowInterrupted, ({ branchId }) => heard.push(branchId))
    .run();
  const stored = (await flow().inspect())?.interrupt;
  expect([paused.getInterruptRequest()?.getBranchId(), stored?.toJSON().branchId, ...heard]).toEqual([
    "left",
    "left",
    "left",
  ]);
});
