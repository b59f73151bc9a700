import type { Feature } from "../../log/features.ts";
import { SmallSet } from "../../small.ts";

const NONE: readonly Feature[] = [];

/** The features that the log says the run depends on, and those that its code has begun to use since. */
export class Features {
  readonly #recorded = new SmallSet<string>();
  readonly #needed = new SmallSet<Feature>();

  get count(): number {
    return this.#recorded.size;
  }

  has(feature: Feature): boolean {
    return this.#recorded.has(feature);
  }

  noteRecorded(name: string): void {
    this.#recorded.add(name);
  }

  need(feature: Feature): void {
    if (!this.has(feature)) this.#needed.add(feature);
  }

  /** From now on they count as recorded. */
  takeNeeded(): readonly Feature[] {
    if (this.#needed.size === 0) return NONE;
    const needed = [...this.#needed].filter((feature) => !this.has(feature));
    for (const feature of needed) this.#recorded.add(feature);
    this.#needed.clear();
    return needed;
  }
}
