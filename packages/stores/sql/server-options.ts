import { quote, refusal, type WorkflowError } from "../../core/errors.ts";
import { checkCount } from "../../core/limits.ts";
import type { StoreOptions } from "../../core/store/contract.ts";
import { type Duration, parseDuration, TIMER_MS_MAX } from "../../core/time.ts";
import type { UrlOptions } from "../shared/url.ts";

export type Password = string | (() => string | PromiseLike<string>);

export interface ServerOptions extends StoreOptions, UrlOptions {
  /** Replaces the URL's. A function is asked for each new connection, so it can give a token that rotates. */
  readonly password?: Password | undefined;
  /** The most connections for the store's own calls. `ctx.transaction` may open as many again. Default 10. */
  readonly poolSize?: number;
  /** How long one of the store's own calls waits for an answer, or for a locked run. Default 30 s. */
  readonly timeout?: Duration;
}

export interface ServerSettings {
  readonly poolSize: number;
  /** Of the pool, how many connections may list and count, and how many may wait for locks. The rest stay free. */
  readonly share: number;
  readonly timeoutMs: number;
  readonly password?: Password | undefined;
}

/** After this long, the server ends a transaction of ours whose process has frozen, and so frees the runs it locked. */
export const FROZEN_MS = 10_000;

const COMMON_OPTIONS = ["url", "connectionString", "password", "ssl", "poolSize", "timeout", "limits", "clock"];

/** `more` names the options of this kind of store. */
export function serverSettings(options: ServerOptions, more: readonly string[] = []): ServerSettings {
  const known = [...COMMON_OPTIONS, ...more];
  const unknown = Object.keys(options).find((name) => !known.includes(name));
  if (unknown !== undefined) {
    throw refusal("bad-request", `The store has no option ${quote(unknown)}. Use ${known.join(", ")}.`);
  }
  const poolSize = checkCount(options.poolSize ?? 10, "poolSize", 3);
  const timeoutMs = Math.min(parseDuration(options.timeout ?? "30s", "timeout"), TIMER_MS_MAX);
  if (timeoutMs === 0) throw refusal("bad-request", `The timeout is 0. Pass a duration such as "30s".`);
  const { password } = options;
  if (!["undefined", "string", "function"].includes(typeof password)) {
    throw refusal("bad-request", "The password is not text. Pass text, or a function that gives it.");
  }
  return { poolSize, share: Math.max(1, Math.floor(poolSize / 4)), timeoutMs, password };
}

const REMEDIES: readonly (readonly [reason: RegExp, remedy: string])[] = [
  [/password function/, "Check where it gets the password from."],
  [/is full|disk full|no space/i, "Make room on the server's disk."],
  [/too many (clients|connections)|connection slots/i, "Lower poolSize, or let the server take more connections."],
  [/read-only/i, "Connect to the primary, as a user who may write."],
  [/deadlock|serializ|lock.*timeout/i, "Try again."],
];

export function unavailableError(where: string, reason: string, cause?: unknown): WorkflowError {
  const remedy =
    REMEDIES.find(([pattern]) => pattern.test(reason))?.[1] ??
    "Check that the server is up and can be reached, then try again.";
  return refusal("store-unavailable", `${where} is unavailable: ${reason}. ${remedy}`, cause);
}

export type Cause = Readonly<Record<string, unknown>>;

const CAUSES_MAX = 10;

/** An error and those inside it, outermost first. Prisma keeps its driver's under `meta`. */
export function causesOf(error: unknown): Cause[] {
  const causes: Cause[] = [];
  for (let next = error; typeof next === "object" && next !== null && causes.length < CAUSES_MAX; ) {
    const { cause, meta, errors } = next as { cause?: unknown; meta?: Cause; errors?: unknown[] };
    causes.push(next as Cause);
    next = cause ?? meta?.driverAdapterError ?? errors?.[0];
  }
  return causes;
}

/** Node reports a refusal at each of a host's addresses in one error, which has no message of its own. */
export function reasonOf(error: unknown): string {
  if (error instanceof AggregateError && error.errors.length > 0) return reasonOf(error.errors[0]);
  return (error instanceof Error ? error.message : String(error)).replace(/\.$/, "");
}
