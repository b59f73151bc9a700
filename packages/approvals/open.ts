import type { EventOf, ExternalEvent } from "../core/log/events.ts";
import { answerBefore, type ListedWait, listingOf, unanswered } from "../core/row/waits.ts";
import type { RunRow, StoreReader } from "../core/store/contract.ts";
import { retryTransient } from "../runtime/process/retry-transient.ts";
import { readInbox } from "../runtime/reading/load.ts";
import { type Question, questionsOf, sourceOf, waitIdAt } from "./questions.ts";

export type Delivered = EventOf<"event-received">;

export interface OpenQuestion extends Question {
  /** The wait that a decision must be addressed to. It may be one that the run has yet to open. */
  readonly answerAt: string;
  /** No decision is taken from this instant on. */
  readonly closesAt: number | undefined;
}

export const isDelivery = (event: ExternalEvent): event is Delivered => event.type === "event-received";

/** Agents and graphs use up one wait for each delivery, and open the next at once while questions are left. */
export function leftOpen(
  row: RunRow,
  wait: ListedWait,
  deliveries: readonly Delivered[],
  closesAt: number,
): OpenQuestion[] {
  const where = { answerAt: waitIdAt(wait, deliveries.length), closesAt: closesAt === Infinity ? undefined : closesAt };
  return questionsOf(row, wait)
    .filter((question) => !deliveries.some(({ data }) => question.isSettledBy(data.payload)))
    .map((question) => ({ ...question, ...where }));
}

/** The questions on a run's row, less those that deliveries have settled which no worker has read yet. */
export async function openQuestions(store: StoreReader, row: RunRow): Promise<OpenQuestion[]> {
  const listing = listingOf(row);
  const sources = new Map(listing.waits.map((wait) => [wait.name, sourceOf(wait)]));
  if (!row.inboxOpen || ![...sources.values()].some(Boolean)) return [];
  const unread =
    row.inboxLength > listing.seen
      ? await retryTransient(() => readInbox(store, row.runId, listing.seen, 0, row.inboxLength))
      : [];
  // These do not end the asking: `requestApproval` rejects what is not addressed to it, and the others wait again.
  const leavesOpen = (event: ExternalEvent): event is Delivered => {
    const source = isDelivery(event) && sources.get(event.name);
    return Boolean(source) && (source !== "workflow" || (event as Delivered).data.wait === undefined);
  };
  const byName = Map.groupBy(unread.filter(leavesOpen), ({ name }) => name);
  const others = unread.filter((event) => !leavesOpen(event));
  return unanswered(listing, others).waits.flatMap((wait) => {
    const deliveries = sourceOf(wait) === "workflow" ? [] : (byName.get(wait.name) ?? []);
    return leftOpen(row, wait, deliveries, answerBefore(listing, wait));
  });
}
