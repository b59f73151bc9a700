import { describe, expect, test } from "vitest";
import { cancelRun, getRun, listRuns, startRun, waitForRun, workflow } from "../../dacapo/index.ts";
import { asks, dieIn, gate, HOUR, Next, reasonOf, refusalOf, single, world } from "../fixtures/kit.ts";
import {
  ApprovalRequest,
  ExecutionRequest,
  InputTranslationError,
  NondeterminismError,
  type NodeContext,
  node,
  PendingExecution,
  RefusalReason,
  RunInFlightError,
  StaleWorkflowRunError,
  StartEvent,
  StopEvent,
  Workflow,
  WorkflowEngine,
} from "../index.ts";

const { start, resume, signal } = ExecutionRequest;

/** Two nodes. The second does what `act` says after a memo. */
function steps(ran: string[], act: () => unknown = () => {}) {
  return [
    node("first", { on: StartEvent, emits: [Next] }, (_, { state }) => {
      ran.push("first");
      state.set("first", true);
      return new Next();
    }),
    node("second", { on: Next, emits: [StopEvent] }, async (_, { state, memoize }) => {
      state.set("tries", state.get("tries", 0) + 1);
      await memoize("memo", () => ran.push("memo"));
      ran.push("second");
      await act();
      return new StopEvent();
    }),
  ];
}

const boom = new RangeError("boom");
const fail = () => Promise.reject(boom);
const twice = single(async ({ awaitEvent }) => [await awaitEvent("one"), await awaitEvent("two")]);

describe("failure", () => {
  test("the node's own error is rethrown, and run() recovers with finished nodes and memos kept", async () => {
    const { flow } = world();
    const ran: string[] = [];
    await expect(flow(...steps(ran, fail)).run()).rejects.toBe(boom);
    const failed = await flow().inspect();
    expect(failed).toMatchObject({ status: "failed", executionAttempt: 1, leaseExpiresAt: null });

    const state = await flow(...steps(ran)).run();
    expect(ran).toEqual(["first", "memo", "second", "second"]);
    expect([state.all(), state.getRunId(), state.getExecutionAttempt()]).toEqual([
      { first: true, tries: 1 },
      failed?.runId,
      2,
    ]);
  });

  test("an explicit start replaces a failed run, unless it asks to recover it", async () => {
    const { flow } = world();
    const ran: string[] = [];
    await expect(flow(...steps([], fail)).run()).rejects.toBe(boom);
    await expect(flow(...steps(ran, fail)).run(start(null, { recoverFailed: true }))).rejects.toBe(boom);
    expect(ran.splice(0)).toEqual(["second"]);
    await flow(...steps(ran)).run(start());
    expect(ran).toEqual(["first", "memo", "second"]);
  });

  test("a wrong graph discards no failed run", async () => {
    const { flow } = world();
    await expect(flow(...steps([], fail)).run()).rejects.toBe(boom);
    await expect(flow().run(start())).rejects.toThrow("No node handles");
    expect((await flow().inspect())?.status).toBe("failed");
  });

  test("a reserved start replaces nothing, and recovers only its own run", async () => {
    const { flow } = world();
    const ran: string[] = [];
    await expect(flow(...steps([], fail)).run(start(null, { runId: "r1" }))).rejects.toBe(boom);
    for (const options of [{ runId: "r1" }, { runId: "r2" }, { runId: "r2", recoverFailed: true }]) {
      expect(await refusalOf(flow(...steps(ran)).run(start(null, options)))).toMatchObject({
        status: "failed",
        runId: "r1",
      });
    }
    await flow(...steps(ran)).run(start(null, { runId: "r1", recoverFailed: true }));
    expect(ran).toEqual(["second"]);
  });

  test("a fenced recovery runs once", async () => {
    const { flow } = world();
    const failing = flow(...steps([], fail));
    await expect(failing.run()).rejects.toBe(boom);
    const request = resume(null, { expectedExecutionAttempt: 1 });
    await expect(failing.run(request)).rejects.toBe(boom);
    expect(await reasonOf(failing.run(request))).toBe(RefusalReason.StaleAttempt);
  });

  test("an answer survives its node's failure: it can be repeated, in any key order, but not changed", async () => {
    const { flow } = world();
    const fragile = single(async ({ awaitEvent }) => (await awaitEvent("go"), fail()));
    await flow(fragile).run();
    await expect(flow(fragile).resume({ a: 1, b: 2 })).rejects.toBe(boom);
    expect(await reasonOf(flow(asks).resume({ a: 2 }))).toBe(RefusalReason.NotAwaited);
    await expect(flow(fragile).resume({ b: 2, a: 1 })).rejects.toBe(boom);
    expect((await flow(asks).run()).get("out")).toEqual({ a: 1, b: 2 });
  });
});

