import { inboxBytesOf } from "../../core/limits.ts";
import { isOver, readableNoteOf } from "../../core/row/note.ts";
import type { ReadRequest, ReadResult, RunRow } from "../../core/store/contract.ts";
import type { Claim, MemoryMeter } from "../pass/claim.ts";
import { charsOf } from "../reading/load.ts";

const SMALL_CHARS_MIN = 64 * 1024;
/** One run counts as at most this share, so that it leaves room for others however large it is. */
const SHARE_MAX = 0.75;
const ADMISSION_WAITS_MS = 1000;

/** How much of a run a pass will load, as far as its row tells. */
function expectedChars(row: RunRow): number {
  if (isOver(row)) return 0;
  return (readableNoteOf(row)?.chars ?? 0) + (row.inboxLength > row.inboxTaken ? (row.untakenBytes ?? 0) : 0);
}

/**
 * Bounds the history that one worker has in memory, over all its runs. Small runs never wait: their number bounds
 * them. Large ones share the budget.
 */
export class MemoryBudget {
  readonly #charsMax: number;
  readonly #smallChars: number;
  readonly #admissionsMax: number;
  readonly #charges = new Map<Claim, number>();
  /** In the order in which they began to wait. Each takes its room if there is any now. */
  readonly #waiting = new Map<Claim, () => void>();
  #charged = 0;

  constructor(charsMax: number, concurrency: number) {
    this.#charsMax = charsMax;
    this.#smallChars = Math.max(charsMax / concurrency / 2, SMALL_CHARS_MIN);
    this.#admissionsMax = Math.ceil(concurrency / 4);
  }

  /** False if the run should be put off. It waits a little first, while that takes few of the worker's slots. */
  admit(claim: Claim): boolean | Promise<boolean> {
    const { row } = claim;
    const expected = expectedChars(row);
    claim.meter = this.#meterOf(claim, expected);
    if (this.#take(claim, expected)) return true;
    return this.#waiting.size < this.#admissionsMax && this.#waitForRoom(claim, expected, ADMISSION_WAITS_MS);
  }

  release(claim: Claim): void {
    this.#charge(claim, 0);
  }

  #meterOf(claim: Claim, expected: number): MemoryMeter {
    const { store, row: claimed } = claim;
    let [atLeast, measured, inboxLength] = [expected, 0, claimed.inboxLength];
    const used = () => Math.max(atLeast, measured);
    const read = async (request: ReadRequest): Promise<ReadResult> => {
      const arrived = claim.row.inboxLength - inboxLength;
      const worst = Math.min(arrived * store.limits.payloadBytes, inboxBytesOf(store.limits));
      if (arrived > 0 && !this.#take(claim, used() + worst)) {
        const needed = Math.max(used(), expectedChars((await store.get(claim.runId)) ?? claimed));
        while (!claim.isLost && !this.#take(claim, needed)) {
          if (await this.#waitForRoom(claim, needed, ADMISSION_WAITS_MS)) break;
        }
      }
      inboxLength = claim.row.inboxLength;
      const stored = await store.read(request);
      measured += charsOf(stored);
      this.#charge(claim, used());
      return stored;
    };
    return {
      read,
      committed: ({ text, patch }) => {
        if (patch?.logStart !== undefined) atLeast = measured = 0;
        measured += text.length;
        this.#charge(claim, used());
      },
    };
  }

  #costOf(chars: number): number {
    return chars <= this.#smallChars ? 0 : Math.min(chars, this.#charsMax * SHARE_MAX);
  }

  #take(claim: Claim, chars: number): boolean {
    const more = this.#costOf(chars) - (this.#charges.get(claim) ?? 0);
    // Runs that all wait for each other's room would never go on.
    const isStuck = () => [...this.#charges.keys()].every((other) => other === claim || this.#waiting.has(other));
    if (more > 0 && this.#charged + more > this.#charsMax && !isStuck()) return false;
    this.#waiting.delete(claim);
    this.#charge(claim, chars);
    return true;
  }

  #charge(claim: Claim, chars: number): void {
    const cost = this.#costOf(chars);
    const more = cost - (this.#charges.get(claim) ?? 0);
    if (more === 0) return;
    this.#charged += more;
    if (cost > 0) this.#charges.set(claim, cost);
    else this.#charges.delete(claim);
    if (more < 0) for (const retry of this.#waiting.values()) retry();
  }

  async #waitForRoom(claim: Claim, chars: number, ms: number): Promise<boolean> {
    const taken = new AbortController();
    this.#waiting.set(claim, () => this.#take(claim, chars) && taken.abort());
    await claim.pause(ms, taken.signal);
    this.#waiting.delete(claim);
    return taken.signal.aborted;
  }
}
