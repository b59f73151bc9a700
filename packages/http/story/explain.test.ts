import { describe, expect, it } from "vitest";
import { cancelRun, deliverEvent, getRun, startRun, type WorkflowContext, workflow } from "../../dacapo/index.ts";
import type { RunRecord } from "../../runtime/types.ts";
import { createWorld } from "../fixtures/world.ts";
import { explain } from "./index.ts";

type Code = (ctx: WorkflowContext) => Promise<unknown>;

const fail = () => Promise.reject(new Error("card declined"));
const child = workflow("child", (ctx) => ctx.waitForEvent("never"));

async function started(code: Code) {
  const definition = workflow("order", code);
  const world = createWorld(definition, child);
  await world.start(definition);
  return world;
}

describe("the sentence on a run", () => {
  const calls = [{ toolName: "refund" }, null, { toolName: 7 }];
  it.each<[string, string | undefined, Code]>([
    ["Completed in 0ms.", undefined, async () => 1],
    ["Asleep, and wakes in 1h 30m.", undefined, (ctx) => ctx.sleep("90m")],
    ['Waiting for the event "paid", with no deadline.', "send", (ctx) => ctx.waitForEvent("paid")],
    ['Waiting for the event "a\\u001b[2J", with no deadline.', "send", (ctx) => ctx.waitForEvent("a\x1b[2J")],
    [
      'Waiting for the events "a", "b", "c" and 2 more, and times out in 2d.',
      "send",
      (ctx) =>
        Promise.all(
          ["a", "b", "c", "d", "e"].map((name, index) => ctx.waitForEvent(name, { timeout: `${index + 2}d` })),
        ),
    ],
    [
      'Waiting for approval to call "refund", with no deadline.',
      "approve",
      (ctx) => ctx.waitForEvent("a", { meta: { kind: "approval", source: "agent", calls } }),
    ],
    [
      'Waiting for the event "signed", with no deadline.',
      "send",
      (ctx) => ctx.waitForEvent("signed", { meta: { kind: "approval" } }),
    ],
    ['Waiting for the child run "c" to finish.', undefined, (ctx) => ctx.child(child, undefined, { runId: "c" })],
    [
      'Step "charge" failed, and attempt 2 starts in 5m: card declined.',
      undefined,
      (ctx) => ctx.step("charge", fail, { retries: 1, retryDelay: "5m" }),
    ],
    ['Step "charge" failed: card declined.', "retry", (ctx) => ctx.step("charge", fail)],
    ['Step "charge" failed: card declined.', undefined, (ctx) => ctx.step("charge", fail, { compensate() {} })],
    [
      'Step "charge" failed: card declined. Undoing "charge" failed too.',
      "retry",
      (ctx) => ctx.step("charge", fail, { compensate: fail }),
    ],
  ])("%s (%s)", async (sentence, action, code) => {
    const story = await (await started(code)).story();
    expect([story.sentence, story.action]).toEqual([sentence, action]);
  });

  it("names the step that is running", async () => {
    const definition = workflow("order", (ctx) => ctx.step("look", async () => (await world.story()).sentence));
    const world: ReturnType<typeof createWorld> = createWorld();
    expect((await world.start(definition)).output).toMatch(/^Running step "look" on ".+"\.$/);
  });

  it("says when a run is due and no worker takes it", async () => {
    const world = await started((ctx) => ctx.waitForEvent("paid"));
    await deliverEvent(world.store, "r", "paid");
    await startRun({ store: world.store, workflow: child, runId: "new" });
    expect((await world.story()).sentence).toBe("Ready to go on, with the next free worker.");
    expect((await world.story("new")).sentence).toBe("Queued for the next free worker.");
    world.clock.ms += 120_000;
    expect(await world.story()).toMatchObject({
      tone: "attention",
      sentence: "Due for 2m, and no worker has taken it.",
      advice: expect.stringContaining('a worker that has the workflow "order"'),
    });
    await world.store.claim({ runId: "r", workflow: "order", token: "t", owner: "pod-3", leaseMs: 1000 });
    world.clock.ms += 61_000;
    expect((await world.story()).sentence).toBe(
      'Its worker, "pod-3", let the lease end 1m ago, and no other has taken over.',
    );
  });

  it("follows a cancellation", async () => {
    const world = await started((ctx) => ctx.sleep("1d"));
    await cancelRun(world.store, "r", "out of stock");
    expect((await world.story()).sentence).toBe("It is being cancelled.");
    await world.work(2000);
    expect((await world.story()).sentence).toBe("Cancelled after 2s: out of stock.");
  });

  it("gives the mismatch of a blocked run, from its row alone", async () => {
    const version =
      (step: string): Code =>
      (ctx) =>
        ctx.step(step, () => 1).then(() => ctx.sleep("1s"));
    const world = await started(version("charge"));
    await world.work(1000, [workflow("order", version("refund"))]);
    expect(explain((await getRun(world.store, "r")) as RunRecord, world.clock.ms)).toEqual({
      tone: "trouble",
      sentence: 'Blocked: the log recorded step "charge", but the code asked for step "refund".',
      advice: expect.stringContaining("ctx.patched()"),
    });
  });
});
