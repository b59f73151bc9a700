import { defineEvent, NonRetryableError, type StepContext, type WorkflowDefinition, workflow } from "dacapo";
import { z } from "zod";
import type { Database } from "./database.ts";

export const Order = z.object({
  id: z.string().regex(/^[\w-]{1,64}$/),
  skus: z
    .array(z.string().regex(/^[\w-]{1,64}$/))
    .min(1)
    .max(100)
    .refine((skus) => new Set(skus).size === skus.length, "List each item once"),
  cents: z.int32().positive(),
});
export type Order = z.infer<typeof Order>;

/** The customer has authorized the payment. The saga then takes the money. */
export const paid = defineEvent("paid", z.object({ authorization: z.string() }));
export const declined = defineEvent("declined");
export const cancelled = defineEvent("cancelled");

export interface Saga {
  order: WorkflowDefinition<Order, { parcel: string }>;
  /** All that a worker must run. */
  workflows: WorkflowDefinition[];
}

const retried = { retries: 5, retryDelay: "2s", backoff: 2, timeout: "1m" };

export function defineSaga(database: Database, providersUrl: string): Saga {
  async function call(service: string, body: object, { signal, idempotencyKey }: StepContext): Promise<string> {
    const headers = { "idempotency-key": idempotencyKey };
    const request = { method: "POST", headers, body: JSON.stringify(body), signal };
    const response = await fetch(`${providersUrl}/${service}`, request);
    const text = await response.text();
    if (response.ok) return text;
    throw new (response.status < 500 ? NonRetryableError : Error)(text);
  }

  const setStatus = (id: string, status: string) => async (tx: { query(text: string, params: string[]): unknown }) => {
    await tx.query(database.sql("update orders set status = ? where id = ?"), [status, id]);
  };

  const shipment = workflow("shipment", async (ctx, { id, skus }: Order) => {
    const parcel = await ctx.step("label", (step) => call("label", { order: id }, step), retried);
    await ctx.step("dispatch", (step) => call("dispatch", { order: id, skus, parcel }, step), retried);
    return parcel;
  });

  const order = workflow("order", async (ctx, input: Order) => {
    const { id, skus, cents } = input;
    // Compensations run last first, so the order reads "abandoned" only after the others have run.
    await ctx.transaction("open", setStatus(id, "open"), {
      ...retried,
      compensate: () => database.transaction(setStatus(id, "abandoned")),
    });

    // A step that was cut short has no result, and may have taken effect all the same. So each undoing names the
    // order, not the result.
    const reserve = (sku: string) =>
      ctx.step(`reserve:${sku}`, (step) => call("reserve", { order: id, sku }, step), {
        ...retried,
        compensate: (_, step) => call("release", { order: id, sku }, step),
      });
    await Promise.all(skus.map(reserve));

    const answer = await ctx.race({
      paid: ctx.waitForEvent(paid),
      declined: ctx.waitForEvent(declined),
      cancelled: ctx.waitForEvent(cancelled),
      expired: ctx.sleep("30m"),
    });
    if (answer.key !== "paid") throw new Error(`The payment was not made: ${answer.key}.`);

    await ctx.step("charge", (step) => call("charge", { order: id, cents, ...answer.value }, step), {
      ...retried,
      compensate: (_, step) => call("refund", { order: id }, step),
    });
    const parcel = await ctx.child(shipment, input);
    await ctx.transaction("close", setStatus(id, "shipped"), retried);
    return { parcel };
  });

  return { order, workflows: [order, shipment] };
}
