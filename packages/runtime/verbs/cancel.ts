import { randomUUID } from "node:crypto";
import { checkOptions } from "../../core/definition.ts";
import { refusal, show } from "../../core/errors.ts";
import { cancelInboxId, uniqueInboxId } from "../../core/ids.ts";
import { checkId } from "../../core/limits.ts";
import { inboxText } from "../../core/log/encode.ts";
import { noteOf } from "../../core/row/note.ts";
import type { Append, EventStore, RunRow } from "../../core/store/contract.ts";
import { shorten } from "../../core/values/recorded-error.ts";
import { Claim, ClaimLost, DEFAULT_LEASE_MS, defaultOwner, pokeHolder } from "../pass/claim.ts";
import { endByForce, giveUpCompensations } from "../pass/force.ts";
import { unknownRun } from "../reading/load.ts";
import { whileCallerWaits, retryTransient } from "../process/retry-transient.ts";
import { monotonicMs } from "../process/scope.ts";
import { alreadyFinished, checkStore, requireRow } from "./store.ts";
import { announce } from "./wait.ts";

export interface CancelOptions {
  /**
   * Ends the run here and now, without its code. So it works on a blocked run, and no compensation runs. A finished
   * run gives up the compensations that `retryRun` reopened, and keeps its status.
   */
  readonly force?: boolean;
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
  checkOptions(options, ["force"], "cancelRun");
  if (reason != null && typeof reason !== "string") {
    throw refusal("bad-request", `The reason is ${show(reason)}. Pass text or undefined; options come after it.`);
  }
  const why = reason == null ? null : shorten(reason);
  if (options.force) return force(store, runId, why);

  // Without its strikes, a run that was blocked for crashing gets to replay and compensate.
  const body = inboxText("cancel-requested", "", { reason: why });
  const outcome = await retryTransient(() =>
    store.append({ runId, id: cancelInboxId(false), body, patch: { strikes: 0 } }),
  );
  if (outcome === "accepted") pokeHolder(store, runId);
  if (outcome === "missing") throw unknownRun(runId);
  if (outcome === "closed" && (await requireRow(store, runId)).status !== "cancelled") throw tooLate(runId);
}

const reopenedAt = (row: RunRow) => (row.finishedAt === null ? undefined : noteOf(row).reopened);

async function force(store: EventStore, runId: string, reason: string | null): Promise<void> {
  const body = inboxText("cancel-requested", "", { reason, force: true });
  for (let row = await requireRow(store, runId); ; row = await requireRow(store, runId)) {
    if (reopenedAt(row) !== undefined) return giveUpRetry(store, row);
    if (row.status === "cancelled") return;
    if (row.finishedAt !== null) throw tooLate(runId);
    // The request comes first, so that a worker finishes the job if this process dies. A closed inbox means that
    // the run is about to finish, and then the request must not land after its final event.
    const guard = { nonce: row.nonce, logLength: row.inboxOpen ? undefined : row.logLength };
    const append: Append = { runId, id: cancelInboxId(true), body, guard, evenIfClosed: !row.inboxOpen };
    const outcome = await retryTransient(() => store.append({ ...append, patch: { inboxOpen: false } }));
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
  const leaseMs = DEFAULT_LEASE_MS;
  const askedAt = monotonicMs();
  const request = { runId, workflow, token: randomUUID(), owner: defaultOwner(), leaseMs, steal: true };
  const answer = await retryTransient(() => store.claim(request));
  if (answer.outcome !== "claimed") return;
  pokeHolder(store, runId);
  const claim = new Claim(answer, { store, leaseMs, clock: store.clock, keepTrying: whileCallerWaits, askedAt });
  try {
    const { row } = answer;
    const reopened = row.nonce === nonce ? reopenedAt(row) : undefined;
    if (reopened !== undefined) await giveUpCompensations(claim, reopened);
    else if (row.nonce === nonce && row.finishedAt === null && !row.inboxOpen) {
      announce(store, runId, await endByForce(claim, reason));
    } else {
      // The run's own executor got there first.
      await claim.commit({ release: { dueAt: "now" } });
    }
  } catch (error) {
    if (!(error instanceof ClaimLost)) throw error;
  } finally {
    claim.close();
  }
}
