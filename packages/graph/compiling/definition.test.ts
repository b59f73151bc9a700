import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { build } from "esbuild";
import { expect, onTestFinished, test, vi } from "vitest";
import {
  checkDeploy,
  completeSleep,
  createEventsHandler,
  deliverEvent,
  executeRun,
  getRun,
  listRuns,
  retryRun,
  Scheduler,
  startRun,
  waitForRun,
  workflow,
} from "../../dacapo/index.ts";
import { outputOf } from "../../dev/run.ts";
import { asks, HOUR, single, world } from "../fixtures/kit.ts";
import {
  ExecutionRequest,
  type NodeSource,
  node,
  RunInFlightError,
  StaleWorkflowRunError,
  StartEvent,
  StopEvent,
  Workflow,
  WorkflowEnd,
} from "../index.ts";

function named(...nodes: NodeSource[]) {
  const here = world();
  const flow = Workflow.make({ name: "orders" }).setPersistence(here.store).addNodes(nodes);
  const tick = () => new Scheduler({ workflows: [flow.definition()], store: here.store }).tick();
  return { ...here, flow, tick };
}

test("a Scheduler fires a graph's timers, tells its listeners, and deletes the run that it completes", async () => {
  const sleeper = single(({ sleepUntil, state }) =>
    sleepUntil("2030-01-01T00:30:00Z").then(() => state.getWorkflowId()),
  );
  const { flow, store, clock, tick } = named(sleeper);
  await flow.for("a").run();
  await flow.for("b").run();
  const ends: unknown[] = [];
  flow.subscribe(WorkflowEnd, ({ state }) => ends.push(state.get("out")));
  await tick();
  expect((await listRuns(store, { status: "sleeping" })).runs).toHaveLength(2);
  await completeSleep(store, (await flow.for("b").inspect())?.coreRunId ?? "");
  await tick();
  clock.ms += HOUR;
  await tick();
  await expect.poll(() => ends).toEqual(["b", "a"]);
  expect((await listRuns(store)).runs).toEqual([]);
});

test("the webhook reaches a graph's wait, and resume() takes the answer up where no worker does", async () => {
  const { flow, store } = named(asks);
  await flow.for("w").run(ExecutionRequest.start(null, { runId: "r" }));
  const body = JSON.stringify({ runId: "w:r", name: "go" });
  const post = new Request("http://localhost/", {
    method: "POST",
    body,
    headers: { "content-type": "application/json" },
  });
  expect((await createEventsHandler({ store })(post)).status).toBe(202);
  await expect(flow.for("w").resume("second")).rejects.toMatchObject({ reason: "not_awaited" });
  expect((await flow.for("w").resume()).all()).toEqual({ out: {} });
});

test("a caller gets the final state even while a Scheduler watches the store", async () => {
  const { flow, store } = named(asks);
  const scheduler = new Scheduler({ workflows: [flow.definition()], store, intervalMs: 1 });
  scheduler.start();
  onTestFinished(() => scheduler.stop());
  for (let round = 0; round < 20; round++) {
    await flow.for("w").run();
    expect((await flow.for("w").resume(round)).get("out")).toBe(round);
  }
});

test("prepare() enqueues a run for a worker, whose failure retryRun mends", async () => {
  let tries = 0;
  const { flow, store, tick } = named(
    single(({ state }) => (++tries < 2 ? JSON.parse("{") : [state.get("n"), state.getRunId()])),
  );
  const bound = flow.retainCompletionUntilAcknowledged().for("w").setState({ n: 7 });
  await startRun({ store, ...(await bound.prepare(ExecutionRequest.start(null, { runId: "r" }))) });
  await expect(bound.run()).rejects.toMatchObject({ reason: "run_in_flight", status: "running" });
  await tick();
  await retryRun(store, "w:r");
  await tick();
  const state = await bound.resume();
  expect([state.get("out"), state.getExecutionAttempt()]).toEqual([[7, "r"], 2]);
});

