import { refusal, show } from "../../core/errors.ts";
import type { SqlClient } from "../../core/store/contract.ts";
import type { SqlRow } from "./columns.ts";

/** Runs a statement on the application's connection. Its errors pass unchanged, as the application may retry on them. */
export async function queryThrough(tx: SqlClient, text: string, params: unknown[] = []): Promise<readonly SqlRow[]> {
  if (typeof tx?.query !== "function") {
    throw refusal("bad-request", `tx is ${show(tx)} with no query method. Pass { query(text, params) }.`);
  }
  const result = await tx.query(text, params);
  // mysql2 answers [rows, fields]; pg and most query builders, { rows }.
  if (Array.isArray(result)) return Array.isArray(result[0]) ? result[0] : result;
  const rows = (result as { readonly rows?: unknown } | null | undefined)?.rows;
  if (Array.isArray(rows)) return rows;
  if (!/^\s*select/.test(text)) return [];
  throw refusal("bad-request", `tx.query answered a select with ${show(result)}. It must give the rows, or { rows }.`);
}
