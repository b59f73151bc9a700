import type { ModelMessage } from "ai";
import { isRecord, toJsonText } from "../json.ts";

/** A conversation as one JSON text a message, which no tool, provider or caller can change. */
export type Transcript = readonly string[];

/** A finished agent's conversation, which a later agent of the same run may continue. */
export interface Earlier {
  readonly id: string;
  readonly transcript: Transcript;
}

/** A prompt as it is stored. A chat passes its whole history each time, so the part already in the log is named. */
export interface Opening {
  readonly continues?: { readonly id: string; readonly length: number };
  readonly messages: readonly ModelMessage[];
}

export const textsOf = (prompt: string | readonly ModelMessage[]): Transcript =>
  (typeof prompt === "string" ? [{ role: "user", content: prompt }] : prompt).map(toJsonText);

export function openingOf(texts: Transcript, candidates: readonly Earlier[]): Opening {
  let continues: Opening["continues"];
  for (const { id, transcript } of candidates) {
    let length = 0;
    while (length < texts.length && texts[length] === transcript[length]) length++;
    if (length > (continues?.length ?? 0)) continues = { id, length };
  }
  return { continues, messages: texts.slice(continues?.length).map((text) => JSON.parse(text) as ModelMessage) };
}

export function transcriptOf({ continues, messages }: Opening, find: (id: string) => Transcript): string[] {
  return [...(continues ? find(continues.id).slice(0, continues.length) : []), ...messages.map(toJsonText)];
}

/** A changed conversation: new messages, and half-open ranges of those that it had before. */
export type Rewrite = readonly (ModelMessage | readonly [from: number, to: number])[];

/** Undefined if nothing changed. */
export function rewriteOf(before: Transcript, after: Transcript): Rewrite | undefined {
  if (before.length === after.length && before.every((text, at) => text === after[at])) return undefined;
  const places = new Map(before.map((text, at) => [text, at]));
  const pieces: (ModelMessage | [number, number])[] = [];
  for (const text of after) {
    const [last, at] = [pieces.at(-1), places.get(text)];
    if (Array.isArray(last) && before[last[1]] === text) last[1]++;
    else pieces.push(at === undefined ? (JSON.parse(text) as ModelMessage) : [at, at + 1]);
  }
  return pieces;
}

export const rewritten = (before: Transcript, rewrite: Rewrite): string[] =>
  rewrite.flatMap((piece) => ("role" in piece ? toJsonText(piece) : before.slice(...piece)));

/** The SDK takes bytes as base64 text and a bare URL as text, but a tagged URL only as an object. */
function reviveUrls(parts: unknown): void {
  if (!Array.isArray(parts)) return;
  for (const part of parts.filter(isRecord)) {
    const { data, output } = part;
    if (isRecord(data) && data.type === "url" && typeof data.url === "string")
      data.url = URL.parse(data.url) ?? data.url;
    if (isRecord(output) && output.type === "content") reviveUrls(output.value);
  }
}

/** A fresh copy. */
export function messagesOf(transcript: Transcript): ModelMessage[] {
  return transcript.map((text) => {
    const message = JSON.parse(text) as ModelMessage;
    reviveUrls(message?.content);
    return message;
  });
}
