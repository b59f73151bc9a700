import { randomUUID } from "node:crypto";
import { checkOptions } from "../../core/definition.ts";
import { refusal, show } from "../../core/errors.ts";
import { cancelInboxId, uniqueInboxId } from "../../core/ids.ts";
import { checkId } from "../../core/limits.ts";
import { inboxText } from "../../core/log/encode.ts";
import { readableNoteOf } from "../../core/row/note.ts";
import type { Append, AppendOutcome, EventStore, RunRow, SqlClient } from "../../core/store/contract.ts";
import { shorten } from "../../core/values/recorded-error.ts";
import { endByForce, giveUpCompensations } from "../pass/force.ts";
import { unknownRun } from "../reading/load.ts";
import { retryTransient } from "../process/retry-transient.ts";
import { type Access, accessTo } from "./access.ts";
import { withClaim } from "./brief-claim.ts";
import { alreadyFinished, checkStore, endingPatch, requireRow } from "./store.ts";
import { announce } from "../process/waiters.ts";

export interface CancelOptions {
  /**
   * Ends the run here and now, without its code. So it works on a blocked run, and no compensation runs. A finished
   * run gives up the compensations that `retryRun` reopened, and keeps its status.
   */
  readonly force?: boolean;
  /** The application's open transaction, on the store's database. A rollback leaves no request. Not with `force`. */
  readonly tx?: SqlClient;
}

const tooLate = (runId: string) => alreadyFinished(runId, "It can no longer be cancelled.");

/**
 * Asks for a run to be cancelled. Whoever executes it signals its steps, cancels its children and runs its
 * compensations; `waitForRun` tells when that is done. Asking again changes nothing.
 */
export async function cancelRun(
  store: EventStore,
  runId: string,
  reason?: string,
  options: CancelOptions = {},
): Promise<void> {
  checkStore(store);
  checkId(runId, "run id");
  checkOptions(options, ["force", "tx"], "cancelRun");
  const why = checkReason(reason);
  if (options.force && options.tx !== undefined) {
    throw refusal(
      "bad-request",
      "A forced cancellation cannot be rolled back, so it takes no tx. Leave one of them out.",
    );
  }
  if (options.force) return cancelByForce(store, runId, why);

  const access = accessTo(store, options.tx);
  const outcome = await requestCancel(access, runId, why);
  if (outcome === "missing") throw unknownRun(runId);
  if (outcome !== "closed") return;
  const row = await access.get(runId);
  if (row?.status !== "cancelled") throw row ? tooLate(runId) : unknownRun(runId);
}

export function checkReason(reason: string | undefined): string | null {
  if (reason == null) return null;
  if (typeof reason === "string") return shorten(reason);
  throw refusal("bad-request", `The reason is ${show(reason)}. Pass text or undefined; options come after it.`);
}

export function requestCancel(
  access: Access,
  runId: string,
  reason: string | null,
  nonce?: string,
): Promise<AppendOutcome> {
  const body = inboxText("cancel-requested", "", { reason });
  // Without its strikes, a run that was blocked for crashing gets to replay and compensate.
  const patch = { strikes: 0, ...endingPatch(access.store) };
  return access.append({
    runId,
    id: cancelInboxId(false),
    body,
    patch,
    ...(nonce !== undefined && { guard: { nonce } }),
  });
}

const reopenedAt = (row: RunRow) => (row.finishedAt === null ? undefined : readableNoteOf(row)?.reopened);

export async function cancelByForce(store: EventStore, runId: string, reason: string | null): Promise<void> {
  const body = inboxText("cancel-requested", "", { reason, force: true });
  for (let row = await requireRow(store, runId); ; row = await requireRow(store, runId)) {
    if (reopenedAt(row) !== undefined) return giveUpRetry(store, row);
    if (row.status === "cancelled") return;
    if (row.finishedAt !== null) throw tooLate(runId);
    // The request comes first, so that a worker finishes the job if this process dies. A closed inbox means that
    // the run is about to finish, and then the request must not land after its final event.
    const guard = { nonce: row.nonce, logLength: row.inboxOpen ? undefined : row.logLength };
    const append: Append = { runId, id: cancelInboxId(true), body, guard, evenIfClosed: !row.inboxOpen };
    const outcome = await retryTransient(() =>
      store.append({ ...append, patch: { inboxOpen: false, ...endingPatch(store) } }),
    );
    if (outcome === "accepted" || outcome === "duplicate") return takeAndEnd(store, row, reason);
  }
}

async function giveUpRetry(store: EventStore, first: RunRow): Promise<void> {
  const { runId, nonce } = first;
  const isSameRetry = (row: RunRow | null) => row?.nonce === nonce && reopenedAt(row) === reopenedAt(first);
  // A finished run can be claimed only while it is due. A request without `after` does nothing but make it so.
  const body = inboxText("retry-requested", "", {});
  do {
    const wake: Append = { runId, id: uniqueInboxId(randomUUID()), body, evenIfClosed: true, guard: { nonce } };
    await retryTransient(() => store.append(wake));
    await takeAndEnd(store, first, null);
  } while (isSameRetry(await retryTransient(() => store.get(runId))));
}

async function takeAndEnd(store: EventStore, { runId, workflow, nonce }: RunRow, reason: string | null): Promise<void> {
  await withClaim(store, { runId, workflow, steal: true }, async (claim) => {
    const { row } = claim;
    const reopened = row.nonce === nonce ? reopenedAt(row) : undefined;
    if (reopened !== undefined) await giveUpCompensations(claim, reopened);
    else if (row.nonce === nonce && row.finishedAt === null && !row.inboxOpen) {
      announce(store, runId, await endByForce(claim, reason));
    } else {
      // The run's own executor got there first.
      await claim.commit({ release: { dueAt: "now" } });
    }
  });
}
