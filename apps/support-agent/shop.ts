import { DatabaseSync } from "node:sqlite";

const ORDERS = new Map([
  ["1001", { item: "Kettle", paidCents: 3500 }],
  ["1002", { item: "Espresso machine", paidCents: 42_000 }],
]);

/** Stands in for the shop's own systems. Like a payment provider, it pays once for each idempotency key. */
export class Shop {
  readonly #db: DatabaseSync;

  constructor(path: string) {
    this.#db = new DatabaseSync(path, { timeout: 5000 });
    this.#db.exec("create table if not exists refunds (key text primary key, order_id text, cents integer)");
  }

  paidCents(orderId: string): number {
    return ORDERS.get(orderId)?.paidCents ?? 0;
  }

  order(orderId: string): { item: string; paidCents: number; refundedCents: number } {
    const order = ORDERS.get(orderId);
    if (!order) throw new Error(`There is no order ${orderId}.`);
    const sum = this.#db.prepare("select total(cents) as cents from refunds where order_id = ?").get(orderId);
    return { ...order, refundedCents: Number(sum?.cents) };
  }

  refund(key: string, orderId: string, cents: number): void {
    this.#db
      .prepare(
        `insert or ignore into refunds select :key, :orderId, :cents
         where (select total(cents) from refunds where order_id = :orderId) + :cents <= :paid`,
      )
      .run({ key, orderId, cents, paid: this.order(orderId).paidCents });
    if (!this.#db.prepare("select 1 from refunds where key = ?").get(key)) {
      throw new Error(`That is more than is left to refund on order ${orderId}.`);
    }
  }
}
