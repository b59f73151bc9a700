import { workflow } from "dacapo";
import { perform } from "../engine.ts";

export const parked = workflow("parked", async (ctx, steps: number) => {
  await perform({ steps }, (n) => ctx.step(`step ${n}`, () => n));
  return ctx.waitForEvent("go");
});

/** The ids of the runs whose timer this process has fired. */
export const fired: string[] = [];

export const alarm = workflow("alarm", async (ctx, at: number) => {
  await ctx.sleepUntil(at);
  await ctx.step("fire", () => void fired.push(ctx.runId));
});
