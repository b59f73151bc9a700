import { type StepContext, workflow } from "dacapo";

export interface Order {
  item: string;
  cents: number;
  /** Where the shop's services listen. */
  shop: string;
}

export const order = workflow("order", async (ctx, { item, cents, shop }: Order) => {
  const call = (service: string, body: object) => async (step: StepContext) => {
    const response = await fetch(`${shop}/${service}`, {
      method: "POST",
      headers: { "idempotency-key": step.idempotencyKey, "x-pid": String(process.pid) },
      body: JSON.stringify(body),
      signal: step.signal,
    });
    if (!response.ok) throw new Error(`${service} answered ${response.status}`);
    return response.text();
  };

  await ctx.step("reserve", call("reserve", { item }));
  const payment = await ctx.step("charge", call("charge", { cents }), { retries: 3, retryDelay: "1s" });
  const parcel = await ctx.step("ship", call("ship", { item }));
  const { signedBy } = await ctx.waitForEvent<{ signedBy: string }>("delivered");
  await ctx.step("receipt", call("receipt", { payment, signedBy }));
  return { payment, parcel, signedBy };
});
