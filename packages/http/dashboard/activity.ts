import { quote, refusal } from "../../core/errors.ts";
import type { RunCount, RunStatus, StoreReader } from "../../core/store/contract.ts";
import { requireFeature } from "../../core/store/features.ts";
import { causesOf } from "./causes.ts";
import { type ActivityView, RANGES, type WorkflowActivity } from "./views.ts";

const countIn = (counts: readonly RunCount[], workflow: string, status: RunStatus) =>
  counts.find((each) => each.workflow === workflow && each.status === status)?.count ?? 0;

/** For each workflow: what waits for a worker, what finished in each part of `range`, and why runs have failed. */
export async function activityOf(store: StoreReader, range: string, now: number): Promise<ActivityView> {
  if (!Object.hasOwn(RANGES, range)) {
    throw refusal("bad-request", `There is no range ${quote(range)}. Use ${Object.keys(RANGES).join(", ")}.`);
  }
  const { buckets, bucketMs } = RANGES[range as keyof typeof RANGES];
  const search = requireFeature(store, "search", "The overview");
  const from = (Math.floor(now / bucketMs) - buckets + 1) * bucketMs;
  const [totals, backlogs] = await Promise.all([
    search.count({ withoutInternal: true }),
    store.features?.flow?.backlog(),
  ]);
  // One at a time, so that a page left open takes one connection from the workers' database.
  const finished: (readonly RunCount[])[] = [];
  for (let at = from; at <= now; at += bucketMs) {
    finished.push(await search.count({ withoutInternal: true, finishedFrom: at, finishedBefore: at + bucketMs }));
  }

  const workflows: WorkflowActivity[] = [];
  for (const workflow of [...new Set(totals.map((each) => each.workflow))].sort()) {
    const own = totals.filter((each) => each.workflow === workflow);
    const hasFailures = countIn(own, workflow, "failed") > 0;
    const { causes, read } = hasFailures ? await causesOf(store, workflow) : { causes: [], read: 0 };
    const backlog = backlogs?.find((each) => each.workflow === workflow);
    workflows.push({
      workflow,
      counts: Object.fromEntries(own.map(({ status, count }) => [status, count])),
      backlog: backlogs && { due: backlog?.due ?? 0, dueSince: backlog?.dueSince ?? null },
      completed: finished.map((counts) => countIn(counts, workflow, "completed")),
      failed: finished.map((counts) => countIn(counts, workflow, "failed")),
      causes,
      failuresRead: read,
    });
  }
  const size = ({ counts }: WorkflowActivity) => Object.values(counts).reduce((sum, count) => sum + count, 0);
  workflows.sort((a, b) => size(b) - size(a));
  return { now, from, bucketMs, workflows };
}
