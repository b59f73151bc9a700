import { describe, expect, it } from "vitest";
import type { WorkflowContext } from "../context.ts";
import { workflow } from "../definition.ts";
import { answerBefore, listingOf, listWaits } from "../row/waits.ts";
import { toIso } from "../time.ts";
import { uphold } from "./contests.ts";
import { decisionsOf, entry, type Line, replayed, type Setting } from "./fixtures/bench.ts";

const step = (ctx: WorkflowContext, name: string) => ctx.step(name, () => {});
const undoable = (ctx: WorkflowContext, name: string) => ctx.step(name, () => {}, { compensate: () => {} });
const done = (name: string): Line[] => [`step-started ${name}`, [`step-completed ${name}`, { result: null }]];
const error = { name: "Error", message: "No." };
const child = workflow("c", async () => {});
const cancel: Line = ["cancel-requested", { reason: null }];

const twoSteps = async (ctx: WorkflowContext) => [await step(ctx, "a"), await step(ctx, "b")];
const waitOrSleep = (ctx: WorkflowContext) => ctx.race({ x: ctx.waitForEvent("x"), late: ctx.sleep(10) });
const waitingOrSleeping: Line[] = ["event-waiting x", ["sleep-started", { until: toIso(10) }]];
const branchOnPatch = (ctx: WorkflowContext) => step(ctx, ctx.patched("p") ? "new" : "old");

const table: Record<string, Setting & { readonly decides: readonly string[] }> = {
  "a new run starts its first step": { code: twoSteps, decides: ["step-started a", "> run step a"] },
  "a started step runs again, and is not recorded again": {
    code: twoSteps,
    log: [...done("a"), "step-started b"],
    decides: ["> run step b"],
  },
  "the last turn gains what the log was cut off from": {
    code: twoSteps,
    log: done("a"),
    decides: ["step-started b", "> run step b"],
  },
  "a retry waits for its time": {
    code: twoSteps,
    log: ["step-started a", ["step-failed a", { attempt: 1, error, retryAt: toIso(5) }]],
    now: 4,
    decides: [],
  },
  "a retry runs at its time": {
    code: twoSteps,
    log: ["step-started a", ["step-failed a", { attempt: 1, error, retryAt: toIso(5) }]],
    now: 5,
    decides: ["> run step a"],
  },
  "an event from before a deadline wins, however late it is seen": {
    code: waitOrSleep,
    log: waitingOrSleeping,
    inbox: [["event-received x", { at: 9, payload: null }]],
    now: 99,
    decides: ["event-consumed x", "race-lost", "run-completed"],
  },
  "an event from the deadline's own instant loses": {
    code: waitOrSleep,
    log: waitingOrSleeping,
    inbox: [["event-received x", { at: 10, payload: null }]],
    now: 99,
    decides: ["sleep-ended", "race-lost x", "run-completed"],
  },
  "a return waits for a started step": {
    code: async (ctx) => void step(ctx, "a"),
    decides: ["step-started a", "run-ending", "> run step a"],
  },
  "a failure undoes the last step first": {
    code: async (ctx) => [await undoable(ctx, "a"), await undoable(ctx, "b"), JSON.parse("")],
    log: [...done("a"), ...done("b")],
    decides: ["run-ending", "compensation-started b", "> run compensation b"],
  },
  "a cancellation starts nothing more": { code: twoSteps, log: done("a"), inbox: [cancel], decides: ["run-cancelled"] },
  "a timeout cancels children": {
    code: (ctx) => ctx.child(child),
    start: { timeoutMs: 5, deadline: toIso(5) },
    log: [["child-started c", { runId: "c" }]],
    now: 5,
    decides: ["run-ending", "> cancel child c"],
  },
  "no code runs before startAt, whatever arrives": {
    code: twoSteps,
    start: { startAt: toIso(5) },
    log: ["feature-required startAt"],
    inbox: [["event-received x", { payload: null }]],
    decides: [],
  },
  "a cancellation ends a run before its startAt": {
    code: () => expect.unreachable(),
    start: { startAt: toIso(5) },
    inbox: [cancel],
    decides: ["run-cancelled"],
  },
  "a patch is false where the log went on without it": {
    code: branchOnPatch,
    log: ["step-started old"],
    decides: ["> run step old"],
  },
  "a required feature does not make a patch false": {
    code: branchOnPatch,
    log: ["feature-required onFailure"],
    decides: ["patch-marked p", "step-started new", "> run step new"],
  },
  "since passes over an earlier event, and leaves it for another wait": {
    code: async (ctx) => {
      const [late, early] = [await ctx.waitForEvent("x", { since: 2 }), await ctx.waitForEvent("x")];
      await step(ctx, `${String(late)},${String(early)}`);
    },
    inbox: [1, 2, 3].map((at) => ["event-received x", { at, payload: at }]),
    now: 9,
    decides: [
      ...["feature-required since", "event-waiting x", "event-consumed x", "event-waiting x", "event-consumed x"],
      ...["step-started 2,1", "> run step 2,1"],
    ],
  },
  "a function arm that loses is closed, with the arms inside it": {
    code: (ctx) =>
      ctx.race({
        outer: (own) => own.race({ inner: (inner) => Promise.all([step(inner, "a"), inner.child(child)]) }),
        x: ctx.waitForEvent("x"),
      }),
    log: ["feature-required scopes", "event-waiting x", "step-started a", ["child-started c", { runId: "c" }]],
    inbox: [["event-received x", { payload: null }]],
    decides: ["event-consumed x", "race-lost a", "race-lost c", "run-ending", "> start child c", "> cancel child c"],
  },
  "compensate undoes what has ended, and leaves what is open": {
    code: async (ctx) => [void undoable(ctx, "open"), await undoable(ctx, "a"), await ctx.compensate()],
    log: ["step-started open", ...done("a")],
    decides: [
      ...["feature-required compensate", "compensate-requested", "compensation-started a"],
      ...["> run step open", "> run compensation a"],
    ],
  },
  "a retry repeats a result that it kept, and runs the failure afresh": {
    code: (ctx) => Promise.all([step(ctx, "a"), step(ctx, "b")]),
    log: [
      ...["step-started a", "step-started b"],
      ["step-failed a", { attempt: 1, error }],
      ["run-ending", { status: "failed", failure: { error, retryFrom: 3 } }],
      ["step-completed b", { result: 1, late: true }],
      ["run-failed", { error, retryFrom: 3 }],
    ],
    inbox: [["retry-requested", { after: 6, from: 3 }]],
    decides: ["run-retried", "step-completed b", "> run step a"],
  },
};

