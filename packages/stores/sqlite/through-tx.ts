import { existsSync, realpathSync } from "node:fs";
import { quote, refusal } from "../../core/errors.ts";
import type { SqlClient } from "../../core/store/contract.ts";
import { Slots } from "../sql/slots.ts";
import type { Backend } from "../sql/store.ts";
import { queryThrough } from "../sql/transactions.ts";
import { type Program, runThrough } from "./program.ts";
import * as queries from "./queries.ts";
import { migrate } from "./schema.ts";

const realPath = (path: string) => (existsSync(path) ? realpathSync(path) : path);

/** Uses only the application's connection, also to migrate: our own could not get the write lock that it holds. */
export function sqliteThroughTx(path: string, where: string, now: () => number): Backend["throughTx"] {
  // Calls made together on one transaction would otherwise decide on rows that the others are about to change.
  const turn = new Slots(1);

  function* prepared<Result>(program: () => Program<Result>): Program<Result> {
    const [main] = yield ["select file from pragma_database_list where name = 'main'"];
    const file = (main?.file as string | undefined) || ":memory:";
    if (realPath(file) !== realPath(path)) {
      throw refusal(
        "bad-request",
        `tx is a connection to ${quote(file)}. Open it on the store's file, ${quote(path)}.`,
      );
    }
    yield* migrate(where);
    return yield* program();
  }

  async function run<Result>(tx: SqlClient, program: () => Program<Result>): Promise<Result> {
    await turn.take();
    try {
      await queryThrough(tx, "savepoint dacapo");
      try {
        const result = await runThrough(tx, prepared(program));
        await queryThrough(tx, "release dacapo");
        return result;
      } catch (error) {
        for (const undo of ["rollback to dacapo", "release dacapo"]) await queryThrough(tx, undo).catch(() => {});
        throw error;
      }
    } finally {
      turn.give();
    }
  }

  return {
    create: (request, tx) => run(tx, () => queries.write({ kind: "create", request }, now())),
    createMany: (runs, tx) =>
      run(tx, function* () {
        const results = [];
        for (const request of runs) results.push(yield* queries.write({ kind: "create", request }, now()));
        return results;
      }),
    append: (request, tx) => run(tx, () => queries.write({ kind: "append", request }, now())),
    get: (runId, tx) => run(tx, () => queries.get(runId)),
    getByKey: (key, tx) => run(tx, () => queries.getByKey(key)),
    read: (request, tx) => run(tx, () => queries.read(request)),
  };
}
