import { NonRetryableError, type StepContext, type StepError, workflow } from "dacapo";

// Shared names, retries with backoff, memos, a transaction, and a failure that the code catches.

async function flaky({ attempt, memo }: StepContext): Promise<string> {
  const quote = await memo("quote", () => `quoted in attempt ${attempt}`);
  if (attempt < 3) throw new Error(`Attempt ${attempt} failed.`);
  return quote;
}

function refuse(): never {
  throw Object.assign(new NonRetryableError("Declined.", { cause: new RangeError("Over the limit.") }), { code: 51 });
}

export default () =>
  workflow("steps", async (ctx, input: { items: string[] }) => {
    const keys = [];
    for (const item of input.items) keys.push(await ctx.step("pack", (step) => `${item} ${step.idempotencyKey}`));
    const quote = await ctx.step("charge", flaky, { retries: 2, retryDelay: "10s", backoff: 3 });

    await ctx.step("draft", (step) => step.memo("title", () => "first"), { memoKey: "essay" });
    const title = await ctx.step("edit", (step) => step.memo("title", () => "second"), { memoKey: "essay" });
    const sum = await ctx.transaction("sum", async (tx) => (await tx.query("select 1 + 2 as sum")).rows);

    const caught = await ctx.step("refuse", refuse, { retries: 5 }).catch((error: StepError) => {
      const { name, code, cause } = error.cause as Error & { code: number; cause: Error };
      return [error.name, error.stepName, name, code, cause.name, cause.message];
    });
    return { keys, quote, title, sum, caught };
  });
