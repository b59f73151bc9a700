import type { StoreReader } from "../../core/store/contract.ts";
import type { RunRecord } from "../../runtime/types.ts";
import { type ListOptions, listRuns } from "../../runtime/verbs/inspect.ts";
import type { Cause } from "./views.ts";

const CAUSE_CHARS_MAX = 200;
const CAUSES_PER_WORKFLOW_MAX = 10;
/** Failures are grouped by reading them, so only this many of the newest are. */
export const FAILURES_READ_MAX = 10_000;

const WORD = /[\p{L}\p{N}_]+(?:[-.:@][\p{L}\p{N}_]+)*/gu;
const HTTP_STATUS = /^[45]\d\d$/;

/** A run's error without what differs from run to run: ids, numbers, times and addresses. An HTTP status stays. */
export function causeOf({ error }: RunRecord): string {
  const varies = (word: string) => /[\d@]/.test(word) && !HTTP_STATUS.test(word);
  const text = (error?.detail || error?.title || "It failed").slice(0, 5 * CAUSE_CHARS_MAX);
  return text
    .replace(WORD, (word) => (varies(word) ? "…" : word))
    .replace(/\s+/g, " ")
    .slice(0, CAUSE_CHARS_MAX)
    .toWellFormed();
}

/** The commonest causes of a workflow's failed runs. */
export async function causesOf(store: StoreReader, workflow: string): Promise<{ causes: Cause[]; read: number }> {
  const causes = new Map<string, Cause>();
  let read = 0;
  for (let after: ListOptions["after"]; after !== null && read < FAILURES_READ_MAX; ) {
    const { runs, next } = await listRuns(store, { workflow, status: "failed", limit: 1000, after });
    for (const run of runs) {
      const cause = causeOf(run);
      const { count = 0, lastAt = 0 } = causes.get(cause) ?? {};
      causes.set(cause, {
        cause,
        count: count + 1,
        lastAt: Math.max(lastAt, Date.parse(run.finishedAt ?? run.updatedAt)),
      });
    }
    read += runs.length;
    after = next;
  }
  return { causes: [...causes.values()].sort((a, b) => b.count - a.count).slice(0, CAUSES_PER_WORKFLOW_MAX), read };
}

/** As `listRuns`, for the runs with one cause. A page that is short may still have a `next`. */
export async function listByCause(
  store: StoreReader,
  options: ListOptions & { readonly limit: number },
  cause: string,
) {
  const runs: RunRecord[] = [];
  let { after } = options;
  for (let read = 0; read < FAILURES_READ_MAX; read += 1000) {
    const page = await listRuns(store, { ...options, status: options.status ?? "failed", limit: 1000, after });
    const matching = page.runs.filter((run) => run.status === "failed" && causeOf(run) === cause);
    const firstOfNext = matching[options.limit - runs.length];
    runs.push(...matching.slice(0, options.limit - runs.length));
    if (firstOfNext) return { runs, next: cursorAfter(runs.at(-1) as RunRecord) };
    if ((after = page.next) === null) break;
  }
  return { runs, next: after ?? null };
}

/** As `listRuns` writes it. */
const cursorAfter = ({ createdAt, runId }: RunRecord) =>
  Buffer.from(`${Date.parse(createdAt)}:${runId}`).toString("base64url");
