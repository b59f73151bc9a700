import type { ClaimDueRequest, ClaimDueResult, Claimed, RunRow, RunStatus } from "../../core/store/contract.ts";
import { decide, decideDue } from "../../core/store/decide.ts";
import { isDue, matchesQuery, newestFirst, readPart } from "../../core/store/rules.ts";
import { type AnswerTo, runToCreate, type Write } from "../../core/store/writes.ts";
import type { Backend, BackendContext, Reader } from "../shared/backend.ts";
import type { Decide, Ledger, LedgerReader, RunState } from "./ledger.ts";

/** Its notices reach only its own process; others poll. */
export function ledgerBackend(ledger: Ledger, { givenNow }: BackendContext): Backend {
  const now = () => givenNow() ?? Date.now();
  // Writers on several hosts have several clocks, and a run's times must not go back.
  const nowFor = (run: RunState | undefined) => Math.max(now(), run?.row.updatedAt ?? 0);

  function write<W extends Write>(call: W): Promise<AnswerTo<W>> {
    const decideOn: Decide<AnswerTo<W>> = (run, holder) => {
      const hasEntry = call.kind === "append" && run?.inboxIds.has(call.request.id);
      return decide(call, { now: nowFor(run), row: run?.row, holder, hasEntry });
    };
    const run = runToCreate(call);
    const key = run?.restore?.state.holdsKey === false ? undefined : run?.key;
    return ledger.update(call.request.runId, decideOn, key ?? undefined);
  }

  /** A run that cannot be claimed holds up no other: its error is thrown only if nothing was claimed. */
  async function claimDue(request: ClaimDueRequest): Promise<ClaimDueResult> {
    const index = await ledger.dueIndex();
    const claimed: Claimed[] = [];
    const errors: unknown[] = [];
    const tried = new Set<string>();
    const claimOne = ({ runId }: RunRow) =>
      ledger.update(runId, (run) => decideDue(request, { now: nowFor(run), row: run?.row }));
    while (claimed.length < request.limit && errors.length <= request.limit) {
      const due = index.takeDue({ ...request, limit: request.limit - claimed.length }, now());
      const untried = due.filter(({ runId }) => !tried.has(runId) && tried.add(runId));
      if (untried.length === 0) break;
      for (const result of await Promise.allSettled(untried.map(claimOne))) {
        if (result.status === "rejected") errors.push(result.reason);
        else if (result.value) claimed.push(result.value);
      }
    }
    for (const runId of tried) index.put(runId, index.rows.get(runId));
    if (claimed.length === 0 && errors.length > 0) throw errors[0];
    const next = index.soonest(request.workflows);
    return next ? { claimed, nextDueInMs: Math.max(0, next.at - now()) } : { claimed };
  }

  async function countDue(workflows: readonly string[]): Promise<number> {
    const [rows, time] = [[...(await ledger.dueIndex()).rows.values()], now()];
    return rows.filter((row) => workflows.includes(row.workflow) && isDue(row, time)).length;
  }

  const [reader, readOnlyReader] = [readerOf(ledger), readerOf(ledger.readOnly)];
  return { reader, readOnlyReader, write, claimDue, countDue, close: () => ledger.close() };
}

function readerOf(ledger: LedgerReader): Reader {
  return {
    get: async (runId) => (await ledger.run(runId))?.row ?? null,
    getByKey: async (key) => (await ledger.holder(key)) ?? null,
    read: async (request) => readPart((await ledger.run(request.runId)) ?? { log: [], inbox: [] }, request),
    async list(query) {
      const candidates = [...(await ledger.index()).rows.values()].filter((row) => matchesQuery(row, query));
      candidates.sort(newestFirst);
      const found: RunRow[] = [];
      while (found.length < query.limit && candidates.length > 0) {
        const wave = candidates.splice(0, query.limit - found.length);
        for (const run of await Promise.all(wave.map(({ runId }) => ledger.run(runId)))) {
          if (run && matchesQuery(run.row, query)) found.push(run.row);
        }
      }
      return found;
    },
    async count({ workflow }) {
      const counts: Partial<Record<RunStatus, number>> = {};
      for (const row of (await ledger.index()).rows.values()) {
        if (workflow === undefined || row.workflow === workflow) counts[row.status] = (counts[row.status] ?? 0) + 1;
      }
      return counts;
    },
  };
}
