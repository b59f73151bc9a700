import type { ClaimDueRequest, RunRow } from "../../core/store/contract.ts";
import { isDue } from "../../core/store/rules.ts";
import { entryOf } from "../shared/maps.ts";
import { isSooner, type Timed, Timeline } from "./timeline.ts";

/** An order in which to claim due runs. */
export interface DueOrder {
  add(row: RunRow): void;
  delete(row: RunRow): void;
  /** Takes out the runs to claim next. */
  take(request: ClaimDueRequest, now: number): Taken;
}

export interface Taken {
  readonly due: readonly RunRow[];
  readonly isFull?: boolean;
  /** When another run is due, besides those that want a slot. Infinity for never. */
  readonly nextAt: number;
}

export class LongestDue implements DueOrder {
  readonly #rows: ReadonlyMap<string, RunRow>;
  readonly #byWorkflow = new Map<string, Timeline<string>>();

  constructor(rows: ReadonlyMap<string, RunRow>) {
    this.#rows = rows;
    for (const row of rows.values()) this.add(row);
  }

  add(row: RunRow): void {
    this.#of(row).set(row.runId, row.dueAt);
  }

  delete(row: RunRow): void {
    this.#of(row).set(row.runId, null);
  }

  take({ workflows, dueBy, limit }: ClaimDueRequest, now: number): Taken {
    const due: RunRow[] = [];
    const leased: RunRow[] = [];
    for (let next = this.#soonest(workflows); next && due.length < limit; next = this.#soonest(workflows)) {
      if (next.at > Math.max(now, dueBy ?? now)) break;
      const row = this.#rows.get(next.key) as RunRow;
      this.delete(row);
      (isDue(row, now, dueBy) ? due : leased).push(row);
    }
    for (const row of leased) this.add(row);
    return { due, nextAt: this.#soonest(workflows)?.at ?? Number.POSITIVE_INFINITY };
  }

  #soonest(workflows: readonly string[]): Timed<string> | undefined {
    let soonest: Timed<string> | undefined;
    for (const workflow of workflows) {
      const first = this.#byWorkflow.get(workflow)?.first;
      if (first && (!soonest || isSooner(first, soonest))) soonest = first;
    }
    return soonest;
  }

  #of({ workflow }: RunRow): Timeline<string> {
    return entryOf(this.#byWorkflow, workflow, () => new Timeline());
  }
}
