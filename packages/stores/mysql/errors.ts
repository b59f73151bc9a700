import { refusal, WorkflowError } from "../../core/errors.ts";
import { reasonOf, unavailableError } from "../sql/server-options.ts";

export const DUPLICATE = 1062;
export const NO_SUCH_DATABASE = 1049;
const LOCK_WAIT = 1205;
const DEADLOCK = 1213;
const CHANGED_SINCE_READ = 1020;

const NO_ACCESS = [1045, 1251, 1698];
const NO_RIGHT = [1044, 1142, 1143, 1227];
/** Full disks, want of memory or connections, shutdowns, killed sessions, and a primary that became a replica. */
const PASSING = [3, 1021, 1030, 1037, 1040, 1041, 1053, 1114, 1152, 1180, 1203, 1226, 1290, 1317, 1836, 1927, 4031];

interface DriverError {
  readonly code?: string;
  readonly errno?: number;
  readonly sqlState?: string;
  readonly fatal?: boolean;
  readonly cause?: unknown;
}

/** The server's error number, also from inside a query builder's error or ours. */
export function errnoOf(error: unknown): number {
  const { errno, cause } = (error ?? {}) as DriverError;
  return errno ?? (cause as DriverError | undefined)?.errno ?? 0;
}

export const stateOf = (error: unknown): string => (error as DriverError | undefined)?.sqlState ?? "";

/** Another transaction was in the way. */
export const isContention = (error: unknown): boolean =>
  [LOCK_WAIT, DEADLOCK, CHANGED_SINCE_READ].includes(errnoOf(error));

export function mayPass(error: unknown): boolean {
  const { sqlState, fatal } = (error ?? {}) as DriverError;
  if (isContention(error) || PASSING.includes(errnoOf(error))) return true;
  return sqlState ? sqlState.startsWith("08") : fatal === true;
}

/** mysql2 puts the whole statement on its errors, and ours hold users' data. */
function withoutStatement(error: unknown): unknown {
  if (error instanceof Error) Reflect.deleteProperty(error, "sql");
  return error;
}

/** The driver's own refusals, which trying again cannot change. */
const NEEDS: Readonly<Record<string, string>> = {
  HANDSHAKE_NO_SSL_SUPPORT: "offers no secure connection. Turn TLS on there, or do not ask for it.",
  PUBLIC_KEY_RETRIEVAL_NOT_ALLOWED:
    "cannot be sent the password safely without TLS. Pass the ssl option, or on a network that you trust, " +
    "add ?allowPublicKeyRetrieval=true to the URL.",
};

function remedyFor(errno: number): string {
  if (NO_ACCESS.includes(errno)) return "Check the user and the password in the URL.";
  if (NO_RIGHT.includes(errno)) return "Grant that right to the URL's user.";
  return errno === NO_SUCH_DATABASE ? "Create the database, or correct the URL." : "";
}

/** For the store's own statements. */
export function explain(error: unknown, where: string): WorkflowError {
  if (error instanceof WorkflowError) return error;
  const needs = NEEDS[String((error as DriverError | undefined)?.code)];
  if (needs) return refusal("store-refused", `${where} ${needs}`, error);
  const remedy = remedyFor(errnoOf(error));
  const cause = withoutStatement(error);
  if (remedy === "" && (mayPass(error) || errnoOf(error) <= 0)) return unavailableError(where, reasonOf(error), cause);
  return refusal("store-refused", `${where} refused: ${reasonOf(error)}. ${remedy}`.trim(), cause);
}
