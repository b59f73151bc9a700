import { type WorkflowContext, workflow } from "dacapo";
import type { Input } from "../plan.ts";
import { flowWorkflows } from "./flow.ts";
import { brief } from "./role.ts";
import { stepsOf } from "./steps.ts";
import { troublemakers } from "./troublemakers.ts";

const order = workflow("order", async (ctx, input: Input) => {
  const steps = stepsOf(ctx);
  await steps.undoable("reserve");
  await Promise.all([steps.flaky("charge"), ctx.sleep(100)]);
  const taken: string[] = [];
  while (taken.length < input.events) taken.push(await steps.event());
  await steps.posting("post");
  await steps.step("ship");
  return taken;
});

const saga = workflow("saga", async (ctx) => {
  const steps = stepsOf(ctx);
  await steps.undoable("reserve flight");
  await steps.posting("post");
  await steps.undoable("reserve hotel");
  await steps.failing("pay");
});

const child = workflow("child", async (ctx) => {
  const steps = stepsOf(ctx);
  await ctx.sleep(50);
  return steps.step("work");
});

const family = workflow("family", async (ctx) => {
  const outputs = await Promise.all(
    ["a", "b"].map((name) => ctx.child(child, null, { runId: `${ctx.runId}/${name}` })),
  );
  await stepsOf(ctx).step("gather");
  return outputs;
});

const deadline = workflow("deadline", async (ctx) => {
  const item = await ctx.waitForEvent<string>("item", { timeout: 200 });
  await stepsOf(ctx).step(item === undefined ? "give up" : "accept");
  return item === undefined ? [] : [item];
});

const cancelled = workflow("cancelled", async (ctx) => {
  const steps = stepsOf(ctx);
  await steps.undoable("reserve seat");
  await steps.undoable("reserve meal");
  await ctx.sleep("30d");
});

const endless = workflow("endless", async (ctx, { events, taken = [] }: Input) => {
  const steps = stepsOf(ctx);
  const now = [...taken, await steps.event()];
  await steps.step(`handle ${taken.length}`);
  return now.length === events ? now : ctx.continueAsNew({ events, taken: now });
});

const payer = workflow("payer", (ctx) => stepsOf(ctx).posting("post"), { retention: 0 });

const fleeting = workflow("fleeting", (ctx) => ctx.child(payer, null, { runId: `${ctx.runId}/paid` }));

const veto = workflow("veto", async (ctx) => {
  async function prepare(arm: WorkflowContext): Promise<void> {
    const steps = stepsOf(arm);
    await steps.step("check");
    await arm.sleep(150);
    await steps.step("quote");
  }
  const first = await ctx.race({ veto: ctx.waitForEvent<string>("item"), prepare });
  if (first.key === "veto") return [first.value];
  await stepsOf(ctx).step("pay");
  return [];
});

const revised = workflow("revised", async (ctx) => {
  const steps = stepsOf(ctx);
  await steps.step(!brief.hasOldCode && ctx.patched("new pricing") ? "price anew" : "price");
  await ctx.sleep(50);
  await steps.step("ship");
  return [];
});

/** By the kind of plan that starts each, where one does. */
export const workflows = {
  ...{ order, saga, family, child, deadline, cancelled, endless, fleeting, payer, veto, revised },
  ...troublemakers,
  ...flowWorkflows,
};
