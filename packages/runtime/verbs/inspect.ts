import { checkOptions } from "../../core/definition.ts";
import { refusal, show } from "../../core/errors.ts";
import { checkCount, checkId } from "../../core/limits.ts";
import { loadDecoder } from "../../core/log/decode.ts";
import type { WorkflowEvent } from "../../core/log/events.ts";
import { noteOf, type RunNote } from "../../core/row/note.ts";
import { type Listing, listingOf, waitKindTag } from "../../core/row/waits.ts";
import {
  type ListQuery,
  RUN_STATUSES,
  type RunRow,
  type RunStatus,
  type StoreReader,
} from "../../core/store/contract.ts";
import { toIso } from "../../core/time.ts";
import { loadHistory } from "../reading/load.ts";
import { retryTransient } from "../process/retry-transient.ts";
import type { RunRecord } from "../types.ts";
import { checkStore, requireRow } from "./store.ts";

const isoOrNull = (ms: number | null | undefined) => (ms == null ? null : toIso(ms));

/** One damaged row must not hide the others of a page. */
function indexOf(row: RunRow): { note: RunNote; waits: Listing["waits"] } {
  try {
    return { note: noteOf(row), waits: listingOf(row).waits };
  } catch (error) {
    return { note: { blocked: { reason: "unreadable", message: (error as Error).message } }, waits: [] };
  }
}

export function recordOf(row: RunRow): RunRecord {
  const { note, waits } = indexOf(row);
  return {
    runId: row.runId,
    workflow: row.workflow,
    key: row.key,
    status: row.status,
    waits: waits.map(({ id, name, until, meta = null }) => ({ id, name, until: isoOrNull(until), meta })),
    wakeAt: isoOrNull(row.dueAt),
    owner: row.owner,
    parent: note.parent?.runId ?? null,
    generation: note.generation ?? 0,
    retries: note.retries ?? 0,
    error: note.error ?? null,
    blocked: note.blocked ?? null,
    failedCompensations: note.failedCompensations ?? [],
    createdAt: toIso(row.createdAt),
    updatedAt: toIso(row.updatedAt),
    finishedAt: isoOrNull(row.finishedAt),
  };
}

/** By key, it finds the run that holds the key now. */
export async function getRun(store: StoreReader, run: string | { readonly key: string }): Promise<RunRecord | null> {
  checkStore(store);
  const isKey = typeof run === "object" && run !== null;
  const id = isKey ? checkId(run.key, "key") : checkId(run, "run id");
  const row = await retryTransient(() => (isKey ? store.getByKey(id) : store.get(id)));
  return row && recordOf(row);
}

export interface ListOptions {
  readonly workflow?: string;
  readonly status?: RunStatus | readonly RunStatus[];
  /** Runs with an open wait for this event. */
  readonly waitingFor?: string;
  /** Runs with an open wait whose `meta.kind` is this, such as `"approval"`. Not together with `waitingFor`. */
  readonly waitKind?: string;
  /** Runs that hold or held this key. */
  readonly key?: string;
  /** Runs whose id or key starts with this. */
  readonly search?: string;
  /** Default 100. A page holds at most 1,000. */
  readonly limit?: number;
  /** The `next` of the previous page. */
  readonly after?: string | null;
}

export interface RunPage {
  /** Newest first. */
  readonly runs: RunRecord[];
  readonly next: string | null;
}

const PAGE_DEFAULT = 100;
const PAGE_MAX = 1000;
const LIST_OPTIONS = ["workflow", "status", "waitingFor", "waitKind", "key", "search", "limit", "after"];

export function checkStatuses(status: ListOptions["status"]): readonly RunStatus[] | undefined {
  const statuses = status === undefined ? undefined : [status].flat();
  for (const each of statuses ?? []) {
    if (RUN_STATUSES.includes(each)) continue;
    throw refusal("bad-request", `There is no status ${show(each)}. Use ${RUN_STATUSES.join(", ")}.`);
  }
  return statuses;
}

function parseCursor(cursor: string): ListQuery["after"] {
  const [, createdAt, runId] = /^(\d{1,15}):([^\0]+)$/.exec(Buffer.from(String(cursor), "base64url").toString()) ?? [];
  if (runId !== undefined) return { createdAt: Number(createdAt), runId };
  throw refusal("bad-request", `after is ${show(cursor)}, which is no cursor. Pass the next of the previous page.`);
}

export async function listRuns(store: StoreReader, options: ListOptions = {}): Promise<RunPage> {
  checkStore(store);
  checkOptions(options, LIST_OPTIONS, "listRuns");
  const text = (option: "workflow" | "waitingFor" | "waitKind" | "key" | "search") =>
    options[option] === undefined ? undefined : checkId(options[option], `${option} filter`);
  const [waitingFor, waitKind] = [text("waitingFor"), text("waitKind")];
  if (waitingFor !== undefined && waitKind !== undefined) {
    throw refusal("bad-request", "Both waitingFor and waitKind were given. Keep one.");
  }
  const limit = Math.min(checkCount(options.limit ?? PAGE_DEFAULT, "limit", 1), PAGE_MAX);
  const query: ListQuery = {
    workflow: text("workflow"),
    statuses: checkStatuses(options.status),
    waitingFor: waitKind === undefined ? waitingFor : waitKindTag(waitKind),
    key: text("key"),
    prefix: options.search === "" ? undefined : text("search"),
    limit: limit + 1,
    after: options.after == null ? undefined : parseCursor(options.after),
  };
  const rows = query.statuses?.length === 0 ? [] : await retryTransient(() => store.list(query));
  const last = rows.length > limit ? rows[limit - 1] : undefined;
  const next = last ? Buffer.from(`${last.createdAt}:${last.runId}`).toString("base64url") : null;
  return { runs: rows.slice(0, limit).map(recordOf), next };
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
    const decoder = await loadDecoder();
    const { log, inbox } = await retryTransient(() => store.read({ runId, logFrom: 0, inboxFrom: 0 }));
    return [...decoder.log(runId, log, 0, row.logLength), ...decoder.inbox(runId, inbox, 0, row.inboxLength)];
  } catch (error) {
    // A run that was deleted between the two reads is unknown, not corrupt.
    await requireRow(store, runId);
    throw error;
  }
}
