import { workflow } from "dacapo";

// The run's own deadline wakes it, fails it and compensates.

export default () =>
  workflow(
    "timeout",
    async (ctx) => {
      await ctx.step("reserve", () => "seat 12", { compensate: () => {} });
      await ctx.waitForEvent("paid");
    },
    { timeout: "1d" },
  );
