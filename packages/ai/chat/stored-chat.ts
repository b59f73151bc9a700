import type { UIMessage } from "ai";
import { type Delivered, isDelivery, type OpenQuestion, openQuestions } from "../../approvals/open.ts";
import { quote, refusal } from "../../core/errors.ts";
import type { EventOf, History } from "../../core/log/events.ts";
import type { EventStore, RunRow } from "../../core/store/contract.ts";
import { retryTransient } from "../../runtime/process/retry-transient.ts";
import { loadHistory } from "../../runtime/reading/load.ts";
import { openStream } from "../../runtime/streams/read-stream.ts";
import { Answer } from "./answer.ts";
import {
  answerIdOf,
  type ChatInput,
  cutBack,
  type Exchange,
  endStepOf,
  isSentMessage,
  MESSAGE_EVENT,
  type SentMessage,
} from "./wire.ts";

/** Which chat, and where it is kept. */
export interface ChatAddress {
  readonly store: EventStore;
  readonly workflow: string;
  readonly chatId: string;
}

export const keyOf = ({ workflow, chatId }: ChatAddress): string => `${workflow}:${chatId}`;

/** The open questions of a run, by the ids that its stream gives them. */
export async function openApprovals(store: EventStore, runId: string): Promise<Map<string, OpenQuestion>> {
  const row = await retryTransient(() => store.get(runId));
  const now = (store.clock ?? Date).now();
  const open = row ? await openQuestions(store, row) : [];
  const inTime = open.filter(({ closesAt = Infinity }) => closesAt > now);
  return new Map(inTime.map((question) => [`${question.wait.name}:${question.position}`, question]));
}

/** A chat's latest run, at the moment it was read. */
export class StoredChat {
  readonly row: RunRow;
  readonly deliveries: readonly Delivered[];
  /** In order, without those that an edit or a regeneration has cut. The previous run's come first. */
  readonly exchanges: (Exchange | SentMessage)[];
  readonly #store: EventStore;
  readonly #cursor: History["cursor"];
  readonly #isCancelled: boolean;

  private constructor(store: EventStore, row: RunRow, { cursor, inbox }: History) {
    this.#store = store;
    this.row = row;
    this.#cursor = cursor;
    this.#isCancelled = inbox.some(({ type }) => type === "cancel-requested");
    this.deliveries = inbox.filter(isDelivery);
    this.exchanges = [...(((cursor[0] as EventOf<"run-started">).data.input as ChatInput | null)?.earlier ?? [])];
    for (const { name, data } of this.deliveries) {
      if (name !== MESSAGE_EVENT || !isSentMessage(data.payload)) continue;
      cutBack(this.exchanges, data.payload.message.id);
      this.exchanges.push(data.payload);
    }
  }

  /** Undefined for a chat that has had no message. */
  static async read(address: ChatAddress): Promise<StoredChat | undefined> {
    const { store, workflow } = address;
    const key = keyOf(address);
    const row = await retryTransient(
      async () => (await store.getByKey(key)) ?? (await store.list({ key, workflow, limit: 1 }))[0],
    );
    if (!row) return undefined;
    if (row.workflow === workflow)
      return new StoredChat(store, row, await retryTransient(() => loadHistory(store, row)));
    throw refusal(
      "conflict",
      `The key ${quote(key)} is held by a run that is not this chat's. Choose another chat id.`,
    );
  }

  /** From when the run will read no further message, where that is known. */
  get idleUntil(): number | undefined {
    const last = this.#cursor.findLast(
      (event) => "name" in event && event.name === MESSAGE_EVENT && event.type !== "event-rejected",
    );
    if (this.#isCancelled || last?.type === "event-timed-out") return 0;
    return last?.type === "event-waiting" && last.data.until ? Date.parse(last.data.until) : undefined;
  }

  /** The messages whose answers the log does not show to have ended. */
  get unanswered(): SentMessage[] {
    if (this.row.finishedAt !== null) return [];
    const ended = new Set(this.#cursor.flatMap((event) => (event.type === "step-completed" ? [event.name] : [])));
    return this.exchanges
      .filter((each) => "answerId" in each)
      .filter(({ answerId }) => !ended.has(endStepOf(answerId)));
  }

  /** The answers to these messages, as far as they have got, and the id of the last entry that was read. */
  async answersTo(sent: readonly SentMessage[]): Promise<{ answers: Answer[]; after: string | undefined }> {
    const answers = new Map(sent.map(({ answerId }) => [answerId, new Answer(answerId)]));
    let after = sent[0]?.streamFrom;
    for await (const entry of sent.length > 0
      ? await openStream(this.#store, this.row.runId, { after, follow: false })
      : []) {
      answers.get(answerIdOf(entry.step) ?? "")?.add(entry);
      after = entry.id;
    }
    return { answers: [...answers.values()], after };
  }

  /** The answer that is being written or is next; or else the latest one, if it waits for approval. */
  async underWay(): Promise<{ answer: Answer; after: string | undefined } | undefined> {
    const { answers, after } = await this.answersTo(this.unanswered);
    const unfinished = answers.filter(({ isEnded }) => !isEnded);
    const open = unfinished.length > 0 ? await openApprovals(this.#store, this.row.runId) : new Map();
    const isBusy = ({ waitsFor }: Answer) => waitsFor.length === 0 || !waitsFor.every((id) => open.has(id));
    const answer = unfinished.find(isBusy) ?? unfinished.at(-1);
    return answer && { answer, after };
  }

  /** Every exchange as a page shows it, with the answers that are under way as far as they have got. */
  async shown(): Promise<Exchange[]> {
    const { answers } = await this.answersTo(this.exchanges.filter((each) => "answerId" in each));
    const messages = new Map<string, UIMessage | undefined>();
    for (const answer of answers) {
      if (!answer.isEnded && this.row.finishedAt !== null) answer.end({ type: "abort" });
      messages.set(answer.id, await answer.toMessage());
    }
    return this.exchanges.map((each) =>
      "answerId" in each ? { message: each.message, answer: messages.get(each.answerId) } : each,
    );
  }
}
