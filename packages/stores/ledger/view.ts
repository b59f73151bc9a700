import type { Limits } from "../../core/limits.ts";
import type { ListQuery, ReadRequest, ReadResult, RunRow, RunStatus, StoreReader } from "../../core/store/contract.ts";
import { matchesQuery, newestFirst } from "../../core/store/rules.ts";
import { closedError } from "../shared/lifecycle.ts";
import type { LedgerReader } from "./ledger.ts";

/** Admits calls until it is closed, and lets those under way finish. */
export class Gate {
  readonly #inside = new Set<Promise<unknown>>();
  #closed = false;

  async admit<Result>(call: () => Promise<Result>): Promise<Result> {
    if (this.#closed) throw closedError();
    const result = call();
    this.#inside.add(result);
    try {
      return await result;
    } finally {
      this.#inside.delete(result);
    }
  }

  async close(): Promise<void> {
    this.#closed = true;
    await Promise.allSettled(this.#inside);
  }
}

export class LedgerView implements StoreReader {
  readonly limits: Limits;
  readonly #ledger: LedgerReader;
  readonly #gate: Gate;

  constructor(ledger: LedgerReader, gate: Gate, limits: Limits) {
    this.#ledger = ledger;
    this.#gate = gate;
    this.limits = limits;
  }

  get(runId: string): Promise<RunRow | null> {
    return this.#gate.admit(async () => (await this.#ledger.run(runId))?.row ?? null);
  }

  getByKey(key: string): Promise<RunRow | null> {
    return this.#gate.admit(async () => (await this.#ledger.holder(key)) ?? null);
  }

  read({ runId, logFrom, inboxFrom, inboxTo }: ReadRequest): Promise<ReadResult> {
    return this.#gate.admit(async () => {
      const { log = [], inbox = [] } = (await this.#ledger.run(runId)) ?? {};
      const lastBefore = (from: number) => log.findLastIndex((chunk) => chunk.start + chunk.count <= from);
      return {
        log: logFrom === undefined ? [] : log.slice(lastBefore(logFrom) + 1),
        inbox: inboxFrom === undefined ? [] : inbox.slice(inboxFrom, inboxTo),
      };
    });
  }

  list(query: ListQuery): Promise<readonly RunRow[]> {
    return this.#gate.admit(async () => {
      const candidates = [...(await this.#ledger.rows())].filter((row) => matchesQuery(row, query)).sort(newestFirst);
      const found: RunRow[] = [];
      while (found.length < query.limit && candidates.length > 0) {
        const wave = candidates.splice(0, query.limit - found.length);
        for (const run of await Promise.all(wave.map(({ runId }) => this.#ledger.run(runId)))) {
          if (run && matchesQuery(run.row, query)) found.push(run.row);
        }
      }
      return found;
    });
  }

  count({ workflow }: { readonly workflow?: string }): Promise<Partial<Record<RunStatus, number>>> {
    return this.#gate.admit(async () => {
      const counts: Partial<Record<RunStatus, number>> = {};
      for (const row of await this.#ledger.rows()) {
        if (workflow === undefined || row.workflow === workflow) counts[row.status] = (counts[row.status] ?? 0) + 1;
      }
      return counts;
    });
  }
}
