import { brand, quote } from "../core/errors.ts";
import { describeFault } from "./simulation/schedule.ts";
import type { Trial } from "./simulation/trial.ts";
import type { Failure } from "./simulation/world.ts";

/** A simulated run failed a check. `cause` is what the invariant or the runtime threw. */
export class SimulationError extends Error {
  override name = "SimulationError";
  /** Pass it as `seed` to get the same schedules again. */
  readonly seed: number;
  // These are in the message, and test runners print an error's own fields after it.
  readonly #schedule: readonly string[];
  readonly #story: readonly string[];

  constructor(message: string, details: Pick<SimulationError, "seed" | "schedule" | "story">, options?: ErrorOptions) {
    super(message, options);
    this.seed = details.seed;
    this.#schedule = details.schedule;
    this.#story = details.story;
  }

  /** The smallest set of faults that brings the failure about, as sentences. */
  get schedule(): readonly string[] {
    return this.#schedule;
  }

  /** What happened in that run, a line for each thing. */
  get story(): readonly string[] {
    return this.#story;
  }
}
brand(SimulationError, "SimulationError");

function adviceOn({ faults }: Trial, { kind }: Failure, story: readonly string[]): string | undefined {
  const calls = faults.filter((fault) => fault.kind === "ambient").map(({ subject }) => subject);
  if (calls.length > 0) {
    const remedies = new Set(calls.map((call) => (call.startsWith("Math") ? "await ctx.random()" : "await ctx.now()")));
    return `The code depends on ${calls.join(" and ")}, whose value is not recorded. Use ${[...remedies].join(" and ")}.`;
  }
  if (kind === "replay") {
    return (
      "The code is nondeterministic: it depends on something that is not in its log, such as module state that " +
      "leaks between passes, or a variable that a step's body sets. Keep state inside the function, and let steps " +
      "return what the code needs."
    );
  }
  if (kind === "invariant" && story.some((line) => line.endsWith(" runs again"))) {
    return "A step's body runs again when its result was not recorded. Give its effect the step's idempotencyKey.";
  }
  return undefined;
}

export function simulationError(workflow: string, seed: number, trial: Trial, failure: Failure): SimulationError {
  const schedule = trial.faults.map(describeFault);
  const story = trial.story();
  const indented = (lines: readonly string[]) => lines.map((line) => `  ${line}`).join("\n");
  const paragraphs = [
    `The simulation of ${quote(workflow)} failed (seed ${seed}). ${failure.message}`,
    adviceOn(trial, failure, story),
    schedule.length === 0
      ? "Smallest failing schedule: no faults are needed."
      : `Smallest failing schedule:\n${indented(schedule.map((fault, index) => `${index + 1}. ${fault}`))}`,
    story.length === 0 ? undefined : `What happened:\n${indented(story)}`,
    `To repeat it, pass { seed: ${seed} }.`,
  ];
  const message = paragraphs.filter((paragraph) => paragraph !== undefined).join("\n\n");
  return new SimulationError(message, { seed, schedule, story }, "cause" in failure ? { cause: failure.cause } : {});
}