describe("continuing", () => {
  test("making a request does nothing, and it can be used again", async () => {
    const { flow, store } = world();
    const request = start(new StartEvent());
    expect((await listRuns(store)).runs).toEqual([]);
    const ids = [await flow(single(() => 1)).run(request), await flow(single(() => 1)).run(request)];
    expect(ids[0]?.getRunId()).not.toBe(ids[1]?.getRunId());
  });

  test("a start is refused while a run is suspended, and told what settles it", async () => {
    const { flow } = world();
    const paused = await flow(asks).run();
    const refusal = await refusalOf(flow(asks).run());
    expect(refusal).toBeInstanceOf(RunInFlightError);
    expect(refusal).toMatchObject({
      reason: "run_in_flight",
      runId: paused.getRunId(),
      status: "suspended",
      executionAttempt: 1,
      leaseExpiresAt: null,
      interrupt: { eventName: "go" },
      message: expect.stringContaining("abandon()"),
    });
  });

  test("a poll shows the request and the node's edits, and writes nothing", async () => {
    const { flow, store } = world();
    const editing = single(({ state, awaitEvent }) => (state.set("draft", 1), awaitEvent("go")));
    const paused = await flow(editing).run();
    const before = await store.getByKey("w");
    const polled = await flow(editing).run(resume());
    expect([polled.all(), polled.getExecutionAttempt()]).toEqual([{ draft: 1 }, 1]);
    expect(polled.getInterruptRequest()?.toJSON()).toEqual(paused.getInterruptRequest()?.toJSON());
    expect(await store.getByKey("w")).toEqual(before);
  });

  test("a signal must name the current wait, and is not queued", async () => {
    const { flow, store } = world();
    await flow(twice).run();
    const before = await store.getByKey("w");
    expect(await reasonOf(flow(twice).run(signal("two", 2)))).toBe(RefusalReason.NotAwaited);
    expect(await store.getByKey("w")).toEqual(before);
    expect((await flow(twice).run(signal("one"))).isInterrupted()).toBe(true);
    expect((await flow(twice).run(signal("two", 2))).get("out")).toEqual([{}, 2]);
  });

  test("fences are checked in order: the run, then the attempt, then the signal", async () => {
    const { flow } = world();
    expect(await reasonOf(flow(twice).resume({}))).toBe(RefusalReason.NoRun);
    expect(await refusalOf(flow(twice).run(resume({}, { expectedRunId: "gone" })))).toMatchObject({
      actualRunId: null,
    });

    const paused = await flow(twice).run();
    const fence = { expectedRunId: paused.getRunId(), expectedExecutionAttempt: paused.getExecutionAttempt() };
    const stale = await refusalOf(
      flow(twice).run(signal("no", 1, { expectedRunId: "old", expectedExecutionAttempt: 9 })),
    );
    expect(stale).toBeInstanceOf(StaleWorkflowRunError);
    expect(stale).toMatchObject({ reason: "stale_run", expectedRunId: "old", actualRunId: paused.getRunId() });
    expect(await reasonOf(flow(twice).run(signal("no", 1, { ...fence, expectedExecutionAttempt: 9 })))).toBe(
      "stale_attempt",
    );

    expect((await flow(twice).run(resume(1, fence))).getExecutionAttempt()).toBe(2);
    expect(await reasonOf(flow(twice).run(resume(1, fence)))).toBe(RefusalReason.StaleAttempt);
    expect((await flow(twice).inspect())?.executionAttempt).toBe(2);
  });

  test("an answer that JSON cannot hold is refused, and the run still waits", async () => {
    const { flow } = world();
    await flow(asks).run();
    await expect(flow(asks).resume({ at: new Map() })).rejects.toThrow("a Map at $.at");
    expect((await flow(asks).inspect())?.status).toBe("suspended");
    expect((await flow(asks).resume(1)).get("out")).toBe(1);
  });

  test("of two starts at once, one runs", async () => {
    const { flow } = world();
    for (const request of [start(), start(null, { runId: "same" })]) {
      const results = await Promise.allSettled([flow(asks).run(request), flow(asks).run(request)]);
      expect(results.filter(({ status }) => status === "rejected")).toMatchObject([
        { reason: { reason: "run_in_flight" } },
      ]);
      await flow().abandon();
    }
  });

  test("a changed graph is a NondeterminismError, and the old one still finishes the run", async () => {
    const { flow } = world();
    const ran: string[] = [];
    const renamed = node(
      "renamed",
      { on: StartEvent, emits: [StopEvent] },
      () => (ran.push("renamed"), new StopEvent()),
    );
    await flow(asks).run();
    await expect(flow(renamed).run(resume())).rejects.toBeInstanceOf(NondeterminismError);
    await expect(flow(renamed).resume(1)).rejects.toThrow(/"only".*"renamed"/s);
    expect([(await flow(asks).resume(1)).get("out"), ran]).toEqual([1, []]);

    await expect(flow(single(fail)).run()).rejects.toBe(boom);
    await expect(flow(renamed).run()).rejects.toBeInstanceOf(NondeterminismError);
    expect((await flow(single(() => 2)).run()).get("out")).toBe(2);
  });

  test("another graph's run, or a plain workflow's key, is not taken for this graph's", async () => {
    const { store } = world();
    const named = (name: string, workflowId = "w") =>
      Workflow.make({ name, workflowId }).setPersistence(store).addNode(asks);
    await named("orders").run();
    await expect(named("refunds").resume(1)).rejects.toThrow('belongs to the graph "orders"');

    const plain = workflow("plain", (ctx) => ctx.waitForEvent("go"));
    await startRun({ workflow: plain, store, runId: "p", key: "taken" });
    await expect(named("orders", "taken").run()).rejects.toBeInstanceOf(RunInFlightError);
  });
});

