import { isSqlError } from "effect/sql/SqlError";
import { refusal, WorkflowError } from "../../core/errors.ts";
import { isNetworkError } from "../sql/credentials.ts";
import { type Cause, causesOf, reasonOf, unavailableError } from "../sql/server-options.ts";

/** The server's or the socket's own error, from inside the driver's. */
export function rootOf(error: unknown): unknown {
  return isSqlError(error) ? (error.reason.cause ?? error) : error;
}

/** The SQLSTATE, if the server gave one. */
export function stateOf(error: unknown): string {
  const root = rootOf(error) as { readonly severity?: unknown; readonly code?: unknown } | undefined;
  return root?.severity !== undefined && typeof root.code === "string" ? root.code : "";
}

/** A lock timeout, a serialization failure or a deadlock: the statement wrote nothing. */
export const isContention = (error: unknown): boolean => /^(55P03|40001|40P01)$/.test(stateOf(error));

/** How the drivers say that a connection is gone, or was not to be had, without a code of the system's. */
const HUNG_UP =
  /connection (terminated|closed|timed out|was lost)|socket disconnected|not queryable|timeout expired|timeout exceeded when trying to connect|CONNECTION_(CLOSED|ENDED|DESTROYED)|CONNECT_TIMEOUT|DatabaseNotReachable|ConnectionClosed|SocketTimeout/i;

export const isHungUp = (error: unknown): boolean =>
  isNetworkError(error) || causesOf(error).some(({ message, severity }) => !severity && HUNG_UP.test(String(message)));

/** 08P01 is a statement that the server could not read, and also any trouble of a pooler's, which names no routine. */
const isPoolersTrouble = (state: unknown, { routine, message }: Cause) =>
  state === "08P01" && routine === undefined && !/bind message|SSL|authentication/.test(String(message));

/**
 * The server's error for a user's statement that another try may well not meet: a deadlock, a serialization failure,
 * a shutdown, too many connections, a full disk or a session that was ended for its silence.
 */
export const passingCauseOf = (error: unknown): Cause | undefined =>
  causesOf(error).find((cause) => {
    const state = cause.originalCode ?? cause.code;
    return /^(40001|40P01|57P0[1235]|53[13]00|25P03|P2034)$/.test(String(state)) || isPoolersTrouble(state, cause);
  });

/** For the store's own statements, also a want of memory, a failing disk, or a primary that became a standby. */
export function mayPass(error: unknown): boolean {
  const [root, state] = [rootOf(error), stateOf(error)];
  if (state !== "") return /^(080|53[02]00|580|25P04|25006)/.test(state) || passingCauseOf(root) !== undefined;
  const wasConnected =
    isSqlError(error) && error.reason._tag === "ConnectionError" && error.reason.operation !== "connect";
  return wasConnected || isHungUp(root);
}

const REMEDIES: readonly (readonly [state: RegExp, remedy: string])[] = [
  [/^3D000$/, "Create the database, or correct the URL."],
  [/^42501$/, "Grant that right to the URL's user."],
  [/^(3F000|42883|42P01)$/, "The store's tables were changed or dropped while it was open."],
];

/** For the store's own statements. */
export function explain(error: unknown, where: string): WorkflowError {
  const root = rootOf(error);
  if (root instanceof WorkflowError) return root;
  const state = stateOf(error);
  const reason = reasonOf(root);
  if (mayPass(error) || /^(55P03|55006|57014)/.test(state)) return unavailableError(where, reason, root);
  if (state.startsWith("28") || (isSqlError(error) && error.reason._tag === "AuthenticationError")) {
    return refusal("store-refused", `${where} refused: ${reason}. Check the user and the password in the URL.`, root);
  }
  const remedy = REMEDIES.find(([pattern]) => pattern.test(state))?.[1] ?? "";
  return refusal("store-refused", `${where} refused: ${reason}. ${remedy}`.trim(), root);
}

/** For an explained error: a bad value, a broken constraint or a limit, which one call of a group may have caused. */
export const isCallersFault = (error: unknown): boolean =>
  error instanceof WorkflowError && /^(22|23|54|P0|XX)/.test(stateOf(error.cause));
