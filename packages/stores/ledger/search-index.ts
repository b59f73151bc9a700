import type { RunCount, RunRow, Tags } from "../../core/store/contract.ts";
import { entryOf } from "../shared/maps.ts";

/** How many runs there are of each workflow and status. */
export class Totals {
  readonly #totals = new Map<string, { -readonly [Field in keyof RunCount]: RunCount[Field] }>();

  add({ workflow, status }: RunRow, runs = 1): void {
    entryOf(this.#totals, `${status} ${workflow}`, () => ({ workflow, status, count: 0 })).count += runs;
  }

  all(): RunCount[] {
    return Array.from(this.#totals.values(), (total) => ({ ...total }));
  }
}

const pairsOf = (tags: Tags = {}) => Object.entries(tags).map(([name, value]) => `${name}\0${value}`);

/** Run ids by their tags. */
export class TagIndex {
  readonly #runs = new Map<string, Set<string>>();

  move(runId: string, from: Tags | undefined, to: Tags | undefined): void {
    if (from === to) return;
    for (const pair of pairsOf(from)) {
      const runs = this.#runs.get(pair);
      if (runs?.delete(runId) && runs.size === 0) this.#runs.delete(pair);
    }
    for (const pair of pairsOf(to)) entryOf(this.#runs, pair, () => new Set()).add(runId);
  }

  /** The runs with the rarest of these tags, if any is given. */
  rarest(tags: Tags | undefined): ReadonlySet<string> | undefined {
    const sets = pairsOf(tags).map((pair) => this.#runs.get(pair) ?? new Set<string>());
    return sets.sort((a, b) => a.size - b.size)[0];
  }
}
