import { messageOf, refusal, show, type WorkflowError } from "../../core/errors.ts";

// The parts of a Nucleus client that dacapo calls. Anything of the same shape will do.

export interface StreamsLike {
  /** Returns the entry's id, which begins with its time in epoch milliseconds. */
  xadd(stream: string, fields: Record<string, string>): Promise<string>;
  /** The first `count` entries from `startMs` to `endMs`, both included. */
  xrange(
    stream: string,
    startMs: number,
    endMs: number,
    count: number,
  ): Promise<readonly { readonly id: string; readonly fields: Readonly<Record<string, unknown>> }[]>;
}

export interface KVLike {
  /** `ttl` is in seconds. */
  setNX(key: string, value: string, options?: { ttl?: number }): Promise<boolean>;
  cdel(key: string, expected: string): Promise<boolean>;
  cexpire(key: string, expected: string, seconds: number): Promise<boolean>;
}

export interface DocumentLike {
  insert(collection: string, document: Record<string, unknown>): Promise<number>;
  /** Matches by equality. */
  find(collection: string, filter: Record<string, unknown>): Promise<readonly Record<string, unknown>[]>;
  /** Merges `patch` into each match, and returns how many there were. */
  update(collection: string, filter: Record<string, unknown>, patch: Record<string, unknown>): Promise<number>;
}

export function checkClient(client: unknown, methods: readonly string[], user: string, example: string): void {
  const missing = methods.find((method) => typeof Reflect.get(Object(client), method) !== "function");
  if (missing === undefined) return;
  throw refusal("bad-request", `${user} was given ${show(client)}, which has no method ${missing}. Pass ${example}.`);
}

/** Node's codes for the network, and SQLSTATE's classes for connections, conflicts, resources and shutdowns. */
const PASSING_CODE = /^(E(CONN\w+|PIPE|TIMEDOUT|HOST\w+|NET\w+|AI_AGAIN|NOTFOUND)|(08|40|53|57)\w{3})$/;
const PASSING_WORDS =
  /connect|socket|fetch failed|time.?out|timed out|unavailable|try again|retries|loading|\b(429|50[234])\b/i;

function mayPass(error: unknown): boolean {
  const { code, name = "Error", message, status } = Object(error) as Record<string, unknown>;
  // An error of no kind and with no code is the client's plain one, which the contract has tried again.
  if (name === "Error" && code === undefined && status === undefined) return true;
  return PASSING_CODE.test(String(code)) || PASSING_WORDS.test([name, code, status, message].join(" "));
}

export function clientError(error: unknown): WorkflowError {
  const [kind, verdict] = mayPass(error)
    ? (["store-unavailable", "is not available"] as const)
    : (["store-refused", "refused"] as const);
  return refusal(kind, `Nucleus ${verdict}: ${messageOf(error)}. Check its client.`, error);
}
