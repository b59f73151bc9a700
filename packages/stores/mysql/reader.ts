import type { Reader } from "../shared/backend.ts";
import { firstRunRow } from "../sql/columns.ts";
import { type Additions, type SearchReader, searchReader } from "../sql/reader.ts";
import type { Slots } from "../sql/slots.ts";
import { DIALECT, textOfQuery } from "./dialect.ts";
import { literal } from "./literals.ts";
import type { Send } from "./session.ts";
import { NOW, selectRun, selectSequences, toReadResult } from "./statements.ts";
import { streamReader } from "./streams.ts";

export interface ReaderContext {
  readonly send: Send;
  readonly scans: Slots;
  readonly additions: () => Promise<Additions>;
  readonly givenNow: () => number | null;
}

export function mysqlReader({ send, scans, additions, givenNow }: ReaderContext): Reader & SearchReader {
  const select = async (text: string) => (await send([text]))[0] ?? [];
  return {
    get: (runId) => select(selectRun(runId)).then(firstRunRow),
    getByKey: (key) =>
      select(`select r.* from dacapo_keys k join dacapo_runs r using (run_id) where k.run_key = ${literal(key)}`).then(
        firstRunRow,
      ),
    read: async (request) => toReadResult(request, await send(selectSequences(request))),
    ...searchReader({
      dialect: DIALECT,
      select: (query) => select(textOfQuery(query)),
      scan: (work) => scans.use(work),
      additions,
      now: async () => givenNow() ?? Number((await select(NOW))[0]?.now),
      streams: streamReader(select),
    }),
  };
}
