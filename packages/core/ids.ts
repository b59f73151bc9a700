import { createHash } from "node:crypto";
import { quote, refusal } from "./errors.ts";
import { checkId } from "./limits.ts";
import type { ExternalEvent } from "./log/events.ts";
import { INTERNAL_PREFIX } from "./store/contract.ts";

const sha256 = (text: string) => createHash("sha256").update(text).digest("hex");

/** A version 8 UUID from SHA-256 of the parts as a JSON array: the form that payment APIs accept as a key. */
export function deriveUuid(...parts: readonly (string | number)[]): string {
  const hex = sha256(JSON.stringify(parts));
  return `${hex.slice(0, 8)}-${hex.slice(8, 12)}-8${hex.slice(13, 16)}-8${hex.slice(17, 20)}-${hex.slice(20, 32)}`;
}

const PLAIN_ID_CHARS_MAX = 100;

// Inbox ids, which make an append idempotent. Each sender has a prefix, so that users' ids collide with none of ours.

export const deliveryInboxId = (id: string): string => (id.length > PLAIN_ID_CHARS_MAX ? `h:${sha256(id)}` : `u:${id}`);
export const childInboxId = (nonce: string, finalSeq: number): string => `c:${nonce}:${finalSeq}`;
export const cancelInboxId = (force: boolean): string => (force ? "force" : "cancel");
export const uniqueInboxId = (unique: string): string => `a:${unique}`;

/** The id that an event of an exported history needs in its new store, for repeats to be recognised there too. */
export function inboxIdOf(event: ExternalEvent): string {
  if (event.type === "event-received" && event.data.id !== undefined) return deliveryInboxId(event.data.id);
  if (event.type === "child-finished") return childInboxId(event.data.nonce, event.data.finalSeq);
  if (event.type === "cancel-requested") return cancelInboxId(event.data.force === true);
  return uniqueInboxId(String(event.seq));
}

/** For an id, key or name that the application chooses. */
export function checkOwnId(value: unknown, what: string): string {
  const id = checkId(value, what);
  if (!id.startsWith(INTERNAL_PREFIX)) return id;
  throw refusal(
    "bad-request",
    `The ${what} ${quote(id)} begins with "${INTERNAL_PREFIX}", which is reserved. Choose another.`,
  );
}

/** An id or key of dacapo's own, of one length whatever the parts. */
export const internalId = (kind: string, ...parts: readonly (string | number)[]): string =>
  `${INTERNAL_PREFIX}${kind}:${deriveUuid(...parts)}`;
