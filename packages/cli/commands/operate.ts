import { quote, refusal } from "../../core/errors.ts";
import { parseDuration, parseInstant } from "../../core/time.ts";
import { fromPlainJson } from "../../core/values/plain-json.ts";
import { cancelRun, deliverEvent, purgeRuns, retryRun } from "../../dacapo/index.ts";
import { findRun } from "../find-run.ts";
import { type ExitStatus, type Invocation } from "../invocation.ts";
import { readJsonArgument } from "../json-argument.ts";
import { printResult } from "../output/answers.ts";
import { styled } from "../output/printer.ts";
import { count } from "../output/safe-text.ts";
import { storeLabel, withStore } from "../stores.ts";

interface SendOptions {
  readonly run: string;
  readonly event: string;
  readonly payload: string | undefined;
  readonly id: string | undefined;
  readonly by: string | undefined;
  readonly ifWaiting: boolean;
}

export async function send(invocation: Invocation, options: SendOptions): Promise<ExitStatus> {
  const { event, id, by, ifWaiting } = options;
  const payload = await readJsonArgument("--payload", options.payload, invocation);
  const catalog =
    invocation.workflows.length > 0 ? await (await import("../catalog.ts")).loadCatalog(invocation) : null;
  return withStore(invocation, "existing", async (store) => {
    const { runId, waits } = await findRun(store, options.run);
    // A graph takes only the answer that it is waiting for.
    const isGraph = waits.some(({ meta }) => (meta as { source?: unknown } | null)?.source === "graph");
    const wait = ifWaiting || isGraph ? true : undefined;
    const definition = catalog?.events.get(event);
    const sent = await fromPlainJson(payload, definition?.schema);
    const { status } = await deliverEvent(store, runId, (definition ?? event) as string, sent, { id, by, wait });
    if (status === "duplicate") {
      return printResult(
        invocation,
        { runId, status },
        `Run ${quote(runId)} has this delivery already. Nothing was sent.`,
      );
    }
    if (waits.length > 0 && !waits.some(({ name }) => name === event)) {
      const awaited = [...new Set(waits.map(({ name }) => quote(name)))].slice(0, 5).join(", ");
      invocation.err.line(
        styled("yellow", `The run waits for ${awaited}, so ${quote(event)} is kept for a later wait.`),
      );
    }
    return printResult(invocation, { runId, status }, `Sent ${quote(event)} to run ${quote(runId)}.`);
  });
}

export function cancel(
  invocation: Invocation,
  options: { run: string; reason: string | undefined; force: boolean },
): Promise<ExitStatus> {
  return withStore(invocation, "existing", async (store) => {
    const { runId, status: before } = await findRun(store, options.run);
    await cancelRun(store, runId, options.reason, { force: options.force });
    const status = (await store.get(runId))?.status ?? "cancelled";
    if (status === "cancelled") return printResult(invocation, { runId, status }, `Run ${quote(runId)} is cancelled.`);
    const when =
      before === "blocked" ? "It is blocked, so this waits for a fix; --force ends it now" : "A worker does it";
    return printResult(invocation, { runId, status: "cancelling" }, `Run ${quote(runId)} is to be cancelled. ${when}.`);
  });
}

export function retry(invocation: Invocation, options: { run: string; step: string | undefined }): Promise<ExitStatus> {
  return withStore(invocation, "existing", async (store) => {
    const { runId } = await findRun(store, options.run);
    await retryRun(store, runId, { step: options.step });
    const status = (await store.get(runId))?.status ?? "completed";
    return printResult(invocation, { runId, status }, `Run ${quote(runId)} is queued again. A worker goes on with it.`);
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
