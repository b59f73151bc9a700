import { RUN_STATUSES, type RunStatus, type StoreReader } from "../../core/store/contract.ts";
import { countRuns } from "../../runtime/verbs/count.ts";
import type { RunFilters } from "../../runtime/verbs/filters.ts";
import { listRuns, type RunPage } from "../../runtime/verbs/inspect.ts";
import { nowOf } from "../../runtime/verbs/store.ts";
import { UNFINISHED } from "../../transfer/scan.ts";
import { explain, factsOf, stageOf } from "../story/index.ts";
import { parseTagPairs } from "../tag-pairs.ts";
import { listByCause } from "./causes.ts";
import type { CountsView, RunsView, SelectionView } from "./views.ts";

// The views of the runs that pass the page's filters.

const RUNS_PER_PAGE = 50;
const SENTENCE_CHARS_MAX = 300;
const SELECTED_MAX = 10_000;

/** A parameter of the request, unless it is absent or empty. */
export type Given = (name: string) => string | undefined;

function filtersOf(given: Given): RunFilters {
  return {
    status: given("status") as RunStatus | undefined,
    workflow: given("workflow"),
    search: given("search"),
    tags: parseTagPairs(given("tags")?.split("\n")),
    parent: given("parent"),
    createdAfter: given("createdAfter"),
    createdBefore: given("createdBefore"),
  };
}

function pageOf(
  store: StoreReader,
  filters: RunFilters,
  cause: string | undefined,
  limit: number,
  after: string | undefined,
): Promise<RunPage> {
  const options = { ...filters, limit, after };
  return cause === undefined ? listRuns(store, options) : listByCause(store, options, cause);
}

export async function runsView(store: StoreReader, given: Given): Promise<RunsView> {
  const { runs, next } = await pageOf(store, filtersOf(given), given("cause"), RUNS_PER_PAGE, given("after"));
  const now = nowOf(store);
  const summaries = runs.map(async (run) => {
    const { runId, workflow, key, status, createdAt } = run;
    const facts = await factsOf(store, run, now);
    const { tone, sentence } = explain(run, now, facts);
    const story = { tone, sentence: sentence.slice(0, SENTENCE_CHARS_MAX) };
    return { runId, workflow, key, status, stage: stageOf(run, facts), createdAt, story };
  });
  return { now, runs: await Promise.all(summaries), next };
}

/** A store without the feature would have to be read whole, every few seconds, for any count but its own. */
export async function countsView(store: StoreReader, given: Given): Promise<CountsView> {
  const { workflow, ...others } = filtersOf(given);
  if (store.features?.search) return { counts: await countRuns(store, { workflow, ...others }) };
  if (Object.values(others).some((filter) => filter !== undefined)) return {};
  return { counts: await store.count(workflow === undefined ? {} : { workflow }) };
}

export async function selectionView(store: StoreReader, given: Given): Promise<SelectionView> {
  const { status = RUN_STATUSES, ...filters } = filtersOf(given);
  const eligible: readonly RunStatus[] = given("action") === "retry" ? ["failed", "blocked"] : UNFINISHED;
  const statuses = [status].flat().filter((each) => eligible.includes(each));
  const runIds: string[] = [];
  let after: string | undefined;
  do {
    const page = await pageOf(store, { ...filters, status: statuses }, given("cause"), 1000, after);
    runIds.push(...page.runs.map(({ runId }) => runId));
    after = page.next ?? undefined;
  } while (after !== undefined && runIds.length < SELECTED_MAX);
  return { runIds, isMore: after !== undefined };
}
