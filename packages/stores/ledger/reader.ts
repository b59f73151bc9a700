import type { Backlog, Chunk, FlowReader, RunRow, StreamReader, StreamRef } from "../../core/store/contract.ts";
import { chunksFrom, isDue, matchesQuery, newestFirst, readPart } from "../../core/store/rules.ts";
import { byStatus, type Reader } from "../shared/backend.ts";
import type { LedgerReader } from "./ledger.ts";

export function ledgerReader(ledger: LedgerReader, now: () => number, hasFlow: boolean): Reader {
  const flow: FlowReader = {
    slotsTaken: async (workflow, group) => (await ledger.index()).slots.taken(workflow, group, now()),
    async backlog(workflows) {
      const [{ rows }, time] = [await ledger.index(), now()];
      const backlogs = new Map<string, Backlog>();
      for (const row of rows.values()) {
        if (row.token !== null || !isDue(row, time) || workflows?.includes(row.workflow) === false) continue;
        const { workflow, due = 0, dueSince = time } = { workflow: row.workflow, ...backlogs.get(row.workflow) };
        backlogs.set(workflow, { workflow, due: due + 1, dueSince: Math.min(dueSince, Number(row.dueAt)) });
      }
      return [...backlogs.values()];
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
      const candidates = (await ledger.index()).find(query).sort(newestFirst);
      const found: RunRow[] = [];
      while (found.length < query.limit && candidates.length > 0) {
        const wave = candidates.splice(0, query.limit - found.length);
        for (const run of await Promise.all(wave.map(({ runId }) => ledger.run(runId)))) {
          if (run && matchesQuery(run.row, query)) found.push(run.row);
        }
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
