import { messageOf, refusal, WorkflowError } from "../../core/errors.ts";
import type { Commit, CommitResult, SqlClient, TransactionSource, TransactTerms } from "../../core/store/contract.ts";
import { causesOf } from "./server-options.ts";
import { ignore, keepAlive, record, renewal, silentMsOf, type Transactions, untilAborted } from "./transact.ts";

const misused = (what: string) =>
  refusal(
    "bad-request",
    `The transaction of "using" ${what}. It must begin one, await work(trx, client) once, and commit.`,
  );

/** The contract's `transactUsing`. */
export async function transactUsing<Trx>(
  database: Transactions,
  source: TransactionSource<Trx>,
  work: (trx: Trx) => Promise<Commit>,
  terms: TransactTerms,
): Promise<CommitResult> {
  const { signal } = terms;
  let wasCalled = false;
  // Kept here, because the source may wrap or replace what is thrown through it.
  let answer: CommitResult | undefined;
  let failure: unknown;

  function explained(error: unknown): WorkflowError {
    if (error instanceof WorkflowError) return error;
    // A query builder's own message is the statement and its parameters.
    const reason = messageOf(causesOf(error).findLast(({ message }) => message) ?? error);
    return database.outageOf(error) ?? refusal("validation", `The transaction of "using" failed: ${reason}`, error);
  }
  const ours = <Value>(call: Promise<Value>) => call.catch((error: unknown) => Promise.reject(explained(error)));

  async function inside(trx: Trx, client: SqlClient): Promise<CommitResult> {
    signal.throwIfAborted();
    const joined = await ours(database.join(client, silentMsOf(terms)));
    const stopPings = keepAlive(() => joined.ping?.(), silentMsOf(terms));
    let cutting: Promise<unknown> | undefined;
    const cut = () => {
      stopPings();
      cutting = joined.cut().catch(ignore);
    };
    signal.addEventListener("abort", cut);
    try {
      if (!(await ours(joined.isOpen()))) throw misused("gave a client that is in no transaction");
      if (terms.locksRun) await ours(joined.write(renewal(terms)));
      const commit = await work(trx).catch(async (error: unknown) => {
        // The connection itself is asked whether it is lost, since the body's error may be from another socket.
        const lost = signal.aborted
          ? undefined
          : await joined.ping?.().then(ignore, (failed) => database.outageOf(failed));
        throw lost ?? database.conflictOf(error) ?? error;
      });
      if (!(await ours(joined.isOpen())))
        throw misused("ended before its step was recorded, and its writes may have been kept");
      const result = await ours(record(joined, commit, terms));
      signal.throwIfAborted();
      return result;
    } finally {
      signal.removeEventListener("abort", cut);
      stopPings();
      await cutting;
      await joined.leave?.().catch(ignore);
    }
  }

  async function once(trx: Trx, client: SqlClient): Promise<void> {
    if (wasCalled) throw misused("called work twice");
    wasCalled = true;
    const result = await inside(trx, client).catch((error: unknown) => Promise.reject((failure = error)));
    answer = result;
    if (result.outcome !== "committed")
      throw new Error("The step's record was refused, so its writes are rolled back.");
  }

  const turn = database.takeTurn?.();
  try {
    await untilAborted(Promise.resolve(turn), signal);
    await untilAborted(Promise.resolve(source(once)), signal);
  } catch (error) {
    if (answer && answer.outcome !== "committed") return answer;
    throw signal.reason ?? failure ?? explained(error);
  } finally {
    turn?.then((endTurn) => endTurn(), ignore);
  }
  if (!answer) throw failure ?? misused("ended before work had");
  return answer;
}
