import { isProblem, messageOf } from "../../core/errors.ts";
import type { EventStore, RunRow } from "../../core/store/contract.ts";
import type { Ledger } from "./ledger.ts";
import { describeFault, type Schedule } from "./schedule.ts";
import type { Story } from "./story.ts";
import type { VirtualTime } from "./virtual-time.ts";

/** What errands need of the simulated run. */
interface World {
  readonly runId: string;
  readonly time: VirtualTime;
  readonly store: EventStore;
  readonly story: Story;
  readonly schedule: Schedule;
  readonly ledger: Ledger;
  readonly outages: { readonly from: number; readonly to: number }[];
}

/** Something that is done to the run from outside, such as a delivery. */
export interface Errand {
  /** As in `event "paid"`. */
  readonly subject: string;
  /** Errands of one line keep their order. */
  readonly line: string;
  /** When it is on time: so many milliseconds after the start, or once the run's row is like this. */
  readonly due: number | ((row: RunRow) => boolean);
  /** Returns the answer, for the story. */
  send(store: EventStore, runId: string): Promise<string>;
}

const EARLY = "% arrives before the run's first pass";

/** How many deadlines it lets pass first, and where it lands beside the next. */
const LATE: Record<string, { readonly skips: number; readonly offsetMs: number; readonly isUnseen: boolean }> = {
  "% arrives just before a deadline, and no worker looks until after it": { skips: 0, offsetMs: -1, isUnseen: true },
  "% arrives at the very moment of a deadline": { skips: 0, offsetMs: 0, isUnseen: true },
  "% arrives late: just after a deadline, before a worker has acted on it": {
    skips: 0,
    offsetMs: 1,
    isUnseen: true,
  },
  "% arrives late: after a deadline": { skips: 0, offsetMs: 1, isUnseen: false },
  "% arrives late: just after a second deadline": { skips: 1, offsetMs: 1, isUnseen: true },
  "% arrives late: after three deadlines": { skips: 2, offsetMs: 1, isUnseen: false },
};

const TWICE = "% is sent twice";
const AGAIN = "% is sent again later";

interface Pending {
  readonly errand: Errand;
  due: Errand["due"];
  late: (typeof LATE)[string] | undefined;
  readonly isRepeat: boolean;
  readonly fault: string | undefined;
}

/** The world outside the run: it sends each errand on time, unless the schedule says otherwise. */
export class Errands {
  readonly #world: World;
  readonly #pending: Pending[] = [];

  constructor(world: World) {
    this.#world = world;
  }

  async begin(errands: readonly Errand[]): Promise<void> {
    const { schedule, time } = this.#world;
    let early: Pending[] = [];
    for (const errand of errands) {
      const option = schedule.choose("delivery", errand.subject, [EARLY, ...Object.keys(LATE)]);
      const due = typeof errand.due === "number" ? time.now() + errand.due : errand.due;
      const pending = { errand, due, late: LATE[option ?? ""], isRepeat: false, fault: option };
      this.#pending.push(pending);
      if (option === EARLY) early = [...early, ...this.#pending.filter((each) => each.errand.line === errand.line)];
    }
    for (const pending of new Set(early)) await this.#send(pending);
  }

  get hasSome(): boolean {
    return this.#pending.length > 0;
  }

  /** When one next falls due by the clock. */
  get nextAt(): number {
    return Math.min(...this.#heads().map(({ due }) => (typeof due === "number" ? due : Number.POSITIVE_INFINITY)));
  }

  /** Sends the next one, due or not. False if there is none. */
  async sendNext(): Promise<boolean> {
    const [next] = this.#pending;
    if (next) await this.#send(next);
    return next !== undefined;
  }

  /** Sends one that is due. Without a row, only one whose time has come. */
  async sendDue(row: RunRow | undefined): Promise<boolean> {
    const now = this.#world.time.now();
    for (const pending of this.#heads()) {
      const { due } = pending;
      if (typeof due === "number" ? due > now : !row || !due(row)) continue;
      // Which deadline is next is known only once the workers have caught up.
      if (pending.late && (!row || this.#putOff(pending, pending.late))) continue;
      await this.#send(pending);
      return true;
    }
    return false;
  }

  #putOff(pending: Pending, late: NonNullable<Pending["late"]>): boolean {
    const world = this.#world;
    const deadline = world.ledger.nextDeadline(world.time.now());
    if (deadline === undefined) return false;
    pending.late = late.skips > 0 ? { ...late, skips: late.skips - 1 } : undefined;
    pending.due = deadline + (pending.late ? 0 : late.offsetMs);
    if (!pending.late && late.isUnseen) world.outages.push({ from: deadline - 1, to: deadline + 1 });
    return true;
  }

  #heads(): Pending[] {
    const lines = new Set<string>();
    return this.#pending.filter(({ errand }) => !lines.has(errand.line) && lines.add(errand.line));
  }

  async #send(pending: Pending): Promise<void> {
    const { schedule, story, store, runId, time } = this.#world;
    const { errand, isRepeat, fault = "% arrives" } = pending;
    this.#pending.splice(this.#pending.indexOf(pending), 1);
    const answer = await errand.send(store, runId).catch((error: unknown) => {
      if (isProblem(error, "conflict")) return `refused: ${messageOf(error)}`;
      throw error;
    });
    story.tell(`${describeFault({ subject: errand.subject, option: fault })} (${answer})`, pending.fault !== undefined);
    const repeat = isRepeat
      ? undefined
      : schedule.choose("delivery", `the delivery of ${errand.subject}`, [TWICE, AGAIN]);
    if (!repeat) return;
    const again = {
      errand: { ...errand, line: `${errand.subject} again` },
      due: time.now() + 1,
      late: undefined,
      isRepeat: true,
      fault: "% arrives again",
    };
    this.#pending.push(again);
    if (repeat === TWICE) await this.#send(again);
  }
}