describe("submitInputs", () => {
  test("gives an execution that is fenced when it is made, and runs once", async () => {
    const { flow } = world();
    await flow(twice).run();
    const pending = await flow(twice).submitInputs("a");
    expect(pending).toBeInstanceOf(PendingExecution);
    expect((await flow(twice).inspect())?.executionAttempt).toBe(1);
    await pending.run();
    expect(await reasonOf(pending.run())).toBe(RefusalReason.StaleAttempt);

    const last = flow(twice).submitInputs({ text: "b" }, ({ text }, request) => `${text} for ${request.getId()}`);
    expect((await last.events().state).get("out")).toEqual(["a", "b for 2"]);
    expect(await reasonOf(last.run())).toBe(RefusalReason.StaleRun);
  });

  test("refuses when there is nothing to answer, or the translator throws", async () => {
    const { flow } = world();
    await expect(flow(asks).submitInputs({}).run()).rejects.toBeInstanceOf(InputTranslationError);
    await flow(asks).run();
    await expect(flow(asks).submitInputs({}, { translate: fail })).rejects.toMatchObject({ cause: boom });
  });
});

describe("completion", () => {
  test("deletes the run, so a resume finds none and a reserved start runs anew", async () => {
    const { flow, store } = world();
    const ran: string[] = [];
    const reserved = start(null, { runId: "r1" });
    await flow(...steps(ran)).run(reserved);
    expect((await listRuns(store)).runs).toEqual([]);
    await expect(flow(asks).run(resume())).rejects.toThrow("No run in flight");
    await flow(...steps(ran)).run(reserved);
    expect(ran).toHaveLength(6);
  });

  test("a retained one is read again until it is acknowledged", async () => {
    const { flow, store } = world();
    await flow(asks).run(start(null, { runId: "r1" }));
    expect(await reasonOf(flow().acknowledge("r1"))).toBe(RefusalReason.NotCompleted);
    await flow(asks).retainCompletionUntilAcknowledged().resume("yes");

    for (const request of [resume(), resume("other")]) {
      const state = await flow(asks).run(request);
      expect([state.all(), state.getStatus(), state.getExecutionAttempt()]).toEqual([{ out: "yes" }, "completed", 2]);
    }
    expect(await reasonOf(flow(asks).run(signal("go")))).toBe(RefusalReason.NotAwaited);
    expect((await refusalOf(flow(asks).run())).message).toContain("acknowledge");
    expect(await reasonOf(flow().abandon())).toBe(RefusalReason.Completed);
    expect(await reasonOf(flow().acknowledge("r2"))).toBe(RefusalReason.StaleRun);
    await flow().acknowledge("r1");
    expect((await listRuns(store)).runs).toEqual([]);
    expect(await reasonOf(flow().acknowledge("r1"))).toBe(RefusalReason.StaleRun);
  });

  test("keepHistory frees the workflow ID and keeps each log, an abandoned run's too", async () => {
    const { flow, store } = world();
    const keeping = flow(asks).keepHistory();
    await keeping.run(start(null, { runId: "r1" }));
    await keeping.resume(1);
    expect(await keeping.inspect()).toBeNull();
    expect((await waitForRun(store, "w:r1")).output).toEqual({ out: 1 });
    await expect(keeping.run(start(null, { runId: "r1" }))).rejects.toThrow("reserve another run id");

    await keeping.run(start(null, { runId: "r2" }));
    await keeping.abandon();
    expect((await getRun(store, "w:r2"))?.status).toBe("cancelled");
    expect((await keeping.run()).isInterrupted()).toBe(true);
  });

  test("two acknowledgements or abandonments at once: the second meets a conflict", async () => {
    const { flow } = world();
    const done = await flow(single(() => 1))
      .retainCompletionUntilAcknowledged()
      .run();
    const acknowledge = () => flow().acknowledge(done.getRunId() ?? "");
    expect(await Promise.all([acknowledge(), reasonOf(acknowledge())])).toEqual([undefined, RefusalReason.Conflict]);

    await expect(flow(single(fail)).run()).rejects.toBe(boom);
    expect(await Promise.all([flow().abandon(), reasonOf(flow().abandon())])).toEqual([true, RefusalReason.Conflict]);
  });
});

