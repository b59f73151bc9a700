import { Hono } from "hono";

export interface Call {
  service: string;
  idempotencyKey: string;
  order: string;
  sku?: string;
  skus?: string[];
  cents?: number;
}

export interface Charge {
  order: string;
  cents: number | undefined;
  refunded: boolean;
}

/** Stands in for the warehouse, the bank and the carrier, and keeps their books in memory. */
export class Providers {
  /** By `order/sku`. */
  readonly reservations = new Map<string, "held" | "shipped" | "released">();
  /** By idempotency key. */
  readonly charges = new Map<string, Charge>();
  readonly calls: Call[] = [];
  /** Tests replace it, to delay or fail a call before or after it takes effect. */
  intercept = async (_call: Call, apply: () => Response): Promise<Response> => apply();

  readonly app: Hono = new Hono().post("/:service", async (c) => {
    const idempotencyKey = c.req.header("idempotency-key") ?? "";
    const call: Call = { ...(await c.req.json()), service: c.req.param("service"), idempotencyKey };
    this.calls.push(call);
    return this.intercept(call, () => this.#apply(call));
  });

  #apply({ service, idempotencyKey, order, sku, skus = [], cents }: Call): Response {
    const { reservations, charges } = this;
    const item = `${order}/${sku}`;
    if (service === "reserve") {
      if (sku === "sold-out") return new Response("The item is sold out.", { status: 409 });
      if (!reservations.has(item)) reservations.set(item, "held");
    } else if (service === "release") {
      // Noted even if nothing is held, so that a reservation which was still on its way holds nothing either.
      if (reservations.get(item) !== "shipped") reservations.set(item, "released");
    } else if (service === "charge") {
      if (!charges.has(idempotencyKey)) charges.set(idempotencyKey, { order, cents, refunded: false });
    } else if (service === "refund") {
      for (const charge of charges.values()) charge.refunded ||= charge.order === order;
    } else if (service === "dispatch") {
      const items = skus.map((each) => `${order}/${each}`);
      const isReserved = (each: string) => (reservations.get(each) ?? "released") !== "released";
      if (!items.every(isReserved)) return new Response("An item is not reserved.", { status: 409 });
      for (const each of items) reservations.set(each, "shipped");
    }
    return new Response(`${service}-${order}`);
  }
}
