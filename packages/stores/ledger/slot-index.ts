import type { RunRow } from "../../core/store/contract.ts";
import type { SlotsTaken } from "../../core/store/rules.ts";
import { SlotTally } from "../shared/fairness.ts";
import { entryOf } from "../shared/maps.ts";
import { Timeline } from "./timeline.ts";

/** The slots that are taken, each until the end of its lease. */
export class SlotIndex {
  readonly #holders = new Map<string, RunRow>();
  readonly #leases = new Timeline<string>();
  readonly #tallies = new Map<string, SlotTally>();

  put(runId: string, row: RunRow | null | undefined): void {
    const before = this.#holders.get(runId);
    if (!before && !row?.holdsSlot) return;
    if (before) this.#tallyOf(before.workflow).add(before.group, -1);
    this.#holders.delete(runId);
    this.#leases.set(runId, row?.holdsSlot ? row.dueAt : null);
    if (!row?.holdsSlot) return;
    this.#holders.set(runId, row);
    this.#tallyOf(row.workflow).add(row.group);
  }

  taken(workflow: string, group: string | undefined, now: number): SlotsTaken {
    for (const runId of this.#leases.drain(now)) this.put(runId, undefined);
    return this.#tallyOf(workflow).of(group);
  }

  #tallyOf(workflow: string): SlotTally {
    return entryOf(this.#tallies, workflow, () => new SlotTally());
  }
}
