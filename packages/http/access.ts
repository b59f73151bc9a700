import { createHash, timingSafeEqual } from "node:crypto";
import { refusal } from "../core/errors.ts";

/** One thing that a request asks to do. `read` covers a run, its history and its stream. */
export interface Access {
  readonly action: "list" | "read" | "start" | "deliver" | "cancel" | "retry";
  /** Absent for `list` and `start`, and for a delivery to a key that no run holds. */
  readonly runId?: string;
  /** Of a delivery by key. */
  readonly key?: string;
  /** Present when the delivery decides this approval. */
  readonly approvalId?: string;
  /** Present when the request pauses, resumes or triggers this schedule. */
  readonly scheduleId?: string;
}

/** `true` or `{ by }` allows the request, and `by` is recorded with what it delivers. Anything else refuses it. */
export type Verdict = boolean | { readonly by: string };

/** The request is a copy, so its body may be read. */
export type Authorize = (request: Request, access: Access) => Verdict | PromiseLike<Verdict>;

const digest = (text: string) => createHash("sha256").update(text).digest();

/** A function that throws unless a request carries `token`. No message repeats a token. */
export function tokenCheck(token: unknown): (request: Request) => void {
  if (typeof token !== "string" || !/^[\x21-\x7e]+$/.test(token)) {
    throw refusal(
      "bad-request",
      'The token must be printable ASCII, not empty and with no spaces. "openssl rand -hex 32" makes one.',
    );
  }
  const expected = digest(token);
  return (request) => {
    const given = /^bearer +(\S+)$/i.exec(request.headers.get("authorization") ?? "")?.[1];
    if (given === undefined) throw refusal("unauthorized", 'A token is needed. Send "Authorization: Bearer TOKEN".');
    if (!timingSafeEqual(digest(given), expected)) {
      throw refusal("unauthorized", "The token is wrong. Send the one that the server was started with.");
    }
  };
}

/** The name that a verdict gives the caller, if any. Throws if it refuses. */
export function callerOf(verdict: unknown, { action }: { readonly action: string }): string | undefined {
  if (verdict === true) return undefined;
  const by = (verdict as { by?: unknown } | null | undefined)?.by;
  if (typeof by === "string" && by !== "") return by;
  throw refusal("forbidden", `This request may not ${action} here. Check its credentials.`);
}
