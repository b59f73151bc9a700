import { isProblem } from "../../core/errors.ts";
import type { RateRequest, Reservation } from "../../core/store/contract.ts";
import type { StreamAppend } from "../../core/store/rules.ts";
import { batcher } from "../shared/batcher.ts";
import { untilItWorks } from "../shared/lifecycle.ts";
import { callWaitingOutLocks, LOCKED, waitingOutLocks } from "../sql/locked.ts";
import { Pool } from "../sql/pool.ts";
import type { Additions } from "../sql/reader.ts";
import { FROZEN_MS, type ServerSettings } from "../sql/server-options.ts";
import { Slots } from "../sql/slots.ts";
import type { Backend, BackendContext } from "../sql/store.ts";
import { TurnFinder } from "../sql/turns.ts";
import { noStoreError } from "../sql/versions.ts";
import { type Answer, runToCreate, type Write } from "../../core/store/writes.ts";
import { sizeOf } from "../sql/writes.ts";
import { isComplete, readAdditions } from "./additions.ts";
import { claimDue } from "./claim-due.ts";
import { DIALECT } from "./dialect.ts";
import { DUPLICATE, errnoOf, explain, isContention, NO_SUCH_DATABASE, stateOf } from "./errors.ts";
import { applyWrites, limitedWorkflowOf } from "./group-commit.ts";
import { reserveAll } from "./rates.ts";
import { mysqlReader } from "./reader.ts";
import { checkSchema, migrate } from "./schema.ts";
import { type Send, Session, type SessionSettings } from "./session.ts";
import { selectDueCount } from "./statements.ts";
import { appendToStreams, type StreamAnswer } from "./streams.ts";
import { sweeper } from "./sweep.ts";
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
    (ready: () => Promise<unknown>): Send =>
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
  // Claims under a limit wait for their workflow's lock, which must not hold up commits.
  const [writes, removals, limitedClaims] = [group(2, true), group(1, false), group(1, true)];
  const groupOf = (write: Write) =>
    write.kind === "remove" ? removals : limitedWorkflowOf(write) === undefined ? writes : limitedClaims;
  const waiting = { aloneMax: share, timeoutMs, closing, where };
  const txContext: TxContext = { where, database, givenNow, send: sendAfter(migrated), migrated };
  const transactions = mysqlTransactions(settings, txContext);

  const { features: readable, ...reader } = mysqlReader({ send: txContext.send, scans, additions: migrated, givenNow });
  const turns = new TurnFinder(DIALECT);
  const sweep = sweeper(givenNow);

  let seen: Additions | undefined;
  const additionsSeen = async () =>
    seen && isComplete(seen) ? seen : (seen = await readAdditions(sendAfter(checked)));

  async function sendToStreams(
    calls: readonly { request: StreamAppend }[],
    skipLocked: boolean,
  ): Promise<StreamAnswer[]> {
    const appends = calls.map(({ request }) => request);
    return withSession((session) => appendToStreams(session, appends, skipLocked)).catch((error: unknown) => {
      if (isContention(error)) return calls.map(() => LOCKED);
      throw error;
    });
  }
  const appendToStream = callWaitingOutLocks<{ request: StreamAppend }, "appended" | "fenced">({
    ...waiting,
    together: batcher({
      send: (calls) => sendToStreams(calls, true),
      callsMax: 200,
      bytesOf: ({ request }) => request.chunk.text.length,
      keyOf: ({ request }) => request.runId,
      splitOn: isCallersFault,
    }),
    alone: async (call) => (await sendToStreams([call], false))[0] ?? LOCKED,
  });
  const reserve = batcher<RateRequest, Reservation>({
    send: (requests) => withSession((session) => reserveAll(session, requests, givenNow)),
    splitOn: (error) => isContention(error) || isCallersFault(error),
  });

  return {
    reader,
    readOnlyReader: mysqlReader({ send: sendAfter(checked), scans, additions: additionsSeen, givenNow }),
    features: {
      ...readable,
      inboxBytes: true,
      rates: { reserve },
      streams: { ...readable.streams, append: (request) => appendToStream({ request }) },
      sweep: () => migrated().then(({ hasTotals }) => withAnySession((session) => sweep(session, hasTotals))),
    },
    throughTx: mysqlThroughTx(txContext),
    write: waitingOutLocks({
      ...waiting,
      together: (write) => groupOf(write)(write),
      alone: async (write) => (await send([write], false))[0] ?? LOCKED,
    }),
    claimDue: (request) => withSession((session) => claimDue(session, request, givenNow, turns)),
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
