import { deliverEvent, executeRun, workflow } from "dacapo";
import { PostgresEventStore } from "dacapo/postgres";
import { SqliteEventStore } from "dacapo/sqlite";

const stores = {
  sqlite: new SqliteEventStore("next.db"),
  postgres: new PostgresEventStore(process.env.DATABASE_URL),
};

const order = workflow("order", async (ctx) => {
  const fee = await ctx.transaction("book", async (tx) => (await tx.query("select 2 as fee")).rows[0].fee);
  const [cents] = await Promise.all([ctx.waitForEvent("paid"), ctx.step("reserve", () => true)]);
  return cents + fee;
});

export async function POST(request) {
  const { database, cents } = await request.json();
  const store = stores[database];
  if (cents) await deliverEvent(store, "o", "paid", cents);
  return Response.json(await executeRun({ workflow: order, runId: "o", store }));
}
