import { type CursorEvent, type EventOf, type History, isFinal } from "../core/log/events.ts";
import { publicId } from "../core/machine/operation.ts";
import type { ListedWait } from "../core/row/waits.ts";
import type { RunRow } from "../core/store/contract.ts";
import { type Delivered, isDelivery, leftOpen, type OpenQuestion } from "./open.ts";
import { type Question, questionsOf } from "./questions.ts";
import { type Fields, fieldsOf, itemsOf } from "./wire.ts";

// What the log says of a question, where the row does not.

export interface Asking {
  readonly question: Question;
  /** The start of the last wait that listed the question. */
  readonly seq: number;
  /** What that wait took, if anything, and then the deliveries of its name that nothing has taken. */
  readonly deliveries: readonly Delivered[];
  /** The event that closed that wait. */
  readonly end: CursorEvent | undefined;
}

/** The history may have several generations. */
export function lastAsking(row: RunRow, { cursor, inbox }: History, id: string): Asking | undefined {
  let generation = 0;
  let last: { question: Question; seq: number; n: number; end?: CursorEvent } | undefined;
  const taken = new Set<number>();
  for (const event of cursor) {
    if (event.type === "run-started") ({ generation } = event.data);
    if (event.type === "event-consumed" || event.type === "event-rejected") taken.add(event.data.inbox);
    if (event.type === "event-waiting") {
      const { name, seq, data } = event;
      const until = data.until === undefined ? undefined : Date.parse(data.until);
      const wait: ListedWait = { id: publicId({ name, n: data.n }, generation), name, until, meta: data.meta };
      const question = questionsOf(row, wait).find((each) => each.id === id);
      if (question) last = { question, seq, n: data.n };
    } else if (last && closes(event, last.question.wait.name, last.n)) last.end ??= event;
  }
  if (!last) return undefined;
  const { question, seq, end } = last;
  const answer = end?.type === "event-consumed" ? end.data.inbox : undefined;
  const deliveries = inbox
    .filter(isDelivery)
    .filter(
      (delivery) => delivery.name === question.wait.name && (delivery.seq === answer || !taken.has(delivery.seq)),
    );
  return { question, seq, deliveries, end };
}

const isEnding = (event: CursorEvent) =>
  event.type === "run-ending" || event.type === "run-continued" || isFinal(event);

function closes(event: CursorEvent, name: string, n: number): boolean {
  const isOfWait = event.type === "event-consumed" || event.type === "event-timed-out" || event.type === "race-lost";
  return isEnding(event) || (isOfWait && event.name === name && event.data.n === n);
}

/** While an agent checks the edit of one call, it has no open wait, and the other calls are still asked. */
export function openDuringEditCheck(row: RunRow, history: History, asking: Asking): OpenQuestion | undefined {
  const { question, seq, deliveries, end } = asking;
  const { cursor, inbox } = history;
  if (question.shown.source !== "agent" || end?.type !== "event-consumed" || !row.inboxOpen) return undefined;
  if (inbox.some(({ type }) => type === "cancel-requested")) return undefined;
  const checks = new Set<string>();
  for (const event of cursor.filter((each) => each.seq > seq)) {
    if (isEnding(event)) return undefined;
    if (event.type === "event-waiting" && event.name === question.wait.name) return undefined;
    if (event.type === "step-completed" || event.type === "step-failed" || event.type === "race-lost") {
      checks.delete(event.name ?? "");
    } else if (event.type === "step-started" && isStepOf(question, event.name) && /:edit\d+$/.test(event.name)) {
      checks.add(event.name);
    }
  }
  if (checks.size === 0) return undefined;
  const { deadline } = (cursor[0] as EventOf<"run-started">).data;
  const closesAt = Math.min(question.wait.until ?? Infinity, deadline === undefined ? Infinity : Date.parse(deadline));
  return leftOpen(row, question.wait, deliveries, closesAt).find(({ id }) => id === question.id);
}

const isStepOf = ({ shown }: Question, stepName: string) => stepName.startsWith(`${shown.asker}[`);

/** An agent's call as the model's turn recorded it, with its tool's JSON Schema. */
export function recordedCall({ cursor }: History, { question, seq }: Asking): Fields | undefined {
  for (const event of cursor.toReversed()) {
    if (event.seq > seq || event.type !== "step-completed" || !isStepOf(question, event.name)) continue;
    const call = itemsOf(fieldsOf(event.data.result).calls)
      .map(fieldsOf)
      .find((each) => each.needsApproval && each.toolCallId === question.key && each.toolName === question.shown.title);
    if (call) return call;
  }
  return undefined;
}
