import { setTimeout as sleep } from "node:timers/promises";
import { WorkflowError } from "../../core/errors.ts";
import type { ClaimRequest } from "../../core/store/contract.ts";
import { type BatcherOptions, batcher } from "../shared/batcher.ts";
import { type Attempt, LOCKED, waitingOutLocks } from "../sql/locked.ts";
import { Pool } from "../sql/pool.ts";
import type { ServerSettings } from "../sql/server-options.ts";
import { Slots } from "../sql/slots.ts";
import type { Backend, BackendContext } from "../sql/store.ts";
import type { Answer, Kind, Write } from "../../core/store/writes.ts";
import { sizeOf } from "../sql/writes.ts";
import { type Ask, sendWrites } from "./calls.ts";
import { postgresClaimDue } from "./claims.ts";
import { explain, isCallersFault, isContention } from "./errors.ts";
import { readerFeatures, storeFeatures } from "./features.ts";
import { Notices } from "./notices.ts";
import { postgresReader, type WithSession } from "./reader.ts";
import type { Schema } from "./schema.ts";
import { Session, type SessionSettings } from "./session.ts";
import { extend } from "./shortcuts/extend.ts";
import { finish } from "./shortcuts/finish.ts";
import { insert } from "./shortcuts/insert.ts";
import { type Shortcut, senderOf } from "./shortcuts/shortcut.ts";
import { postgresThroughTx, type TxContext } from "./through-tx.ts";
import { postgresTransactions } from "./transactions.ts";
import { Upgrade } from "./upgrade.ts";

export interface PostgresSettings extends ServerSettings, SessionSettings {
  readonly schema: Schema;
  readonly notify: boolean;
  readonly listenUrl: string | undefined;
}

const IDLE_MS = 30_000;
const ALONE_WAIT_MS = 250;
/** Long enough for another of the store's own writes, as when a claim is sent again while its first try commits. */
const EAGER_PAUSES_MS = [10, 200];

const causeOf = (error: unknown) => (error instanceof WorkflowError ? error.cause : undefined);
const isOfOneCall = (error: unknown) => isCallersFault(error) || isContention(causeOf(error));

