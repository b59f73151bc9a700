import type { SqlFeatures, StoreOptions } from "../../core/store/contract.ts";
import type { Backend as AnyBackend, BackendContext } from "../shared/backend.ts";
import { closedError, Gate } from "../shared/lifecycle.ts";
import { BackedStore } from "../shared/store.ts";
import { type Transactions, transact } from "./transact.ts";
import { transactUsing } from "./transact-using.ts";

export type { BackendContext, Reader } from "../shared/backend.ts";

export interface Backend extends AnyBackend {
  readonly throughTx: Omit<SqlFeatures, "transact" | "transactUsing">;
  readonly transactions: Transactions;
}

/** Adds what only SQL stores offer. */
export class SqlEventStore extends BackedStore {
  readonly sql: SqlFeatures;

  protected constructor(options: StoreOptions, makeBackend: (context: BackendContext) => Backend) {
    const gate = new Gate();
    let backend!: Backend;
    super(options, (context) => (backend = makeBackend(context)), gate);
    this.sql = {
      ...gate.guard(backend.throughTx),
      // Closing does not wait for a user's transaction: it rolls it back.
      transact: async (work, terms) => {
        if (gate.closing.aborted) throw closedError();
        return transact(backend.transactions, work, terms);
      },
      transactUsing: async (source, work, terms) => {
        if (gate.closing.aborted) throw closedError();
        return transactUsing(backend.transactions, source, work, terms);
      },
    };
  }
}
