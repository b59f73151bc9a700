import { isProblem, quote } from "../../core/errors.ts";
import { acceptResult, type Decided, recordResult } from "../../core/machine/attempts.ts";
import { is, type Operation, type Work } from "../../core/machine/operation.ts";
import type { Commit, CommitResult, SqlFeatures, SqlTransaction } from "../../core/store/contract.ts";
import type { Encoded } from "../../core/values/json.ts";
import { Attempt, type AttemptEnd } from "./attempt.ts";
import { ClaimLost } from "./claim.ts";
import { isTransient } from "../process/retry-transient.ts";
import { needsSql } from "../verbs/store.ts";
import type { Writer } from "./writer.ts";

type Failure = Exclude<AttemptEnd, { result: Encoded }>;
type Verdict = Failure | { readonly decided: Decided | undefined } | "undone";

/** Carries the body's own failure out through the store's rollback. */
class Rollback extends Error {
  readonly failure: Failure;

  constructor(failure: Failure) {
    super("The transaction's body failed.");
    this.failure = failure;
  }
}

/** The pass is leaving, so the body's work is rolled back and nothing is recorded. */
class Abandoned extends Error {}

/**
 * Runs `ctx.transaction`, with an empty journal. The step's record takes the log's next place, so the pass settles
 * nothing else meanwhile. Returns the settlement, if the code is to hear of it now.
 */
export async function runTransaction(
  writer: Writer,
  operation: Operation<Work>,
  onAttempt: (attempt: Attempt) => void,
): Promise<Decided | undefined> {
  const { claim, machine } = writer;
  const { sql } = claim.store;
  const verdict = sql
    ? await claim.ask(() => tryOnce(writer, sql, operation, onAttempt))
    : { error: needsSql(`ctx.transaction(${quote(operation.name)})`), isRetryable: false };
  if (verdict === "undone") return void machine.ready.push(operation);
  if ("decided" in verdict) return verdict.decided;
  machine.running.add(operation);
  machine.report({ operation, at: claim.now(), ...verdict });
  return undefined;
}

async function tryOnce(
  writer: Writer,
  sql: SqlFeatures,
  operation: Operation<Work>,
  onAttempt: (attempt: Attempt) => void,
): Promise<Verdict> {
  const { claim, machine } = writer;
  const { journal } = machine;
  if (claim.isLost) throw new ClaimLost();
  let sent: { commit: Commit; result: Encoded; seq: number } | undefined;
  let outage: unknown;

  const work = async (tx: SqlTransaction): Promise<Commit> => {
    const query: SqlTransaction["query"] = (text, params) =>
      tx.query<never>(text, params).catch((error: unknown) => {
        if (isProblem(error, "store-unavailable")) outage ??= error;
        throw error;
      });
    const end = await new Promise<AttemptEnd>((resolve, reject) => {
      const attempt = new Attempt(writer, operation, resolve);
      onAttempt(attempt);
      attempt.onAbandon = () => reject(new Abandoned());
      void attempt.run(() => operation.request.transaction?.({ query }));
    });
    // A lost connection or a deadlock is not the step's failure, even if the body caught it.
    if (outage) throw outage;
    if ("error" in end) throw new Rollback(end);
    const seq = recordResult(machine, operation, end.result);
    const batch = journal.nextBatch(true);
    // Winning closes the waits that it races, which must not take an answer whose sender was told that it won.
    const racesWait = operation.rivals?.flat().some((rival) => is(rival, "wait") && rival.state === "open");
    const commit = claim.toCommit(
      racesWait
        ? { batch, patch: { waits: "", waitNames: [], strikes: 0 }, ifInboxLength: machine.mailbox.length }
        : { batch, patch: writer.patch(batch) },
    );
    sent = { commit, result: end.result, seq };
    return commit;
  };

  let answer: CommitResult;
  try {
    answer = await sql.transact(work);
  } catch (error) {
    const applied = sent && isTransient(error) ? await findOut(writer, sent.commit) : undefined;
    if (applied) answer = applied;
    else {
      if (sent) journal.retract();
      if (error instanceof Rollback) return error.failure;
      if (error instanceof Abandoned) return "undone";
      if (isProblem(error, "validation")) return { error, isRetryable: true };
      throw error;
    }
  }
  const { commit, result, seq } = sent as NonNullable<typeof sent>;
  if (!claim.absorb(commit, answer)) {
    journal.retract();
    return "undone";
  }
  writer.confirm(commit);
  return { decided: acceptResult(machine, operation, result, seq) };
}

/** After a lost answer to COMMIT. An empty commit waits for the row's lock, and then shows where the log ends. */
async function findOut({ claim }: Writer, commit: Commit): Promise<CommitResult | undefined> {
  const probe = (position: number) => claim.ask(() => claim.store.commit({ ...claim.toCommit({}), position }));
  try {
    if ((await probe(commit.position)).outcome === "committed") return undefined;
    return await probe(commit.position + commit.count);
  } catch (error) {
    // With the outcome unknown, the body must not run again under this claim.
    claim.lose();
    throw error;
  }
}
