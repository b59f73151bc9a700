import { refusal, WorkflowError } from "../../core/errors.ts";
import { isNetworkError } from "../sql/credentials.ts";
import { type Cause, causesOf, reasonOf, unavailableError } from "../sql/server-options.ts";

export const DUPLICATE = 1062;
export const NO_SUCH_DATABASE = 1049;
const LOCK_WAIT = 1205;
const DEADLOCK = 1213;
const CHANGED_SINCE_READ = 1020;

const NO_SUCH_DEFINER = 1449;
const NO_ACCESS = [1045, 1251, 1698];
const NO_RIGHT = [1044, 1142, 1143, 1227];
/** InnoDB says that the table is full. */
const FULL_DISK = [3, 1021, 1030, 1114];
/** Also too many connections, a shutdown, a session that was ended, and a primary that became a replica. */
const PASSING = [...FULL_DISK, 1040, 1053, 1152, 1180, 1203, 1836, 1927, 4031];
const OPTION_PREVENTS = 1290;
/** A want of memory, a quota or an interruption. A user's statement may be the cause of these. */
const PASSING_FOR_THE_STORE = [1037, 1041, 1158, 1159, 1160, 1161, 1226, 1317];

const numberOf = ({ errno, originalCode }: Cause): number => Number(errno ?? originalCode) || 0;

/** The server's error number, also from inside a query builder's error or ours. */
export const errnoOf = (error: unknown): number => causesOf(error).map(numberOf).find(Boolean) ?? 0;

export const stateOf = (error: unknown): string => (error as { sqlState?: string } | undefined)?.sqlState ?? "";

/** Another transaction was in the way. */
export const isContention = (error: unknown): boolean =>
  [LOCK_WAIT, DEADLOCK, CHANGED_SINCE_READ].includes(errnoOf(error));

/** The server's error for a user's statement that another try may well not meet. */
export const passingCauseOf = (error: unknown): Cause | undefined =>
  causesOf(error).findLast(
    (cause) =>
      isContention(cause) ||
      PASSING.includes(numberOf(cause)) ||
      (numberOf(cause) === OPTION_PREVENTS && /read-only/.test(String(cause.message))),
  );

const HUNG_UP = /PROTOCOL_CONNECTION_LOST|connection is in closed state|socket disconnected|socket has been ended/;

export const isHungUp = (error: unknown): boolean =>
  isNetworkError(error) ||
  causesOf(error).some(({ code, message }) => HUNG_UP.test(`${String(code)} ${String(message)}`));

/** For the store's own statements. */
export const mayPass = (error: unknown): boolean =>
  passingCauseOf(error) !== undefined || PASSING_FOR_THE_STORE.includes(errnoOf(error)) || isHungUp(error);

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

function remedyFor(error: unknown): string {
  const errno = errnoOf(error);
  if (errno <= 0 && /certificate/i.test(reasonOf(error))) {
    return "If the server is the right one, give its authority's certificate as ssl-ca=FILE or ssl: { ca }.";
  }
  if (errno === NO_SUCH_DEFINER || (NO_RIGHT.includes(errno) && /TRIGGER/.test(reasonOf(error)))) {
    return (
      "The user who made the triggers dacapo_count_* is gone or has lost a right. " +
      "Restore that user, or drop the triggers and delete the row totals from dacapo_additions."
    );
  }
  if (NO_ACCESS.includes(errno)) return "Check the user and the password in the URL.";
  if (NO_RIGHT.includes(errno)) return "Grant that right to the URL's user.";
  return errno === NO_SUCH_DATABASE ? "Create the database, or correct the URL." : "";
}

/** For the store's own statements. */
export function explain(error: unknown, where: string): WorkflowError {
  if (error instanceof WorkflowError) return error;
  const needs = NEEDS[String((error as Cause | undefined)?.code)];
  if (needs) return refusal("store-refused", `${where} ${needs}`, error);
  const remedy = remedyFor(error);
  const cause = withoutStatement(error);
  if (remedy === "" && mayPass(error)) return unavailableError(where, reasonOf(error), cause);
  return refusal("store-refused", `${where} refused: ${reasonOf(error)}. ${remedy}`.trim(), cause);
}
