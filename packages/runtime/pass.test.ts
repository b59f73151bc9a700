import { expect, it } from "vitest";
import { deliverEvent, workflow } from "../dacapo/index.ts";
import { World } from "./fixtures/world.ts";

it("lets the code change its input into what JSON cannot hold", async () => {
  const world = new World();
  const flow = workflow("flow", async (ctx, input: { visits: number; self?: unknown; total?: bigint }) => {
    Object.assign(input, { visits: input.visits + 1, self: input, total: 1n });
    await ctx.waitForEvent("go");
    return input.visits;
  });
  expect((await world.run(flow, { visits: 0 })).status).toBe("waiting");
  await deliverEvent(world.store, "r", "go");
  expect((await world.run(flow)).output).toBe(1);
});
