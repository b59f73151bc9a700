import type { Chunk, StoreOptions, StreamRef, StreamsFeature } from "../../core/store/contract.ts";
import { judgeStreamAppend } from "../../core/store/rules.ts";
import { ledgerBackend } from "../ledger/backend.ts";
import { Counters } from "../ledger/counters.ts";
import { applyChange, type Ledger, type LedgerReader, type RunState } from "../ledger/ledger.ts";
import { streamReaderOf } from "../ledger/reader.ts";
import { RowIndex } from "../ledger/row-index.ts";
import { entryOf } from "../shared/maps.ts";
import { BackedStore } from "../shared/store.ts";
import { warnOfUnknownOptions } from "../shared/warning.ts";

/** Keeps runs in this process, for tests and trials. Nothing survives a restart. */
export class MemoryEventStore extends BackedStore {
  constructor(options: StoreOptions = {}) {
    warnOfUnknownOptions(options, ["limits", "clock"], "MemoryEventStore");
    super(options, (context) =>
      ledgerBackend(
        memoryLedger(() => context.givenNow() ?? Date.now()),
        context,
      ),
    );
  }
}

function memoryLedger(now: () => number): Ledger {
  const streams = new Map<string, Chunk[]>();
  const counters = new Counters();
  const runs = new Map<string, RunState>();
  let index = new RowIndex();
  const holderOf = (key: string | undefined) =>
    key === undefined ? key : index.rows.get(index.holders.get(key) ?? "");
  const chunksOf = ({ runId, nonce }: StreamRef) => (runs.get(runId)?.row.nonce === nonce && streams.get(runId)) || [];
  const streamReader = streamReaderOf(chunksOf);
  const append: StreamsFeature["append"] = async (request) => {
    const verdict = judgeStreamAppend(runs.get(request.runId)?.row, request, chunksOf(request).at(-1));
    if (verdict === "apply") entryOf(streams, request.runId, () => []).push(request.chunk);
    return verdict === "fenced" ? verdict : "appended";
  };
  const reader: LedgerReader = {
    streams: streamReader,
    run: async (runId) => runs.get(runId),
    holder: async (key) => holderOf(key),
    index: async () => index,
  };
  return {
    ...reader,
    isExclusive: true,
    features: {
      streams: { ...streamReader, append },
      rates: { reserve: async (request) => counters.reserve(request, now()) },
      sweep: async () => counters.dropIdle(now()),
    },
    readOnly: reader,
    dueIndex: reader.index,
    async update(runId, decide, key) {
      const run = runs.get(runId);
      const { answer, change } = decide(run, holderOf(key));
      if (!change) return answer;
      const after = change.after && applyChange(run, change, change.after);
      if (!after) for (const each of [runs, streams]) each.delete(runId);
      else if (!run) runs.set(runId, after);
      index.put(runId, change.after);
      return answer;
    },
    async close() {
      runs.clear();
      streams.clear();
      index = new RowIndex();
    },
  };
}
