import { once } from "node:events";
import { setTimeout as delay } from "node:timers/promises";
import { type StepContext, workflow } from "dacapo";

// Operations that settle out of call order, under native combinators and under ctx.race.

const untilAborted = ({ signal }: StepContext) => once(signal, "abort").then(() => "too late");
const refuse = (message: string) => () => Promise.reject(new Error(message));

export default () =>
  workflow("concurrency", async (ctx) => {
    const order: string[] = [];
    const branch = async (name: string, gate: Promise<unknown>) => {
      await gate;
      order.push(await ctx.step("work", (step) => `${name} ${step.idempotencyKey}`));
    };
    await Promise.all([branch("timer", ctx.sleep("2m")), branch("event", ctx.waitForEvent("go"))]);

    const quickest = await Promise.any([
      ctx.step("slow", () => delay(1, "slow")),
      ctx.step("broken", refuse("Broken.")),
      ctx.step("quick", () => "quick"),
    ]);
    const winner = await ctx.race({
      stuck: ctx.step("stuck", untilAborted),
      wait: ctx.waitForEvent("ping"),
      sleep: ctx.sleep("1d"),
      step: ctx.step("prompt", () => "prompt"),
    });

    // The native race leaves its wait open, and the later wait is served first.
    await Promise.race([ctx.waitForEvent("ping"), ctx.sleep("1m")]);
    return { order, quickest, winner, ping: await ctx.waitForEvent("ping") };
  });
