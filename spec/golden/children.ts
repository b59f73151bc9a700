import { type StepError, workflow } from "dacapo";

// Children that complete, fail and lose a race. The log is the parent's.

export const halve = workflow("halve", async (_ctx, number: number) => {
  if (number % 2 === 1) throw new Error(`${number} is odd.`);
  return number / 2;
});

export default () =>
  workflow("children", async (ctx) => {
    const halves = await Promise.all([
      ctx.child(halve, 8),
      ctx.child(halve, 7).catch((error: StepError) => (error.cause as Error).message),
      ctx.child(halve, 6, { runId: "half-of-six" }),
    ]);
    const { key } = await ctx.race({ child: ctx.child(halve, 4), timer: ctx.sleep("10s") });
    return { halves, key };
  });
