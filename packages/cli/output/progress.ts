import { type Printer, styled } from "./printer.ts";

const REDRAW_MS = 80;
const BAR_CELLS = 24;

/** A line on a terminal that is redrawn in place. Elsewhere it prints nothing. */
export class Progress {
  readonly #printer: Printer;
  #drawnAt = Number.NEGATIVE_INFINITY;

  constructor(printer: Printer) {
    this.#printer = printer;
  }

  show(done: number, total: number | undefined, label: () => string): void {
    if (!this.#printer.isTerminal || performance.now() - this.#drawnAt < REDRAW_MS) return;
    this.#drawnAt = performance.now();
    // A line that wraps cannot be redrawn.
    const room = this.#printer.columns - 1;
    if (total === undefined || room < 2 * BAR_CELLS) return this.#printer.status(label().slice(0, room));
    const filled = Math.round((BAR_CELLS * done) / Math.max(done, total));
    const bar = [styled("cyan", "█".repeat(filled)), styled("dim", "░".repeat(BAR_CELLS - filled))];
    this.#printer.status(...bar, ` ${label()}`.slice(0, room - BAR_CELLS));
  }

  clear(): void {
    this.#printer.status();
  }
}
