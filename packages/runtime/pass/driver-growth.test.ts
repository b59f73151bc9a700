import { expect, it, vi } from "vitest";
import { Mailbox } from "../../core/machine/parts/mailbox.ts";
import { deliverEvent, getRun, listRuns, workflow } from "../../dacapo/index.ts";
import { status, World } from "../fixtures/world.ts";

const openIds = async ({ store }: World) => (await getRun(store, "r"))?.waits.map(({ id }) => id);
const count = (length: number) => Array.from({ length }, (_, n) => n);

it("writes in proportion to the waits that a loop leaves open, and still lists each", async () => {
  const looper = workflow("looper", async (ctx, rounds: number) => {
    const waits = [];
    for (const _ of count(rounds)) {
      waits.push(ctx.waitForEvent("stop"));
      await Promise.race([waits.at(-1), ctx.step("work", () => {})]);
    }
    return Promise.race(waits.map((wait, n) => wait.then(() => n)));
  });
  const written = async (rounds: number) => {
    const world = new World();
    await world.run(looper, rounds);
    expect(await openIds(world)).toEqual(count(rounds).map((n) => `stop#${rounds - 1 - n}`));
    await deliverEvent(world.store, "r", "stop", null, { wait: "stop#7" });
    expect(await world.run(looper)).toEqual({ status: "completed", output: 7 });
    return JSON.stringify(world.store.commits).length;
  };
  expect(await written(2000)).toBeLessThan(12 * (await written(200)));
});

it("serves many waits of one turn in call order, and takes each off the row as it is answered", async () => {
  const voting = workflow("voting", (ctx) => Promise.all(count(150).map(() => ctx.waitForEvent("vote"))));
  const world = new World();
  const vote = (n: number, wait: boolean | string) => deliverEvent(world.store, "r", "vote", n, { wait });
  await world.run(voting);
  await vote(70, "vote#70");
  for (const n of count(30)) await vote(n, true);
  expect(await world.run(voting)).toEqual({ status: "waiting", eventName: "vote" });
  const left = count(150).filter((n) => n >= 30 && n !== 70);
  expect(await openIds(world)).toEqual(left.map((n) => `vote#${n}`));
  expect((await listRuns(world.store, { waitingFor: "vote" })).runs).toHaveLength(1);
  await expect(vote(70, "vote#70")).rejects.toMatchObject(status(409));
  for (const n of left) await vote(n, false);
  expect(await world.run(voting)).toEqual({ status: "completed", output: count(150) });
});

it("takes in each event of a backlog once, however often the run continues as new", async () => {
  const drain = workflow("drain", async (ctx, next: number): Promise<number> => {
    if (next === 0) await ctx.waitForEvent("go");
    if ((await ctx.waitForEvent("item")) !== next) throw new Error("Out of order.");
    if (next === 150) await ctx.sleep("1h");
    return next === 299 ? next : ctx.continueAsNew(next + 1);
  });
  const world = new World();
  await world.run(drain, 0);
  for (const n of count(300)) await deliverEvent(world.store, "r", "item", n);
  await deliverEvent(world.store, "r", "go");
  const received = vi.spyOn(Mailbox.prototype, "receive");
  await world.run(drain);
  expect(received).toHaveBeenCalledTimes(301);
  received.mockRestore();
  world.advance("1h");
  // Other code has no warm machine, so it reads what was carried from the store.
  expect(await world.run({ ...drain })).toEqual({ status: "completed", output: 299 });
});
