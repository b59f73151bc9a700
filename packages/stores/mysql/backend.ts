import { isProblem } from "../../core/errors.ts";
import { batcher } from "../shared/batcher.ts";
import { untilItWorks } from "../shared/lifecycle.ts";
import { LOCKED, waitingOutLocks } from "../sql/locked.ts";
import { Pool } from "../sql/pool.ts";
import { FROZEN_MS, type ServerSettings } from "../sql/server-options.ts";
import { Slots } from "../sql/slots.ts";
import type { Backend, BackendContext } from "../sql/store.ts";
import { noStoreError } from "../sql/versions.ts";
import { type Answer, runToCreate, sizeOf, type Write } from "../sql/writes.ts";
import { DUPLICATE, errnoOf, explain, isContention, NO_SUCH_DATABASE, stateOf } from "./errors.ts";
import { applyWrites, claimDue } from "./group-commit.ts";
import { mysqlReader } from "./reader.ts";
import { checkSchema, migrate } from "./schema.ts";
import { type Send, Session, type SessionSettings } from "./session.ts";
import { selectDueCount } from "./statements.ts";
import { mysqlThroughTx, type TxContext } from "./through-tx.ts";
import { mysqlTransactions } from "./transactions.ts";

export interface MysqlSettings extends ServerSettings, SessionSettings {
  readonly database: string;
}

// `wait_timeout` is the one limit on an idle transaction that both servers have. The pool closes connections sooner.
const STORE_SET_UP = [
  "set session transaction isolation level read committed",
  `set autocommit = 1, sql_mode = 'STRICT_ALL_TABLES,NO_ENGINE_SUBSTITUTION', sql_select_limit = 18446744073709551615,
    innodb_lock_wait_timeout = 1, wait_timeout = ${FROZEN_MS / 1000}`,
];

/** For a create, a duplicate is a rival's, which came between our read and our insert. */
const metRival = (write: Write, error: unknown) =>
  isContention(error) || (errnoOf(error) === DUPLICATE && runToCreate(write) !== undefined);

const isCallersFault = (error: unknown) =>
  isProblem(error, "too-large") || (isProblem(error, "store-refused") && /^2[23]/.test(stateOf(error.cause)));

export function mysqlBackend(settings: MysqlSettings, { givenNow, closing }: BackendContext): Backend {
  const { where, database, poolSize, share, timeoutMs } = settings;
  const explained = (error: unknown) => Promise.reject(explain(error, where));
  const pooling = { size: poolSize, idleMs: FROZEN_MS * 0.6, where };
  const pool = new Pool({
    ...pooling,
    connect: () => Session.open(settings, "store", STORE_SET_UP),
    waitMs: timeoutMs,
  });
  const scans = new Slots(share);

  const withAnySession = <Result>(work: (session: Session) => Promise<Result>) => pool.use(work).catch(explained);
  const migrated = untilItWorks(() => withAnySession((session) => migrate(session, where)));
  const checked = untilItWorks(() =>
    withAnySession((session) => checkSchema(session, where)).catch((error: unknown) => {
      throw errnoOf(error) === NO_SUCH_DATABASE ? noStoreError(where) : error;
    }),
  );
  const withSession: typeof withAnySession = (work) => migrated().then(() => withAnySession(work));
  const sendAfter =
    (ready: () => Promise<void>): Send =>
    (statements) =>
      ready().then(() => withAnySession((session) => session.send(statements)));

  async function send(writes: readonly Write[], skipLocked: boolean): Promise<(Answer | typeof LOCKED)[]> {
    try {
      return await withSession((session) => applyWrites(session, writes, givenNow, skipLocked));
    } catch (error) {
      if (writes.length === 1 && metRival(writes[0] as Write, error)) return [LOCKED];
      throw error;
    }
  }

  const group = (lanes: number, repeatKeys: boolean) =>
    batcher<Write, Answer | typeof LOCKED>({
      send: (writes) => send(writes, true),
      lanes,
      repeatKeys,
      callsMax: 100,
      bytesOf: sizeOf,
      keyOf: (write) => write.request.runId,
      splitOn: (error) => isContention(error) || isCallersFault(error),
    });
  const [writes, removals] = [group(2, true), group(1, false)];
  const txContext: TxContext = { where, database, givenNow, send: sendAfter(migrated), migrated };
  const transactions = mysqlTransactions(settings, txContext);

  return {
    reader: mysqlReader(txContext.send, scans),
    readOnlyReader: mysqlReader(sendAfter(checked), scans),
    throughTx: mysqlThroughTx(txContext),
    write: waitingOutLocks({
      together: (write) => (write.kind === "remove" ? removals(write) : writes(write)),
      alone: async (write) => (await send([write], false))[0] ?? LOCKED,
      aloneMax: share,
      timeoutMs,
      closing,
      where,
    }),
    claimDue: (request) => withSession((session) => claimDue(session, request, givenNow)),
    async countDue(workflows) {
      const [[row] = []] = await scans.use(() => txContext.send([selectDueCount(workflows, givenNow())]));
      return Number(row?.runs);
    },
    transactions,
    async close() {
      await Promise.all([pool.close(), transactions.close()]);
    },
  };
}
