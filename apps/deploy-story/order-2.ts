import { workflow } from "dacapo";
import { perform } from "./effects.ts";

export const order = workflow("order", async (ctx) => {
  await ctx.step("fraud-check", () => perform(ctx.runId, "fraud-check"));
  await ctx.step("charge", () => perform(ctx.runId, "charge"));
  await ctx.waitForEvent("packed");
  return ctx.step("ship", () => perform(ctx.runId, "ship"));
});
