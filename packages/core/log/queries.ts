import { quote, refusal } from "../errors.ts";
import { deriveUuid } from "../ids.ts";
import { idOfEvent, isFailure, settles } from "../machine/operation.ts";
import { toScript } from "../machine/script.ts";
import { type DataOf, type EventOf, type FinalEvent, type History, isFinal } from "./events.ts";

// What can be told from a history without the workflow's code.

/** The request that reopens a history's final event, if no pass has acted on it yet. */
export function pendingRetry({ cursor, inbox }: History): EventOf<"retry-requested"> | undefined {
  const last = cursor.at(-1);
  if (!isFinal(last)) return undefined;
  return inbox.findLast(
    (event): event is EventOf<"retry-requested"> => event.type === "retry-requested" && event.data.after === last.seq,
  );
}

/** What `retryRun` asks of the run that `final` ended. Throws a 409 if there is nothing to retry. */
export function planRetry(history: History, final: FinalEvent, step: string | undefined): DataOf<"retry-requested"> {
  const run = `Run ${quote(history.runId)}`;
  const { events } = toScript(history.cursor);
  const noSuch = (what: string) =>
    refusal("conflict", `${run} has no failed ${what} named ${quote(step ?? "")}. Leave step out, or see getHistory.`);

  if (final.data.failedCompensations) {
    const compensations = final.data.failedCompensations
      .filter((failed) => step === undefined || failed.step === step)
      .map((failed) => ({ step: failed.step, n: failed.n }));
    if (compensations.length === 0) throw noSuch("compensation");
    return { after: final.seq, compensations };
  }
  if (final.type !== "run-failed") {
    throw refusal("conflict", `${run} has already finished, and did not fail. Start a new run instead.`);
  }
  const failure = events.filter(isFailure).findLast((event) => event.name === step && settles(event));
  const from = failure && !failure.data.late ? failure.seq : final.data.retryFrom;
  // What ctx.compensate() undid before the failure stays undone.
  if (events.some(({ type, seq }) => seq >= from && type.startsWith("compensation-"))) {
    throw refusal("conflict", `${run} failed and its steps were compensated, so it cannot go on. Start a new run.`);
  }
  if (step !== undefined && !failure) throw noSuch("step or child");
  return { after: final.seq, from };
}

export interface ChildRef {
  readonly runId: string;
  readonly nonce: string;
}

/** Children that were started and have no recorded result, or a failure that a retry may have reopened. */
export function openChildren({ cursor }: History): ChildRef[] {
  const [start] = cursor;
  if (start?.type !== "run-started") return [];
  const open = new Map<string, ChildRef>();
  const restarts = new Map<string, ChildRef>();
  const retriedAt = cursor.findLast(({ type }) => type === "run-retried")?.seq ?? 0;
  for (const event of cursor) {
    const hasEnded = event.type === "child-completed" || (event.type === "child-failed" && event.seq > retriedAt);
    if (hasEnded) open.delete(idOfEvent(event));
    if (event.type !== "child-started" && event.type !== "child-restarted") continue;
    const nonce = deriveUuid("child", start.data.nonce, start.data.generation, "child", event.name, event.data.n);
    const { runId } = event.data;
    if (event.type === "child-restarted") restarts.set(idOfEvent(event), { runId, nonce: event.data.nonce });
    open.set(idOfEvent(event), restarts.get(idOfEvent(event)) ?? { runId, nonce });
  }
  return [...open.values()];
}

/** The `seq` of each delivery that no wait consumed or rejected. */
export function unconsumedDeliveries({ cursor, inbox }: History): number[] {
  const taken = new Set<number>();
  for (const event of toScript(cursor).events) {
    if (event.type === "event-consumed" || event.type === "event-rejected") taken.add(event.data.inbox);
  }
  return inbox.filter(({ type, seq }) => type === "event-received" && !taken.has(seq)).map(({ seq }) => seq);
}
