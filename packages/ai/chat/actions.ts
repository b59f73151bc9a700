import { randomUUID } from "node:crypto";
import { setTimeout as pause } from "node:timers/promises";
import { decideApproval } from "../../approvals/index.ts";
import { fieldsOf, itemsOf } from "../../approvals/wire.ts";
import { isProblem, quote, refusal } from "../../core/errors.ts";
import { deliveryInboxId } from "../../core/ids.ts";
import { inboxBytesOf } from "../../core/limits.ts";
import { inboxText } from "../../core/log/encode.ts";
import type { AppendOutcome } from "../../core/store/contract.ts";
import { requireFeature } from "../../core/store/features.ts";
import { encodeJson } from "../../core/values/json.ts";
import { deliverEvent, startRun } from "../../dacapo/index.ts";
import { streamEnd } from "../../runtime/streams/read-stream.ts";
import { accessTo } from "../../runtime/verbs/access.ts";
import { Answer } from "./answer.ts";
import type { Following } from "./event-source.ts";
import type { ApprovalResponse, Posted } from "./posted.ts";
import { type ChatAddress, keyOf, openApprovals, StoredChat } from "./stored-chat.ts";
import { MESSAGE_EVENT, type SentMessage, stopEventOf } from "./wire.ts";
import { type ChatWorkflow, idleMsOf } from "./workflow.ts";

// What a page can do to a chat. It all goes through the store: a worker does the answering.

export interface ChatCall extends ChatAddress {
  readonly definition: ChatWorkflow;
  readonly by: string | undefined;
}

/** How many messages may wait for their turn, so that one user cannot queue up a bill. */
const QUEUED_MAX = 20;
const LATE_PAUSE_MS = 100;
const LATE_PAUSES_MAX = 100;

async function startNextRun(call: ChatCall, previous: StoredChat | undefined): Promise<void> {
  const { store, definition, chatId, by } = call;
  requireFeature(store, "streams", "A chat");
  if (previous?.row.status === "failed") {
    throw refusal(
      "conflict",
      `The run of chat ${quote(chatId)} has failed. Retry or delete it, or begin another chat.`,
    );
  }
  const key = keyOf(call);
  const input = { chatId, by, earlier: await previous?.shown() };
  // Of senders that start together, the key lets one through, and the others then find its run.
  await startRun({ store, workflow: definition, runId: `${key}:${randomUUID()}`, key, input }).catch(
    (error: unknown) => {
      if (!isProblem(error, "conflict")) throw error;
    },
  );
}

async function stopAnswer({ store, by }: ChatCall, chat: StoredChat, answerId: string): Promise<void> {
  const event = stopEventOf(answerId);
  await deliverEvent(store, chat.row.runId, event, null, { id: event, by }).catch((error: unknown) => {
    if (!isProblem(error, "conflict")) throw error;
  });
}

/** On condition that no other message came since the chat was read, and that the run is sure to read this one. */
async function append(
  { store, by }: ChatCall,
  chat: StoredChat,
  sent: SentMessage,
  before: number,
): Promise<AppendOutcome> {
  const { runId, nonce, inboxLength } = chat.row;
  const payload = { text: encodeJson(sent, () => "message", store.limits) };
  const body = inboxText("event-received", MESSAGE_EVENT, { payload, id: sent.answerId, by });
  const weight = store.features?.inboxBytes && {
    bytes: Buffer.byteLength(body),
    untakenBytesMax: inboxBytesOf(store.limits),
  };
  const id = deliveryInboxId(sent.answerId);
  return accessTo(store).append({ runId, id, body, guard: { nonce, inboxLength }, before, weight });
}

