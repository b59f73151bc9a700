import { quote, refusal, type WorkflowError } from "../../core/errors.ts";
import type { Commit, CommitResult, SqlClient, SqlTransaction, TransactTerms } from "../../core/store/contract.ts";
import { TIMER_MS_MAX } from "../../core/time.ts";
import { FROZEN_MS } from "./server-options.ts";
import type { Answer, Write } from "../../core/store/writes.ts";
import type { CommitAnswer } from "../shared/backend.ts";

export interface Rows {
  readonly rows: unknown[];
  readonly rowCount: number;
}

/** What is done to a run inside a step's transaction. */
export type RunWrite = Extract<Write, { kind: "commit" | "renew" }>;

export interface InsideTransaction {
  write(write: RunWrite): Promise<Answer>;
  /** Shows a server that this process is not frozen. */
  ping?(): Promise<unknown>;
}

/** On a connection of the store's. Its errors are as the contract's `transact` gives them. */
export interface OpenTransaction extends InsideTransaction {
  query(text: string, params: readonly unknown[], rowMode: "array" | undefined): Promise<Rows>;
  commit(): Promise<void>;
  /** Rolls back unless it has committed, and frees the connection. It waits for no statement, and never rejects. */
  end(): Promise<void>;
}

/** On a connection of the application's. Its errors are that client's. */
export interface JoinedTransaction extends InsideTransaction {
  /** False if it has been committed or rolled back since it was joined, or never was a transaction. */
  isOpen(): Promise<boolean>;
  /** Frees its locks while the body still runs. Nothing that the body goes on to send may be kept. */
  cut(): Promise<unknown>;
  /** Undoes what was set on the connection. */
  leave?(): Promise<unknown>;
}

/** One kind of database. It is to end a transaction whose process has been silent for `silentMs`. */
export interface Transactions {
  begin(silentMs: number, locksRun: boolean): Promise<OpenTransaction>;
  join(client: SqlClient, silentMs: number): Promise<JoinedTransaction>;
  /** Where transactions take turns within the process. It gives the function that ends the turn. */
  takeTurn?(): Promise<() => void>;
  /** The 503 for an error of the application's client that is known to pass, through its causes. */
  outageOf(error: unknown): WorkflowError | undefined;
  /** Likewise, but only for one that the database itself gave, such as a deadlock. */
  conflictOf(error: unknown): WorkflowError | undefined;
  close(): Promise<void>;
}

/** A step cannot return a BigInt, and `count(*)` is one. */
export const exactNumber = (whole: string | bigint): number | string =>
  Number.isSafeInteger(Number(whole)) ? Number(whole) : String(whole);

