import { checkOptions } from "../core/definition.ts";
import { isProblem, refusal, show } from "../core/errors.ts";
import { checkCount, checkId } from "../core/limits.ts";
import { waitKindTag } from "../core/row/waits.ts";
import type { ListQuery, RunRow, StoreReader, Tags } from "../core/store/contract.ts";
import { requireFeature } from "../core/store/features.ts";
import { checkTags } from "../core/tags.ts";
import { type Clock, toIso } from "../core/time.ts";
import { retryTransient } from "../runtime/process/retry-transient.ts";
import { pagesOf } from "../runtime/verbs/select.ts";
import { checkStore } from "../runtime/verbs/store.ts";
import { type OpenQuestion, openQuestions } from "./open.ts";
import type { Shown } from "./questions.ts";

/** One question that waits for a decision. */
export interface Approval extends Shown {
  /** No other question ever has it. */
  readonly id: string;
  readonly runId: string;
  readonly workflow: string;
  /** From when no decision is taken, as ISO text. */
  readonly until: string | null;
}

export interface ListApprovalsOptions {
  readonly workflow?: string;
  readonly runId?: string;
  /** Of runs that have all of these tags. */
  readonly tags?: Tags;
  /** Default 100. A page holds at most 1,000. */
  readonly limit?: number;
  /** The `next` of the previous page. */
  readonly after?: string | null;
}

export interface ApprovalPage {
  /** The newest run's first. */
  readonly approvals: Approval[];
  readonly next: string | null;
}

const PAGE_DEFAULT = 100;
const PAGE_MAX = 1000;

/** A page may end in the middle of a run. */
type Cursor = readonly [createdAt: number, runId: string, order: string];

function parseCursor(cursor: string): Cursor {
  const text = Buffer.from(String(cursor), "base64url").toString();
  const [, createdAt, runId, order] = /^(\d{1,15})\0([^\0]+)\0([^\0]+)$/.exec(text) ?? [];
  if (runId !== undefined && order !== undefined) return [Number(createdAt), runId, order];
  throw refusal("bad-request", `after is ${show(cursor)}, which is no cursor. Pass the next of the previous page.`);
}

async function* candidates(
  store: StoreReader,
  query: ListQuery,
  runId: string | undefined,
): AsyncGenerator<readonly RunRow[]> {
  const { workflow, tags = {} } = query;
  const single = runId ?? query.after?.runId;
  const row = single === undefined ? null : await retryTransient(() => store.get(single));
  const isSameRun = row && (query.after?.createdAt ?? row.createdAt) === row.createdAt;
  const passes = isSameRun && Object.entries(tags).every(([name, value]) => row.tags?.[name] === value);
  if (passes && (workflow ?? row.workflow) === row.workflow) yield [row];
  if (runId !== undefined) return;
  yield* pagesOf(store, query);
}

/** One damaged run must not hide the others' questions. `getRun` reports it. */
const noneIfDamaged = (error: unknown) => (isProblem(error, "corrupt-log") ? [] : Promise.reject(error));

function approvalOf({ runId, workflow }: RunRow, { id, shown, closesAt }: OpenQuestion): Approval {
  return { id, runId, workflow, ...shown, until: closesAt === undefined ? null : toIso(closesAt) };
}

/** The open questions of workflows, agents and graphs. One that is decided or past its deadline is left out. */
export async function listApprovals(store: StoreReader, options: ListApprovalsOptions = {}): Promise<ApprovalPage> {
  checkStore(store);
  checkOptions(options, ["workflow", "runId", "tags", "limit", "after"], "listApprovals");
  const limit = Math.min(checkCount(options.limit ?? PAGE_DEFAULT, "limit", 1), PAGE_MAX);
  const from = options.after == null ? undefined : parseCursor(options.after);
  const query: ListQuery = {
    workflow: options.workflow === undefined ? undefined : checkId(options.workflow, "workflow filter"),
    tags: options.tags === undefined ? undefined : checkTags(options.tags, "listApprovals"),
    waitingFor: waitKindTag("approval"),
    limit: Math.max(limit + 1, PAGE_DEFAULT),
    after: from && { createdAt: from[0], runId: from[1] },
  };
  if (query.tags) requireFeature(store, "search", "A filter by tags");
  const runId = options.runId === undefined ? undefined : checkId(options.runId, "run id");
  const now = ((store as { clock?: Clock }).clock ?? Date).now();

  const approvals: Approval[] = [];
  let last: Cursor | undefined;
  for await (const rows of candidates(store, query, runId)) {
    for (const row of rows) {
      const shownUpTo = row.runId === from?.[1] ? from[2] : "";
      const questions = (await openQuestions(store, row).catch(noneIfDamaged))
        .filter(({ closesAt = Infinity, order }) => closesAt > now && order > shownUpTo)
        .sort((a, b) => (a.order < b.order ? -1 : 1));
      for (const question of questions) {
        if (last && approvals.length === limit) {
          return { approvals, next: Buffer.from(last.join("\0")).toString("base64url") };
        }
        approvals.push(approvalOf(row, question));
        last = [row.createdAt, row.runId, question.order];
      }
    }
  }
  return { approvals, next: null };
}
