import { existsSync, mkdirSync } from "node:fs";
import { dirname } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { isProblem, quote } from "../../core/errors.ts";
import { batcher } from "../shared/batcher.ts";
import { closedError, untilItWorks } from "../shared/lifecycle.ts";
import { Slots } from "../sql/slots.ts";
import type { Backend, BackendContext } from "../sql/store.ts";
import { TurnFinder } from "../sql/turns.ts";
import { checkReadable, noStoreError, pendingMigrations } from "../sql/versions.ts";
import { sizeOf } from "../sql/writes.ts";
import { Connection, explain, LOCK_WAIT_MS, lockedError, whenUnlocked } from "./connection.ts";
import { DIALECT } from "./dialect.ts";
import * as features from "./features.ts";
import type { Program } from "./program.ts";
import * as queries from "./queries.ts";
import { sqliteReader } from "./reader.ts";
import { MIGRATIONS, migrate, pendingAdditions, readVersion } from "./schema.ts";
import { sqliteThroughTx } from "./through-tx.ts";
import { sqliteTransactions } from "./transactions.ts";

export const IN_MEMORY = ":memory:";

const WATCH_MS = 100;
const STREAM_WATCH_MS = 25;
/** A migration that has held the write lock this long lets other processes have it for as long. */
const MIGRATION_TURN_MS = 100;

interface Job {
  readonly program: (now: number) => Program<unknown>;
  readonly size: number;
  readonly claims: boolean;
}

export function sqliteBackend(path: string, { givenNow, closing }: BackendContext): Backend {
  const where = `The SQLite database ${quote(path)}`;
  const now = () => givenNow() ?? Date.now();
  const connections = new Set<Connection>();
  // Within the process, group commits and `transact` take turns at the write lock instead of polling for it.
  const writeLock = new Slots(1);
  let closed = false;
  let opened: Connection | undefined;
  let forTransactions: Connection | undefined;

  const retryingLocks = <Result>(attempt: () => Result): Promise<Result> =>
    whenUnlocked(attempt, closing).catch((error: unknown) => {
      throw closed ? closedError() : explain(error, where);
    });

  function open(readOnly: boolean, prepare: (connection: Connection) => void): Promise<Connection> {
    return retryingLocks(() => {
      if (closed) throw closedError();
      if (!readOnly && path !== IN_MEMORY) mkdirSync(dirname(path), { recursive: true });
      const connection = new Connection(path, readOnly);
      try {
        prepare(connection);
      } catch (error) {
        connection.close();
        throw error;
      }
      connections.add(connection);
      return connection;
    });
  }

  function prepareToWrite(connection: Connection): void {
    pendingMigrations(MIGRATIONS, connection.run(readVersion()), where);
    connection.database.exec(
      "pragma journal_mode = wal; pragma synchronous = full; pragma journal_size_limit = 67108864",
    );
  }

  const connected = untilItWorks(() => open(false, prepareToWrite));

  const main = untilItWorks(async () => {
    const connection = await connected();
    const step = () =>
      connection.run(pendingAdditions()).length === 0 ||
      connection.transaction("begin immediate", () => connection.run(migrate(where, MIGRATION_TURN_MS)));
    while (!(await retryingLocks(step))) await sleep(MIGRATION_TURN_MS);
    return (opened = connection);
  });

  const readOnly = untilItWorks(async () => {
    if (path === IN_MEMORY && opened) return opened;
    if (path === IN_MEMORY || !existsSync(path)) throw noStoreError(where);
    return open(true, (connection) => checkReadable(MIGRATIONS, connection.run(readVersion()), where));
  });

  const readerOn = (connect: () => Promise<Connection>) =>
    sqliteReader(async (program) => {
      const connection = await connect();
      return retryingLocks(() => connection.run(program()));
    }, now);
  const { features: readable, ...reader } = readerOn(main);
  const turns = new TurnFinder(DIALECT);

  const submit = batcher<Job, unknown>({
    callsMax: 1024,
    bytesMax: 4 * 1024 * 1024,
    bytesOf: (job) => job.size,
    splitOn: (error) => isProblem(error, "store-refused"),
    async send(jobs) {
      const connection = await main();
      if (!(await writeLock.take(LOCK_WAIT_MS))) throw lockedError(where);
      const work = () => {
        const time = now();
        if (jobs.some((job) => job.claims)) connection.run(queries.endLeasesOfTheDead(time));
        return jobs.map((job) => connection.run(job.program(time)));
      };
      return retryingLocks(() => connection.transaction("begin immediate", work)).finally(() => writeLock.give());
    },
  });

  const inGroupCommit = <Result>(program: (now: number) => Program<Result>, size = 0, claims = false) =>
    submit({ program, size, claims }) as Promise<Result>;

  async function begin() {
    const first = await main();
    // A connection of its own keeps the store's reads from seeing what is not committed.
    if (!forTransactions?.database.isOpen) {
      forTransactions = path === IN_MEMORY ? first : await open(false, prepareToWrite);
    }
    const connection = forTransactions;
    await retryingLocks(() => connection.all("begin immediate"));
    return connection;
  }

  /** Tells when another connection has written. */
  function watch(everyMs: number, tell: () => void): () => void {
    const version = () => {
      try {
        return opened?.all("pragma data_version")[0]?.data_version;
      } catch {
        return undefined;
      }
    };
    let seen = version();
    const timer = setInterval(() => {
      const current = version();
      if (current === seen) return;
      seen = current;
      tell();
    }, everyMs).unref();
    return () => clearInterval(timer);
  }

  return {
    reader,
    features: {
      ...readable,
      inboxBytes: true,
      rates: { reserve: (request) => inGroupCommit((time) => features.reserve(request, time)) },
      streams: {
        ...readable.streams,
        append: (request) => inGroupCommit(() => features.appendToStream(request), request.chunk.text.length),
        subscribe: (hear) => watch(STREAM_WATCH_MS, () => hear(undefined)),
      },
      sweep: () => inGroupCommit(features.sweep),
    },
    readOnlyReader: readerOn(readOnly),
    throughTx: sqliteThroughTx(path, where, now),
    write: (write) => inGroupCommit((time) => queries.write(write, time), sizeOf(write), write.kind === "claim"),
    claimDue: (request) => inGroupCommit((time) => queries.claimDue(request, time, turns), 0, true),
    countDue: (workflows) =>
      main().then((connection) => retryingLocks(() => connection.run(queries.countDue(workflows, now())))),
    transactions: sqliteTransactions({ where, now, writeLock, begin }),
    watch: (hear) =>
      watch(WATCH_MS, () => {
        hear({ kind: "due" });
        hear({ kind: "finished" });
      }),
    async close() {
      closed = true;
      // Only the last connection to close folds the WAL into the file, and a read-only one cannot.
      for (const connection of connections) if (connection !== opened) connection.close();
      opened?.close();
    },
  };
}