const LEADING_COMMENTS = /^(?:[\s;]|(?:--|#)[^\n]*|\/\*[\s\S]*?\*\/)*/;
const ENDS_TRANSACTION =
  /^(?:begin|start\s+transaction|commit|end|abort|prepare\s+transaction|rollback(?!\s+(?:(?:work|transaction)\s+)?to\b))\b/i;
/** An isolation level must be set before anything is read. */
const READS_NOTHING = /^(?:set|show)\b/i;

export const withoutLeadingComments = (text: string): string => text.replace(LEADING_COMMENTS, "");

const endedError = () => refusal("bad-request", "This transaction has ended. Await every tx.query inside its body.");
export const ignore = (): void => {};

export const silentMsOf = (terms?: TransactTerms): number =>
  Math.min(Math.max(terms?.leaseMs ?? 0, FROZEN_MS), TIMER_MS_MAX);

export function untilAborted<Value>(promise: Promise<Value>, signal: AbortSignal | undefined): Promise<Value> {
  if (!signal) return promise;
  return new Promise((resolve, reject) => {
    const abort = () => reject(signal.reason);
    if (signal.aborted) abort();
    signal.addEventListener("abort", abort);
    promise.then(resolve, reject).finally(() => signal.removeEventListener("abort", abort));
  });
}

/** Returns the function that ends the pings. A failed one shows in the next statement. */
export function keepAlive(ping: () => Promise<unknown> | undefined, silentMs: number): () => void {
  let isStopped = false;
  const timer = setTimeout(async () => {
    await ping()?.catch(ignore);
    if (!isStopped) timer.refresh();
  }, silentMs / 4).unref();
  return () => {
    isStopped = true;
    clearTimeout(timer);
  };
}

/** Renewing is a write to the run's row, which locks it. */
export const renewal = ({ runId, token, leaseMs }: TransactTerms): RunWrite => ({
  kind: "renew",
  request: { runId, token, leaseMs },
});

export async function record(inside: InsideTransaction, commit: Commit, terms?: TransactTerms): Promise<CommitResult> {
  // The lock has kept the claim's own renewals waiting.
  if (terms?.locksRun) await inside.write(renewal(terms));
  const answer = (await inside.write({ kind: "commit", request: commit })) as CommitAnswer;
  // Something else holds this place in the log, and the writes that went with it are in already.
  return answer.repeated ? { outcome: "fenced" } : answer;
}

function checkQuery(text: unknown, params: unknown, options: unknown): void {
  if (typeof text !== "string" || !Array.isArray(params)) {
    throw refusal("bad-request", "tx.query takes the statement as text, and its parameters as an array.");
  }
  const isKnown = ([name, value]: [string, unknown]) =>
    name === "rowMode" && (value === "array" || value === undefined);
  if (!Object.entries(options ?? {}).every(isKnown)) {
    throw refusal("bad-request", `tx.query takes one option. Pass { rowMode: "array" }, or none.`);
  }
  if (ENDS_TRANSACTION.test(withoutLeadingComments(text))) {
    const remedy = "Return to commit, or throw to roll back.";
    throw refusal("bad-request", `${quote(text)} would part the writes from the step's record. ${remedy}`);
  }
}

/** The contract's `transact`. */
export async function transact(
  database: Transactions,
  work: (tx: SqlTransaction) => Promise<Commit>,
  terms?: TransactTerms,
): Promise<CommitResult> {
  const beginning = database.begin(silentMsOf(terms), terms?.locksRun ?? false);
  const open = await untilAborted(beginning, terms?.signal).catch((error: unknown) => {
    beginning.then((late) => late.end(), ignore);
    throw error;
  });
  let phase: "body" | "record" | "over" = "body";
  let toLock = terms?.locksRun ? terms : undefined;
  // Statements run in the order of their calls, and those that the body did not await still precede the end.
  let last: Promise<unknown> = Promise.resolve();

  function inOrder<Result>(statement: () => Promise<Result> | Result): Promise<Result> {
    const result = last.then(() => (phase === "over" ? Promise.reject(endedError()) : statement()));
    last = result.catch(ignore);
    return result;
  }

  function lockRun(): void {
    const lease = toLock;
    toLock = undefined;
    // If it fails, so does the next statement or the record.
    if (lease) inOrder(() => open.write(renewal(lease))).catch(ignore);
  }

  const query: SqlTransaction["query"] = async (text, params = [], options) => {
    if (phase !== "body") throw endedError();
    checkQuery(text, params, options);
    if (!READS_NOTHING.test(withoutLeadingComments(text))) lockRun();
    return inOrder(() => open.query(text, params, options?.rowMode)) as never;
  };

  async function workAndRecord(): Promise<CommitResult> {
    const commit = await work({ query });
    if (phase === "body") phase = "record";
    return inOrder(() => record(open, commit, terms));
  }

  const stopPings = keepAlive(() => inOrder(() => open.ping?.()), silentMsOf(terms));
  try {
    const answer = await untilAborted(workAndRecord(), terms?.signal);
    // An abort no longer counts: a COMMIT that is cut off leaves its outcome unknown.
    if (answer.outcome === "committed") await inOrder(() => open.commit());
    return answer;
  } finally {
    phase = "over";
    stopPings();
    await open.end();
  }
}
