import { describe, expect, expectTypeOf, it, vi } from "vitest";
import { deliverEvent, getRun, type WorkflowContext, workflow } from "../../dacapo/index.ts";
import { fail, gate, status, untilAborted, World } from "../fixtures/world.ts";

const answer = (world: World, name: string) => deliverEvent(world.store, "r", name, null, { wait: true });

describe("a function arm", () => {
  it("is stopped when it loses, and its compensations stay registered", async () => {
    const world = new World();
    const seen: string[] = [];
    const payout = workflow("payout", async (ctx) => {
      const first = await ctx.race({
        veto: ctx.waitForEvent("veto"),
        work: async (own) => {
          try {
            await own.step("hold", () => "held", { compensate: (held) => seen.push(`released ${held}`) });
            await own.step("check", ({ signal }) => answer(world, "veto").then(() => untilAborted(signal)));
          } finally {
            seen.push("resumed");
          }
          return own.step("pay", () => seen.push("paid"));
        },
      });
      if (first.key === "work") expectTypeOf(first.value).toEqualTypeOf<number>();
      fail(first.key);
    });
    expect(await world.run(payout)).toMatchObject({ status: "failed", error: { detail: "veto" } });
    expect(seen).toEqual(["released held"]);
  });

  it("starts nothing when a promise from outside resumes it after its loss", async () => {
    const pay = vi.fn<() => void>();
    const late = workflow("late", async (ctx) => {
      const slow = ctx.sleep("1h");
      await ctx.race({ quick: ctx.step("quick", () => {}), arm: (own) => slow.then(() => own.step("pay", pay)) });
      await slow;
    });
    const world = new World();
    await world.run(late);
    world.advance("1h");
    expect(await world.run(late)).toMatchObject({ status: "completed" });
    expect(pay).not.toHaveBeenCalled();
  });

  it("rejects the race if it throws at once", async () => {
    const thrower = workflow("thrower", (ctx) => ctx.race({ x: ctx.waitForEvent("x"), arm: () => fail("At once.") }));
    expect(await new World().run(thrower)).toMatchObject({ status: "failed", error: { detail: "At once." } });
  });

  it("takes answers to its own waits together, and none for another arm meanwhile", async () => {
    const world = new World();
    const both = (own: WorkflowContext) => Promise.all([own.waitForEvent("a"), own.waitForEvent("b")]);
    const agent = workflow("agent", async (ctx) => (await ctx.race({ both, stop: ctx.waitForEvent("stop") })).key);
    await world.run(agent);
    await answer(world, "a");
    await expect(answer(world, "stop")).rejects.toMatchObject(status(409));
    await answer(world, "b");
    expect(await world.run(agent)).toMatchObject({ output: "both" });
  });
});

describe.each(["a function", "a promise"])("an answer that races %s", (kind) => {
  const vetoable = (ran: string[], beside: () => unknown = () => {}) =>
    workflow("payout", async (ctx) => {
      const work = async (own: WorkflowContext) => {
        for (const name of ["check", "quote"]) await own.step(name, () => ran.push(name));
        await own.now();
      };
      const other = ctx.step("beside", () => (ran.push("beside"), beside()));
      const { key } = await ctx.race({
        veto: ctx.waitForEvent("veto"),
        work: kind === "a function" ? work : work(ctx),
      });
      await ctx.step(key, () => ran.push(key));
      return other;
    });

  it("wins or is refused before each commit, and no body runs twice", async () => {
    const verdicts: boolean[] = [];
    for (let moment = 1; verdicts.at(-1) !== false; moment++) {
      const world = new World();
      const ran: string[] = [];
      const slow = gate<string>();
      world.store.around = async (commit, apply) => {
        if (world.store.commits.length === moment + 1)
          verdicts.push(await answer(world, "veto").then(Boolean, () => false));
        if (/"step-completed"[^}]*"name":"(veto|work)"/.test(commit.text)) slow.open("beside's result");
        return apply();
      };
      expect(await world.run(vetoable(ran, () => slow.opened))).toEqual({
        status: "completed",
        output: "beside's result",
      });
      expect(ran.filter((name) => name === "veto" || name === "work")).toEqual([verdicts.at(-1) ? "veto" : "work"]);
      expect(ran).toEqual([...new Set(ran)]);
    }
    expect(verdicts).toEqual([true, true, false]);
  });
});

it("refuses an answer that comes when a sleeping arm is due, though no worker has seen that", async () => {
  const world = new World();
  const offer = workflow("offer", async (ctx) => {
    return (await ctx.race({ taken: ctx.waitForEvent("taken"), expired: ctx.sleep("2s") })).key;
  });
  await world.run(offer);
  expect((await getRun(world.store, "r"))?.waits).toMatchObject([{ id: "taken#0", until: null }]);
  world.advance("2s");
  await expect(answer(world, "taken")).rejects.toMatchObject(status(409));
  expect(await world.run(offer)).toMatchObject({ output: "expired" });
});
