import { workflow } from "dacapo";

// A cancellation reaches the child, waits for it, and then compensates. The finally block does not run.

export const courier = workflow("courier", (ctx) => ctx.sleep("1d"));

export default () =>
  workflow("cancel", async (ctx) => {
    await ctx.step("reserve", () => "seat 12", { compensate: () => {} });
    try {
      await Promise.all([ctx.child(courier), ctx.waitForEvent("paid")]);
    } finally {
      await ctx.step("never", () => {});
    }
  });
