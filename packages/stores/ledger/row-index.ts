import type { ClaimDueRequest, RunRow } from "../../core/store/contract.ts";
import { isDue } from "../../core/store/rules.ts";
import { heldKeyOf } from "./ledger.ts";
import { isSooner, type Timed, Timeline } from "./timeline.ts";

/** A ledger's rows, by id, by key and by when they are due. */
export class RowIndex {
  readonly rows: Map<string, RunRow> = new Map();
  /** Run ids by the keys that they hold. */
  readonly holders: Map<string, string> = new Map();
  readonly #due = new Map<string, Timeline<string>>();

  /** Without a row, the run is taken out. */
  put(runId: string, row: RunRow | null | undefined): void {
    const before = this.rows.get(runId);
    const [heldBefore, held] = [heldKeyOf(before), heldKeyOf(row)];
    if (heldBefore !== held && this.holders.get(heldBefore ?? "") === runId) this.holders.delete(heldBefore ?? "");
    if (held !== undefined) this.holders.set(held, runId);
    if (before && before.workflow !== row?.workflow) this.#dueOf(before.workflow).set(runId, null);
    if (!row) return void this.rows.delete(runId);
    this.rows.set(runId, row);
    this.#dueOf(row.workflow).set(runId, row.dueAt);
  }

  /** The runs to claim next. None is offered again until it has been `put`. */
  takeDue({ workflows, dueBy, limit }: ClaimDueRequest, now: number): RunRow[] {
    const due: RunRow[] = [];
    const leased: [Timeline<string>, Timed<string>][] = [];
    for (let next = this.soonest(workflows); next && due.length < limit; next = this.soonest(workflows)) {
      if (next.at > Math.max(now, dueBy ?? now)) break;
      const row = this.rows.get(next.key) as RunRow;
      this.#dueOf(row.workflow).set(row.runId, null);
      if (isDue(row, now, dueBy)) due.push(row);
      else leased.push([this.#dueOf(row.workflow), next]);
    }
    for (const [timeline, entry] of leased) timeline.putBack(entry);
    return due;
  }

  soonest(workflows: readonly string[]): Timed<string> | undefined {
    let soonest: Timed<string> | undefined;
    for (const workflow of workflows) {
      const first = this.#due.get(workflow)?.first;
      if (first && (!soonest || isSooner(first, soonest))) soonest = first;
    }
    return soonest;
  }

  #dueOf(workflow: string): Timeline<string> {
    let due = this.#due.get(workflow);
    if (!due) this.#due.set(workflow, (due = new Timeline()));
    return due;
  }
}
