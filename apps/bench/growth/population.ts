import { type EventStore, executeRun } from "dacapo";
import { sql } from "../measuring.ts";
import { parked } from "./flows.ts";

/** Copies a real run's rows as `<prefix><from>` to `<prefix><to - 1>`, which is much quicker. `changes` are SQL over `n`. */
export async function copyRun(
  url: string,
  template: string,
  [prefix, from, to]: readonly [prefix: string, from: number, to: number],
  changes: Readonly<Record<string, string>> = {},
): Promise<void> {
  const replaced: Record<string, string> = { run_id: `'${prefix}' || n`, created_at: "created_at - n", ...changes };
  for (const table of ["runs", "log", "waits"]) {
    const columns = await sql<{ name: string }>(
      url,
      "select column_name as name from information_schema.columns where table_name = $1 order by ordinal_position",
      [`dacapo_${table}`],
    );
    const copy = `insert into dacapo.dacapo_${table} select ${columns.map(({ name }) => replaced[name] ?? name).join(", ")}
      from generate_series($1::int4, $2::int4) n, dacapo.dacapo_${table} where run_id = $3 order by n`;
    await sql(url, copy, [from, to - 1, template]);
  }
  await sql(url, "vacuum analyze");
  await sql(url, "checkpoint");
}

/** Parks one real run, and copies it as `parked-<from>` to `parked-<to - 1>`. */
export async function populate(
  url: string,
  store: EventStore,
  steps: number,
  from: number,
  to: number,
  changes?: Readonly<Record<string, string>>,
): Promise<void> {
  await executeRun({ workflow: parked, runId: "parked-0", store, input: steps });
  await copyRun(url, "parked-0", ["parked-", Math.max(1, from), to], changes);
}
