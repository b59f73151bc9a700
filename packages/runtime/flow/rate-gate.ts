import { quote } from "../../core/errors.ts";
import { type Rate, type RateTerms, termsOf } from "../../core/rate.ts";
import { type RunNote, readableNoteOf } from "../../core/row/note.ts";
import type { EventStore, Reservation, RunRow } from "../../core/store/contract.ts";
import { requireFeature } from "../../core/store/features.ts";
import { INSTANT_MAX } from "../../core/time.ts";
import type { StoreTime } from "../pass/store-time.ts";
import { monotonicMs } from "../process/scope.ts";
import { roundsOf } from "./rounds.ts";

// An attempt reserves an instant, and begins at it or at most its slack later. Otherwise it reserves again. The
// instants are spaced so that `limit` of them span `per` plus the slack, so no lateness can crowd a window.

/** A longer wait is parked, and wakes this much early. */
const SHORT_WAIT_MS = 1000;
const SLACK_SHARE = 1 / 20;
const SLACK_MS_MIN = 20;
const SLACK_MS_MAX = 2000;
/** Reservations that one run's note may hold. */
const PARKED_MAX = 1000;

export interface Entrant {
  /** The operation's. */
  readonly id: string;
  /** Once aborted, the attempt is no longer wanted. */
  readonly signal?: AbortSignal | undefined;
  /** Starts the body. It is called in the same moment as the clock is read, so nothing can delay it unseen. */
  readonly begin: () => void;
}

/** `parkUntil` is by the claim's clock: enter again then. */
export type Entry = "begun" | "aborted" | { readonly parkUntil: number };

/** What the gate needs of a claim. */
interface Claim {
  readonly store: EventStore;
  readonly row: RunRow;
  readonly time: StoreTime;
  readonly virtual: object | undefined;
  readonly isLost: boolean;
  readonly clockOffsetMs: number;
  ask<Value>(call: () => Promise<Value>): Promise<Value>;
  pause(ms: number, signal?: AbortSignal): Promise<void>;
}

function spacingOf({ limit, perMs }: RateTerms, isVirtual: boolean) {
  const slackMs = isVirtual ? 0 : Math.min(Math.max(Math.ceil(perMs * SLACK_SHARE), SLACK_MS_MIN), SLACK_MS_MAX);
  // A multiple of 1/1024, so that adding it to an instant rounds nothing away.
  const intervalMs = Math.ceil(((perMs + slackMs) / limit) * 1024) / 1024;
  return { slackMs, intervalMs, spanMs: intervalMs * limit };
}

/** Lets the attempts of one claim through their rates. */
export class RateGate {
  readonly #claim: Claim;
  /** The attempts that were told to park, each with the instant that it has reserved, if any. */
  readonly #held = new Map<string, number | undefined>();
  /** A caller who waits for the run is outside the order of claims, and may reserve as far ahead as anyone. */
  readonly #hasCaller: boolean;
  #reservations = 0;
  #hasInsisted = false;

  /** `claimed` is the row as it was claimed. */
  constructor(claim: Claim, claimed: RunRow, hasCaller: boolean) {
    this.#claim = claim;
    const note = readableNoteOf(claimed);
    this.#hasCaller = hasCaller;
    for (const [id, reservedAt] of Object.entries(note?.reserved ?? {})) {
      // One whose instant had passed may have been used by a pass that then died.
      this.#hold(id, reservedAt > claimed.updatedAt ? reservedAt : undefined);
    }
  }

