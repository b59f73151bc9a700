import { setTimeout as sleep } from "node:timers/promises";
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

/** The same on every process of one machine. */
export const preciseNow = (): number => Number(process.hrtime.bigint()) / 1e6;

/** Writes the time to its stream, 50 times a second. */
export const ticker = workflow("ticker", (ctx, values: number) =>
  ctx.step("tick", async ({ write }) => {
    const began = preciseNow();
    for (let n = 1; n <= values; n++) {
      await sleep(Math.max(0, began + 20 * n - preciseNow()));
      void write(preciseNow());
    }
  }),
);
