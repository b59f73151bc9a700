import type { UIMessage } from "ai";
import { isRecord } from "../json.ts";

// A chat is one run. Its inbox holds what the user said, its log what the model and the tools did, and its stream
// what the page was shown of that.

export const MESSAGE_EVENT = "chat:message";

/** A user's message, and the answer to it if that has anything to show. */
export interface Exchange {
  readonly message: UIMessage;
  readonly answer?: UIMessage;
}

export interface ChatInput {
  readonly chatId: string;
  /** Who sent the message that started this run. */
  readonly by?: string;
  /** What the chat's previous run held when it ended. */
  readonly earlier?: readonly Exchange[];
}

/** A message whose id the chat has already replaces that one, and all that came after it. */
export interface SentMessage {
  readonly message: UIMessage;
  /** The id of the assistant's message, which also names the answer's agent and its steps. */
  readonly answerId: string;
  readonly by?: string;
  /** The answer's chunks come after this entry of the stream. */
  readonly streamFrom?: string;
}

export function isSentMessage(payload: unknown): payload is SentMessage {
  if (!isRecord(payload) || !isRecord(payload.message)) return false;
  const { answerId, message } = payload;
  const hasParts = Array.isArray(message.parts) && message.parts.every(isRecord);
  return typeof answerId === "string" && /^[\w-]{1,64}$/.test(answerId) && typeof message.id === "string" && hasParts;
}

export const agentNameOf = (answerId: string): string => `answer ${answerId}`;
export const stopEventOf = (answerId: string): string => `chat:stop:${answerId}`;

/** Writes the answer's last chunk. */
export const endStepOf = (answerId: string): string => `${agentNameOf(answerId)}[end]`;

/** The answer that a step belongs to, if any. */
export const answerIdOf = (stepName: string): string | undefined => /^answer ([\w-]+)\[/.exec(stepName)?.[1];

/** Removes the exchange of this message and those after it, and returns them. */
export function cutBack<Item extends Pick<Exchange, "message">>(exchanges: Item[], messageId: string): Item[] {
  const at = exchanges.findLastIndex(({ message }) => message.id === messageId);
  return at === -1 ? [] : exchanges.splice(at);
}
