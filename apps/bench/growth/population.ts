import { type EventStore, executeRun } from "dacapo";
import { sql } from "../measuring.ts";
import { parked } from "./flows.ts";

const TEMPLATE = "parked-0";

/** Parks one real run, and then copies its rows as `parked-<from>` to `parked-<to - 1>`, which is much quicker. */
export async function populate(url: string, store: EventStore, steps: number, from: number, to: number): Promise<void> {
  await executeRun({ workflow: parked, runId: TEMPLATE, store, input: steps });
  for (const table of ["runs", "log", "waits"]) {
    const columns = await sql<{ name: string }>(
      url,
      "select column_name as name from information_schema.columns where table_name = $1 order by ordinal_position",
      [`dacapo_${table}`],
    );
    const values = columns.map(
      ({ name }) => ({ run_id: "'parked-' || n", created_at: "created_at - n" })[name] ?? name,
    );
    const copy = `insert into dacapo.dacapo_${table} select ${values.join(", ")}
      from generate_series($1::int4, $2::int4) n, dacapo.dacapo_${table} where run_id = $3 order by n`;
    await sql(url, copy, [Math.max(1, from), to - 1, TEMPLATE]);
  }
  await sql(url, "vacuum analyze");
  await sql(url, "checkpoint");
}