export function postgresBackend(settings: PostgresSettings, { givenNow, closing }: BackendContext): Backend {
  const { schema, where, poolSize, share, timeoutMs, notify, listenUrl } = settings;
  const explained = (error: unknown) => Promise.reject(explain(error, where));
  const pooling = { connect: () => Session.open(settings).catch(explained), size: poolSize, idleMs: IDLE_MS, where };
  const pool = new Pool({ ...pooling, waitMs: timeoutMs });
  const scans = new Slots(share);

  const withAnySession: WithSession = (work) => pool.use(work).catch(explained);
  const upgrade = new Upgrade({ schema, where, closing, withAnySession, connect: pooling.connect });
  const { migrated } = upgrade;
  const withSession: WithSession = (work) => migrated().then(() => withAnySession(work));
  const ask: Ask = (text, params) => withSession(async (session) => (await session.values(text, params))[0]?.[0]);

  // Inserts that met a rival's, which is not committed.
  const timedOut = new WeakSet<Write>();

  async function send(writes: readonly Write[], lockMs: number): Promise<(Answer | typeof LOCKED)[]> {
    try {
      return await sendWrites(ask, schema.quoted, writes, givenNow(), lockMs);
    } catch (error) {
      if (writes.length > 1 || !isContention(causeOf(error))) throw error;
      if (lockMs === 0) timedOut.add(writes[0] as Write);
      return [LOCKED];
    }
  }

  const group = (options: Partial<BatcherOptions<Write, never>>): Attempt =>
    batcher<Write, Answer | typeof LOCKED>({
      ...options,
      send: (writes) => send(writes, 0),
      bytesOf: sizeOf,
      keyOf: (write) => write.request.runId,
      splitOn: isOfOneCall,
    });

  // Several small groups keep the server and this process at work together, where one large one has them take turns.
  const starts = group({ lanes: 2, callsMax: 64, repeatKeys: true });
  const amendments = group({ lanes: 2, callsMax: 64, repeatKeys: true });
  const groups: Record<Kind, Attempt> = {
    commit: group({ lanes: 2, callsMax: 64 }),
    create: starts,
    claim(write) {
      const { ifDue, create } = write.request as ClaimRequest;
      const answer = ifDue && !create ? amendments(write) : starts(write);
      const isResumed = (result: unknown) => (result as { created?: boolean }).created === false;
      notices?.expectClaim(answer.then((result) => (isResumed(result) ? [write.request.runId] : [])));
      return answer;
    },
    append: amendments,
    // Apart, so that no burst of deliveries lets a lease run out.
    renew: group({ callsMax: 256 }),
    remove: group({ callsMax: 64 }),
  };

  const judge = waitingOutLocks({
    together: (write) => groups[write.kind](write),
    alone: async (write) => (await send([write], ALONE_WAIT_MS))[0] ?? LOCKED,
    delaysGroup: (write) => timedOut.has(write),
    aloneMax: share,
    timeoutMs,
    closing,
    where,
  });

  /** A worker keeps a slot for this claim, so it passes over a run that stays locked, as `claimDue` does. */
  async function claimEagerly(write: Write): Promise<Answer> {
    for (let tries = 0; ; tries++) {
      const answer = await groups.claim(write);
      if (answer !== LOCKED) return answer;
      if (tries === EAGER_PAUSES_MS.length) return { outcome: "missing" };
      await sleep(EAGER_PAUSES_MS[tries]);
    }
  }

  const inGeneral = (write: Write): Promise<Answer> =>
    write.kind === "claim" && write.request.ifDue ? claimEagerly(write) : judge(write);

  function groupBy<W extends Write>(shortcut: Shortcut<W>, callsMax: number): (write: W) => Promise<Answer> {
    const sendShortcut = senderOf(shortcut, schema.quoted);
    return batcher<W, Answer>({
      send: (writes) =>
        withSession((session) => sendShortcut(session, writes, givenNow())).then(
          (answers) => writes.map((write, n) => answers[n] ?? inGeneral(write)),
          (error: unknown) => (isOfOneCall(error) ? writes.map(inGeneral) : Promise.reject(error)),
        ),
      lanes: 2,
      callsMax,
      bytesOf: sizeOf,
      keyOf: (write) => write.request.runId,
    });
  }

  const extensions = groupBy(extend, 100);
  const finishes = groupBy(finish, 100);
  const insertions = groupBy(insert, 250);

  function route(write: Write): Promise<Answer> {
    if (extend.takes(write)) return extensions(write);
    if (finish.takes(write)) return finishes(write);
    return insert.takes(write) ? insertions(write) : inGeneral(write);
  }

  const claimDue = postgresClaimDue({ schema: schema.quoted, ask, givenNow, hasIndexes: () => upgrade.hasIndexes });

  async function countDue(workflows: readonly string[]): Promise<number> {
    const text = `select count(*) as runs from ${schema.quoted}.dacapo_runs where workflow = any ($1::text[])
      and due_at <= coalesce($2::bigint, (date_part('epoch', now()) * 1000)::bigint)`;
    const { rows } = await scans.use(() => withSession((session) => session.query(text, [workflows, givenNow()])));
    return Number(rows[0]?.runs);
  }

  async function connectToListen(): Promise<Session | undefined> {
    const session = await Session.open({ ...settings, url: listenUrl ?? settings.url });
    if (listenUrl !== undefined || !session.isPooled) return session;
    session.close();
    return undefined;
  }

  const noticesOn = (channel: string) => (notify ? new Notices({ channel, withSession, connectToListen }) : undefined);
  const notices = noticesOn(schema.channel);
  const streamHints = noticesOn(`${schema.channel}_streams`);
  const common = { schema: schema.quoted, scans, givenNow };
  const writing = { ...common, withSession, additions: migrated };
  const withCheckedSession: WithSession = (work) => upgrade.checked().then(() => withAnySession(work));
  const looking = { ...common, withSession: withCheckedSession, additions: upgrade.checked };
  const txContext: TxContext = { schema, where, notify, migrated, givenNow };
  const transactions = postgresTransactions(settings, txContext);

  return {
    reader: postgresReader(writing),
    readOnlyReader: { ...postgresReader(looking), features: readerFeatures(looking) },
    features: storeFeatures({ ...writing, where, timeoutMs, streamHints }),
    throughTx: postgresThroughTx(txContext),
    write: route as Backend["write"],
    claimDue(request) {
      const answer = claimDue(request);
      notices?.expectClaim(answer.then(({ claimed }) => claimed.map(({ row }) => row.runId)));
      return answer;
    },
    countDue,
    transactions,
    announce: (notice) => notices?.announce(notice),
    watch: (hear) => notices?.watch(hear) ?? (() => {}),
    async close() {
      await Promise.all([notices?.close(), streamHints?.close()]);
      await Promise.all([pool.close(), transactions.close()]);
    },
  };
}
