import { openSync, readdirSync, readFileSync, writeSync } from "node:fs";
import { join } from "node:path";

// What the processes note down for the checker. It goes to plain files, past the engine and the store.

/** A step's or a compensation's body began. */
export interface Effect {
  readonly type: "effect";
  readonly runId: string;
  readonly step: string;
  readonly attempt: number;
  /** By the machine's true clock, which is also the store's. */
  readonly at: number;
  readonly idempotencyKey: string;
  /** Different each time a body runs, and what the body returns. */
  readonly execution: string;
  /** The results and events that the workflow's code had been given by then. */
  readonly seen: readonly string[];
  /** The claim that it ran under, and the length of the log when that claim was made. */
  readonly claim: { readonly token: string; readonly logLength: number };
}

/** A sender got a definite answer. */
export interface Receipt {
  readonly type: "receipt";
  readonly runId: string;
  /** An event's id, or `start`, `cancel` or `done`. */
  readonly subject: string;
  readonly answer: "accepted" | "duplicate" | "refused";
  /** For a debounced start, the run that took it. */
  readonly into?: string;
}

/** Something that shows a fault had an effect, or an error that no fault excuses. */
export interface Observation {
  readonly type: "takeover" | "fenced" | "unavailable" | "unexpected" | "stalled";
  readonly detail?: string;
}

/** What a process knows of one claim under a limit. Together, these give a span in which it surely held a slot. */
export interface SlotNote {
  readonly type: "slot";
  readonly runId: string;
  readonly token: string;
  /** From the claim. */
  readonly pid?: number;
  readonly from?: number;
  readonly group?: string;
  /** From the claim, or a renewal. */
  readonly leasedUntil?: number;
  /** Noted before a release is sent. */
  readonly releasedAt?: number;
}

export type Note = Effect | Receipt | Observation | SlotNote;

/** Each note is written at once, so it survives a SIGKILL. */
export function notebook(folder: string, name: string): (note: Note) => void {
  const file = openSync(join(folder, `${name}.jsonl`), "a");
  // The line break comes first, so that a note which was cut short spoils no other.
  return (note) => void writeSync(file, `\n${JSON.stringify(note)}`);
}

function parse(line: string): Note[] {
  try {
    return [JSON.parse(line) as Note];
  } catch {
    return [];
  }
}

export function readNotes(folder: string, prefix = ""): Note[] {
  return readdirSync(folder)
    .filter((name) => name.startsWith(prefix) && name.endsWith(".jsonl"))
    .flatMap((name) => readFileSync(join(folder, name), "utf8").split("\n").flatMap(parse));
}
