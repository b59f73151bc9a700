import type { ClaimDueRequest, ClaimDueResult, Claimed, RunRow } from "../../core/store/contract.ts";
import { decide, decideDue } from "../../core/store/decide.ts";
import { type AnswerTo, runToCreate, type Write } from "../../core/store/writes.ts";
import type { Backend, BackendContext } from "../shared/backend.ts";
import type { Decide, Ledger, RunState } from "./ledger.ts";
import type { Taken } from "./longest-due.ts";
import { ledgerReader } from "./reader.ts";
import type { RowIndex } from "./row-index.ts";

/** Its notices reach only its own process; others poll. */
export function ledgerBackend(ledger: Ledger, { givenNow }: BackendContext): Backend {
  const now = () => givenNow() ?? Date.now();
  // Writers on several hosts have several clocks, and a run's times must not go back.
  const nowFor = (run: RunState | undefined) => Math.max(now(), run?.row.updatedAt ?? 0);

  function write<W extends Write>(call: W, index?: RowIndex): Promise<AnswerTo<W>> {
    if (!index && call.kind === "claim" && call.request.concurrency) {
      return ledger.dueIndex().then((found) => write(call, found));
    }
    const toCreate = runToCreate(call);
    const decideOn: Decide<AnswerTo<W>> = (run, holder) => {
      const [time, claimable] = [nowFor(run), run?.row ?? toCreate];
      const hasEntry = call.kind === "append" && run?.inboxIds.has(call.request.id);
      const slotsTaken = claimable && index?.slots.taken(claimable.workflow, claimable.group, time);
      return decide(call, { now: time, row: run?.row, holder, hasEntry, slotsTaken });
    };
    const key = toCreate?.restore?.state.holdsKey === false ? undefined : toCreate?.key;
    return ledger.update(call.request.runId, decideOn, key ?? undefined);
  }

  /** A run that cannot be claimed holds up no other: its error is thrown only if nothing was claimed. */
  async function claimDue(request: ClaimDueRequest): Promise<ClaimDueResult> {
    const index = await ledger.dueIndex();
    const claimed: Claimed[] = [];
    const errors: unknown[] = [];
    const tried = new Set<string>();
    const claimOne = ({ runId }: RunRow) =>
      ledger.update(runId, (run) => {
        const time = nowFor(run);
        const slotsTaken = run && request.inTurns && index.slots.taken(run.row.workflow, run.row.group, time);
        return decideDue(request, { now: time, row: run?.row, slotsTaken });
      });
    let taken: Taken;
    let hasMissed: boolean;
    do {
      const before = claimed.length;
      taken = index.takeDue({ ...request, limit: request.limit - before }, now());
      const untried = taken.due.filter(({ runId }) => !tried.has(runId) && tried.add(runId));
      for (const result of await Promise.allSettled(untried.map(claimOne))) {
        if (result.status === "rejected") errors.push(result.reason);
        else if (result.value) claimed.push(result.value);
      }
      hasMissed = claimed.length - before < untried.length;
    } while (hasMissed && errors.length <= request.limit);
    for (const runId of tried) index.offer(runId);
    if (claimed.length === 0 && errors.length > 0) throw errors[0];
    return {
      claimed,
      ...(Number.isFinite(taken.nextAt) && { nextDueInMs: Math.max(0, taken.nextAt - now()) }),
      ...(taken.isFull && { isFull: true }),
    };
  }

  async function countDue(workflows: readonly string[]): Promise<number> {
    const [{ search }, time] = [await ledger.dueIndex(), now()];
    const dueOf = (workflow: string) => search.due(workflow, false, time).size + search.due(workflow, true, time).size;
    return workflows.reduce((sum, workflow) => sum + dueOf(workflow), 0);
  }

  const { features, ...reader } = ledgerReader(ledger, now, ledger.isExclusive);
  return {
    reader,
    readOnlyReader: ledgerReader(ledger.readOnly, now, ledger.isExclusive),
    features: { flow: features?.flow, search: features?.search, inboxBytes: true, ...ledger.features },
    write,
    claimDue,
    countDue,
    close: () => ledger.close(),
  };
}
