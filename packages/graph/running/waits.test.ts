import { inspect } from "node:util";
import { describe, expect, test } from "vitest";
import { getRun } from "../../dacapo/index.ts";
import { asks, dieIn, gate, HOUR, reasonOf, refusalOf, single, world } from "../fixtures/kit.ts";
import {
  Action,
  ApprovalRequest,
  ExecutionRequest,
  InterruptType,
  Node,
  node,
  RefusalReason,
  SleepUntilRequest,
  StartEvent,
  StopEvent,
  WaitForEventRequest,
  WorkflowError,
} from "../index.ts";

const wait = (name: string) => new WaitForEventRequest(name);

describe("interrupt", () => {
  test.each([false, 0, "", {}, []])("%j is an answer", async (answer) => {
    const { flow } = world();
    await flow(asks).run();
    expect((await flow(asks).resume(answer)).all()).toEqual({ out: answer });
  });

  test("a class node has every tool, and its catch and finally never see a pause", async () => {
    const seen: unknown[] = [];
    class Careful extends Node("careful", { on: StartEvent, emits: [StopEvent] }) {
      readonly #secret = "kept";

      async invoke() {
        try {
          seen.push([this.isResuming(), this.getResumePayload(), this.branchId, this.signal.aborted]);
          await this.checkpoint("memo", () => this.#secret);
          await this.interruptIf(false, wait("never"));
          await this.sleepUntil(0);
          seen.push(await this.interrupt(wait("go")), this.isResuming(), this.recallMemo("memo"));
        } catch {
          seen.push("catch");
        } finally {
          seen.push("finally");
        }
        return new StopEvent();
      }
    }
    const { flow } = world();
    await flow(new Careful()).run();
    expect(seen.splice(0)).toEqual([
      [false, null, null, false],
      [true, null, null, false],
    ]);
    await flow(new Careful()).resume("yes");
    expect(seen).toEqual([[true, "yes", null, false], "yes", false, "kept", "finally"]);
  });

  test("a node that resumes starts from the state before it", async () => {
    const { flow } = world();
    const counting = single(({ state, awaitEvent }) => (state.append("log", "x"), awaitEvent("go")));
    expect((await flow(counting).run()).get("log")).toEqual(["x"]);
    expect((await flow(counting).resume(1)).get("log")).toEqual(["x"]);
  });

  test("several waits in a node keep their own answers, and get ids from 1", async () => {
    const { flow } = world();
    const resuming: boolean[] = [];
    const three = single(async ({ awaitEvent, isResuming }) => {
      const first = await awaitEvent("same");
      resuming.push(isResuming());
      return [first, ...(await Promise.all([awaitEvent("same"), awaitEvent("same")]))];
    });
    const ids = [await flow(three).run(), await flow(three).resume("a"), await flow(three).resume("b")];
    expect(ids.map((state) => state.getInterruptRequest()?.getId())).toEqual([1, 2, 3]);
    expect((await flow(three).resume("c")).get("out")).toEqual(["a", "b", "c"]);
    expect(resuming).toEqual([false, true, true]);
  });

  test("interruptIf takes a value or a callback, and an answered condition is not asked again", async () => {
    const { flow } = world();
    let asked = 0;
    const maybe = single(async ({ interruptIf }) => [
      await interruptIf(false, wait("a")),
      await interruptIf(async () => false, wait("b")),
      await interruptIf(() => ++asked === 1, wait("c")),
    ]);
    expect((await flow(maybe).run()).getInterruptRequest()).toMatchObject({ eventName: "c" });
    expect([(await flow(maybe).resume(1)).get("out"), asked]).toEqual([[null, null, 1], 1]);
  });

  test.each([
    [
      "a condition that turned true",
      single(async (tools) => [await tools.interruptIf(true, wait("a")), await tools.awaitEvent("b")]),
    ],
    [
      "another wait in its place",
      single(async (tools) => [await tools.interruptIf(false, wait("a")), await tools.awaitEvent("c")]),
    ],
  ])("%s, ahead of the answered wait, fails the run and loses no answer", async (_, changed) => {
    const { flow } = world();
    const original = single(async (tools) => [await tools.interruptIf(false, wait("a")), await tools.awaitEvent("b")]);
    await flow(original).run();
    const resumed = flow(changed).resume("for b");
    await expect(resumed).rejects.toThrow('ahead of the one that was answered, a wait for "b"');
    await expect(resumed).rejects.toBeInstanceOf(WorkflowError);
    expect((await flow(original).run()).get("out")).toEqual([null, "for b"]);
  });

  test("a wait that is not awaited still pauses the node", async () => {
    const hasty = single(({ awaitEvent }) => void awaitEvent("go"));
    expect((await world().flow(hasty).run()).isInterrupted()).toBe(true);
  });
});

describe("deadlines", () => {
  test("awaitEvent gives null once it has expired, and refuses a late answer", async () => {
    const { flow, clock } = world();
    const until = clock.ms + HOUR;
    const patient = single(async ({ awaitEvent }) => ({ got: await awaitEvent("paid", new Date(until)) }));
    expect((await flow(patient).run()).getInterruptRequest()?.toJSON()).toEqual({
      interruptId: 1,
      type: "wait_for_event",
      eventName: "paid",
      expiresAt: "2030-01-01T01:00:00.000Z",
    });
    clock.ms = until - 1;
    expect((await flow(patient).resume()).isInterrupted()).toBe(true);
    clock.ms = until;
    expect(await reasonOf(flow(patient).resume("late"))).toBe(RefusalReason.NotAwaited);
    expect((await flow(patient).resume()).get("out")).toEqual({ got: null });
  });

  test("sleepUntil takes no payload, and ends only when it is due", async () => {
    const { flow, clock } = world();
    const sleeper = single(({ sleepUntil }) => sleepUntil("2030-01-02T00:00:00Z").then(() => "woke"));
    const request = (await flow(sleeper).run()).getInterruptRequest();
    expect(request).toBeInstanceOf(SleepUntilRequest);
    expect(request?.toJSON()).toEqual({
      interruptId: 1,
      type: InterruptType.SleepUntil,
      wakeAt: "2030-01-02T00:00:00.000Z",
    });
    expect(await reasonOf(flow(sleeper).resume({}))).toBe(RefusalReason.NotAwaited);
    expect((await flow(sleeper).resume()).getExecutionAttempt()).toBe(1);
    clock.ms += 24 * HOUR;
    const woke = await flow(sleeper).resume();
    expect([woke.get("out"), woke.getExecutionAttempt()]).toEqual(["woke", 2]);
  });
});

describe("requests", () => {
  test("an approval is stored whole, and found by other processes and by the core", async () => {
    const { flow, store } = world();
    const request = new ApprovalRequest("Pay?", [new Action({ id: "pay", name: "Pay", description: "$5" })]);
    const approving = single(({ interrupt }) => interrupt(request));
    const json = {
      interruptId: 1,
      type: "wait_for_event",
      eventName: "approval",
      expiresAt: null,
      message: "Pay?",
      actions: [
        { id: "pay", name: "Pay", description: "$5", decision: "pending", feedback: null, reason: null, inputs: {} },
      ],
    };
    for (const state of [await flow(approving).run(), await flow(approving).resume()]) {
      const shown = state.getInterruptRequest() as ApprovalRequest;
      expect(JSON.parse(JSON.stringify(shown))).toEqual(json);
      expect([shown instanceof ApprovalRequest, shown.getMessage(), shown.getActions()[0]?.id]).toEqual([
        true,
        "Pay?",
        "pay",
      ]);
      expect(inspect(shown)).toContain("interruptId: 1");
      expect(() => Object.assign(shown, { message: "Free?" })).toThrow(TypeError);
    }
    expect(request.getId()).toBeNull();
    expect((await getRun(store, { key: "w" }))?.waits).toMatchObject([
      { name: "approval", meta: { source: "graph", kind: "approval", node: "only", branch: null, request: json } },
    ]);
  });

  test("bad requests are refused by name", () => {
    const action = new Action({ id: "a", name: "A" });
    expect(() => new ApprovalRequest("?", [action, action])).toThrow('Two actions have the id "a"');
    expect(() => new WaitForEventRequest("e", "tomorrow")).toThrow('deadline of "e"');
    expect(() => new SleepUntilRequest(Number.NaN)).toThrow("not an instant");
  });

  class Review extends WaitForEventRequest {
    readonly #text: string;

    constructor(text: string) {
      super("review");
      this.#text = text;
    }

    getText() {
      return this.#text;
    }

    protected override metadata() {
      return { text: this.#text, type: "forged" };
    }

    override async validate(payload: unknown) {
      if (typeof payload !== "string") throw new Error("an edit is text");
    }
  }

  const reviewing = single(({ interrupt }) => interrupt(new Review("draft")));

  test("a subclass adds metadata, which is all that another process sees of it", async () => {
    const { flow } = world();
    const live = (await flow(reviewing).run()).getInterruptRequest();
    expect(live instanceof Review && [live.getText(), live.getId()]).toEqual(["draft", 1]);
    const stored = (await flow().inspect())?.interrupt;
    expect(stored).toMatchObject({ text: "draft", eventName: "review" });
    expect(stored?.toJSON()).toEqual({
      interruptId: 1,
      type: "wait_for_event",
      eventName: "review",
      expiresAt: null,
      text: "draft",
    });
  });

  test("an answer that validate() refuses leaves the same request open, under the same fence", async () => {
    const { flow } = world();
    await flow(reviewing).run();
    const fenced = (payload: unknown) =>
      flow(reviewing).run(ExecutionRequest.resume(payload, { expectedExecutionAttempt: 1 }));
    for (const payload of [1, 2]) {
      expect(await refusalOf(fenced(payload))).toMatchObject({
        reason: "not_awaited",
        message: expect.stringContaining("an edit is text"),
      });
    }
    const snapshot = await flow().inspect();
    expect([snapshot?.executionAttempt, snapshot?.interrupt?.getId()]).toEqual([1, 1]);
    const state = await fenced("edited");
    expect([state.get("out"), state.getExecutionAttempt()]).toEqual(["edited", 2]);
  });
});

describe("memoize", () => {
  test("runs once a visit: null is a value, a name is reused, and a throw is not stored", async () => {
    const { flow } = world();
    const ran: string[] = [];
    const memoizing = single(async ({ memoize, recallMemo, awaitEvent }) => {
      const before = recallMemo("when");
      const values = await Promise.all([
        memoize("when", () => (ran.push("when"), new Date(0))),
        memoize("when", () => ran.push("again")),
        memoize("nothing", () => void ran.push("nothing")),
        memoize("throws", () => Promise.reject(new Error(String(ran.push("throws"))))).catch(() => "caught"),
      ]);
      await awaitEvent("go");
      return [before, ...values];
    });
    await flow(memoizing).run();
    const epoch = "1970-01-01T00:00:00.000Z";
    expect((await flow(memoizing).resume(1)).get("out")).toEqual([epoch, epoch, epoch, null, "caught"]);
    expect(ran).toEqual(["when", "nothing", "throws", "throws"]);
  });

  test("each visit of a loop has its own memos and idempotency keys, and a crash changes neither", async () => {
    const { flow, store, clock } = world();
    const keys: string[] = [];
    const loop = (onSecond: () => void) =>
      node("loop", { on: StartEvent, emits: [StartEvent, StopEvent] }, async (_, { state, memoize }) => {
        await memoize("charge", ({ idempotencyKey }) => void (keys.push(idempotencyKey) === 2 && onSecond()));
        state.append("turns", 1);
        return state.get<number[]>("turns").length < 2 ? new StartEvent() : new StopEvent();
      });
    await dieIn(store, (die) => flow(loop(die)));
    clock.ms += HOUR;
    await flow(loop(() => {})).resume();
    await flow(loop(() => {})).run();
    expect(keys.map((key) => keys.indexOf(key))).toEqual([0, 1, 1, 3, 4]);
    expect(keys[0]).toMatch(/^[\da-f]{8}-[\da-f]{4}-8[\da-f]{3}-8[\da-f]{3}-[\da-f]{12}$/);
  });

  test("a closure may wait, and its waits are counted apart from the node's", async () => {
    const { flow } = world();
    const nested = single(async ({ memoize, awaitEvent }) => [
      await memoize("outer", () => memoize("inner", () => awaitEvent("a"))),
      await awaitEvent("b"),
    ]);
    await flow(nested).run();
    await flow(nested).resume("A");
    expect((await flow(nested).resume("B")).get("out")).toEqual(["A", "B"]);
  });

  test("a memo that is under way at a pause is committed, and the node goes no further", async () => {
    const { flow } = world();
    const held = gate();
    const ran: string[] = [];
    const both = single(({ memoize, awaitEvent }) => {
      const slow = memoize("slow", async () => (await held.pass(), ran.push("slow"))).then(() => ran.push("after"));
      return Promise.all([slow, awaitEvent("go")]);
    });
    const running = flow(both).run();
    await held.reached;
    held.open();
    await running;
    expect(ran).toEqual(["slow"]);
    await flow(both).resume(1);
    expect(ran).toEqual(["slow", "after"]);
  });

  test.each<[string, () => unknown, RegExp]>([
    ["a stream", async function* () {}, /returned a stream/],
    ["a generator", function* () {}, /Generator/],
    ["a Map", () => new Map(), /a Map/],
  ])("%s cannot be memoized", async (_, compute, message) => {
    await expect(
      world()
        .flow(single(({ memoize }) => memoize("m", compute)))
        .run(),
    ).rejects.toThrow(message);
  });
});
