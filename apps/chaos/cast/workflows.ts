import { randomInt, randomUUID } from "node:crypto";
import { existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { NonRetryableError, type StepContext, type WorkflowContext, workflow } from "dacapo";
import type { Input } from "../plan.ts";
import { hasSql } from "../stores.ts";
import { brief, latestClaims, note } from "./role.ts";

const STUCK_MS_MAX = 60_000;

/** Steps that note each time their body runs, and what the workflow's code had been given by then. */
function stepsOf(ctx: WorkflowContext) {
  const { runId } = ctx;
  const claim = latestClaims.get(runId) ?? { token: "", logLength: 0 };
  const seen: string[] = [];
  const see = (value: string) => (seen.push(value), value);

  async function perform(step: string, { attempt, idempotencyKey }: StepContext, given = seen): Promise<string> {
    const execution = randomUUID();
    note({ type: "effect", runId, step, attempt, idempotencyKey, execution, seen: given, claim });
    // Long enough that faults often find a body running.
    await sleep(randomInt(40));
    return execution;
  }

  const step = (name: string) => ctx.step(name, (context) => perform(name, context)).then(see);
  return {
    step,
    event: () => ctx.waitForEvent<string>("item").then(see),
    failing: (name: string) =>
      ctx.step(name, async (context) => {
        await perform(name, context);
        throw new NonRetryableError("Declined, as planned.");
      }),
    flaky(name: string) {
      const body = async (context: StepContext) => {
        const execution = await perform(name, context);
        if (context.attempt === 1) throw new Error("The first attempt fails, as planned.");
        return execution;
      };
      return ctx.step(name, body, { retries: 1, retryDelay: 50 }).then(see);
    },
    busy: (name: string, work: () => void) =>
      ctx.step(name, (context) => perform(name, context).finally(work)).then(see),
    undoable(name: string) {
      const compensate = (result: string | undefined, context: StepContext) =>
        perform(`undo ${name}`, context, result === undefined ? [] : [result]);
      return ctx.step(name, (context) => perform(name, context), { compensate }).then(see);
    },
    posting(name: string) {
      if (!hasSql(brief.store)) return step(name);
      const marks = brief.store === "postgres" || brief.store === "pgbouncer" ? "$1, $2" : "?, ?";
      const posted = ctx.transaction(name, async (tx) => {
        const execution = randomUUID();
        await tx.query(`insert into postings (run, execution) values (${marks})`, [runId, execution]);
        return execution;
      });
      return posted.then(see);
    },
  };
}

const order = workflow("order", async (ctx, input: Input) => {
  const steps = stepsOf(ctx);
  await steps.undoable("reserve");
  await Promise.all([steps.flaky("charge"), ctx.sleep(100)]);
  const taken: string[] = [];
  while (taken.length < input.events) taken.push(await steps.event());
  await steps.posting("post");
  await steps.step("ship");
  return taken;
});

const saga = workflow("saga", async (ctx) => {
  const steps = stepsOf(ctx);
  await steps.undoable("reserve flight");
  await steps.posting("post");
  await steps.undoable("reserve hotel");
  await steps.failing("pay");
});

const child = workflow("child", async (ctx) => {
  const steps = stepsOf(ctx);
  await ctx.sleep(50);
  return steps.step("work");
});

const family = workflow("family", async (ctx) => {
  const outputs = await Promise.all(
    ["a", "b"].map((name) => ctx.child(child, null, { runId: `${ctx.runId}/${name}` })),
  );
  await stepsOf(ctx).step("gather");
  return outputs;
});

const deadline = workflow("deadline", async (ctx) => {
  const item = await ctx.waitForEvent<string>("item", { timeout: 200 });
  await stepsOf(ctx).step(item === undefined ? "give up" : "accept");
  return item === undefined ? [] : [item];
});

const cancelled = workflow("cancelled", async (ctx) => {
  const steps = stepsOf(ctx);
  await steps.undoable("reserve seat");
  await steps.undoable("reserve meal");
  await ctx.sleep("30d");
});

const endless = workflow("endless", async (ctx, { events, taken = [] }: Input) => {
  const steps = stepsOf(ctx);
  const now = [...taken, await steps.event()];
  await steps.step(`handle ${taken.length}`);
  return now.length === events ? now : ctx.continueAsNew({ events, taken: now });
});

/** Makes sure of a stale commit in every trial, as a long pause for garbage collection would. */
const stuck = workflow("stuck", async (ctx) => {
  const steps = stepsOf(ctx);
  const [entered, passed] = [join(brief.evidence, `${ctx.runId}.entered`), join(brief.evidence, `${ctx.runId}.passed`)];
  await steps.busy("compute", () => {
    if (existsSync(entered)) return;
    writeFileSync(entered, "");
    for (const until = Date.now() + STUCK_MS_MAX; !existsSync(passed) && Date.now() < until; ) {
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 20);
    }
  });
  await steps.busy("report", () => writeFileSync(passed, ""));
  return [];
});

const poison = workflow("poison", (ctx) => ctx.step("explode", () => process.kill(process.pid, "SIGKILL")));

export const workflows = { order, saga, family, child, deadline, cancelled, endless, stuck, poison };
