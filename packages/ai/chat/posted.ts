import type { UIMessage } from "ai";
import { refusal, show } from "../../core/errors.ts";
import { checkId } from "../../core/limits.ts";
import { isRecord } from "../json.ts";

// Of what a page posts, only the new message and its responses to approvals are read. The rest is in the store.

export interface ApprovalResponse {
  readonly id: string;
  readonly approved: boolean;
  readonly reason: string | undefined;
}

export type Posted = { readonly chatId: string } & (
  | { readonly kind: "new" | "edit" | "regenerate"; readonly message: UIMessage }
  | { readonly kind: "approve"; readonly answerId: string; readonly responses: readonly ApprovalResponse[] }
);

/** Leaves room for the workflow's name in the run's key and id. */
const CHAT_ID_CHARS_MAX = 200;

const bad = (detail: string) => refusal("bad-request", detail);

export function checkChatId(chatId: unknown): string {
  if (checkId(chatId, "chat's id").length <= CHAT_ID_CHARS_MAX) return chatId as string;
  throw bad(`The chat's id is over ${CHAT_ID_CHARS_MAX} characters long. Use a shorter one.`);
}

/** Nothing but the fields that a user may set: a provider's metadata, for one, would reach the model's request. */
function userPartOf(part: unknown): UIMessage["parts"][number] {
  const { type, text, url, mediaType, filename, id, data } = isRecord(part) ? part : ({} as Record<string, unknown>);
  if (type === "text" && typeof text === "string") return { type, text };
  if (typeof type === "string" && type.startsWith("data-"))
    return { type, id: typeof id === "string" ? id : undefined, data } as never;
  if (type !== "file" || typeof url !== "string" || typeof mediaType !== "string") {
    throw bad(`The message has a part of type ${show(type)} that cannot be read. Send text, file and data parts.`);
  }
  if (!["data:", "https:", "http:"].includes(URL.parse(url)?.protocol ?? "")) {
    throw bad(`The URL of a file is ${show(url)}. Send a data: URL, or one that the model's provider can fetch.`);
  }
  return { type, url, mediaType, filename: typeof filename === "string" ? filename : undefined };
}

function userMessageOf({ id, parts, metadata }: Record<string, unknown>): UIMessage {
  const checked = Array.isArray(parts) ? parts.map(userPartOf) : [];
  if (!checked.some((part) => part.type === "file" || (part.type === "text" && part.text.trim() !== ""))) {
    throw bad("The message is empty. Send text or a file, in its parts.");
  }
  return { id: checkId(id, "message's id"), role: "user", metadata, parts: checked };
}

/** Only the last step's calls can still be open. */
function responsesIn({ parts }: Record<string, unknown>): ApprovalResponse[] {
  const all = Array.isArray(parts) ? parts.filter(isRecord) : [];
  const responded = all
    .slice(all.findLastIndex(({ type }) => type === "step-start") + 1)
    .filter(({ state }) => state === "approval-responded");
  if (responded.length === 0) {
    throw bad(
      "The last message is the assistant's, and responds to no approval. A chat takes no tool output from a page.",
    );
  }
  return responded.map(({ approval }) => {
    const { id, approved, reason } = isRecord(approval) ? approval : ({} as Record<string, unknown>);
    if (typeof id === "string" && typeof approved === "boolean" && (reason == null || typeof reason === "string")) {
      return { id, approved, reason: reason ?? undefined };
    }
    throw bad("A response to an approval is malformed. Make it with addToolApprovalResponse({ id, approved }).");
  });
}

/** Takes `messages`, as the SDK's transport sends them, or a single `message`. */
export function readPosted(body: unknown): Posted {
  const { id, messages, message: only, trigger, messageId } = isRecord(body) ? body : ({} as Record<string, unknown>);
  const chatId = checkChatId(id);
  const all = (Array.isArray(messages) ? messages : [only]).filter(isRecord);
  const isRegenerate = trigger === "regenerate-message";
  const named = isRegenerate ? undefined : all.findLast((each) => messageId != null && each.id === messageId);
  const message = named ?? all.at(-1);
  if (message?.role === "user") {
    return { chatId, kind: isRegenerate ? "regenerate" : named ? "edit" : "new", message: userMessageOf(message) };
  }
  if (message?.role === "assistant" && !isRegenerate) {
    return { chatId, kind: "approve", answerId: checkId(message.id, "message's id"), responses: responsesIn(message) };
  }
  throw bad("The body has no new message. Send { id, messages }, with the user's message last, as useChat does.");
}
