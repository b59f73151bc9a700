import { existsSync, mkdirSync } from "node:fs";
import { dirname } from "node:path";
import { isProblem, quote } from "../../core/errors.ts";
import type { StoreNotice } from "../../core/store/contract.ts";
import { batcher } from "../shared/batcher.ts";
import { closedError, untilItWorks } from "../shared/lifecycle.ts";
import { Slots } from "../sql/slots.ts";
import type { Backend, BackendContext } from "../sql/store.ts";
import { checkReadable, noStoreError, pendingMigrations } from "../sql/versions.ts";
import { sizeOf } from "../sql/writes.ts";
import { Connection, explain, LOCK_WAIT_MS, lockedError, whenUnlocked } from "./connection.ts";
import type { Program } from "./program.ts";
import * as queries from "./queries.ts";
import { sqliteReader } from "./reader.ts";
import { MIGRATIONS, migrate, readVersion } from "./schema.ts";
import { sqliteThroughTx } from "./through-tx.ts";
import { sqliteTransactions } from "./transactions.ts";

export const IN_MEMORY = ":memory:";

const WATCH_MS = 100;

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

  const patiently = <Result>(attempt: () => Result): Promise<Result> =>
    whenUnlocked(attempt, closing).catch((error: unknown) => {
      throw closed ? closedError() : explain(error, where);
    });

  function open(readOnly: boolean, prepare: (connection: Connection) => void): Promise<Connection> {
    return patiently(() => {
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
    const pending = pendingMigrations(MIGRATIONS, connection.run(readVersion()), where);
    connection.database.exec(
      "pragma journal_mode = wal; pragma synchronous = full; pragma journal_size_limit = 67108864",
    );
    if (pending.length > 0) connection.transaction("begin immediate", () => connection.run(migrate(where)));
  }

  const main = untilItWorks(async () => (opened = await open(false, prepareToWrite)));

  const readOnly = untilItWorks(async () => {
    if (path === IN_MEMORY && opened) return opened;
    if (path === IN_MEMORY || !existsSync(path)) throw noStoreError(where);
    return open(true, (connection) => checkReadable(MIGRATIONS, connection.run(readVersion()), where));
  });

  const readerOn = (connect: () => Promise<Connection>) =>
    sqliteReader(async (program) => {
      const connection = await connect();
      return patiently(() => connection.run(program()));
    });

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
      return patiently(() => connection.transaction("begin immediate", work)).finally(() => writeLock.give());
    },
  });

  const inGroupCommit = <Result>(program: (now: number) => Program<Result>, size: number, claims: boolean) =>
    submit({ program, size, claims }) as Promise<Result>;

  async function begin() {
    const first = await main();
    // A connection of its own keeps the store's reads from seeing what is not committed.
    if (!forTransactions?.database.isOpen) {
      forTransactions = path === IN_MEMORY ? first : await open(false, prepareToWrite);
    }
    const connection = forTransactions;
    await patiently(() => connection.all("begin immediate"));
    return connection;
  }

  function watch(hear: (notice: StoreNotice) => void): () => void {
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
      hear({ kind: "due" });
      hear({ kind: "finished" });
    }, WATCH_MS).unref();
    return () => clearInterval(timer);
  }

  return {
    reader: readerOn(main),
    readOnlyReader: readerOn(readOnly),
    throughTx: sqliteThroughTx(path, where, now),
    write: (write) => inGroupCommit((time) => queries.write(write, time), sizeOf(write), write.kind === "claim"),
    claimDue: (request) => inGroupCommit((time) => queries.claimDue(request, time), 0, true),
    countDue: (workflows) =>
      main().then((connection) => patiently(() => connection.run(queries.countDue(workflows, now())))),
    transactions: sqliteTransactions({ where, now, writeLock, begin }),
    watch,
    async close() {
      closed = true;
      // Only the last connection to close folds the WAL into the file, and a read-only one cannot.
      for (const connection of connections) if (connection !== opened) connection.close();
      opened?.close();
    },
  };
}
