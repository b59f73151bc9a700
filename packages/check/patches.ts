import type { PatchUse } from "./report.ts";

export const SAMPLES_MAX = 5;

const PATCH_CALL = /\bpatched\s*\(\s*(["'`])((?:(?!\1)[^\\\n$]){1,512})\1\s*,?\s*\)/g;
const WHOLE_LINE_COMMENT = /^\s*(\/\/|\/?\*).*/gm;

/** A replay never meets a patch that no run has reached, and those are the ones most likely to be removable. */
export function patchIdsIn(source: string): string[] {
  return [...source.replace(WHOLE_LINE_COMMENT, "").matchAll(PATCH_CALL)].map((match) => match[2] as string);
}

export class PatchTally {
  /** Every id that the code is known to ask for. */
  readonly ids: Set<string>;
  readonly #oldSide = new Map<string, { count: number; runIds: string[] }>();
  #isComplete = true;

  constructor(ids: Iterable<string>) {
    this.ids = new Set(ids);
  }

  addOldSide(id: string, runId: string): void {
    let tally = this.#oldSide.get(id);
    if (!tally) this.#oldSide.set(id, (tally = { count: 0, runIds: [] }));
    if (++tally.count <= SAMPLES_MAX) tally.runIds.push(runId);
  }

  /** Some run was not replayed to the end of its log. */
  markIncomplete(): void {
    this.#isComplete = false;
  }

  uses(): PatchUse[] {
    return [...this.ids].sort().map((id) => {
      const { count = 0, runIds = [] } = this.#oldSide.get(id) ?? {};
      return { id, oldSideRuns: count, runIds, removable: count === 0 && this.#isComplete };
    });
  }
}
