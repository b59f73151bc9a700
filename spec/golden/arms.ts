import { workflow } from "dacapo";

// A function arm that loses to an answer, a wait that passes over an early event, and an undoing that the run outlives.

export default () =>
  workflow("arms", async (ctx) => {
    const { key } = await ctx.race({
      veto: ctx.waitForEvent("veto"),
      work: async (own) => {
        await own.step("hold", () => "hold 7", { compensate: () => {} });
        await Promise.all([own.sleep("1h"), own.waitForEvent("approved")]);
        await own.step("pay", () => {});
      },
    });
    const failed = await ctx.compensate();
    return { key, failed, note: await ctx.waitForEvent("note", { since: "2030-01-01T00:02:00Z" }) };
  });
