import { serve } from "@hono/node-server";
import { Scheduler } from "dacapo";
import { SqliteEventStore } from "dacapo/sqlite";
import { createApi } from "./api.ts";
import { Crm } from "./crm.ts";
import { defineWorkflows } from "./workflows.ts";

const store = new SqliteEventStore(process.env.DATABASE ?? ".dacapo/imports.db");
const workflows = defineWorkflows(() => store, new Crm());
const scheduler = new Scheduler({ store, workflows: Object.values(workflows) }).start();
const server = serve(
  { fetch: createApi(store, workflows).fetch, hostname: "127.0.0.1", port: Number(process.env.PORT ?? 3000) },
  ({ port }) => console.log(`Listening on http://127.0.0.1:${port}`),
);

for (const signal of ["SIGINT", "SIGTERM"]) {
  process.once(signal, () => {
    server.close();
    void scheduler.stop().then(() => store.close());
  });
}
