import { refusal, show } from "../core/errors.ts";
import type {
  Append,
  AppendOutcome,
  CreateResult,
  EventStore,
  RowGuard,
  RunRow,
  SqlFeatures,
  StoreFeatures,
  StoreReader,
  StreamReader,
} from "../core/store/contract.ts";
import type { Codec } from "./codec.ts";
import { Content } from "./content.ts";
import { Sealer } from "./sealer.ts";

/** Registered, so that the command of one copy of the package can look under another's wrapper. */
export const STORED: unique symbol = Symbol.for("dacapo.stored");

/**
 * A store that passes all that runs keep through `codecs`, first to last, on its way to `store`. What was stored
 * without them stays readable. Closing it closes `store`.
 */
export function withCodecs(store: EventStore, codecs: readonly Codec[]): EventStore {
  if (typeof (store as Partial<EventStore> | undefined)?.commit !== "function") {
    throw refusal("bad-request", `The store is ${show(store)}. Pass a dacapo store first, and then the codecs.`);
  }
  if (STORED in store) throw refusal("bad-request", "The store has codecs already. Pass them all in one list.");
  const sealer = new Sealer(codecs, store.limits);
  const content = new Content(sealer);
  let encoding = 0;
  let onEncoded: (() => void)[] = [];

  /** A write that has been asked for is in flight while it is encoded too, and `close` waits for it. */
  function send<Sealed, Answer>(sealing: Promise<Sealed>, write: (sealed: Sealed) => Promise<Answer>): Promise<Answer> {
    encoding++;
    return sealing.then(
      (sealed) => (encoded(), write(sealed)),
      (error: unknown) => (encoded(), Promise.reject(error)),
    );
  }

  function encoded(): void {
    if (--encoding > 0 || onEncoded.length === 0) return;
    for (const resolve of onEncoded) resolve();
    onEncoded = [];
  }

  const opened = async (result: CreateResult) => ({ ...result, row: await content.openRow(result.row, () => true) });

  /** A guard has the waits as its sender read them, and the store compares them as it keeps them. */
  async function guarded<Answer>(
    get: () => Promise<RunRow | null>,
    guard: RowGuard | undefined,
    write: (guard: RowGuard | undefined) => Promise<Answer>,
    failed: Answer,
  ): Promise<Answer> {
    if (!guard?.waits) return write(guard);
    for (let tried: string | undefined; ; ) {
      const row = await get();
      const isSame = row !== null && (await content.openRow(row)).waits === guard.waits;
      if (tried !== undefined && (!isSame || row.waits === tried)) return failed;
      // No row has an empty nonce, so the store still gives the answers that go before a failed guard.
      const answer = await write(isSame ? { ...guard, waits: row.waits } : { nonce: "" });
      // The same waits may have been sealed anew meanwhile.
      if (answer !== failed || !isSame) return answer;
      tried = row.waits;
    }
  }

  const appendThrough = (
    append: Append,
    get: () => Promise<RunRow | null>,
    write: (append: Append) => Promise<AppendOutcome>,
  ) =>
    send(content.sealAppend(append), (sealed) =>
      guarded(get, append.guard, (guard) => write({ ...sealed, guard }), "changed"),
    );

  const streamsOf = (streams: StreamReader): StreamReader => ({
    read: async (request) => content.openStream(request.runId, await streams.read(request)),
    async last(stream) {
      const chunk = await streams.last(stream);
      return chunk && ((await content.openStream(stream.runId, [chunk]))[0] ?? null);
    },
  });

  const readerOf = (reader: StoreReader): StoreReader & { readonly [STORED]: StoreReader } => ({
    [STORED]: reader,
    limits: reader.limits,
    isSealed: sealer.hides,
    features: reader.features && {
      flow: reader.features.flow,
      search: reader.features.search,
      streams: reader.features.streams && streamsOf(reader.features.streams),
    },
    get: (runId) => reader.get(runId).then((row) => row && content.openRow(row)),
    getByKey: (key) => reader.getByKey(key).then((row) => row && content.openRow(row)),
    read: async (request) => content.openRead(request.runId, await reader.read(request)),
    list: async (query) => content.openRows(await reader.list(query)),
    count: (query) => reader.count(query),
  });

  function featuresOf(features: StoreFeatures): StoreFeatures {
    const { flow, search, rates, inboxBytes, eagerClaims, streams } = features;
    return {
      flow,
      search,
      rates,
      inboxBytes,
      eagerClaims,
      sweep: features.sweep?.bind(features),
      streams: streams && {
        ...streamsOf(streams),
        append: (request) =>
          send(content.sealStream(request.runId, request.chunk), (chunk) => streams.append({ ...request, chunk })),
        subscribe: streams.subscribe?.bind(streams),
      },
    };
  }

  function sqlOf(sql: SqlFeatures): SqlFeatures {
    const [createMany, transactUsing] = [sql.createMany?.bind(sql), sql.transactUsing?.bind(sql)];
    return {
      create: (run, tx) => send(content.sealRun(run), (sealed) => sql.create(sealed, tx)).then(opened),
      createMany:
        createMany &&
        (async (runs, tx) => {
          const results = await send(content.sealRuns(runs), (sealed) => createMany(sealed, tx));
          return Promise.all(results.map(opened));
        }),
      append: (append, tx) =>
        appendThrough(
          append,
          () => sql.get(append.runId, tx),
          (sealed) => sql.append(sealed, tx),
        ),
      get: (runId, tx) => sql.get(runId, tx).then((row) => row && content.openRow(row)),
      getByKey: async (key, tx) => {
        const row = await sql.getByKey?.(key, tx);
        return row ? content.openRow(row) : null;
      },
      read: async (request, tx) => content.openRead(request.runId, await sql.read(request, tx)),
      transact: (work, terms) => sql.transact(async (tx) => content.sealCommit(await work(tx)), terms),
      transactUsing:
        transactUsing &&
        ((source, work, terms) => transactUsing(source, async (trx) => content.sealCommit(await work(trx)), terms)),
    };
  }

  return {
    ...readerOf(store),
    clock: store.clock,
    features: store.features && featuresOf(store.features),
    sql: store.sql && sqlOf(store.sql),
    create: (run) => send(content.sealRun(run), (sealed) => store.create(sealed)).then(opened),
    async claim(request) {
      const { create } = request;
      const answer = await (create
        ? send(content.sealRun(create), (sealed) => store.claim({ ...request, create: sealed }))
        : store.claim(request));
      if (answer.outcome === "missing") return answer;
      return answer.outcome === "claimed"
        ? content.openClaimed(answer)
        : { ...answer, row: await content.openRow(answer.row) };
    },
    async claimDue(request) {
      const answer = await store.claimDue(request);
      return { ...answer, claimed: await Promise.all(answer.claimed.map((each) => content.openClaimed(each))) };
    },
    countDue: store.countDue?.bind(store),
    renew: (runId, token, leaseMs) => store.renew(runId, token, leaseMs),
    commit: (commit) => send(content.sealCommit(commit), (sealed) => store.commit(sealed)),
    append: (append) =>
      appendThrough(
        append,
        () => store.get(append.runId),
        (sealed) => store.append(sealed),
      ),
    remove: (runId, guard) =>
      guarded(
        () => store.get(runId),
        guard,
        (stored = {}) => store.remove(runId, stored),
        false,
      ),
    subscribe: store.subscribe?.bind(store),
    readOnly: () => readerOf(store.readOnly()),
    async close() {
      if (encoding > 0) await new Promise<void>((resolve) => onEncoded.push(resolve));
      await store.close();
    },
  };
}
