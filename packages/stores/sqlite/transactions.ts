import { isProblem, messageOf, refusal } from "../../core/errors.ts";
import type { SqlClient } from "../../core/store/contract.ts";
import { closedError } from "../shared/lifecycle.ts";
import { causesOf } from "../sql/server-options.ts";
import type { Slots } from "../sql/slots.ts";
import {
  exactNumber,
  type JoinedTransaction,
  type OpenTransaction,
  type Rows,
  type Transactions,
  withoutLeadingComments,
} from "../sql/transact.ts";
import { queryThrough } from "../sql/transactions.ts";
import { type Connection, explain, isOwnDoing, mayPass } from "./connection.ts";
import { toArguments } from "./parameters.ts";
import { runThrough } from "./program.ts";
import * as queries from "./queries.ts";

export interface TransactionsContext {
  readonly where: string;
  readonly now: () => number;
  /** At which this process's writers take turns. */
  readonly writeLock: Slots;
  /** A connection that has begun a transaction. It is asked for while `writeLock` is held. */
  readonly begin: () => Promise<Connection>;
}

const refused = (error: unknown) =>
  refusal(
    "validation",
    `SQLite rolled the transaction back: ${messageOf(error)}. None of its writes were kept.`,
    error,
  );

const toPlain = (value: unknown) => (typeof value === "bigint" ? exactNumber(value) : value);

function run(connection: Connection, text: string, params: readonly unknown[], rowMode: "array" | undefined): Rows {
  const statement = connection.database.prepare(text);
  if (withoutLeadingComments(text.slice(statement.sourceSQL.length)) !== "") {
    throw refusal("bad-request", "tx.query takes one statement, and was given several. Send each by itself.");
  }
  const values = toArguments(text, params);
  const names = statement.columns().map(({ name }) => name);
  statement.setReadBigInts(true);
  if (names.length > 0) {
    statement.setReturnArrays(true);
    const arrays = (statement.all(...values) as unknown as unknown[][]).map((row) => row.map(toPlain));
    const rows = rowMode ? arrays : arrays.map((row) => Object.fromEntries(names.map((name, n) => [name, row[n]])));
    return { rows, rowCount: rows.length };
  }
  const total = () => connection.all("select total_changes() as n")[0]?.n;
  const before = total();
  // `changes` is left over from an earlier statement when this one changed no rows.
  const { changes } = statement.run(...values);
  return { rows: [], rowCount: total() === before ? 0 : Number(changes) };
}

export function sqliteTransactions({ where, now, writeLock, begin }: TransactionsContext): Transactions {
  const passes = (error: unknown) => mayPass(error) && !isOwnDoing(error);

  function opened(connection: Connection, endTurn: () => void, idleMs: number | undefined): OpenTransaction {
    const { database } = connection;
    let failure: unknown;
    let hasEnded = false;
    // A body that hangs would keep the one write lock from every other run.
    const idleTimer = idleMs === undefined ? undefined : setTimeout(end, idleMs).unref();

    function end(): void {
      if (hasEnded) return;
      hasEnded = true;
      clearTimeout(idleTimer);
      try {
        connection.rollBack();
        if (failure && database.isOpen) database.exec("pragma query_only = off");
      } catch {
        connection.close();
      }
      endTurn();
    }

    async function attempt<Result>(action: () => Result, otherwise: (error: unknown) => unknown): Promise<Result> {
      if (!database.isOpen) throw closedError();
      if (hasEnded)
        throw refusal(
          "store-unavailable",
          `${where} rolled back a transaction that was idle for ${idleMs} ms. Keep it short.`,
        );
      // SQLite rolls back by itself after some errors. Later statements would then commit one by one.
      if (!database.isTransaction) throw passes(failure) ? explain(failure, where) : refused(failure);
      try {
        return action();
      } catch (error) {
        failure = error;
        throw passes(error) || isProblem(error, "store-refused") ? explain(error, where) : otherwise(error);
      } finally {
        idleTimer?.refresh();
      }
    }

    return {
      query: (text, params, rowMode) =>
        attempt(
          () => run(connection, text, params, rowMode),
          (error) => error,
        ),
      write: (write) =>
        attempt(
          () => connection.run(queries.write(write, now())),
          (error) => (isOwnDoing(error) ? refused(error) : explain(error, where)),
        ),
      commit: () => attempt(() => connection.commit(), refused),
      end: async () => end(),
    };
  }

  async function join(client: SqlClient): Promise<JoinedTransaction> {
    const send = async (...statements: string[]) => {
      for (const statement of statements) await queryThrough(client, statement);
    };
    let wasCut = false;
    return {
      write: (write) => runThrough(client, queries.write(write, now())),
      // SQL has no way to ask, but BEGIN fails inside a transaction.
      isOpen: () =>
        send("begin").then(
          () => send("rollback").then(() => false),
          () => true,
        ),
      cut() {
        wasCut = true;
        return send("pragma query_only = on", "rollback", "begin");
      },
      leave: async () => wasCut && send("pragma query_only = off"),
    };
  }

  function outageOf(error: unknown) {
    const cause = causesOf(error).find(passes);
    return cause && explain(cause, where);
  }

  const takeTurn = () => writeLock.take().then(() => () => writeLock.give());

  return {
    async begin(silentMs, locksRun) {
      const endTurn = await takeTurn();
      const connection = await begin().catch((error: unknown) => {
        endTurn();
        throw error;
      });
      // A body that has come back from such a wait is slow and not hung, and gets the time that it needs.
      return opened(connection, endTurn, locksRun ? undefined : silentMs);
    },
    join,
    takeTurn,
    outageOf,
    conflictOf: outageOf,
    // The connection is the backend's, and closing it rolls back.
    close: async () => {},
  };
}
