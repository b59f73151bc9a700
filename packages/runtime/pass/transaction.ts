import { isProblem, quote, refusal } from "../../core/errors.ts";
import { acceptResult, type Decided, recordResult } from "../../core/machine/attempts.ts";
import type { Operation, Work } from "../../core/machine/operation.ts";
import type { Commit, CommitResult, SqlFeatures } from "../../core/store/contract.ts";
import type { Encoded } from "../../core/values/json.ts";
import type { Attempt } from "./attempt.ts";
import { ClaimLost } from "./claim.ts";
import { isTransient } from "../process/retry-transient.ts";
import { needsSql } from "../verbs/store.ts";
import { Abandoned, Body, type Failure, Rollback } from "./transaction-body.ts";
import type { Writer } from "./writer.ts";

type Verdict = Failure | { readonly decided: Decided | undefined } | "undone";

/** What one try leaves for the next, which follows an outage or a conflict. */
interface Tries {
  isAbandoned: boolean;
  /** A try was lost at its record, perhaps to a change of the run's row, or after it had outlasted a lease. */
  locksRun: boolean;
}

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
  const tries: Tries = { isAbandoned: false, locksRun: false };
  const verdict = sql
    ? await claim.ask(() => tryOnce(writer, sql, operation, onAttempt, tries))
    : { error: needsSql(`ctx.transaction(${quote(operation.name)})`), isRetryable: false };
  if (verdict === "undone") return void machine.bodies.makeReady(operation);
  if ("decided" in verdict) return verdict.decided;
  machine.bodies.report({ operation, at: claim.now(), ...verdict });
  return undefined;
}

async function tryOnce(
  writer: Writer,
  sql: SqlFeatures,
  operation: Operation<Work>,
  onAttempt: (attempt: Attempt) => void,
  tries: Tries,
): Promise<Verdict> {
  const { claim, machine } = writer;
  const { using } = operation.request;
  if (claim.isLost) throw new ClaimLost();
  if (tries.isAbandoned) return "undone";
  const body = new Body(writer, operation, () => (tries.isAbandoned = true));
  onAttempt(body.attempt);
  const { runId, token } = claim.toCommit({});
  const terms = { runId, token, leaseMs: claim.leaseMs, locksRun: tries.locksRun, signal: body.signal };
  let sent: Recorded | undefined;
  const send = (result: Encoded) => (sent = record(writer, operation, result)).commit;

  let answer: CommitResult | undefined;
  let thrown: unknown;
  try {
    if (!using) answer = await sql.transact((tx) => body.runOn(tx).then(send), terms);
    else if (sql.transactUsing) answer = await sql.transactUsing(using, (trx) => body.runUsing(trx).then(send), terms);
    else
      throw refusal(
        "unsupported",
        `This store cannot run ${quote(operation.name)} in the transaction of "using". Use its own tx.`,
      );
  } catch (error) {
    thrown = error;
  }
  body.close();
  // Only the store's own connection can tell what became of the application's COMMIT, or of one that got no answer.
  const isInDoubt = using
    ? answer?.outcome !== "inbox-grew"
    : !answer && isTransient(thrown) && !(thrown instanceof Abandoned);
  if (sent && isInDoubt) {
    answer = await findOut(writer, sent.commit);
    if (!answer) thrown ??= notCommittedError(operation.name);
  }
  if (sent && answer && claim.absorb(sent.commit, answer)) {
    writer.confirm(sent.commit);
    return { decided: acceptResult(machine, operation, sent.result, sent.seq) };
  }
  if (sent) machine.journal.retract();
  if (answer || thrown instanceof Abandoned) return "undone";
  if (thrown instanceof Rollback) return thrown.failure;
  if (isProblem(thrown, "validation")) return { error: thrown, isRetryable: true };
  if (STEPS_OWN_PROBLEMS.some((kind) => isProblem(thrown, kind))) return { error: thrown, isRetryable: false };
  tries.locksRun ||= sent !== undefined || body.ranForMs >= claim.leaseMs;
  if (!isProblem(thrown, "store-unavailable")) throw thrown;
  // The body itself may be the cause, so whoever hears of this needs its name.
  const detail = `The transaction ${quote(operation.name)} was rolled back. ${thrown.message}`;
  throw refusal("store-unavailable", detail, thrown.cause);
}

const STEPS_OWN_PROBLEMS = ["bad-request", "too-large", "unsupported"] as const;

const notCommittedError = (name: string) =>
  refusal(
    "bad-request",
    `The transaction of "using" ended, and the store has no record of ${quote(name)}. ` +
      "It must be a top-level transaction on the store's database, which commits when work resolves.",
  );

interface Recorded {
  readonly commit: Commit;
  readonly result: Encoded;
  readonly seq: number;
}

function record(writer: Writer, operation: Operation<Work>, result: Encoded): Recorded {
  const { claim, machine } = writer;
  const seq = recordResult(machine, operation, result);
  const batch = machine.journal.nextBatch(true);
  // Winning closes the waits that it races, which must not take an answer whose sender was told that it won.
  const racesWait = machine.waits.mayLoseTo(operation);
  const commit = claim.toCommit(
    racesWait
      ? { batch, patch: { waits: "", waitNames: [], strikes: 0 }, ifInboxLength: machine.mailbox.length }
      : { batch, patch: writer.patch(batch) },
  );
  return { commit, result, seq };
}

/** An empty commit waits for the row's lock, and then shows where the log ends. Undefined if `commit` is not in it. */
async function findOut({ claim }: Writer, commit: Commit): Promise<CommitResult | undefined> {
  const probe = (position: number) => claim.ask(() => claim.store.commit({ ...claim.toCommit({}), position }));
  try {
    const after = await probe(commit.position + commit.count);
    if (after.outcome === "committed") return after;
    const before = await probe(commit.position);
    return before.outcome === "committed" ? undefined : await probe(commit.position + commit.count);
  } catch (error) {
    // With the outcome unknown, the body must not run again under this claim.
    claim.lose();
    throw error;
  }
}
