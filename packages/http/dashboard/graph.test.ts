import { expect, it } from "vitest";
import { workflow } from "../../dacapo/index.ts";
import { Event, type NodeSource, node, ParallelEvent, StartEvent, StopEvent, Workflow } from "../../graph/index.ts";
import { createWorld } from "../fixtures/world.ts";
import { graphOf } from "./graph.ts";

class Outer extends ParallelEvent("outer") {}
class Inner extends ParallelEvent("inner") {}
class Split extends Event("split") {}
class Work extends Event("work") {}
class Again extends Event("again") {}

async function drawn(nodes: NodeSource[]) {
  const definition = Workflow.make({ name: "graph" }).addNodes(nodes).keepHistory().definition();
  const world = createWorld(definition);
  await world.start(definition);
  const graph = graphOf((await world.timeline()).spans);
  return {
    nodes: graph?.nodes.map(({ label, state, visits }) => `${label} ${state} ${visits}`),
    edges: graph?.edges
      .map(({ from, to, timesTaken }) => `${from} > ${to} ${timesTaken}`.replaceAll("node:", ""))
      .sort(),
  };
}

it("leads each branch of nested forks to its own join", async () => {
  const { nodes, edges } = await drawn([
    node("fork", { on: StartEvent, emits: [Outer] }, () => new Outer({ "a/b": new Split(), c: new Work() })),
    node("fork/2", { on: Split, emits: [Inner] }, () => new Inner({ x: new Work(), y: new Work() })),
    node("100%", { on: Work, emits: [StopEvent] }, () => new StopEvent()),
    node("inner join", { on: Inner, emits: [StopEvent] }, () => new StopEvent()),
    node("outer join", { on: Outer, emits: [StopEvent] }, () => new StopEvent()),
  ]);
  expect(nodes).toContain("100% completed 3");
  expect(edges).toEqual([
    "100% > inner join 2",
    "100% > outer join 1",
    "fork > 100% 1",
    "fork > fork/2 1",
    "fork/2 > 100% 2",
    "inner join > outer join 1",
    "outer join > stop 1",
    "start > fork 1",
  ]);
});

it("counts the turns of a loop, and marks the node that failed", async () => {
  let turns = 0;
  const { nodes, edges } = await drawn([
    node("begin", { on: StartEvent, emits: [Again] }, () => new Again()),
    node("loop", { on: Again, emits: [Again, StopEvent] }, () =>
      ++turns < 3 ? new Again() : Promise.reject(new Error("no")),
    ),
  ]);
  expect(nodes).toEqual(["start completed 1", "begin completed 1", "loop failed 3", "stop unvisited 0"]);
  expect(edges).toEqual(["begin > loop 1", "loop > loop 2", "loop > stop 0", "start > begin 1"]);
});

it("draws nothing for a workflow that only has a step of that name", async () => {
  const definition = workflow("plain", (ctx) => ctx.step("/start", () => ({ graph: [null] })));
  const world = createWorld(definition);
  await world.start(definition);
  expect(graphOf((await world.timeline()).spans)).toBeNull();
});
