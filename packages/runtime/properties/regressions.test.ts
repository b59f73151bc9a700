import { expect, it } from "vitest";
import type { Commit } from "../../core/store/contract.ts";
import { executeRun, MemoryEventStore, retryRun, workflow } from "../../dacapo/index.ts";
import { type Fault, planOf } from "../../testing/simulation/schedule.ts";
import { attempt, type Case, expectSound } from "./fixtures/cases.ts";
import { act, child, fault, group, once, step, wait } from "./fixtures/notation.ts";

// Shrunk cases that the properties have found, each named for what must hold.

const regressions: Record<string, Case & { readonly faults?: readonly Fault[] }> = {
  "a step that outlived the code is not run again by a retry": {
    program: once(group("race", step("a"), step("b"))),
    timeout: 3,
    actions: [act("retry")],
    faults: [fault("% answers 4ms late", 'step "b"')],
  },
  "a compensation under way is not started again by a cancellation": {
    program: once(group("seq", step("a", { undoFailures: 0 }), { kind: "throw" })),
    actions: [act("cancel", 1)],
    faults: [fault("% answers 3ms late", 'compensation "a+undo"')],
  },
  "a patch has the same answer on replay when the run is cancelled in that turn": {
    program: once({ kind: "patched", body: step("a"), other: step("b") }),
    actions: [act("cancel", 0)],
  },
  "only one of two racing waits can be answered": {
    program: once(group("ctx.race", wait("x"), wait("y"))),
    actions: [act("answer", 1, "x"), act("answer", 1, "y")],
  },
  "a run that is forced before its retry has begun has no two final events in a row": {
    program: once(step("a", { failures: 1 })),
    actions: [act("retry", 1), act("force", 1)],
  },
  "a frozen worker does not start the child of a run that has been cancelled": {
    program: once(child(wait("x"))),
    actions: [act("cancel", 5)],
    faults: [
      fault("the worker freezes before %, and wakes after a takeover", 'the creation of child "child"'),
      fault("the next delivery arrives just before %", "the claim of the run (time 2)"),
    ],
    driver: "executeRun",
  },
  "a worker that stalls between its claim and its read does not call the finished log corrupt": {
    program: once(child(step("a"))),
    actions: [act("deliver", undefined, "x")],
    faults: [
      fault(
        "the worker freezes before %, and wakes after a takeover",
        'the commit that releases the run in child "child"',
      ),
      fault("the next delivery arrives just before %", "the claim of the run (time 2)"),
      fault("the worker freezes after %, and wakes after a takeover", "a message to the run (time 2)"),
    ],
    driver: "executeRun",
  },
  "force gives up a retry of a compensation, which is still listed as failed": {
    program: once(group("seq", step("a", { undoFailures: 9, retries: 1, retryDelay: 10 }), { kind: "throw" })),
    actions: [act("cancel", 1), act("retry", 20), act("force", 21)],
  },
  "a child that is being created while its parent is forced is cancelled too": {
    program: once(child(wait("x"))),
    actions: [act("force", 5)],
    faults: [fault("the next delivery arrives just before %", 'the creation of child "child"')],
  },
  "a generation does not end while its rate holds a started step": {
    program: { body: group("race", step("a", { pace: "rated" }), step("b")), continuations: 2 },
    actions: [],
  },
  "a step that lost its race to an answer loses again at a second retry": {
    program: once(group("seq", group("arms", wait("y"), step("a")), { kind: "throw" })),
    actions: [act("retry"), act("answer", undefined, "y"), act("retry")],
    faults: [fault("the worker is shut down while % runs, and lets it finish", 'step "a"')],
  },
  "a wait keeps its second answer, when a retry sets the rejection of the first aside": {
    program: once({
      kind: "finally",
      body: step("a", { failures: 1 }),
      other: { kind: "wait", name: "y", timeout: undefined, isPicky: true },
    }),
    actions: [act("retry"), act("retry"), act("answer", 1, "y"), act("answer", 2, "y")],
  },
  "an answer to a wait that has just left the row still closes the other arms": {
    program: once(group("arms", group("arms", step("a"), wait("y")), group("seq", wait("y")))),
    actions: [act("answer", undefined, "y"), act("answer", undefined, "y")],
    faults: [
      fault("the next delivery arrives just before %", "a commit with no events"),
      fault("a crash before %", "a commit with no events (time 2)"),
      fault("the next delivery arrives just before %", "a commit with no events (time 3)"),
    ],
  },
  "a tick ends when its last pass does": {
    program: once(child(wait("y"))),
    actions: [],
    faults: [
      fault("% moves to a new worker at every wake", "the run"),
      fault("the store fails once at %", 'the commit of the start of child "child"'),
      fault("the worker freezes after %, and wakes after a takeover", 'the creation of child "child"'),
      fault("the store fails once at %", "the commit that releases the run"),
    ],
  },
};

it.each(Object.entries(regressions))("%s", async (_, { faults = [], ...given }) => {
  const trial = await expectSound((plan) => attempt(given, plan), planOf(faults));
  expect(trial.faults).toHaveLength(faults.length);
});

it("a child that is retried while it reports its failure goes on", async () => {
  let attempts = 0;
  const flaky = workflow("flaky", (ctx) =>
    ctx.step("try", () => (++attempts > 1 ? "done" : Promise.reject(new Error("no")))),
  );
  const parent = workflow("parent", (ctx) => ctx.child(flaky, undefined, { runId: "child" }));
  let isRetried = false;
  // The commit that is sent again is answered with an inbox length that counts the request to retry.
  class LosesAnswer extends MemoryEventStore {
    override async commit(commit: Commit) {
      const result = await super.commit(commit);
      if (commit.patch?.status !== "failed" || isRetried) return result;
      isRetried = true;
      await retryRun(this, "child");
      throw new Error("The answer was lost.");
    }
  }
  const store = new LosesAnswer();
  await executeRun({ workflow: parent, runId: "parent", store });
  expect(await executeRun({ workflow: flaky, runId: "child", store })).toEqual({ status: "completed", output: "done" });
});