describe("leases", () => {
  test("a live run is neither taken over, answered nor abandoned", async () => {
    const { flow, clock } = world();
    const held = gate();
    const slow = single(async ({ awaitEvent }) => (await awaitEvent("go"), held.pass()));
    const leased = () => flow(slow).setLeaseTimeout("5m");
    await leased().run();
    expect((await leased().inspect())?.leaseExpiresAt).toBeNull();
    const running = leased().resume(1);
    await held.reached;

    expect(await refusalOf(leased().run())).toMatchObject({ status: "running", leaseExpiresAt: clock.ms + 300_000 });
    for (const call of [
      () => leased().resume(),
      () => leased().resume(1),
      () => leased().resume(2),
      () => leased().abandon(),
    ]) {
      expect(await reasonOf(call())).toBe(RefusalReason.Executing);
    }
    held.open();
    expect((await running).getStatus()).toBe("completed");
  });

  test("resume() continues a dead run once its lease has ended; run() does not replace it", async () => {
    const { flow, store, clock } = world();
    const ran: string[] = [];
    await dieIn(store, (die) => flow(...steps([], die)));
    expect(await reasonOf(flow(...steps(ran)).resume())).toBe(RefusalReason.Executing);
    clock.ms += HOUR;
    expect(await reasonOf(flow(...steps(ran)).run())).toBe(RefusalReason.RunInFlight);
    expect(await reasonOf(flow(...steps(ran)).resume({}))).toBe(RefusalReason.NotAwaited);
    await flow(...steps(ran)).resume();
    expect(ran).toEqual(["second"]);
  });

  test("with setLeaseTimeout, run() supersedes a dead run and begins again", async () => {
    const { flow, store, clock } = world();
    const ran: string[] = [];
    await dieIn(store, (die) => flow(...steps([], die)).setLeaseTimeout("5m"));
    const leased = flow(...steps(ran)).setLeaseTimeout("5m");
    expect(await reasonOf(leased.run())).toBe(RefusalReason.RunInFlight);
    clock.ms += HOUR;
    await leased.run();
    expect([ran, (await listRuns(store)).runs]).toEqual([["first", "memo", "second"], []]);
  });

  test("a reserved start with recoverFailed takes over its own dead run", async () => {
    const { flow, store, clock } = world();
    const ran: string[] = [];
    const request = start(null, { runId: "r1", recoverFailed: true });
    await dieIn(store, (die) => flow(...steps([], die)), request);
    expect(await reasonOf(flow(...steps(ran)).run(request))).toBe(RefusalReason.RunInFlight);
    clock.ms += HOUR;
    await flow(...steps(ran)).run(request);
    expect(ran).toEqual(["second"]);
  });

  test.each([
    ["completes", () => "old"],
    ["pauses", ({ interrupt }: NodeContext) => interrupt(new ApprovalRequest("old"))],
  ])("a call that froze, lost its run and then %s gets StaleAttempt, and writes nothing", async (_, finish) => {
    const { flow, clock } = world();
    const held = gate();
    const frozen = reasonOf(flow(single(async (context) => (await held.pass(), finish(context)))).run());
    await held.reached;
    clock.ms += HOUR;
    const approving = flow(single(({ interrupt }) => interrupt(new ApprovalRequest("new"))));
    await approving.resume();
    held.open();
    expect(await frozen).toBe(RefusalReason.StaleAttempt);
    expect((await approving.inspect())?.interrupt).toMatchObject({ message: "new" });
  });

  test("a commit that is sent twice, because its answer was lost, is no lost claim", async () => {
    const { flow, store } = world();
    const commit = store.commit.bind(store);
    store.commit = async (sent) => (await commit(sent), commit(sent));
    expect((await flow(asks).run()).isInterrupted()).toBe(true);
    expect((await flow(asks).keepHistory().resume(1)).get("out")).toBe(1);
  });

  test("a run that was blocked for crashing shows as failed, and recovers under a fence that holds", async () => {
    const { flow, store, clock } = world();
    await dieIn(store, (die) => flow(single(die)));
    for (let crash = 0; crash < 4; crash++) {
      clock.ms += HOUR;
      await dieIn(store, (die) => flow(single(die)), resume());
    }
    clock.ms += HOUR;
    await expect(flow(asks).resume()).rejects.toThrow("is blocked");
    expect((await flow().inspect())?.status).toBe("failed");
    const expectedExecutionAttempt = (await flow(asks).run()).getExecutionAttempt();
    expect((await flow(asks).run(resume(1, { expectedExecutionAttempt }))).get("out")).toBe(1);
  });

  test("cancelRun signals the node, and the call is told that its run is gone", async () => {
    const { flow, store } = world();
    const listening = single(async ({ signal: aborted }) => {
      await cancelRun(store, "w:r1");
      await new Promise((resolve) => aborted.addEventListener("abort", resolve));
    });
    const retaining = (only: typeof asks) => flow(only).retainCompletionUntilAcknowledged();
    await expect(retaining(listening).run(start(null, { runId: "r1" }))).rejects.toThrow("was cancelled");
    expect(await flow().inspect()).toBeNull();
    expect((await retaining(asks).run()).isInterrupted()).toBe(true);
  });
});

