import { quote, refusal } from "../../core/errors.ts";
import { checkCount } from "../../core/limits.ts";
import { parseDuration, parseInstant } from "../../core/time.ts";
import { cancelRun, cancelRuns, forkRun, purgeRuns, retryRun, retryRuns } from "../../dacapo/index.ts";
import { UNFINISHED } from "../../transfer/scan.ts";
import { type BulkFlags, checkOneRun, inBulk } from "../bulk.ts";
import { findRun } from "../find-run.ts";
import { type ExitStatus, type Invocation } from "../invocation.ts";
import { printResult } from "../output/answers.ts";
import { count } from "../output/safe-text.ts";
import { storeLabel, withStore } from "../stores.ts";

export async function cancel(
  invocation: Invocation,
  options: BulkFlags & { run: string | undefined; reason: string | undefined; force: boolean },
): Promise<ExitStatus> {
  const { run, reason, force } = options;
  if (run === undefined) {
    const words = force ? { verb: "Cancel by force", done: "cancelled" } : { verb: "Cancel", done: "to be cancelled" };
    return inBulk(invocation, options, { ...words, statuses: UNFINISHED }, (store, filters, onProgress) =>
      cancelRuns(store, filters, reason, { force, onProgress }),
    );
  }
  checkOneRun(options);
  return withStore(invocation, "existing", async (store) => {
    const { runId, status: before } = await findRun(store, run);
    await cancelRun(store, runId, options.reason, { force: options.force });
    const status = (await store.get(runId))?.status ?? "cancelled";
    if (status === "cancelled") return printResult(invocation, { runId, status }, `Run ${quote(runId)} is cancelled.`);
    const when =
      before === "blocked" ? "It is blocked, so this waits for a fix; --force ends it now" : "A worker does it";
    return printResult(invocation, { runId, status: "cancelling" }, `Run ${quote(runId)} is to be cancelled. ${when}.`);
  });
}

export async function retry(
  invocation: Invocation,
  options: BulkFlags & { run: string | undefined; step: string | undefined },
): Promise<ExitStatus> {
  const { run } = options;
  if (run === undefined) {
    if (options.step !== undefined)
      throw refusal("bad-request", "--step is for one run. Give its id, or leave --step out.");
    const words = { verb: "Retry", done: "queued again", statuses: ["failed", "blocked"] } as const;
    return inBulk(invocation, options, words, (store, filters, onProgress) =>
      retryRuns(store, filters, { onProgress }),
    );
  }
  checkOneRun(options);
  return withStore(invocation, "existing", async (store) => {
    const { runId } = await findRun(store, run);
    await retryRun(store, runId, { step: options.step });
    const status = (await store.get(runId))?.status ?? "completed";
    return printResult(invocation, { runId, status }, `Run ${quote(runId)} is queued again. A worker goes on with it.`);
  });
}

export function fork(
  invocation: Invocation,
  { run, from, call = 1, id }: { run: string; from: string; call: number | undefined; id: string | undefined },
): Promise<ExitStatus> {
  return withStore(invocation, "existing", async (store) => {
    const source = await findRun(store, run);
    const { runId } = await forkRun(store, source.runId, {
      from: { step: from, n: checkCount(call, "--call", 1) - 1 },
      runId: id,
    });
    return printResult(invocation, { runId }, `Run ${quote(runId)} is queued, and goes on from ${quote(from)}.`);
  });
}

export async function purge(
  invocation: Invocation,
  { olderThan, before }: { olderThan: string | undefined; before: string | undefined },
): Promise<ExitStatus> {
  if ((olderThan === undefined) === (before === undefined)) {
    throw refusal("bad-request", "Say which runs to delete, with either --older-than DURATION or --before INSTANT.");
  }
  const finishedBefore =
    olderThan === undefined
      ? parseInstant(before as string, "value of --before")
      : Math.max(0, Date.now() - parseDuration(olderThan, "value of --older-than"));
  const { deleted } = await withStore(invocation, "existing", (store) => purgeRuns(store, { finishedBefore }));
  const cutoff = new Date(finishedBefore).toISOString();
  return printResult(invocation, { deleted }, `Deleted ${count(deleted, "run")} that finished before ${cutoff}.`);
}

/** A store migrates at its first call. */
export async function migrate(invocation: Invocation): Promise<ExitStatus> {
  await withStore(invocation, "create", async () => {});
  const store = storeLabel(invocation);
  return printResult(invocation, { store }, `The store at ${store} is up to date.`);
}
