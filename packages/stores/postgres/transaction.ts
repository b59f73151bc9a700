import { refusal, WorkflowError } from "../../core/errors.ts";
import type { SqlRow } from "../sql/columns.ts";
import { LOCKED } from "../sql/locked.ts";
import type { Pool } from "../sql/pool.ts";
import { FROZEN_MS, reasonOf, unavailableError } from "../sql/server-options.ts";
import type { OpenTransaction } from "../sql/transactions.ts";
import type { CommitAnswer } from "../sql/writes.ts";
import { type Ask, sendWrites } from "./calls.ts";
import { explain, mayPass, rootOf, stateOf } from "./errors.ts";
import type { Session } from "./session.ts";
import type { TxContext } from "./through-tx.ts";

const ABORTED = "25P02";

/** A plain object is sent as JSON, as the `pg` package does. */
function toParam(value: unknown): unknown {
  const isPlain = typeof value === "object" && value !== null && Object.getPrototypeOf(value) === Object.prototype;
  return isPlain ? JSON.stringify(value) : value;
}

/** A step cannot return a BigInt, and `count(*)` is one. */
function withoutBigInts(row: SqlRow): SqlRow {
  const plain = (value: unknown): unknown => {
    if (Array.isArray(value)) return value.map(plain);
    if (typeof value !== "bigint") return value;
    return Number.isSafeInteger(Number(value)) ? Number(value) : String(value);
  };
  return Object.fromEntries(Object.entries(row).map(([column, value]) => [column, plain(value)]));
}

export async function postgresTransaction(pool: Pool<Session>, context: TxContext): Promise<OpenTransaction> {
  const { schema, where, givenNow } = context;
  const [session, release] = await pool.acquire();
  let committed = false;
  let lastFailure: unknown;

  const refused = (error: unknown) =>
    refusal(
      "validation",
      `Postgres rolled the transaction back: ${reasonOf(rootOf(error))}. None of its writes were kept. ` +
        "To go on after a statement fails, put a savepoint before it.",
      rootOf(error),
    );
  const isLost = (error: unknown) => error instanceof WorkflowError || mayPass(error) || !session.isUsable;
  const lost = (error: unknown) =>
    error instanceof WorkflowError ? error : unavailableError(where, reasonOf(rootOf(error)), rootOf(error));

  const ask: Ask = async (sql, params) => {
    const bounded = { sql: `set local idle_in_transaction_session_timeout = ${FROZEN_MS}` };
    return (await session.batch([bounded, { sql, params }]))[1]?.rows[0]?.answer;
  };

  const transaction: OpenTransaction = {
    async query(text, params) {
      try {
        const { rows, rowCount } = await session.queryUntimed(text, params.map(toParam));
        return { rows: rows.map(withoutBigInts), rowCount };
      } catch (error) {
        if (stateOf(error) !== ABORTED) lastFailure = error;
        throw isLost(lastFailure) ? lost(lastFailure) : rootOf(error);
      }
    },
    async apply(request) {
      try {
        const [answer] = await sendWrites(ask, schema.quoted, [{ kind: "commit", request }], givenNow(), FROZEN_MS);
        if (answer === LOCKED) throw unavailableError(where, "the run is locked");
        return answer as CommitAnswer;
      } catch (error) {
        // Where the body made the transaction read-only, trying again would not help.
        if (stateOf(error) === "25006") throw refused(error);
        if (stateOf(error) !== ABORTED) throw explain(error, where);
        throw isLost(lastFailure) ? lost(lastFailure) : refused(lastFailure);
      }
    },
    async commit() {
      await session.query("commit").catch((error: unknown) => {
        throw isLost(error) ? lost(error) : refused(error);
      });
      committed = true;
    },
    async end() {
      if (!committed) await session.query("rollback").catch(() => session.close());
      release();
    },
  };

  await session.query("begin").catch((error: unknown) => {
    session.close();
    release();
    throw explain(error, where);
  });
  return transaction;
}
