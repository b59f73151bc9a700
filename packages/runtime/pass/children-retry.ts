import { randomUUID } from "node:crypto";
import { uniqueInboxId } from "../../core/ids.ts";
import { WIRE_VERSION } from "../../core/log/events.ts";
import type { ChildRef } from "../../core/log/queries.ts";
import type { EventStore, RunRow } from "../../core/store/contract.ts";
import { isTransient } from "../process/retry-transient.ts";
import { requestRetry } from "../verbs/retry.ts";
import type { Claim } from "./claim.ts";

// A stalled worker must not reopen a child that its successor has given up. So a worker reads the child's row, makes
// sure of its claim, and only then asks for a retry, on condition that the child's inbox has not grown. A successor
// that wants no retry makes that inbox grow.

export interface ChildRetry extends ChildRef {
  /** The child's final event, which is to be set aside. */
  readonly finalSeq: number;
  /** With no error, the child is gone. */
  refuse(error?: unknown): void;
}

export async function retryChildren(claim: Claim, retries: readonly ChildRetry[]): Promise<void> {
  const { store } = claim;
  const isDone = async (retry: ChildRetry, row: RunRow | null | undefined): Promise<boolean> => {
    if (row?.nonce !== retry.nonce) return (retry.refuse(), true);
    // Retried already, by us or by hand. It will report again.
    if (row.finishedAt === null || row.logLength !== retry.finalSeq + 1) return true;
    return requestRetry(store, row, undefined).catch((error: unknown) =>
      isTransient(error) ? Promise.reject(error) : (retry.refuse(error), true),
    );
  };
  for (let left = retries; left.length > 0; ) {
    const rows = await Promise.all(left.map(({ runId }) => claim.ask(() => store.get(runId))));
    await claim.confirm();
    const done = await Promise.all(left.map((retry, n) => claim.ask(() => isDone(retry, rows[n]))));
    left = left.filter((_, n) => !done[n]);
  }
}

const WITHDRAWAL = JSON.stringify({ v: WIRE_VERSION, type: "retry-withdrawn", ignorable: true, data: {} });

/** From now on, no retry that an earlier holder of the parent has under way can reopen the child. */
export async function withdrawRetry(store: EventStore, { runId, nonce }: ChildRef): Promise<void> {
  if ((await store.get(runId))?.status === "completed") return;
  await store.append({
    runId,
    id: uniqueInboxId(randomUUID()),
    body: WITHDRAWAL,
    evenIfClosed: true,
    guard: { nonce },
  });
}
