import { view } from "../server.ts";
import type { Row, RunView } from "../shared.ts";

/** Asks only for what changed, and returns the view with all of its rows, in order. */
export async function loadRun(runId: string, signal: AbortSignal, previous: RunView | undefined): Promise<RunView> {
  const next = await view<RunView>("run", { run: runId, since: previous?.cursor }, signal);
  const kept = next.isWhole || !previous ? [] : previous.rows;
  if (next.rows.length + next.removed.length === 0) return { ...next, rows: kept };
  const rows = new Map<number, Row>();
  for (const row of [...kept, ...next.rows]) rows.set(row.id, row);
  for (const id of next.removed) rows.delete(id);
  return { ...next, rows: [...rows.values()].sort((a, b) => a.startedAt - b.startedAt || a.id - b.id) };
}
