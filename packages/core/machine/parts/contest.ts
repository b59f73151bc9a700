import type { Operation, Wait } from "../operation.ts";
import type { Report } from "./bodies.ts";
import type { Turn } from "./code.ts";

// A sender whose answer to a wait was accepted has been told that it won. But where a race has an arm that is code,
// nobody knows that a settlement ends that arm until its turn has run. Such a turn is contested: it is recorded only
// once the wait is off the row and has no answer. If it has one, the turn is taken back and the answer goes first.

/** The settlement that a contested turn goes back to. Turns of `now`, `random` and `uuid` may lie between them. */
export interface Origin {
  readonly seq: number;
  readonly report: Report | undefined;
}

export class Contest {
  /** Absent if the last settlement cannot be taken back. */
  origin: Origin | undefined;
  turn: Turn | undefined;
  /** The waits that lost in that turn. */
  waits: readonly Operation<Wait>[] = [];
  /** The id of the wait whose answer overturned a turn, until the answer is applied. */
  favoured: string | undefined;

  setOrigin(origin: Origin | undefined): void {
    this.origin = origin;
  }

  open(turn: Turn, waits: readonly Operation<Wait>[]): void {
    this.turn = turn;
    this.waits = waits;
  }

  close(): void {
    this.turn = undefined;
    this.waits = [];
  }

  favour(waitId: string | undefined): void {
    this.favoured = waitId;
  }
}