/** Stores a user's message. A repeat of a new one stores nothing, and gets the answer that it has. */
export async function send(
  call: ChatCall,
  posted: Posted & { kind: "new" | "edit" | "regenerate" },
): Promise<Following> {
  const { store, by } = call;
  const answerId = randomUUID();
  for (let pauses = 0; pauses < LATE_PAUSES_MAX; ) {
    // A run that is not waiting for a message now will wait for at least its idle time from here.
    const soonestEnd = (store.clock ?? Date).now() + (idleMsOf(call.definition) as number);
    const chat = await StoredChat.read(call);
    if (!chat || chat.row.finishedAt !== null) {
      await startNextRun(call, chat);
      continue;
    }
    const { runId } = chat.row;
    const at = chat.exchanges.findIndex(({ message }) => message.id === posted.message.id);
    const known = chat.exchanges[at];
    if (known && posted.kind === "new") {
      if (!("answerId" in known))
        throw refusal("conflict", "The chat has answered this message. Give a new one a new id.");
      const { answers, after } = await chat.answersTo([known]);
      return { runId, answer: answers[0] as Answer, after };
    }
    const { unanswered } = chat;
    const cut = known ? unanswered.filter((each) => chat.exchanges.indexOf(each) >= at) : [];
    const unstopped = cut.filter((each) => !chat.deliveries.some(({ name }) => name === stopEventOf(each.answerId)));
    for (const each of unstopped) await stopAnswer(call, chat, each.answerId);
    if (unstopped.length > 0) continue;

    const message = known && posted.kind === "regenerate" ? known.message : posted.message;
    const sent = { message, answerId, by, streamFrom: await streamEnd(store, runId) };
    const isFull = unanswered.length - cut.length >= QUEUED_MAX;
    const outcome = isFull ? "full" : await append(call, chat, sent, chat.idleUntil ?? soonestEnd);
    if (outcome === "accepted" || outcome === "duplicate")
      return { runId, answer: new Answer(answerId), after: sent.streamFrom };
    if (outcome === "full")
      throw refusal("too-large", "The chat has too many messages to answer. Wait, or stop some answers.");
    if (outcome === "changed") continue;
    // The run is due to end. Once a worker has ended it, the message goes to the next.
    pauses++;
    await pause(LATE_PAUSE_MS);
  }
  throw refusal(
    "store-unavailable",
    "The chat's run is idle or cancelled, and no worker has ended it. Start a worker.",
  );
}

/** Whether the run has had the same verdict on the call, from whomever. */
function isDecidedAlike(chat: StoredChat, answer: Answer, { id, approved }: ApprovalResponse): boolean {
  const settled = answer.chunks.find((chunk) => chunk.type === "tool-approval-response" && chunk.approvalId === id);
  if (settled) return "approved" in settled && settled.approved === approved;
  const request = answer.chunks.find((chunk) => chunk.type === "tool-approval-request" && chunk.approvalId === id);
  const decisions = chat.deliveries
    .filter(({ name }) => id.startsWith(`${name}:`))
    .flatMap(({ data }) => itemsOf(data.payload));
  const last = decisions.map(fieldsOf).findLast(({ toolCallId }) => toolCallId === fieldsOf(request).toolCallId);
  return last?.approved === approved;
}

/** Decides the calls that the page responded to, and goes on from where it was asked. */
export async function approve(
  call: ChatCall,
  { answerId, responses }: Posted & { kind: "approve" },
): Promise<Following> {
  const { store, chatId, by = `chat ${chatId}` } = call;
  const chat = await StoredChat.read(call);
  const sent = chat?.exchanges.find((each): each is SentMessage => "answerId" in each && each.answerId === answerId);
  const gone = () =>
    refusal("conflict", "The call was decided otherwise, has expired or is no longer asked. Reload the chat.");
  if (!chat || !sent) throw gone();
  const { runId } = chat.row;
  const { answers, after } = await chat.answersTo([sent]);
  const answer = answers[0] as Answer;
  const requests = answer.chunks.map((chunk) =>
    chunk.type === "tool-approval-request" ? chunk.approvalId : undefined,
  );
  if (!responses.every(({ id }) => requests.includes(id))) throw gone();

  const open = await openApprovals(store, runId);
  let refused: unknown;
  for (const response of responses) {
    const { approved, reason } = response;
    const question = open.get(response.id);
    try {
      if (!question) throw gone();
      await decideApproval(store, question.id, { approved, by, reason });
    } catch (error) {
      if (!isProblem(error, "conflict")) throw error;
      // The store's refusal names the reviewer, whom a customer need not know.
      if (!isDecidedAlike((await StoredChat.read(call)) ?? chat, answer, response)) refused = gone();
    }
  }
  if (refused) throw refused;
  const round = responses[0]?.id.replace(/\d+$/, "") ?? "";
  return { runId, answer, after, skip: requests.findLastIndex((id) => id?.startsWith(round)) + 1 };
}

/** False if there is no such answer to stop. `messageId` is the answer's, or that of the message which it answers. */
export async function stop(call: ChatCall, messageId: string | undefined): Promise<boolean> {
  const chat = await StoredChat.read(call);
  const answerId =
    messageId === undefined
      ? (await chat?.underWay())?.answer.id
      : chat?.unanswered.find((each) => each.answerId === messageId || each.message.id === messageId)?.answerId;
  if (!chat || answerId === undefined) return false;
  await stopAnswer(call, chat, answerId);
  return true;
}