test("the definition is a plain workflow: data in, state out, as a run or as a child", async () => {
  const { flow, store } = named(single(({ state }) => state.get("a", 0) + state.get("b", 0)));
  const definition = flow.setState({ a: 1, b: 1 }).definition();
  expect(await executeRun({ workflow: definition, runId: "r", store, input: { b: 2 } })).toEqual({
    status: "completed",
    output: { a: 1, b: 2, out: 3 },
  });
  const refused = await executeRun({ workflow: definition, runId: "bad", store, input: "text" });
  expect(refused.error?.detail).toContain("Pass an object of data");

  const parent = workflow("parent", async (ctx) => (await ctx.child(definition)).out);
  await startRun({ workflow: parent, runId: "p", store });
  const scheduler = new Scheduler({ workflows: [parent, definition], store });
  while ((await getRun(store, "p"))?.finishedAt === null) await scheduler.tick();
  expect((await waitForRun(store, "p")).output).toBe(2);
  expect(() => Workflow.make().addNode(asks).definition()).toThrow("needs a name");
});

test("a run that startRun began under a key is a workflow ID's run like any other", async () => {
  const { flow, store, tick } = named(asks);
  await startRun({ workflow: flow.definition(), runId: "r", key: "w", store, input: { n: 1 } });
  await tick();
  expect((await flow.for("w").resume()).all()).toEqual({ n: 1 });
  await deliverEvent(store, "r", "go", 2, { wait: true });
  const state = await flow.for("w").resume(2);
  expect([state.all(), state.getRunId()]).toEqual([{ n: 1, out: 2 }, "r"]);
});

test("the deploy check reads graph runs, and runs no node", async () => {
  const { flow, store } = named(asks);
  await flow.for("w").run();
  const check = (name: string) => {
    const changed = node(name, { on: StartEvent, emits: [StopEvent] }, () => expect.unreachable());
    return checkDeploy({ workflows: [Workflow.make({ name: "orders" }).addNode(changed).definition()], store });
  };
  expect(await check("only")).toMatchObject({ ok: true, checked: 1 });
  expect(await check("renamed")).toMatchObject({
    ok: false,
    problems: [{ message: expect.stringContaining('"renamed"') }],
  });
});

test("a node can run another graph", async () => {
  const inner = Workflow.make({ workflowId: "inner" }).addNode(single(({ memoize }) => memoize("m", () => "inner")));
  const outer = single(({ memoize }) => memoize("m", async () => (await inner.run()).get("out")));
  expect((await world().flow(outer).run()).get("out")).toBe("inner");
});

test("a refusal from another copy of the package is recognised", async () => {
  vi.resetModules();
  const other = await import("../index.ts");
  const flow = other.Workflow.make({ workflowId: "w" }).addNode(
    other.node("n", { on: StartEvent, emits: [StopEvent] }, () => new StopEvent()),
  );
  const refusal: unknown = await flow
    .run(ExecutionRequest.resume(1, { expectedRunId: "r" }))
    .catch((error: unknown) => error);
  expect(other.Workflow).not.toBe(Workflow);
  expect([refusal instanceof StaleWorkflowRunError, refusal instanceof RunInFlightError]).toEqual([true, false]);
});

test("a minified build resumes a run that an unminified one started", async () => {
  const cwd = mkdtempSync(join(tmpdir(), "dacapo-graph-"));
  onTestFinished(() => rmSync(cwd, { recursive: true }));
  const source = join(import.meta.dirname, "../fixtures/two-builds.ts");
  await build({
    entryPoints: [source],
    bundle: true,
    minify: true,
    platform: "node",
    format: "esm",
    outfile: join(cwd, "min.mjs"),
  });
  const started: unknown = JSON.parse(await outputOf([process.execPath, source], { cwd }));
  const resumed: unknown = JSON.parse(await outputOf([process.execPath, "min.mjs", "yes"], { cwd }));
  expect(started).toEqual({ isMinified: false, ran: ["draft", "memo"], state: {} });
  expect(resumed).toEqual({ isMinified: true, ran: [], state: { results: { only: "DRAFT yes" } } });
});
