import type { SqlClient } from "../../core/store/contract.ts";
import type { SqlRow, SqlValue } from "../sql/columns.ts";
import { queryThrough } from "../sql/transactions.ts";

export type Statement = readonly [text: string, params?: SqlValue[]];

/**
 * Yields statements and is given their rows. The same program runs with no await on our own connection, which keeps
 * the write lock short, and with awaits through the application's.
 */
export type Program<Result> = Generator<Statement, Result, readonly SqlRow[]>;

export async function runThrough<Result>(tx: SqlClient, program: Program<Result>): Promise<Result> {
  let step = program.next();
  while (!step.done) step = program.next(await queryThrough(tx, ...step.value));
  return step.value;
}
