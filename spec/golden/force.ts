import { workflow } from "dacapo";

// A forced cancellation ends the run without its code, so nothing is compensated.

export default () =>
  workflow("force", async (ctx) => {
    await ctx.step("reserve", () => "seat 12", { compensate: () => {} });
    await ctx.waitForEvent("paid");
  });
