import { checkOptions } from "../../core/definition.ts";
import { refusal, show } from "../../core/errors.ts";
import { checkCount, checkId } from "../../core/limits.ts";
import { decoder } from "../../core/log/decode.ts";
import type { WorkflowEvent } from "../../core/log/events.ts";
import type { ListQuery, RunRow, StoreReader } from "../../core/store/contract.ts";
import { loadHistory } from "../reading/load.ts";
import { retryTransient } from "../process/retry-transient.ts";
import type { RunRecord } from "../types.ts";
import { FILTERS, type RunFilters, selectionOf } from "./filters.ts";
import { recordsOf } from "./record.ts";
import { selectRuns } from "./select.ts";
import { checkStore, requireRow } from "./store.ts";

export { recordOf } from "./record.ts";

/** By key, it finds the run that holds the key now. */
export async function getRun(store: StoreReader, run: string | { readonly key: string }): Promise<RunRecord | null> {
  checkStore(store);
  const isKey = typeof run === "object" && run !== null;
  const id = isKey ? checkId(run.key, "key") : checkId(run, "run id");
  const row = await retryTransient(() => (isKey ? store.getByKey(id) : store.get(id)));
  return row && ((await recordsOf(store, [row]))[0] as RunRecord);
}

export interface PageOptions {
  /** Default 100. A page holds at most 1,000. */
  readonly limit?: number;
  /** The `next` of the previous page. */
  readonly after?: string | null;
}

export interface ListOptions extends RunFilters, PageOptions {}

export interface RunPage {
  /** Newest first. */
  readonly runs: RunRecord[];
  readonly next: string | null;
}

const PAGE_DEFAULT = 100;
const PAGE_MAX = 1000;

function parseCursor(cursor: string): ListQuery["after"] {
  const [, createdAt, runId] = /^(\d{1,15}):([^\0]+)$/.exec(Buffer.from(String(cursor), "base64url").toString()) ?? [];
  if (runId !== undefined) return { createdAt: Number(createdAt), runId };
  throw refusal("bad-request", `after is ${show(cursor)}, which is no cursor. Pass the next of the previous page.`);
}

/** One page of the rows that `select` gives, and the cursor of the next. */
export async function takePage(
  options: PageOptions,
  select: (page: Pick<ListQuery, "limit" | "after">) => AsyncIterable<readonly RunRow[]>,
): Promise<{ readonly rows: RunRow[]; readonly next: string | null }> {
  const limit = Math.min(checkCount(options.limit ?? PAGE_DEFAULT, "limit", 1), PAGE_MAX);
  const after = options.after == null ? undefined : parseCursor(options.after);
  const rows: RunRow[] = [];
  for await (const batch of select({ limit: limit + 1, after })) if (rows.push(...batch) > limit) break;
  const last = rows.length > limit ? rows[limit - 1] : undefined;
  const next = last ? Buffer.from(`${last.createdAt}:${last.runId}`).toString("base64url") : null;
  return { rows: rows.slice(0, limit), next };
}

export async function listRuns(store: StoreReader, options: ListOptions = {}): Promise<RunPage> {
  checkStore(store);
  checkOptions(options, [...FILTERS, "limit", "after"], "listRuns");
  const { rows, next } = await takePage(options, (page) => selectRuns(store, selectionOf(store, options), page));
  return { runs: await recordsOf(store, rows), next };
}

export interface HistoryOptions {
  /** For a run that has continued as new. Default `current`. */
  readonly generations?: "current" | "all";
}

/** The run's events by `seq`: its cursor events, and then its inbox. */
export async function getHistory(
  store: StoreReader,
  runId: string,
  options: HistoryOptions = {},
): Promise<WorkflowEvent[]> {
  checkStore(store);
  checkId(runId, "run id");
  checkOptions(options, ["generations"], "getHistory");
  const { generations = "current" } = options;
  if (generations !== "current" && generations !== "all") {
    throw refusal("bad-request", `generations is ${show(generations)}. Pass "current" or "all".`);
  }
  const row = await requireRow(store, runId);
  try {
    if (generations === "current") {
      const { cursor, inbox } = await retryTransient(() => loadHistory(store, row));
      return [...cursor, ...inbox];
    }
    const { log, inbox } = await retryTransient(() => store.read({ runId, logFrom: 0, inboxFrom: 0 }));
    return [...decoder.log(runId, log, 0, row.logLength), ...decoder.inbox(runId, inbox, 0, row.inboxLength)];
  } catch (error) {
    // A run that was deleted between the two reads is unknown, not corrupt.
    await requireRow(store, runId);
    throw error;
  }
}
