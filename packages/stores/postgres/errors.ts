import { isSqlError } from "effect/sql/SqlError";
import { refusal, WorkflowError } from "../../core/errors.ts";
import { reasonOf, unavailableError } from "../sql/server-options.ts";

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

/** A connection, a shutdown, a want of resources, a rollback by the server, or a primary that became a standby. */
export function mayPass(error: unknown): boolean {
  const state = stateOf(error);
  if (state !== "") return /^(08|40|53|57P|58|25P03|25P04|25006)/.test(state);
  return isSqlError(error) && error.reason._tag === "ConnectionError";
}

const BAD_URL = /^(Invalid .* URL|Unrecognized sslmode|No username)/;

const REMEDIES: readonly (readonly [state: RegExp, remedy: string])[] = [
  [/^3D000$/, "Create the database, or correct the URL."],
  [/^42501$/, "Grant that right to the URL's user."],
  [/^(3F000|42883|42P01)$/, "The store's tables were changed or dropped while it was open."],
];

/** For the store's own statements. */
export function explain(error: unknown, where: string): WorkflowError {
  if (error instanceof WorkflowError) return error;
  const root = rootOf(error);
  const state = stateOf(error);
  const reason = reasonOf(root);
  if (state === "" && BAD_URL.test(reason)) return refusal("bad-request", `${where} has a bad URL: ${reason}.`);
  if (mayPass(error) || /^(55|57)/.test(state)) return unavailableError(where, reason, root);
  if (isSqlError(error) && error.reason._tag === "AuthenticationError") {
    return refusal("store-refused", `${where} refused: ${reason}. Check the user and the password in the URL.`, root);
  }
  const remedy = REMEDIES.find(([pattern]) => pattern.test(state))?.[1] ?? "";
  return refusal("store-refused", `${where} refused: ${reason}. ${remedy}`.trim(), root);
}

/** For an explained error: a bad value, a broken constraint or a limit, which one call of a group may have caused. */
export const isCallersFault = (error: unknown): boolean =>
  error instanceof WorkflowError && /^(22|23|54|P0|XX)/.test(stateOf(error.cause));
