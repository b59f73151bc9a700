import type { Clock } from "dacapo";
import { z } from "zod";

export const Plan = z.enum(["basic", "team", "business"]);
export type Plan = z.infer<typeof Plan>;

export interface Draft {
  customer: string;
  period: number;
  plan: Plan;
}

export interface Invoice extends Draft {
  id: string;
  issuedAt: number;
  paidAt?: number;
}

/** Stands in for a billing provider. Like a real one, it does a thing once for each idempotency key. */
export class Billing {
  readonly invoices = new Map<string, Invoice>();
  readonly reminders = new Map<string, string>();
  readonly confirmedPlans = new Map<string, Plan>();
  cardWorks = true;
  readonly #clock: Clock;

  constructor(clock: Clock) {
    this.#clock = clock;
  }

  async invoice(draft: Draft, id: string): Promise<string> {
    if (!this.invoices.has(id)) this.invoices.set(id, { ...draft, id, issuedAt: this.#clock.now() });
    return id;
  }

  async charge(id: string): Promise<void> {
    const invoice = this.invoices.get(id);
    if (invoice === undefined) throw new Error(`There is no invoice ${id}.`);
    if (invoice.paidAt === undefined && !this.cardWorks) throw new Error("The card was declined.");
    invoice.paidAt ??= this.#clock.now();
  }

  async remind(invoice: string, idempotencyKey: string): Promise<void> {
    this.reminders.set(idempotencyKey, invoice);
  }

  async confirmPlan(plan: Plan, idempotencyKey: string): Promise<void> {
    this.confirmedPlans.set(idempotencyKey, plan);
  }
}
