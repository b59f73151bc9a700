import type { SQLInputValue } from "node:sqlite";
import { messageOf, refusal } from "../../core/errors.ts";
import { closedError } from "../shared/lifecycle.ts";
import { type OpenTransaction, withoutLeadingComments } from "../sql/transactions.ts";
import { type Connection, explain, mayPass } from "./connection.ts";
import * as queries from "./queries.ts";

/** `connection` has begun a transaction and holds the write lock. */
export function sqliteTransaction(
  connection: Connection,
  where: string,
  now: () => number,
  release: () => void,
): OpenTransaction {
  const { database } = connection;
  let failure: unknown;

  function attempt<Result>(action: () => Result, otherwise: (error: unknown) => unknown): Result {
    if (!database.isOpen) throw closedError();
    // SQLite rolls back by itself after some errors. Later statements would then commit one by one.
    if (!database.isTransaction) throw mayPass(failure) ? explain(failure, where) : refused(failure);
    try {
      return action();
    } catch (error) {
      failure = error;
      throw mayPass(error) ? explain(error, where) : otherwise(error);
    }
  }

  function query(text: string, params: readonly unknown[]) {
    const statement = database.prepare(text);
    if (withoutLeadingComments(text.slice(statement.sourceSQL.length)) !== "") {
      throw refusal("bad-request", "tx.query takes one statement, and was given several. Send each by itself.");
    }
    const values = params.map((value) => (typeof value === "boolean" ? Number(value) : value)) as SQLInputValue[];
    if (statement.columns().length > 0) {
      const rows = statement.all(...values).map((row) => ({ ...row }));
      return { rows, rowCount: rows.length };
    }
    const total = () => connection.all("select total_changes() as n")[0]?.n;
    const before = total();
    // `changes` is left over from an earlier statement when this one changed no rows.
    const { changes } = statement.run(...values);
    return { rows: [], rowCount: total() === before ? 0 : Number(changes) };
  }

  return {
    query: async (text, params) =>
      attempt(
        () => query(text, params),
        (error) => error,
      ),
    apply: async (request) =>
      attempt(
        () => connection.run(queries.write({ kind: "commit", request }, now())),
        (error) => explain(error, where),
      ),
    commit: async () => void attempt(() => connection.all("commit"), refused),
    async end() {
      try {
        connection.rollBack();
      } catch {
        connection.close();
      }
      release();
    },
  };
}

const refused = (error: unknown) =>
  refusal(
    "validation",
    `SQLite rolled the transaction back: ${messageOf(error)}. None of its writes were kept.`,
    error,
  );
