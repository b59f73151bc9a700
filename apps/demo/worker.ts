import { serve } from "@hono/node-server";
import { createEventsHandler, Scheduler } from "dacapo";
import { SqliteEventStore } from "dacapo/sqlite";
import { order } from "./order.ts";

const store = new SqliteEventStore(String(process.argv[2]));
const scheduler = new Scheduler({ workflows: [order], store });
const webhook = createEventsHandler({ store });

const server = serve({ fetch: (request) => webhook(request), hostname: "127.0.0.1", port: 0 }, ({ port }) => {
  process.send?.(`http://127.0.0.1:${port}`, () => scheduler.start());
});

process.once("disconnect", async () => {
  server.close();
  await scheduler.stop();
  await store.close();
});
