import { refusal, WorkflowError } from "../../core/errors.ts";
import type { SqlClient } from "../../core/store/contract.ts";
import { LOCKED } from "../sql/locked.ts";
import { Pool } from "../sql/pool.ts";
import { FROZEN_MS, reasonOf, type ServerSettings, unavailableError } from "../sql/server-options.ts";
import {
  ignore,
  type JoinedTransaction,
  type OpenTransaction,
  type RunWrite,
  type Transactions,
} from "../sql/transact.ts";
import { queryThrough } from "../sql/transactions.ts";
import { type Ask, sendWrites } from "./calls.ts";
import { explain, isHungUp, passingCauseOf, stateOf } from "./errors.ts";
import { Server } from "./server.ts";
import type { SessionSettings } from "./session.ts";
import type { TxContext } from "./through-tx.ts";
import { UserSession } from "./user-session.ts";

const IDLE_MS = 30_000;
const ABORTED = "25P02";
const TOOK_TOO_LONG = "25P04";
/** What the body may have brought on the step's record: a read-only transaction, or a role without rights. */
const BODYS_DOING = /^(25|42501)/;

const refused = (error: unknown) =>
  refusal(
    "validation",
    `Postgres rolled the transaction back: ${reasonOf(error)}. None of its writes were kept. ` +
      "To go on after a statement fails, put a savepoint before it.",
    error,
  );

export function postgresTransactions(settings: ServerSettings & SessionSettings, context: TxContext): Transactions {
  const { schema, where, givenNow, migrated } = context;
  const server = settings.server ?? new Server(settings);
  const connect = () => server.connect((endpoint) => UserSession.open(endpoint, settings));
  // Apart, so that long bodies cannot leave commits and renewals without a connection.
  const pool = new Pool({ connect, size: settings.poolSize, idleMs: IDLE_MS, where });

  async function write(ask: Ask, call: RunWrite) {
    const [answer = LOCKED] = await sendWrites(
      ask,
      schema.quoted,
      [call],
      givenNow(),
      call.kind === "commit" ? FROZEN_MS : null,
    );
    if (answer === LOCKED) throw unavailableError(where, "the run is locked");
    return answer;
  }

  function conflictOf(error: unknown): WorkflowError | undefined {
    const cause = passingCauseOf(error);
    return cause && unavailableError(where, String(cause.originalMessage ?? cause.message), error);
  }

  const outageOf = (error: unknown) =>
    conflictOf(error) ?? (isHungUp(error) ? unavailableError(where, "the connection was lost", error) : undefined);

  async function begin(silentMs: number): Promise<OpenTransaction> {
    await migrated();
    const [session, release] = await pool.acquire();
    let isOver = false;
    /** The statement that aborted the transaction, which the body may have caught. */
    let failure: unknown;

    /** Undefined if trying again would not help. */
    function outage(error: unknown): WorkflowError | undefined {
      if (stateOf(error) !== ABORTED && stateOf(failure) !== TOOK_TOO_LONG) failure = session.endedBy ?? error;
      if (stateOf(failure) === TOOK_TOO_LONG) return undefined;
      if (failure instanceof WorkflowError && !session.isUsable) return failure;
      return (
        conflictOf(failure) ?? (session.isUsable ? undefined : unavailableError(where, reasonOf(failure), failure))
      );
    }

    const transaction: OpenTransaction = {
      query: (text, params, rowMode) =>
        session.run(text, params, rowMode).catch((error: unknown) => Promise.reject(outage(error) ?? error)),
      write: (call) =>
        write(async (text, params) => (await session.query(text, params)).rows[0]?.answer, call).catch(
          (error: unknown) => {
            throw (
              outage(error) ??
              (BODYS_DOING.test(stateOf(error)) || !session.isUsable ? refused(failure) : explain(error, where))
            );
          },
        ),
      // No statement at all, which an aborted transaction takes too.
      ping: () => session.query(""),
      async commit() {
        await session.query("commit").catch((error: unknown) => Promise.reject(outage(error) ?? refused(error)));
        isOver = true;
      },
      async end() {
        if (session.isBusy) session.close();
        else if (!isOver) await session.query("rollback").catch(() => session.close());
        release();
      },
    };

    try {
      // None of these takes a snapshot, so the body can still set its isolation level.
      const opening = `begin; set local idle_in_transaction_session_timeout = ${silentMs}; show transaction_read_only`;
      const [mode] = (await session.query(opening)).rows;
      if (mode?.transaction_read_only === "on") throw unavailableError(where, "it is read-only");
      return transaction;
    } catch (error) {
      const explained = outage(error) ?? explain(error, where);
      session.close();
      release();
      throw explained;
    }
  }

  async function join(client: SqlClient, silentMs: number): Promise<JoinedTransaction> {
    const ask: Ask = async (text, params) => (await queryThrough(client, text, params))[0]?.answer;
    const identity = "pg_backend_pid() || ' ' || extract(epoch from now())";
    const limit = `set_config('idle_in_transaction_session_timeout', '${silentMs}', true)`;
    const joined = await ask(`select ${identity} as answer, ${limit} as bound`, []);
    const isOpen = async () => (await ask(`select ${identity} as answer`, [])) === joined;
    return {
      write: (call) => write(ask, call),
      ping: isOpen,
      isOpen,
      // An error aborts a transaction, which frees its locks and refuses all that follows.
      async cut() {
        const spoiled = queryThrough(client, "select 'the step was cut short'::integer").catch(ignore);
        const session = await connect();
        const cancel = `select pg_cancel_backend(pid) from pg_stat_activity
          where pid || ' ' || extract(epoch from xact_start) = $1 and state = 'active'`;
        await session.query(cancel, [joined]).finally(() => session.close());
        await spoiled;
      },
    };
  }

  return { begin, join, outageOf, conflictOf, close: () => pool.close() };
}
