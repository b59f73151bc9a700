import type { Reader } from "../shared/backend.ts";
import type { SqlRow } from "../sql/columns.ts";
import { type Additions, type SearchReader, searchReader } from "../sql/reader.ts";
import { DIALECT, statementOf } from "./dialect.ts";
import * as features from "./features.ts";
import type { Program } from "./program.ts";
import * as queries from "./queries.ts";
import { pendingAdditions } from "./schema.ts";

/** Runs a program that only reads. It may be started more than once. */
export type RunRead = <Result>(program: () => Program<Result>) => Promise<Result>;

export function sqliteReader(run: RunRead, now: () => number): Reader & SearchReader {
  let isCurrent = false;
  async function additions(): Promise<Additions> {
    isCurrent ||= (await run(pendingAdditions)).length === 0;
    return { hasFeatures: isCurrent, hasTotals: isCurrent };
  }
  return {
    get: (runId) => run(() => queries.get(runId)),
    getByKey: (key) => run(() => queries.getByKey(key)),
    read: (request) => run(() => queries.read(request)),
    ...searchReader({
      dialect: DIALECT,
      select: (query) =>
        run(function* (): Program<readonly SqlRow[]> {
          return yield statementOf(query);
        }),
      scan: (work) => work(),
      additions,
      now: async () => now(),
      streams: {
        read: (request) => run(() => features.readStream(request)),
        last: (stream) => run(() => features.lastChunk(stream)),
      },
    }),
  };
}
