import { defineRate, workflow } from "dacapo";
import { type Input, LIMITS, RATE_PER_MS, rateFor, TICK_MS } from "../plan.ts";
import { hasFeatures } from "../stores.ts";
import { brief } from "./role.ts";
import { stepsOf } from "./steps.ts";

const limited = workflow(
  "limited",
  async (ctx, _: Input) => {
    const steps = stepsOf(ctx);
    await steps.step("fetch");
    // It gives its slot up, and needs another.
    await ctx.sleep(50);
    await steps.step("import");
    return [];
  },
  { group: (input) => String(input.group), concurrency: LIMITS },
);

const rate = defineRate("mail", { limit: rateFor(brief), per: RATE_PER_MS });

const rated = workflow("rated", (ctx) =>
  stepsOf(ctx)
    .step("send", { rate })
    .then(() => []),
);

const debounced = workflow(
  "debounced",
  (ctx, _: { readonly plan: string; readonly n: number }) => stepsOf(ctx).step("index"),
  {
    debounce: { by: (input) => input.plan, period: 250 },
  },
);

const tick = workflow("tick", (ctx) => stepsOf(ctx).step(String(ctx.info.scheduledAt)), {
  schedule: { every: TICK_MS, overlap: "allow", catchUp: "1h" },
});

export const flowWorkflows = {
  debounced,
  ...(brief.fenced && { tick }),
  ...(hasFeatures(brief.store) && { limited, rated }),
};
