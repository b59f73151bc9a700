import { createEventsHandler, getRun, startRun, WorkflowError } from "dacapo";
import { Hono } from "hono";
import { bodyLimit } from "hono/body-limit";
import { z } from "zod";
import type { Database } from "./database.ts";
import { cancelled, declined, Order, paid, type Saga } from "./saga.ts";

/** The shop's HTTP surface. It only writes to the database: workers run the orders. */
export function createShop(database: Database, saga: Saga): Hono {
  const { store, sql } = database;
  // Open to anyone who can reach it. In production, pass `authorize` to check the sender's signature.
  const webhook = createEventsHandler({ store, events: [paid, declined, cancelled] });

  /** The order and its run exist together or not at all. False if both were there already. */
  const checkOut = (order: Order) =>
    database.transaction(async (tx) => {
      const insert =
        "insert into orders (id, cents, status) values (?, ?, 'placed') on conflict do nothing returning id";
      if ((await tx.query(sql(insert), [order.id, order.cents])).rows.length === 0) return false;
      await startRun({ workflow: saga.order, runId: order.id, input: order, store, tx });
      return true;
    });

  return new Hono()
    .onError((error, c) => {
      if (error instanceof WorkflowError && error.problem.status < 500)
        return Response.json(error.problem, error.problem);
      console.error(error);
      return c.json({ error: "Something went wrong. Try again." }, 500);
    })
    .post("/checkout", bodyLimit({ maxSize: 16_384 }), async (c) => {
      const order = Order.safeParse(await c.req.json().catch(() => undefined));
      if (!order.success) return c.json({ error: z.prettifyError(order.error) }, 422);
      return c.json({ id: order.data.id }, (await checkOut(order.data)) ? 201 : 200);
    })
    .post("/events", (c) => webhook(c.req.raw))
    .get("/orders/:id{[\\w-]+}", async (c) => {
      const id = c.req.param("id");
      const { rows } = await database.transaction((tx) => tx.query(sql("select * from orders where id = ?"), [id]));
      if (rows.length === 0) return c.json({ error: "There is no such order." }, 404);
      const run = await getRun(store, id);
      return c.json({ ...rows[0], run: run?.status, error: run?.error?.detail });
    });
}