it.each(Object.entries(table))("%s", async (_, { decides, ...setting }) => {
  expect(await decisionsOf(await replayed(setting))).toEqual(decides);
});

it("does not let an ignorable event at the log's end make a patch false", async () => {
  const machine = await replayed({ code: branchOnPatch, log: [["x-later", { ignorable: true }]] });
  expect(await decisionsOf(machine)).toEqual(["patch-marked p", "step-started new", "> run step new"]);
});

it.each<[string, Setting, RegExp]>([
  ["another step", { code: twoSteps, log: done("c") }, /recorded step "c", but the code asked for step "a"/],
  ["a result with no start", { code: twoSteps, log: ["step-started a", done("b")[1] as Line] }, /is not open/],
  [
    "a return after a cancellation",
    {
      code: async () => {},
      log: [
        ["run-ending", { status: "cancelled" }],
        ["run-ending", { status: "completed" }],
      ],
    },
    /goes from undoing to finishing/,
  ],
])("refuses a log with %s", async (_, setting, complaint) => {
  await expect(replayed(setting)).rejects.toThrow(complaint);
});

describe("a listed wait that races code", () => {
  const setting: Setting = {
    code: (ctx) => ctx.race({ x: ctx.waitForEvent("x"), code: ctx.sleep(5).then(() => {}) }),
    log: ["event-waiting x", ["sleep-started", { until: toIso(5) }]],
    now: 9,
  };

  it("loses only once it is known to have no answer", async () => {
    const machine = await replayed(setting);
    expect(await decisionsOf(machine)).toEqual(["sleep-ended", "> contest"]);
    expect(uphold(machine)).toBe(true);
    expect(await decisionsOf(machine)).toEqual(["sleep-ended", "race-lost x", "run-completed"]);
  });

  it("has the settlement that beat it taken back, if it has one", async () => {
    const machine = await replayed(setting);
    await decisionsOf(machine);
    const data = { payload: null, wait: "x#0" };
    machine.receive([{ v: 2, seq: entry(0), type: "event-received", at: toIso(8), name: "x", data }]);
    expect([uphold(machine), machine.journal.nextBatch().count]).toEqual([false, 0]);
  });
});

it("lists a wait as closing with the sleep that it races, from inside a function arm too", async () => {
  const code = (ctx: WorkflowContext) =>
    ctx.race({ x: ctx.waitForEvent("x"), arm: async (own) => own.waitForEvent("y"), late: (own) => own.sleep(10) });
  const listing = listingOf({ runId: "r", ...listWaits(await replayed({ code })) });
  expect(listing.waits.map((wait) => [wait.id, answerBefore(listing, wait)])).toEqual([
    ["x#0", 10],
    ["y#0", 10],
  ]);
});
