import type { RunRow } from "../../core/store/contract.ts";
import type { SlotsTaken } from "../../core/store/rules.ts";
import { recent } from "./maps.ts";

/** Counts one workflow's slots, in all and for each group. */
export class SlotTally {
  readonly #groups = new Map<string | undefined, number>();
  #total = 0;

  add(group: string | undefined, slots = 1): void {
    const count = (this.#groups.get(group) ?? 0) + slots;
    if (count === 0) this.#groups.delete(group);
    else this.#groups.set(group, count);
    this.#total += slots;
  }

  /** `more` are counted too. */
  of(group: string | undefined, more?: SlotsTaken): SlotsTaken {
    return { total: this.#total + (more?.total ?? 0), group: (this.#groups.get(group) ?? 0) + (more?.group ?? 0) };
  }
}

export type Contender = Pick<RunRow, "workflow" | "priority" | "dueAt">;

/** Remembers, from call to call, whose turn it is among the workflows of each priority. */
export class WorkflowTurns {
  readonly #lastTurn = recent(() => ({ turn: 0 }));
  #turns = 0;

  /** Of each workflow's next run, the one to claim. Its workflow has then had its turn. */
  choose<Run extends Contender>(runs: readonly Run[]): Run | undefined {
    const last = ({ priority = 0, workflow }: Run) => this.#lastTurn(`${priority} ${workflow}`);
    const order = (a: Run, b: Run) =>
      (b.priority ?? 0) - (a.priority ?? 0) || last(a).turn - last(b).turn || Number(a.dueAt) - Number(b.dueAt);
    let chosen = runs[0];
    for (const run of runs) if (chosen && run !== chosen && order(run, chosen) < 0) chosen = run;
    if (chosen) last(chosen).turn = ++this.#turns;
    return chosen;
  }
}
