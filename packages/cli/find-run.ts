import { quote, refusal } from "../core/errors.ts";
import { INTERNAL_PREFIX, type StoreReader } from "../core/store/contract.ts";
import { getRun, listRuns, type RunRecord } from "../dacapo/index.ts";

/** By id, or else the run that holds this key, as a graph's run holds its workflow ID. */
export async function lookUpRun(store: StoreReader, id: string): Promise<RunRecord | null> {
  if (id.startsWith(INTERNAL_PREFIX)) return null;
  return (await getRun(store, id)) ?? getRun(store, { key: id });
}

export async function findRun(store: StoreReader, id: string): Promise<RunRecord> {
  const run = await lookUpRun(store, id);
  if (run) return run;
  const { runs } = await listRuns(store, { search: id, limit: 3 });
  const similar = runs.map(({ runId }) => quote(runId)).join(" or ");
  throw refusal(
    "not-found",
    `Unknown run ${quote(id)}. ${similar ? `Did you mean ${similar}?` : 'See "dacapo list".'}`,
  );
}
