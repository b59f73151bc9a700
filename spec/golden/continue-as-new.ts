import { workflow } from "dacapo";

// Unconsumed events carry over, and each generation has idempotency keys and wait ids of its own.

export default () =>
  workflow(
    "continue-as-new",
    async (ctx, lines: string[]): Promise<string[]> => {
      const word = await ctx.waitForEvent<string>(lines.length === 0 ? "begin" : "word");
      const line = await ctx.step("note", (step) => `${word} ${step.idempotencyKey}`);
      return lines.length < 3 ? ctx.continueAsNew([...lines, line]) : [...lines, line];
    },
    { timeout: "30d", retention: "365d", holdKey: true },
  );
