import { quote, refusal, show, type WorkflowError } from "../../core/errors.ts";
import type { EventStore, RunRow, SqlClient, SqlFeatures, StoreReader } from "../../core/store/contract.ts";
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