  /** To be called for each attempt, before its timeout begins to run. A short wait is spent in here. */
  async enter(rate: Rate, { id, signal, begin }: Entrant): Promise<Entry> {
    const claim = this.#claim;
    const terms = termsOf(rate);
    const spacing = spacingOf(terms, claim.virtual !== undefined);
    const now = () => claim.time.storeNow();
    const isUnwanted = () => signal?.aborted === true || claim.isLost;
    let at = this.#held.get(id);
    if (at !== undefined) this.#reservations--;
    const hasWaited = this.#held.delete(id) || this.#hasCaller;
    for (let misses = 0; !isUnwanted(); misses++, at = undefined) {
      // An attempt that keeps being late gets more slack, and puts those after it back by as much.
      const extraMs = misses < 2 ? 0 : SLACK_MS_MIN * 2 ** Math.min(misses, 12);
      if (at === undefined) {
        const aheadMs = this.#aheadMs(spacing, hasWaited || misses > 0);
        let answer = await this.#reserve(rate, spacing.intervalMs, extraMs, aheadMs);
        if (!answer.isReserved && this.#insists())
          answer = await this.#reserve(rate, spacing.intervalMs, extraMs, INSTANT_MAX);
        if (!answer.isReserved) return this.#park(id, this.#nextRound(terms, spacing.spanMs, answer), undefined);
        at = Math.ceil(answer.at);
      }
      if (at - now() > SHORT_WAIT_MS) return this.#park(id, at - SHORT_WAIT_MS, at);
      for (let before = now(); before < at && !isUnwanted(); before = now()) {
        await claim.pause(at - before, signal);
        // A test's clock that stands still until it is moved.
        if (now() === before && at - before > 1 && !isUnwanted()) return this.#park(id, at, at);
      }
      if (isUnwanted() || now() > at + spacing.slackMs + extraMs) continue;
      begin();
      return "begun";
    }
    return "aborted";
  }

  /** What the note of a parked run says of its rates. */
  noteAtPark(isOpen: (id: string) => boolean): Pick<RunNote, "heldBy" | "reserved"> {
    const held = [...this.#held].filter(([id]) => isOpen(id));
    if (held.length === 0) return { heldBy: undefined, reserved: undefined };
    const entries = held.map(([id, reservedAt = 0]) => [id, reservedAt] as const).toSorted((a, b) => b[1] - a[1]);
    return { heldBy: "rate", reserved: Object.fromEntries(entries.slice(0, PARKED_MAX)) };
  }

  /**
   * A run whose last claim was lost gets one reservation however far ahead that is. It keeps its strikes only while it
   * has one, and without them a step that kills its worker would go on doing so for as long as the rate is busy.
   */
  #insists(): boolean {
    if (this.#hasInsisted || this.#claim.row.strikes === 0 || this.#reservations > 0) return false;
    return (this.#hasInsisted = true);
  }

  /** A newcomer reserves only half as far ahead, which leaves the rest to the runs that come back in their order. */
  #aheadMs({ intervalMs, spanMs }: ReturnType<typeof spacingOf>, hasWaited: boolean): number {
    if (this.#reservations >= PARKED_MAX) return Math.min(spanMs, SHORT_WAIT_MS);
    return hasWaited ? spanMs : Math.max(spanMs / 2, Math.min(intervalMs, SHORT_WAIT_MS));
  }

  #reserve(rate: Rate, intervalMs: number, extraMs: number, aheadMs: number): Promise<Reservation> {
    const claim = this.#claim;
    const rates = requireFeature(claim.store, "rates", `The rate ${quote(rate.name)}`);
    const { counter: name, burst } = termsOf(rate);
    const request = { name, intervalMs: intervalMs + extraMs, toleranceMs: (burst - 1) * intervalMs, aheadMs };
    return claim.ask(async () => {
      const askedAt = monotonicMs();
      const answer = await rates.reserve(request);
      claim.time.observe(answer.now, monotonicMs() - askedAt);
      return answer;
    });
  }

  #nextRound({ counter, limit }: RateTerms, spanMs: number, { at, now }: Reservation): number {
    const { store, row } = this.#claim;
    const group = JSON.stringify([row.workflow, row.group]);
    const rounds = roundsOf(store, counter, row.priority ?? 0, now);
    return rounds.book(group, Math.max(at - spanMs, now + 1), spanMs / 2, Math.ceil(limit / 2));
  }

  #hold(id: string, reservedAt: number | undefined): void {
    this.#held.set(id, reservedAt);
    if (reservedAt !== undefined) this.#reservations++;
  }

  #park(id: string, storeInstant: number, reservedAt: number | undefined): Entry {
    const claim = this.#claim;
    this.#hold(id, reservedAt);
    return { parkUntil: storeInstant + claim.clockOffsetMs };
  }
}
