import type { ClaimDueRequest, CountQuery, RunCount, RunRow } from "../../core/store/contract.ts";
import { heldKeyOf, isCountOfTotals, totalsFor } from "../../core/store/rules.ts";
import { InTurns } from "./in-turns.ts";
import { LongestDue, type Taken } from "./longest-due.ts";
import { SearchIndex, Totals } from "./search-index.ts";
import { SlotIndex } from "./slot-index.ts";

/** True after most commits, which only add to the log. A slot may have been taken ahead of its write, so is never alike. */
const isIndexedAlike = (a: RunRow, b: RunRow) =>
  a.dueAt === b.dueAt &&
  a.token === b.token &&
  a.status === b.status &&
  a.nonce === b.nonce &&
  a.holdsKey === b.holdsKey &&
  a.finishedAt === b.finishedAt &&
  a.endsAt === b.endsAt &&
  a.tags === b.tags &&
  a.waitNames === b.waitNames &&
  !a.holdsSlot &&
  !b.holdsSlot;

/** A ledger's rows, and every way to find one. */
export class RowIndex {
  readonly rows: Map<string, RunRow> = new Map();
  /** Run ids by the keys that they hold. */
  readonly holders: Map<string, string> = new Map();
  readonly slots: SlotIndex = new SlotIndex();
  readonly #totals = new Totals();
  readonly search: SearchIndex = new SearchIndex(this.rows, this.#totals);
  readonly #firstPlace: () => number;
  // Each order is kept only from the first claim that asks for it.
  #longestDue: LongestDue | undefined;
  #inTurns: InTurns | undefined;

  /** `firstPlace`, from 0 to 1, orders the first round of turns. By default the oldest group begins. */
  constructor(firstPlace: () => number = () => 0) {
    this.#firstPlace = firstPlace;
  }

  /** Without a row, the run is taken out. */
  put(runId: string, row: RunRow | null | undefined): void {
    let before = this.rows.get(runId);
    if (row && before && isIndexedAlike(before, row)) return void this.rows.set(runId, row);
    if (row && before && before.nonce !== row.nonce) before = void this.put(runId, undefined);
    if (row) this.rows.set(runId, row);
    else this.rows.delete(runId);

    const [heldBefore, held] = [heldKeyOf(before), heldKeyOf(row)];
    if (heldBefore !== held && this.holders.get(heldBefore ?? "") === runId) this.holders.delete(heldBefore ?? "");
    if (held !== undefined) this.holders.set(held, runId);
    if (before?.status !== row?.status) {
      if (before) this.#totals.add(before, -1);
      if (row) this.#totals.add(row);
    }
    this.search.move(before, row);
    this.slots.put(runId, row);
    if (row) this.offer(runId);
    else if (before) for (const order of [this.#longestDue, this.#inTurns]) order?.delete(before);
  }

  /** The runs to claim next. None is offered again until it has changed, or been given to `offer`. */
  takeDue(request: ClaimDueRequest, now: number): Taken {
    if (!request.inTurns) return (this.#longestDue ??= new LongestDue(this.rows)).take(request, now);
    const slotsTaken = this.slots.taken.bind(this.slots);
    this.#inTurns ??= new InTurns({ rows: this.rows, slotsTaken, firstPlace: this.#firstPlace });
    return this.#inTurns.take(request, now);
  }

  offer(runId: string): void {
    const row = this.rows.get(runId);
    if (row) this.#longestDue?.add(row);
    if (row) this.#inTurns?.add(row);
  }

  count(query: CountQuery): RunCount[] {
    if (isCountOfTotals(query)) return totalsFor(this.#totals.all(), query);
    const totals = new Totals();
    for (const row of this.search.all(query)) totals.add(row);
    return totals.all();
  }
}
