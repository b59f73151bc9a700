import { expect, it } from "vitest";
import { deliverEvent, WorkflowError, workflow } from "../dacapo/index.ts";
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

it.each([
  [new WorkflowError("declined" as never), { status: 500, detail: "declined" }],
  [new WorkflowError({ status: 402, detail: "declined" } as never), { title: "Workflow Failed", status: 402 }],
  [new WorkflowError({ type: "t", title: "T", status: Number.NaN, detail: "d" }), { type: "t", status: 500 }],
  [{ toJSON() {} }, { status: 500, detail: "an object" }],
])("records a readable failure for odd error %#", async (thrown, error) => {
  const world = new World();
  const flow = workflow("flow", () => Promise.reject(thrown));
  const outcome = await world.run(flow);
  expect(outcome).toMatchObject({ status: "failed", error });
  expect(await world.run(flow)).toEqual(outcome);
});
