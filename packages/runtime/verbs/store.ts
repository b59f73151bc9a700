import { quote, refusal, show, type WorkflowError } from "../../core/errors.ts";
import type {
  Append,
  EventStore,
  NewRun,
  RunRow,
  SqlClient,
  SqlFeatures,
  StoreReader,
} from "../../core/store/contract.ts";
import type { Clock } from "../../core/time.ts";
import { unknownRun } from "../reading/load.ts";
import { retryTransient } from "../process/retry-transient.ts";

export function needsSql(what: string): WorkflowError {
  return refusal("unsupported", `${what} needs a SQL store: Postgres, MySQL or SQLite. This store is none of them.`);
}

export function checkStore<Store extends StoreReader>(store: Store): Store {
  if (typeof (store as Partial<Store> | undefined)?.getByKey === "function") return store;
  const remedy = store instanceof Promise ? "Await it first." : "Pass one, such as new MemoryEventStore().";
  throw refusal("bad-request", `The store is ${show(store)}, and not a dacapo store. ${remedy}`);
}

/** For callers who hold no claim, which would tell them the store's time. */
export function nowOf(store: StoreReader, clock: Clock | undefined = (store as EventStore).clock): number {
  return Math.floor(clock ? clock.now() : Date.now());
}

export function sqlFor(store: EventStore, tx: SqlClient): SqlFeatures {
  if (!store.sql) throw needsSql("The tx option");
  if (typeof tx?.query === "function") return store.sql;
  throw refusal("bad-request", `tx is ${show(tx)}. Pass a connection with query(text, params), such as a pg client.`);
}

export async function requireRow(store: StoreReader, runId: string): Promise<RunRow> {
  const row = await retryTransient(() => store.get(runId));
  if (!row) throw unknownRun(runId);
  return row;
}

export function alreadyFinished(runId: string, remedy: string): WorkflowError {
  return refusal("conflict", `Run ${quote(runId)} has already finished. ${remedy}`);
}

/** For a request to cancel: a claim that only ends a run takes no slot. The instant 0 has passed by every clock. */
export const endingPatch = (store: EventStore): Append["patch"] => (store.features?.flow ? { endsAt: 0 } : {});

export interface Started {
  readonly created: boolean;
  readonly runId: string;
}

/** The answer to a start, given the row that the store answered with. */
export function startedAs(run: NewRun, row: RunRow): Started {
  if (row.runId === run.runId && row.workflow !== run.workflow) {
    const taken = `Run ${quote(run.runId)} belongs to the workflow ${quote(row.workflow)}, not to ${quote(run.workflow)}.`;
    throw refusal("conflict", `${taken} Choose another run id.`);
  }
  // By nonce, because an earlier try whose answer was lost may be the one that created it.
  return { created: row.nonce === run.nonce, runId: row.runId };
}
