import type { Chunk, FlowReader, RunRow, StreamReader, StreamRef } from "../../core/store/contract.ts";
import { chunksFrom, matchesQuery, readPart } from "../../core/store/rules.ts";
import { byStatus, type Reader } from "../shared/backend.ts";
import type { LedgerReader } from "./ledger.ts";

export function ledgerReader(ledger: LedgerReader, now: () => number, hasFlow: boolean): Reader {
  const flow: FlowReader = {
    slotsTaken: async (workflow, group) => (await ledger.index()).slots.taken(workflow, group, now()),
    async backlog(workflows) {
      const [index, time] = [await ledger.index(), now()];
      return [...new Set(workflows ?? index.count({}).map(({ workflow }) => workflow))].flatMap((workflow) => {
        const { size, first } = index.search.due(workflow, false, time);
        return first ? [{ workflow, due: size, dueSince: first.at }] : [];
      });
    },
  };
  return {
    features: {
      flow: hasFlow ? flow : undefined,
      search: { count: async (query) => (await ledger.index()).count(query) },
      streams: ledger.streams,
    },
    get: async (runId) => (await ledger.run(runId))?.row ?? null,
    getByKey: async (key) => (await ledger.holder(key)) ?? null,
    read: async (request) => readPart((await ledger.run(request.runId)) ?? { log: [], inbox: [] }, request),
    async list(query) {
      const { search } = await ledger.index();
      const found: RunRow[] = [];
      // The index may be behind the runs, so each is read again, and another takes the place of one that has changed.
      for (let { after } = query; found.length < query.limit; ) {
        const limit = query.limit - found.length;
        const wave = search.page({ ...query, after, limit });
        for (const run of await Promise.all(wave.map(({ runId }) => ledger.run(runId)))) {
          if (run && matchesQuery(run.row, query)) found.push(run.row);
        }
        if (wave.length < limit) break;
        after = wave.at(-1);
      }
      return found;
    },
    count: async ({ workflow }) => byStatus((await ledger.index()).count({ workflow })),
  };
}

/** `chunksOf` gives a whole stream. */
export function streamReaderOf(
  chunksOf: (stream: StreamRef) => readonly Chunk[] | Promise<readonly Chunk[]>,
): StreamReader {
  return {
    read: async (request) => chunksFrom(await chunksOf(request), request.from, request.limit),
    last: async (stream) => (await chunksOf(stream)).at(-1) ?? null,
  };
}
