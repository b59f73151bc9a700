import { checkOptions } from "../../core/arguments.ts";
import { isInternal } from "../../core/row/internal.ts";
import { RUN_STATUSES, type RunStatus, type StoreReader } from "../../core/store/contract.ts";
import { retryTransient } from "../process/retry-transient.ts";
import { FILTERS, type RunFilters, selectionOf } from "./filters.ts";
import { selectRuns } from "./select.ts";
import { checkStore } from "./store.ts";

/** How many of the runs that pass the filters have each status. */
export async function countRuns(store: StoreReader, filters: RunFilters = {}): Promise<Record<RunStatus, number>> {
  checkStore(store);
  checkOptions(filters, FILTERS, "countRuns");
  const selection = selectionOf(store, filters);
  const { parent, ...query } = selection;
  const { workflow, statuses = RUN_STATUSES, ...others } = query;
  const counts = Object.fromEntries(RUN_STATUSES.map((status) => [status, 0])) as Record<RunStatus, number>;
  if (statuses.length === 0 || (workflow !== undefined && isInternal(workflow))) return counts;

  const search = store.features?.search;
  if (parent === undefined && search) {
    const found = await retryTransient(() => search.count({ ...query, withoutInternal: true }));
    for (const { status, count } of found) counts[status] += count;
  } else if (workflow !== undefined && [parent, ...Object.values(others)].every((filter) => filter === undefined)) {
    const found = await retryTransient(() => store.count({ workflow }));
    for (const status of statuses) counts[status] = found[status] ?? 0;
  } else {
    for await (const rows of selectRuns(store, selection)) for (const { status } of rows) counts[status]++;
  }
  return counts;
}
