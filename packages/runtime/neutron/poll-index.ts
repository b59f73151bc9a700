import { isProblem } from "../../core/errors.ts";
import type { EventStore } from "../../core/store/contract.ts";
import { retryTransient } from "../process/retry-transient.ts";
import { outcomeOfRow } from "../reading/outcome.ts";
import type { RunIndexer } from "../scheduler/application-hooks.ts";

interface Poll {
  readonly store: EventStore;
  readonly index?:
    | (Pick<RunIndexer, "record"> & { due?(now: Date): Promise<readonly { readonly runId: string }[]> })
    | undefined;
  readonly workflows: ReadonlyMap<string, unknown>;
}

/**
 * Asks the application's index what it takes to be due, and corrects the entries that the store contradicts: runs that
 * another executor has moved on, or that were marked to wake for nothing. What is really due gets a pass anyway.
 */
export async function pollIndex({ store, index, workflows }: Poll, now: number): Promise<void> {
  for (const { runId } of (await index?.due?.(new Date(now))) ?? []) {
    const row = await retryTransient(() => store.get(runId));
    if (!row || !workflows.has(row.workflow) || row.token !== null || (row.dueAt ?? Infinity) <= now) continue;
    const outcome = await outcomeOfRow(store, row).catch((error: unknown) =>
      isProblem(error, "not-found") ? undefined : Promise.reject(error),
    );
    if (outcome && outcome.status !== "running") await index?.record(runId, row.workflow, outcome);
  }
}
