import { isProblem, quote, refusal, WorkflowError } from "../../core/errors.ts";
import type { SqlClient } from "../../core/store/contract.ts";
import type { SqlRow } from "../sql/columns.ts";
import { Pool } from "../sql/pool.ts";
import { FROZEN_MS, reasonOf, type ServerSettings, unavailableError } from "../sql/server-options.ts";
import {
  ignore,
  type JoinedTransaction,
  type OpenTransaction,
  type Transactions,
  withoutLeadingComments,
} from "../sql/transact.ts";
import { queryThrough } from "../sql/transactions.ts";
import { errnoOf, explain, isContention, isHungUp, passingCauseOf } from "./errors.ts";
import { writeLocked } from "./group-commit.ts";
import { checkFits, type Send, Session, type SessionSettings } from "./session.ts";
import type { TxContext } from "./through-tx.ts";

const COMMITS_BY_ITSELF =
  /^(?:(?:create(?:\s+or\s+replace)?|drop)\b(?!\s+(?:or\s+replace\s+)?temporary\b)|(?:alter|rename|truncate|lock|unlock|grant|revoke|analyze|optimize|repair|check|flush|reset|xa)\b)/i;
const SETS_AUTOCOMMIT = /^set\s+(?:session\s+|@@(?:session\.)?)?autocommit\b/i;

const NO_SUCH_SAVEPOINT = 1305;
const READ_ONLY_TRANSACTION = 1792;

/** `wait_timeout` is the one limit on an idle transaction that both servers have. */
const waitAtMost = (ms: number) => `wait_timeout = ${Math.ceil(ms / 1000)}`;

export function mysqlTransactions(settings: ServerSettings & SessionSettings, context: TxContext): Transactions {
  const { where, givenNow, migrated } = context;
  const explained = (error: unknown) => Promise.reject(explain(error, where));
  const connect = () => Session.open(settings, "user", []).catch(explained);
  // Apart, so that long bodies cannot leave commits and renewals without a connection.
  const pool = new Pool({ connect, size: settings.poolSize, idleMs: FROZEN_MS * 0.6, where });

  function conflictOf(error: unknown): WorkflowError | undefined {
    const cause = passingCauseOf(error);
    return cause && unavailableError(where, reasonOf(cause.originalMessage ?? cause.message), error);
  }

  const outageOf = (error: unknown) =>
    conflictOf(error) ?? (isHungUp(error) ? unavailableError(where, "the connection was lost", error) : undefined);

  async function begin(silentMs: number): Promise<OpenTransaction> {
    await migrated();
    const [session, release] = await pool.acquire();
    const send: Send = (statements) =>
      session.send(statements).catch((error: unknown) => {
        if (errnoOf(error) !== READ_ONLY_TRANSACTION) throw explain(error, where);
        throw refusal(
          "validation",
          "The body made its transaction read-only, so the step could not be recorded.",
          error,
        );
      });
    let isFirst = true;
    let isOver = false;
    // A deadlock rolls everything back, and MySQL then carries on in a new transaction as if nothing had happened.
    let lost: WorkflowError | undefined;

    const transaction: OpenTransaction = {
      async query(text, params, rowMode) {
        if (lost) throw lost;
        const statement = withoutLeadingComments(text);
        if (SETS_AUTOCOMMIT.test(statement) || (!isFirst && COMMITS_BY_ITSELF.test(statement))) {
          const remedy = "Run it in a step of its own.";
          throw refusal(
            "bad-request",
            `At ${quote(text)} MySQL would commit the writes before it, unrecorded. ${remedy}`,
          );
        }
        isFirst = false;
        try {
          const result = await session.run(text, params, rowMode);
          if (Array.isArray(result)) return { rows: result, rowCount: result.length };
          return { rows: [], rowCount: (result as { affectedRows: number }).affectedRows };
        } catch (error) {
          lost = isProblem(error, "store-unavailable") ? error : outageOf(error);
          // A server that has become a replica, say, is left for the next connection to find its successor.
          if (lost && !isContention(error)) session.close();
          throw lost ?? error;
        }
      },
      async write(write) {
        if (lost) throw lost;
        return writeLocked(send, write, givenNow).catch((error: WorkflowError) => Promise.reject((lost = error)));
      },
      ping: () => session.ping(),
      async commit() {
        await send(["commit"]);
        isOver = true;
      },
      async end() {
        if (session.isBusy) session.close();
        else if (!isOver) await session.send(["rollback"]).catch(() => session.close());
        release();
      },
    };

    // With autocommit off, no statement is ever kept without a COMMIT.
    await send([`set autocommit = 0, ${waitAtMost(silentMs)}`]).catch((error: unknown) => {
      session.close();
      release();
      throw error;
    });
    return transaction;
  }

  async function join(client: SqlClient, silentMs: number): Promise<JoinedTransaction> {
    const query = (text: string) => queryThrough(client, text);
    const [facts] = await query(
      "select connection_id() as id, @@wait_timeout as seconds, @@max_allowed_packet as bytes",
    );
    await query(`set ${waitAtMost(silentMs)}`);
    // It is gone once the transaction has ended, and at once outside one.
    await query("savepoint dacapo_step");
    const send: Send = async (statements) => {
      const results: (readonly SqlRow[])[] = [];
      for (const statement of statements) {
        checkFits(statement, Number(facts?.bytes), where);
        results.push(await query(statement));
      }
      return results;
    };
    return {
      write: (write) => writeLocked(send, write, givenNow),
      ping: () => query("do 0"),
      isOpen: () =>
        send(["release savepoint dacapo_step", "savepoint dacapo_step"]).then(
          () => true,
          (error: unknown) => (errnoOf(error) === NO_SUCH_SAVEPOINT ? false : Promise.reject(error)),
        ),
      // After a rollback, the body's next statement would commit by itself.
      cut: () => Session.kill(settings, Number(facts?.id)),
      leave: () => query(`set ${waitAtMost(Number(facts?.seconds) * 1000)}`).catch(ignore),
    };
  }

  return { begin, join, outageOf, conflictOf, close: () => pool.close() };
}
