import { type Clock, workflow } from "dacapo";

// A failure undoes the steps, last first. One compensation fails for good, and retryRun runs it alone.

export default (clock: Clock) =>
  workflow("compensation", async (ctx) => {
    await ctx.step("reserve", () => "seat 12", {
      compensate: (seat) => {
        if (seat !== "seat 12") throw new Error("The result was not handed over.");
      },
    });
    const refund = () => {
      if (clock.now() < Date.parse("2030-01-02T00:00:00Z")) throw new Error("The bank is closed.");
    };
    await ctx.step("charge", () => "paid", { compensate: { run: refund, retries: 1, retryDelay: "1m" } });
    await ctx.step("issue", () => Promise.reject(new Error("The printer jammed.")), { compensate: () => {} });
  });
