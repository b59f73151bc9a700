import { defineEvent, StepError, type WorkflowContext, type WorkflowDefinition, workflow } from "dacapo";
import { z } from "zod";
import { type Billing, Plan } from "./billing.ts";
import { monthsAfter } from "./calendar.ts";

export const planChanged = defineEvent("plan-changed", z.object({ plan: Plan }));
export const cardUpdated = defineEvent("card-updated");
export const cancelled = defineEvent("cancelled");

/** All that one year hands to the next. */
export interface Subscription {
  customer: string;
  plan: Plan;
  /** Epoch milliseconds. Every period is counted from here, so a late worker never shifts the billing day. */
  startedAt: number;
  /** The first month still to bill, from 0. */
  period: number;
}

export interface Ending {
  reason: "cancelled" | "unpaid";
  periods: number;
}

const retried = { retries: 10, retryDelay: "1m", backoff: 2 };

export function defineSubscription(billing: Billing): WorkflowDefinition<Subscription, Ending> {
  /**
   * Dunning: four tries, three days apart, then a reminder and two weeks to enter a new card, which starts another
   * round. Those weeks count from the reminder, so an outage of ours never shortens them.
   */
  async function collect(ctx: WorkflowContext, invoice: string): Promise<boolean> {
    for (;;) {
      try {
        await ctx.step(`charge:${invoice}`, () => billing.charge(invoice), { retries: 3, retryDelay: "3d" });
        return true;
      } catch (error) {
        if (!(error instanceof StepError)) throw error;
      }
      await ctx.step(`remind:${invoice}`, (step) => billing.remind(invoice, step.idempotencyKey), retried);
      if ((await ctx.waitForEvent(cardUpdated, { timeout: "14d" })) === undefined) return false;
    }
  }

  return workflow("subscription", async (ctx, state: Subscription): Promise<Ending> => {
    let { plan } = state;
    for (let period = state.period; period < state.period + 12; period++) {
      const end = monthsAfter(state.startedAt, period + 1);
      const draft = { customer: state.customer, period, plan };
      const invoice = await ctx.step(
        `invoice:${period}`,
        (step) => billing.invoice(draft, step.idempotencyKey),
        retried,
      );
      if (!(await collect(ctx, invoice))) return { reason: "unpaid", periods: period + 1 };

      // ctx.race closes the waits that lose, so they take no event that a later one should get.
      for (;;) {
        const next = await ctx.race({
          change: ctx.waitForEvent(planChanged),
          cancel: ctx.waitForEvent(cancelled),
          renewal: ctx.sleepUntil(end),
        });
        if (next.key === "renewal") break;
        if (next.key === "cancel") return { reason: "cancelled", periods: period + 1 };
        plan = next.value.plan;
        await ctx.step("confirm-plan", (step) => billing.confirmPlan(next.value.plan, step.idempotencyKey), retried);
      }
    }
    // A fresh history each year keeps replay short, however long the customer stays.
    return ctx.continueAsNew({ ...state, plan, period: state.period + 12 } satisfies Subscription);
  });
}