describe("WorkflowEngine", () => {
  test("inspects a run with no graph, afresh each time", async () => {
    const { flow, store } = world();
    const engine = new WorkflowEngine(store);
    expect(await engine.inspect("w")).toBeNull();
    await flow(twice).run(start(null, { runId: "r1" }));
    const first = await engine.inspect("w");
    await flow(twice).resume(1);
    expect(first).toMatchObject({
      workflowId: "w",
      runId: "r1",
      coreRunId: "w:r1",
      status: "suspended",
      executionAttempt: 1,
      interrupt: { eventName: "one" },
      startEvent: expect.any(StartEvent),
      leaseExpiresAt: null,
      deferredInterrupts: 0,
    });
    expect(await engine.inspect("w")).toMatchObject({ executionAttempt: 2, interrupt: { eventName: "two" } });
  });

  test("abandons a suspended, failed or dead run, within its fences", async () => {
    const { flow, store, clock } = world();
    const engine = new WorkflowEngine(store);
    expect(await engine.abandon("w")).toBe(false);
    expect(await reasonOf(engine.abandon("w", "r1"))).toBe(RefusalReason.StaleRun);
    await flow(asks)
      .retainCompletionUntilAcknowledged()
      .run(start(null, { runId: "r1" }));
    expect(await reasonOf(engine.abandon("w", "r2"))).toBe(RefusalReason.StaleRun);
    expect(await reasonOf(engine.abandon("w", "r1", 2))).toBe(RefusalReason.StaleAttempt);
    expect(await engine.abandon("w", "r1", 1)).toBe(true);

    await expect(flow(single(fail)).run()).rejects.toBe(boom);
    expect(await engine.abandon("w")).toBe(true);
    await dieIn(store, (die) => flow(single(die)));
    clock.ms += HOUR;
    expect(await engine.abandon("w")).toBe(true);
    expect((await listRuns(store)).runs).toEqual([]);
  });
});
