import { quote } from "../../core/errors.ts";

interface Suspect {
  readonly eventName: string;
  readonly race: string;
  isRead: boolean;
  isMissed: boolean;
}

/**
 * Finds, in one execution of a workflow's function, an event that went to the loser of a native race. It counts only
 * if the code never looks at that loser again and goes on to wait for the same name, so a wait that is kept across
 * several races is not blamed.
 */
export class StaleWaiters {
  readonly #suspects: Suspect[] = [];
  /** The wait whose event began this turn, until the code reacts. */
  #taken: { readonly eventName: string; readonly wait: object; suspect?: Suspect } | undefined;

  raced(race: string, arms: readonly unknown[], endsOnRejection: boolean): void {
    let isDecided = false;
    for (const arm of arms) {
      if (!(arm instanceof Promise)) isDecided = true;
      else {
        arm.then(
          () => (isDecided ? this.#loserSettled(race, arm) : (isDecided = true)),
          () => (isDecided ||= endsOnRejection),
        );
      }
    }
  }

  /** `eventName` is given if a wait took an event. */
  turnBegan(operation: object, eventName: string | undefined): void {
    this.#taken = eventName === undefined ? undefined : { eventName, wait: operation };
  }

  /** The code made a ctx call, or ended. */
  reacted(): void {
    if (this.#taken?.suspect) this.#taken.suspect.isRead = true;
    this.#taken = undefined;
  }

  /** Without a name: the run continued as new, and would have kept any event. */
  wanted(eventName?: string): void {
    for (const suspect of this.#suspects) suspect.isMissed ||= (eventName ?? suspect.eventName) === suspect.eventName;
  }

  get complaint(): string | undefined {
    const stale = this.#suspects.find(({ isRead, isMissed }) => isMissed && !isRead);
    if (!stale) return undefined;
    return (
      `The event ${quote(stale.eventName)} went to a stale waiter: a waitForEvent that had lost the ${stale.race} ` +
      "and was still open. The code never saw the event, and waited for another. " +
      "Use ctx.race(), which closes its losers, or the wait's timeout option."
    );
  }

  #loserSettled(race: string, arm: object): void {
    const taken = this.#taken;
    if (!taken) return;
    if (!taken.suspect) {
      taken.suspect = { eventName: taken.eventName, race, isRead: false, isMissed: false };
      this.#suspects.push(taken.suspect);
    }
    const { suspect } = taken;
    // await, then and every combinator look up a promise's constructor, so this getter sees any later use.
    const get = () => ((suspect.isRead = true), Promise);
    for (const promise of [arm, taken.wait]) Object.defineProperty(promise, "constructor", { get, configurable: true });
  }
}
