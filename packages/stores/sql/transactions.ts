import { quote, refusal, show } from "../../core/errors.ts";
import type { Commit, CommitResult, SqlClient, SqlTransaction } from "../../core/store/contract.ts";
import type { SqlRow } from "./columns.ts";
import type { CommitAnswer } from "./writes.ts";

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

/** A transaction that a database has begun for `transact`. */
export interface OpenTransaction {
  query(text: string, params: readonly unknown[]): Promise<{ rows: SqlRow[]; rowCount: number }>;
  apply(commit: Commit): Promise<CommitAnswer>;
  commit(): Promise<void>;
  /** Rolls back unless it has committed, and frees the connection. Never rejects. */
  end(): Promise<void>;
}

const LEADING_COMMENTS = /^(?:[\s;]|(?:--|#)[^\n]*|\/\*[\s\S]*?\*\/)*/;
const ENDS_TRANSACTION =
  /^(?:begin|start\s+transaction|commit|end|abort|prepare\s+transaction|rollback(?!\s+(?:(?:work|transaction)\s+)?to\b))\b/i;

export const withoutLeadingComments = (text: string): string => text.replace(LEADING_COMMENTS, "");

const endedError = () => refusal("bad-request", "This transaction has ended. Await every tx.query inside its body.");

export async function runTransaction(
  open: OpenTransaction,
  work: (tx: SqlTransaction) => Promise<Commit>,
): Promise<CommitResult> {
  let ended = false;
  let released = false;
  // Statements run in the order of their calls, and those that the body did not await still precede the end.
  let last: Promise<unknown> = Promise.resolve();

  async function query(text: string, params: readonly unknown[] = []) {
    if (ended) throw endedError();
    if (typeof text !== "string" || !Array.isArray(params)) {
      throw refusal("bad-request", "tx.query takes the statement as text, and its parameters as an array.");
    }
    if (ENDS_TRANSACTION.test(withoutLeadingComments(text))) {
      throw refusal(
        "bad-request",
        `${quote(text)} would part the writes from the step's record. Return to commit, or throw to roll back.`,
      );
    }
    const result = last.then(() => (released ? Promise.reject(endedError()) : open.query(text, params)));
    last = result.catch(() => {});
    return result;
  }

  try {
    const commit = await work({ query } as SqlTransaction).finally(() => {
      ended = true;
    });
    await last;
    const answer = await open.apply(commit);
    // Something else holds this place in the log, and the writes that went with it are in already.
    if (answer.repeated) return { outcome: "fenced" };
    if (answer.outcome === "committed") await open.commit();
    return answer;
  } finally {
    ended = released = true;
    await open.end();
  }
}
