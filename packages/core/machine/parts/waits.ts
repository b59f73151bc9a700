import { is, type Operation, type Wait } from "../operation.ts";

/** The open waits and sleeps, as far as the row is concerned. */
export class Waits {
  readonly #open = new Set<Operation>();
  readonly open: ReadonlySet<Operation> = this.#open;
  /** The row's list has to be made anew. */
  hasChanged = true;
  /** Taken off the row because they were about to lose a race. */
  readonly #withdrawn: Operation<Wait>[] = [];

  inServingOrder(): Operation<Wait>[] {
    return [...this.#open].filter((operation) => is(operation, "wait")).sort((a, b) => b.turn - a.turn);
  }

  /** True if the turn that settles this operation may close a wait that senders can answer. */
  mayLoseTo(operation: Operation): boolean {
    const isRival = (wait: Operation) => wait.rivals?.some((race) => operation.rivals?.includes(race));
    return [...this.#open].some((wait) => is(wait, "wait") && (wait.racesCode || wait.scope || isRival(wait)));
  }

  add(operation: Operation): void {
    this.#open.add(operation);
    this.hasChanged = true;
  }

  remove(operation: Operation): void {
    if (this.#open.delete(operation)) this.hasChanged = true;
  }

  markChanged(hasChanged = true): void {
    this.hasChanged = hasChanged;
  }

  /** False if no sender can answer it by id anyway. */
  withdraw(wait: Operation<Wait>): boolean {
    if (wait.request.listing !== "listed" && wait.request.listing !== "withdrawing") return false;
    wait.request.listing = "withdrawing";
    this.#withdrawn.push(wait);
    return (this.hasChanged = true);
  }

  confirmWithdrawals(): void {
    for (const { request } of this.#withdrawn) if (request.listing === "withdrawing") request.listing = "withdrawn";
  }

  /** By default the withdrawn waits: one is still open if its rival did not settle after all. */
  listAgain(waits: readonly Operation<Wait>[] = this.#withdrawn.splice(0)): void {
    for (const { request } of waits) request.listing = "unlisted";
    this.hasChanged ||= waits.length > 0;
  }
}
