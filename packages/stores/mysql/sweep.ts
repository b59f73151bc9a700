import { randomUUID } from "node:crypto";
import { type SqlRow, type SqlValue, textOf } from "../sql/columns.ts";
import { ADD_TO_TOTALS } from "./additions.ts";
import { hashOf, literal, tuple } from "./literals.ts";
import { inTransaction } from "./locks.ts";
import type { Session } from "./session.ts";
import { NOW } from "./statements.ts";

/** How many rows of each table one sweep looks at. */
const ROWS_MAX = 1000;

const valuesIn = (row: SqlRow, columns: readonly string[]) => columns.map((column) => textOf(row[column]) as SqlValue);

const isRow = (row: SqlRow, columns: readonly string[]) =>
  valuesIn(row, columns)
    .map((value, n) => `${columns[n]} = ${literal(value)}`)
    .join(" and ");

/** The tables in which the first release leaves rows when it removes a run, by the columns that tell their rows apart. */
const ATTACHED = { dacapo_tags: ["tag_hash", "created_at", "run_id"], dacapo_streams: ["stream_hash"] };

/** Each call goes on through the tables from where the last one stopped. */
export function sweeper(givenNow: () => number | null): (session: Session, hasTotals: boolean) => Promise<void> {
  const cursors = new Map<string, SqlValue[]>();

  async function dropOrphans({ send }: Session, table: string, key: readonly string[]): Promise<void> {
    const cursor = cursors.get(table) ?? [];
    const isAfter = cursor.map((_, n) =>
      cursor
        .slice(0, n + 1)
        .map((value, m) => `${key[m]} ${m === n ? ">" : "="} ${literal(value)}`)
        .join(" and "),
    );
    const columns = [...new Set([...key, "run_id", "nonce"])].join(", ");
    const [rows = []] = await send([
      `select distinct a.*, r.run_id is null as is_orphan from (select ${columns} from ${table} force index (primary)
        where ${isAfter.join(" or ") || "true"} order by ${key.join(", ")} limit ${ROWS_MAX}) a
      left join dacapo_runs r on r.run_id = a.run_id and r.nonce = a.nonce order by ${key.map((column) => `a.${column}`).join(", ")}`,
    ]);
    const last = rows.at(-1);
    // After the first rows a process goes to a place of its own, or short-lived ones would never see the rest.
    const next = last && (cursors.has(table) ? valuesIn(last, key) : [hashOf(randomUUID())]);
    cursors.set(table, next && (rows.length === ROWS_MAX || key.length === 1) ? next : []);
    const orphans = rows.filter((row) => Number(row.is_orphan) === 1);
    await send([
      "begin",
      ...orphans.map((row) => `delete from ${table} where ${isRow(row, [...key, "nonce"])}`),
      "commit",
    ]);
  }

  async function dropIdleRates({ send }: Session): Promise<void> {
    const now = givenNow() ?? Number((await send([NOW]))[0]?.[0]?.now);
    const isIdle = `next_at <= ${now}`;
    const [idle = []] = await send([`select name from dacapo_rates where ${isIdle} limit ${ROWS_MAX}`]);
    if (idle.length === 0) return;
    const names = tuple(idle.map((row) => textOf(row.name)));
    await send([`delete r from dacapo_rates r force index (primary) where name in ${names} and ${isIdle}`]);
  }

  /** Each connection counts in rows of its own. Those are added into the rows of connection 0. */
  async function foldTotals({ send }: Session): Promise<void> {
    const key = ["workflow_hash", "status", "connection"];
    const [, rows = []] = await send([
      "begin",
      `select * from dacapo_totals where connection <> 0 limit ${ROWS_MAX} for update skip locked`,
    ]);
    const moves = rows.flatMap((row) => [
      `delete from dacapo_totals where ${isRow(row, key)}`,
      `insert into dacapo_totals values ${tuple([...valuesIn(row, key.slice(0, 2)), 0, textOf(row.workflow), Number(row.runs)])}
        ${ADD_TO_TOTALS}`,
    ]);
    await send([...moves, "commit"]);
  }

  return (session, hasTotals) =>
    inTransaction(session, async () => {
      for (const [table, key] of Object.entries(ATTACHED)) await dropOrphans(session, table, key);
      await dropIdleRates(session);
      if (hasTotals) await foldTotals(session);
    });
}
