import { corruptLog } from "../../log/decode.ts";
import type { DataOf } from "../../log/events.ts";
import type { Encoded } from "../../values/json.ts";

/**
 * - `scheduled`: no code has run yet.
 * - `running`: settlements resume the code.
 * - `finishing`: the function has returned, and its started steps are heard out.
 * - `undoing`: the run has failed or is cancelled. Steps are signalled and heard out, then compensations run.
 */
export type Phase = "scheduled" | "running" | "finishing" | "undoing";

/** Until the final event, a cancellation replaces any ending, and a timeout replaces a return. */
const MOVES: Readonly<Record<Phase, readonly Phase[]>> = {
  scheduled: ["running", "undoing"],
  running: ["finishing", "undoing"],
  finishing: ["undoing"],
  undoing: ["undoing"],
};

/** `value` is the output, or the next generation's input. */
export type Ending = DataOf<"run-ending"> & { readonly value?: Encoded | undefined };

export const isUndoing = ({ status }: Ending): boolean => status === "failed" || status === "cancelled";

export class Lifecycle {
  phase: Phase = "scheduled";
  ending: Ending | undefined;
  /** The log has a `run-ending` for this ending. */
  isRecorded = false;
  readonly #runId: string;

  constructor(runId: string) {
    this.#runId = runId;
  }

  start(): void {
    this.#move("running");
  }

  end(ending: Ending): void {
    this.#move(isUndoing(ending) ? "undoing" : "finishing");
    this.ending = ending;
    this.isRecorded = false;
  }

  markRecorded(): void {
    this.isRecorded = true;
  }

  #move(to: Phase): void {
    if (!MOVES[this.phase].includes(to)) throw corruptLog(this.#runId, `the run goes from ${this.phase} to ${to}`);
    this.phase = to;
  }
}
