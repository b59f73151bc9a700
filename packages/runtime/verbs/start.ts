import { checkOptions, checkWorkflow, type WorkflowDefinition } from "../../core/definition.ts";
import { quote, refusal } from "../../core/errors.ts";
import type { EventStore, SqlClient } from "../../core/store/contract.ts";
import { retryTransient } from "../process/retry-transient.ts";
import { checkStart, prepareRun } from "./arguments.ts";
import { sqlFor } from "./store.ts";

export type StartOptions<Input = unknown> = {
  readonly workflow: WorkflowDefinition<Input>;
  readonly runId: string;
  readonly store: EventStore;
  /** While another run holds this key, nothing is started and that run's id is returned. */
  readonly key?: string;
  /** The application's open transaction, on the store's database. A rollback leaves no run. */
  readonly tx?: SqlClient;
} & (undefined extends Input ? { readonly input?: NoInfer<Input> } : { readonly input: NoInfer<Input> });

export interface Started {
  readonly created: boolean;
  readonly runId: string;
}

/** Enqueues a run for a `Scheduler`. Starting the same id or key again changes nothing. */
export async function startRun<Input>(options: StartOptions<Input>): Promise<Started> {
  checkOptions(options, ["workflow", "runId", "store", "input", "key", "tx"], "startRun");
  const definition = checkWorkflow(options.workflow);
  checkStart(options);
  const { store, tx } = options;
  const sql = tx === undefined ? undefined : sqlFor(store, tx);
  const run = await prepareRun(definition, options, store.clock);
  const { row } = await (sql && tx ? sql.create(run, tx) : retryTransient(() => store.create(run)));
  if (row.runId === run.runId && row.workflow !== run.workflow) {
    const taken = `Run ${quote(run.runId)} belongs to the workflow ${quote(row.workflow)}, not to ${quote(run.workflow)}.`;
    throw refusal("conflict", `${taken} Choose another run id.`);
  }
  // By nonce, because an earlier try whose answer was lost may be the one that created it.
  return { created: row.nonce === run.nonce, runId: row.runId };
}
