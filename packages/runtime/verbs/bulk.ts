import { checkFunction, checkOptions } from "../../core/arguments.ts";
import { isProblem, refusal, show } from "../../core/errors.ts";
import { isOver } from "../../core/row/note.ts";
import type { EventStore, RunRow } from "../../core/store/contract.ts";
import { accessTo } from "./access.ts";
import { cancelByForce, checkReason, requestCancel } from "./cancel.ts";
import { FILTERS, type RunFilters, selectionOf } from "./filters.ts";
import { reopen } from "./retry.ts";
import { selectRuns } from "./select.ts";
import { checkStore } from "./store.ts";

export interface BulkResult {
  readonly changed: number;
  /** Runs that passed the filters and were left as they were, such as finished ones for `cancelRuns`. */
  readonly skipped: number;
}

export interface BulkOptions {
  /** Called with the counts so far, after each batch of runs. */
  readonly onProgress?: (progress: BulkResult) => void;
  /** Stops after the batch under way, and rejects with the signal's reason. */
  readonly signal?: AbortSignal;
}

/** For the HTTP API, which asks its `authorize` about each run. One that is not admitted is skipped. */
export type Admit = (runId: string) => Promise<boolean>;

const RUNS_AT_ONCE = 100;

/** What is wrong with one run only. It must not keep the others from being changed. */
const OWN_PROBLEMS = ["conflict", "not-found", "corrupt-log", "unsupported"] as const;

async function changeEach(
  verb: string,
  store: EventStore,
  filters: RunFilters,
  { onProgress, signal, admit }: BulkOptions & { readonly admit?: Admit | undefined },
  change: (row: RunRow) => Promise<boolean>,
): Promise<BulkResult> {
  checkStore(store);
  checkOptions(filters ?? {}, FILTERS, verb);
  if (onProgress !== undefined) checkFunction(onProgress, "onProgress");
  if (signal !== undefined && typeof signal?.throwIfAborted !== "function") {
    throw refusal("bad-request", `signal is ${show(signal)}. Pass an AbortSignal.`);
  }
  const selection = selectionOf(store, filters ?? {});
  if (Object.values(selection).every((filter) => filter === undefined)) {
    throw refusal("bad-request", `${verb} has no filter, so it would reach every run. Pass one, such as workflow.`);
  }
  const tryToChange = async (row: RunRow) =>
    (!admit || (await admit(row.runId))) &&
    change(row).catch((error: unknown) => {
      if (OWN_PROBLEMS.some((kind) => isProblem(error, kind))) return false;
      throw error;
    });
  let [changed, skipped] = [0, 0];
  for await (const rows of selectRuns(store, selection)) {
    for (let from = 0; from < rows.length; from += RUNS_AT_ONCE) {
      signal?.throwIfAborted();
      for (const isChanged of await Promise.all(rows.slice(from, from + RUNS_AT_ONCE).map(tryToChange))) {
        if (isChanged) changed++;
        else skipped++;
      }
      onProgress?.({ changed, skipped });
    }
  }
  return { changed, skipped };
}

export interface CancelRunsOptions extends BulkOptions {
  readonly force?: boolean;
}

export function cancelEach(
  store: EventStore,
  filters: RunFilters,
  reason: string | undefined,
  options: CancelRunsOptions & { readonly admit?: Admit | undefined },
): Promise<BulkResult> {
  const why = checkReason(reason);
  // The text "false" would end every run with nothing undone.
  if (options.force !== undefined && typeof options.force !== "boolean") {
    throw refusal("bad-request", `force is ${show(options.force)}. Pass true or false.`);
  }
  return changeEach("cancelRuns", store, filters, options, async (row) => {
    if (isOver(row)) return false;
    if (!options.force) return (await requestCancel(accessTo(store), row.runId, why, row.nonce)) === "accepted";
    await cancelByForce(store, row.runId, why);
    return true;
  });
}

export function retryEach(
  store: EventStore,
  filters: RunFilters,
  options: BulkOptions & { readonly admit?: Admit | undefined },
): Promise<BulkResult> {
  return changeEach("retryRuns", store, filters, options, (row) => reopen(store, row, undefined).then(() => true));
}

/** `cancelRun` for each run that passes the filters. */
export async function cancelRuns(
  store: EventStore,
  filters: RunFilters,
  reason?: string,
  options: CancelRunsOptions = {},
): Promise<BulkResult> {
  checkOptions(options, ["onProgress", "signal", "force"], "cancelRuns");
  return cancelEach(store, filters, reason, options);
}

/** `retryRun` for each run that passes the filters. */
export async function retryRuns(
  store: EventStore,
  filters: RunFilters,
  options: BulkOptions = {},
): Promise<BulkResult> {
  checkOptions(options, ["onProgress", "signal"], "retryRuns");
  return retryEach(store, filters, options);
}
