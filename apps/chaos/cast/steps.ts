import { randomInt, randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import {
  NonRetryableError,
  type SqlTransaction,
  type StepContext,
  type StepOptions,
  type WorkflowContext,
} from "dacapo";
import { hasSql, isPostgres } from "../stores.ts";
import { brief, latestClaims, note, trueNow } from "./role.ts";

/** Steps that note each time their body runs, and what the workflow's code had been given by then. */
export function stepsOf(ctx: WorkflowContext) {
  const { runId } = ctx;
  const claim = latestClaims.get(runId) ?? { token: "", logLength: 0 };
  const seen: string[] = [];
  const see = (value: string) => (seen.push(value), value);

  async function perform(step: string, { attempt, idempotencyKey }: StepContext, given = seen): Promise<string> {
    const execution = randomUUID();
    note({ type: "effect", runId, step, attempt, at: trueNow(), idempotencyKey, execution, seen: given, claim });
    // Long enough that faults often find a body running.
    await sleep(randomInt(40));
    return execution;
  }

  const step = (name: string, options?: Pick<StepOptions, "rate">) =>
    ctx.step(name, (context) => perform(name, context), options).then(see);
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
    /** `meanwhile` runs inside the transaction. */
    posting(name: string, meanwhile?: (tx: SqlTransaction) => Promise<unknown>) {
      if (!hasSql(brief.store)) return step(name);
      const marks = isPostgres(brief.store) ? "$1, $2" : "?, ?";
      const posted = ctx.transaction(name, async (tx) => {
        const execution = randomUUID();
        await tx.query(`insert into postings (run, execution) values (${marks})`, [runId, execution]);
        await meanwhile?.(tx);
        return execution;
      });
      return posted.then(see);
    },
  };
}
