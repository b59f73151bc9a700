import { fellowSuspectsMax, isGuilty, isSuspect, noteOfSuspicion, suspicionOf } from "../../core/row/blame.ts";
import { isOver, type RunNote, readableNoteOf, type Trial } from "../../core/row/note.ts";
import type { Claim } from "./claim.ts";

/** A trial that must be watched for longer than this shares its worker with healthy runs. */
const ISOLATION_MS_MAX = 30_000;
/** After an isolation, a worker serves everyone for this many times as long. */
const REST_FACTOR = 3;
const REST_MS_MIN = 3000;
const PUT_OFF_MS = 250;
const CALLER_WAITS_MS = 5000;

interface Watched {
  readonly claim: Claim;
  readonly fellowsMax: number;
  until: number;
}

/** `note` is to be written before the run's code runs, or as the run is put off. */
export interface Admission {
  readonly verdict: "try" | "put off" | "guilty";
  readonly note: RunNote;
}

export const needsAdmission = (claim: Claim): boolean => isSuspect(claim.row) && !isOver(claim.row);

/** Keeps the runs that may be killing workers apart from each other and, for a bounded share of the time, from all. */
export class Quarantine {
  readonly #running = new Map<string, Claim>();
  readonly #watched = new Map<string, Watched>();
  /** Without it nobody is kept waiting but suspects, as for `executeRun`. */
  readonly #onIsolationEnd: (() => void) | undefined;
  #isolated: { readonly watched: Watched; readonly since: number; cancelTimer?: () => void } | undefined;
  #restUntil = 0;
  #onEmpty: (() => void) | undefined;

  constructor(onIsolationEnd?: () => void) {
    this.#onIsolationEnd = onIsolationEnd;
  }

  /** While true, the worker should take no more runs. */
  get isIsolating(): boolean {
    if (this.#isolated && !isWatched(this.#isolated.watched)) this.#endIsolation();
    return this.#isolated !== undefined;
  }

  /** For a run that is no suspect. */
  enter(claim: Claim): void {
    this.#running.set(claim.runId, claim);
  }

  leave(claim: Claim): void {
    if (this.#running.get(claim.runId) === claim) this.#running.delete(claim.runId);
    if (this.#watched.get(claim.runId)?.claim === claim) this.#watched.delete(claim.runId);
    if (this.#isolated?.watched.claim === claim) this.#endIsolation();
    if (this.#running.size <= 1) this.#onEmpty?.();
  }

  /** With `insists`, the run is tried whatever its company. */
  async admit(claim: Claim, insists = false): Promise<Admission> {
    const { runId, row, leaseMs } = claim;
    const note = readableNoteOf(row) ?? {};
    const suspicion = suspicionOf(row.strikes, note, claim.dueSince);
    const decide = (verdict: Admission["verdict"], open?: Trial["open"]) => ({
      verdict,
      note: noteOfSuspicion(row.strikes, suspicion, open),
    });
    if (isGuilty(row.strikes, note, suspicion)) return decide("guilty");
    // We took it over from ourselves.
    const earlier = this.#running.get(runId);
    if (earlier) this.leave(earlier);

    const { watchMs } = suspicion;
    const watched = { claim, fellowsMax: fellowSuspectsMax(suspicion), until: claim.now() + watchMs };
    const fellows = [...this.#watched.values()].filter(isWatched);
    const fits = !this.isIsolating && [watched, ...fellows].every(({ fellowsMax }) => fellows.length <= fellowsMax);
    if (!fits && !insists) return decide("put off");
    this.enter(claim);
    this.#watched.set(runId, watched);

    let company = fellows.length === 0 && watched.fellowsMax === 0 ? "healthy" : "suspects";
    const mayIsolate = fellows.length === 0 && watchMs <= ISOLATION_MS_MAX && claim.now() >= this.#restUntil;
    if (mayIsolate && (await this.#isolate(watched, watchMs))) company = "none";
    claim.lease.renewEachBeatFor(ISOLATION_MS_MAX);
    return decide("try", { at: claim.time.storeNow(), leaseMs, company });
  }

  /** For a caller who cannot put the run off, and so waits a while for its turn. */
  async admitSoon(claim: Claim): Promise<Admission> {
    for (let waitedMs = 0; ; waitedMs += PUT_OFF_MS) {
      const admission = await this.admit(claim, waitedMs >= CALLER_WAITS_MS);
      if (admission.verdict !== "put off") return admission;
      await claim.pause(PUT_OFF_MS);
    }
  }

  /** False if the runs that were here before did not end in time. */
  async #isolate(watched: Watched, watchMs: number): Promise<boolean> {
    const { claim } = watched;
    const isolated: { watched: Watched; since: number; cancelTimer?: () => void } = { watched, since: claim.now() };
    this.#isolated = isolated;
    if (this.#running.size > 1 && this.#onIsolationEnd) {
      const emptied = new AbortController();
      this.#onEmpty = () => emptied.abort();
      watched.until = Number.POSITIVE_INFINITY;
      await claim.pause(watchMs, emptied.signal);
      watched.until = claim.now() + watchMs;
    }
    if (this.#isolated !== isolated) return false;
    const isAlone = this.#running.size === 1;
    if (isAlone) isolated.cancelTimer = claim.afterMs(watchMs, () => this.#endIsolation());
    else this.#endIsolation();
    return isAlone;
  }

  #endIsolation(): void {
    if (!this.#isolated) return;
    const { watched, since, cancelTimer } = this.#isolated;
    const now = watched.claim.now();
    cancelTimer?.();
    this.#isolated = this.#onEmpty = undefined;
    if (!this.#onIsolationEnd) return;
    this.#restUntil = now + Math.max(REST_FACTOR * (now - since), REST_MS_MIN);
    this.#onIsolationEnd();
  }
}

/** A suspect that has cleared its strikes, or outlasted its watch, is like any other run. */
const isWatched = ({ claim, until }: Watched): boolean => claim.row.strikes > 0 && claim.now() < until;

const ofCallers = new WeakMap<object, Quarantine>();

/** For the calls of `executeRun` in this process. */
export function quarantineOf(store: object): Quarantine {
  let quarantine = ofCallers.get(store);
  if (!quarantine) ofCallers.set(store, (quarantine = new Quarantine()));
  return quarantine;
}
