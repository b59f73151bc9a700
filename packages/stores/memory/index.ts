import type { StoreOptions } from "../../core/store/contract.ts";
import { ledgerBackend } from "../ledger/backend.ts";
import { applyChange, type Ledger, type LedgerReader, type RunState } from "../ledger/ledger.ts";
import { RowIndex } from "../ledger/row-index.ts";
import { BackedStore } from "../shared/store.ts";

/** Keeps runs in this process, for tests and trials. Nothing survives a restart. */
export class MemoryEventStore extends BackedStore {
  constructor(options: StoreOptions = {}) {
    super(options, (context) => ledgerBackend(memoryLedger(), context));
  }
}

function memoryLedger(): Ledger {
  const runs = new Map<string, RunState>();
  let index = new RowIndex();
  const holderOf = (key: string | undefined) =>
    key === undefined ? key : index.rows.get(index.holders.get(key) ?? "");
  const reader: LedgerReader = {
    run: async (runId) => runs.get(runId),
    holder: async (key) => holderOf(key),
    index: async () => index,
  };
  return {
    ...reader,
    readOnly: reader,
    dueIndex: reader.index,
    async update(runId, decide, key) {
      const run = runs.get(runId);
      const { answer, change } = decide(run, holderOf(key));
      if (!change) return answer;
      if (change.after) runs.set(runId, applyChange(run, change, change.after));
      else runs.delete(runId);
      index.put(runId, change.after);
      return answer;
    },
    async close() {
      runs.clear();
      index = new RowIndex();
    },
  };
}
