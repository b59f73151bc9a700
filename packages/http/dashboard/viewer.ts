import { listApprovals } from "../../approvals/index.ts";
import type { WorkflowDefinition } from "../../core/definition.ts";
import { isProblem, refusal } from "../../core/errors.ts";
import type { EventStore, RunRow } from "../../core/store/contract.ts";
import { isSealedMember } from "../../core/store/envelope.ts";
import { listSchedules } from "../../runtime/schedules/list.ts";
import { nowOf } from "../../runtime/verbs/store.ts";
import { listRuns } from "../../runtime/verbs/inspect.ts";
import { readRow, recordFor } from "../reading.ts";
import {
  explain,
  isApproval,
  sealedApprovalsNotice,
  factsOf,
  type Span,
  stageOf,
  thrownByCode,
  Timeline,
} from "../story/index.ts";
import { type Followed, TimelineCache } from "./timeline-cache.ts";
import { graphOf } from "./graph.ts";
import type { ApprovalsView, DeliveryView, Overview, Row, RunValues, RunView, SchedulesView } from "./views.ts";

const SCHEDULES_PER_PAGE = 50;
const APPROVALS_PER_PAGE = 25;
const APPROVALS_COUNTED_MAX = 99;

function rowOf({ id, kind, name, n, state, startedAt, endedAt, until, attempts = [], memos }: Span): Row {
  const times = attempts.length > 1 ? attempts.map((each) => [each.startedAt, each.endedAt] as const) : undefined;
  return { id, kind, name, n, state, startedAt, endedAt, until, attempts: times, memos: memos?.length };
}

/** Reads what the dashboard's pages show. No call's cost grows with the number of runs, but for the store's count. */
export class Viewer {
  readonly #store: EventStore;
  readonly #timelines: TimelineCache;
  readonly #workflows: Set<string>;
  #scan: Promise<undefined> | undefined;

  constructor(store: EventStore, workflows: readonly WorkflowDefinition[]) {
    this.#store = store;
    this.#timelines = new TimelineCache(store);
    this.#workflows = new Set(workflows.map(({ name }) => name));
  }

  async overview(): Promise<Overview> {
    const [asked, workflows] = await Promise.all([
      listApprovals(this.#store, { limit: APPROVALS_COUNTED_MAX }),
      this.#workflowNames(),
    ]);
    const approvals = { count: asked.approvals.length, isMore: asked.next !== null };
    return { now: nowOf(this.#store), workflows, approvals };
  }

  /** A store that cannot count by workflow is read to its end, once. The page adds the names that it sees later. */
  async #workflowNames(): Promise<string[]> {
    const search = this.#store.features?.search;
    const counts = search ? await search.count({ withoutInternal: true }) : [];
    if (!search) await (this.#scan ??= this.#scanForWorkflows().catch(() => (this.#scan = undefined)));
    return [...new Set([...this.#workflows, ...counts.map(({ workflow }) => workflow)])].sort();
  }

  async #scanForWorkflows(): Promise<undefined> {
    for (let after: string | null | undefined; after !== null; ) {
      const page = await listRuns(this.#store, { limit: 1000, after });
      for (const { workflow } of page.runs) this.#workflows.add(workflow);
      after = page.next;
    }
  }

  async schedules(after: string | undefined): Promise<SchedulesView> {
    return { ...(await listSchedules(this.#store, { limit: SCHEDULES_PER_PAGE, after })), now: nowOf(this.#store) };
  }

  async approvals(after: string | undefined): Promise<ApprovalsView> {
    const page = await listApprovals(this.#store, { limit: APPROVALS_PER_PAGE, after });
    return { ...page, notice: await sealedApprovalsNotice(this.#store), now: nowOf(this.#store) };
  }

  async run(runId: string, since: string | undefined): Promise<RunView> {
    const row = await readRow(this.#store, runId);
    const run = await recordFor(this.#store, row);
    const { edition, timeline, logProblem } = await this.#followIfReadable(row);
    const [seenEdition, seenRevision] = since?.split(" ") ?? [];
    const isWhole = seenEdition !== edition;
    const { changed, removed } = timeline.changesSince(isWhole ? 0 : Number(seenRevision));
    const { spans, start } = timeline;
    const now = nowOf(this.#store);
    const known = logProblem === null ? timeline : await factsOf(this.#store, run, now);
    const stage = stageOf(run, known);
    const isAsking = stage !== "cancelling" && run.waits.some(isApproval);
    return {
      now,
      run,
      stage,
      story: explain(run, now, known),
      mayRetry: run.status === "blocked" || timeline.mayRetry || (stage === "undoing" && run.blocked !== null),
      forkedFrom: start?.data.forkedFrom?.runId,
      hasStream: logProblem === null && Boolean(await this.#store.features?.streams?.last({ runId, nonce: row.nonce })),
      isStateSealed: isSealedMember(run.state),
      thrown: thrownByCode(run),
      startedAt: Date.parse(start?.at ?? run.createdAt),
      cursor: `${edition} ${timeline.revision}`,
      isWhole,
      rows: changed.map(rowOf),
      removed,
      approvals: isAsking ? (await listApprovals(this.#store, { runId, limit: 1000 })).approvals : [],
      graph: graphOf(spans),
      logProblem,
    };
  }

  async values(runId: string): Promise<RunValues> {
    const { start, end } = await this.#timeline(runId);
    const input = start?.data.input;
    if (end?.type === "run-completed") return { input, output: end.data.output };
    return end?.type === "run-failed" ? { input, error: end.data.error } : { input };
  }

  async delivery(runId: string, id: string): Promise<DeliveryView> {
    return (await this.#timeline(runId)).delivery(id) ?? {};
  }

  async span(runId: string, id: number): Promise<Span> {
    const span = (await this.#timeline(runId)).span(id);
    if (!span) throw refusal("not-found", "This row is no longer in the run's timeline.");
    return span;
  }

  async #timeline(runId: string): Promise<Timeline> {
    return (await this.#timelines.follow(await readRow(this.#store, runId))).timeline;
  }

  /** A run with a broken log still needs its page, to be cancelled from. */
  async #followIfReadable(row: RunRow): Promise<Followed & Pick<RunView, "logProblem">> {
    try {
      const { edition, timeline } = await this.#timelines.follow(row);
      return { edition, timeline, logProblem: null };
    } catch (error) {
      if (!isProblem(error, "corrupt-log") && !isProblem(error, "unsupported")) throw error;
      return { edition: "unreadable", timeline: new Timeline(), logProblem: error.message };
    }
  }
}
