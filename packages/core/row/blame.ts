import type { RunRow } from "../store/contract.ts";
import type { RunNote, Trial } from "./note.ts";

// Which run kills workers? A lost claim proves nothing, since neighbours and outages cause those too. So a run that
// keeps losing them is tried in ever less company, and only a death in a trial counts against it.

/** Lost claims in a row that make a run a suspect. */
export const STRIKES_TO_SUSPECT = 2;
const STRIKES_TO_BLOCK = 5;
const EVIDENCE_TO_BLOCK = 4;
const EVIDENCE_OF_A_DEATH: Readonly<Record<string, number>> = { none: 2, healthy: 1 };
/** How many other suspects a run may be tried with, by its trials so far. After these, none. */
const FELLOW_SUSPECTS_MAX = [Number.POSITIVE_INFINITY, 7];
const WATCH_MS_MIN = 2000;
/** A run on trial renews its lease at least this often, so the lease's end tells when its worker died. */
export const HEARTBEAT_MS = 400;

export interface Suspicion {
  readonly trials: number;
  readonly evidence: number;
  /** How long its next trial is watched: well past the time that its workers have lasted. */
  readonly watchMs: number;
}

export const isSuspect = (row: Pick<RunRow, "strikes">): boolean => row.strikes >= STRIKES_TO_SUSPECT;

/** What stands against a run that has just been claimed. `leaseEndedAt` is its `dueAt` before that. */
export function suspicionOf(strikes: number, note: RunNote, leaseEndedAt: number | null): Suspicion {
  const { trials, trial } = note;
  // Strikes that have not grown since a trial began were cleared meanwhile.
  if (!trials || !trial || strikes < trial.strikes + (trial.open ? 1 : 0)) {
    return { trials: 0, evidence: 0, watchMs: WATCH_MS_MIN };
  }
  const { evidence, watchMs, open } = trial;
  if (!open || leaseEndedAt === null) return { trials, evidence, watchMs };
  const lastedMs = Math.max(0, leaseEndedAt - open.leaseMs - open.at) + HEARTBEAT_MS;
  return {
    trials,
    evidence: evidence + (lastedMs <= watchMs ? (EVIDENCE_OF_A_DEATH[open.company] ?? 0) : 0),
    watchMs: Math.max(watchMs, 2 * lastedMs),
  };
}

export function isGuilty(strikes: number, note: RunNote, { evidence }: Suspicion): boolean {
  return strikes >= STRIKES_TO_BLOCK && (evidence >= EVIDENCE_TO_BLOCK || note.blocked?.reason === "crashes");
}

export const fellowSuspectsMax = ({ trials }: Suspicion): number => FELLOW_SUSPECTS_MAX[trials] ?? 0;

/** The changes that put a suspicion on the note, with the trial that begins now if there is one. */
export function noteOfSuspicion(
  strikes: number,
  { trials, evidence, watchMs }: Suspicion,
  open?: Trial["open"],
): RunNote {
  if (trials === 0 && !open) return ACQUITTED;
  return { trials: trials + (open ? 1 : 0), trial: { strikes, evidence, watchMs, open } };
}

export const ACQUITTED: RunNote = { trials: undefined, trial: undefined };
