import { defineEvent, workflow } from "dacapo";
import { z } from "zod";

// Early, rejected, addressed, missing and unconsumed events, and a sleep that is cut short.

const amount = defineEvent("amount", z.number());

export default () =>
  workflow("waits", async (ctx) => {
    await ctx.sleep("1h");
    const early = [await ctx.waitForEvent("note"), await ctx.waitForEvent("note")];
    const checked = await ctx.waitForEvent(amount, { meta: { question: "How much?" } });
    const votes = await Promise.all([ctx.waitForEvent("vote"), ctx.waitForEvent("vote")]);
    const missing = await ctx.waitForEvent("reply", { timeout: "1h" });
    await ctx.sleepUntil("2031-01-01T00:00:00Z");
    return { early, checked, votes, timedOut: missing === undefined };
  });
