import {
  checkFunction,
  checkOptions,
  checkWorkflow,
  type EventDefinition,
  resolveEvent,
  type WorkflowDefinition,
} from "../core/definition.ts";
import { messageOf, quote, refusal, show } from "../core/errors.ts";
import { checkCount } from "../core/limits.ts";
import type { EventStore } from "../core/store/contract.ts";
import { after, type Duration, INSTANT_MAX, type Instant, parseDuration, parseInstant } from "../core/time.ts";
import type { RunOutcome } from "../runtime/types.ts";
import { deliver } from "../runtime/verbs/deliver.ts";
import { readOutcome } from "./outcome.ts";
import { resolveSeed } from "./seed.ts";
import { withWatchedGlobals, withWatchedIo } from "./simulation/ambient.ts";
import type { Errand } from "./simulation/errands.ts";
import { mixedPlan, singleFaultPlans, smallestFailure } from "./simulation/explore.ts";
import { checkStaleWaiters } from "./simulation/replay-check.ts";
import { type Plan, planOf, Tally } from "./simulation/schedule.ts";
import { type MakeTestStore, runTrial, type Scenario, type Trial } from "./simulation/trial.ts";
import type { World } from "./simulation/world.ts";
import { simulationError } from "./simulation-error.ts";

export interface SimulatedEvent {
  readonly name: string | EventDefinition;
  readonly payload?: unknown;
  /** When it is on time, counted from the run's start. Default: once the run waits for it. */
  readonly after?: Duration;
  /** Every repeat carries it. Default: one of its own. `null` is a sender that gives none, whose repeats all count. */
  readonly id?: string | null;
}

export interface SimulatedRun<Output = unknown> {
  /** No other simulated run in this process has it. */
  readonly runId: string;
  /** Final, unless the run waits for something that never came, or has outlasted `until`. */
  readonly outcome: RunOutcome<Output>;
  /** Holds this run and its children, until the invariant returns. */
  readonly store: EventStore;
}

export interface SimulateOptions<Input = unknown, Output = unknown> {
  readonly workflow: WorkflowDefinition<Input, Output>;
  readonly input?: NoInfer<Input>;
  readonly events?: readonly SimulatedEvent[];
  /** Called after each simulated run. It fails the simulation by throwing, or by returning `false`. */
  readonly invariant?: (run: SimulatedRun<Output>) => unknown;
  /** Default: a random one. */
  readonly seed?: number;
  /** How many schedules of several faults follow those of one. Default 100. */
  readonly runs?: number;
  /** The virtual time after which each run is left as it stands, for a workflow that never ends. */
  readonly until?: Duration;
  /** When each run starts. Default: the present. */
  readonly now?: Instant;
  /** Makes an empty store for each run, which is closed afterwards. Default: in memory. */
  readonly store?: MakeTestStore;
}

export interface SimulationReport {
  readonly seed: number;
  /** How many runs were simulated in all. */
  readonly runs: number;
  /** How many faults they met. */
  readonly faults: number;
  /** How many runs were left in each status. */
  readonly outcomes: Readonly<Partial<Record<RunOutcome["status"], number>>>;
}

const OPTIONS = ["workflow", "input", "events", "invariant", "seed", "runs", "until", "now", "store"];
const RUNS_DEFAULT = 100;

/**
 * Runs a workflow many times in virtual time, through crashes, slow steps and badly timed deliveries, and checks its
 * replay and the invariant each time. Rejects with a `SimulationError` that tells the smallest failing schedule.
 */
export async function simulate<Input, Output>(options: SimulateOptions<Input, Output>): Promise<SimulationReport> {
  checkOptions(options, OPTIONS, "simulate");
  const { runs = RUNS_DEFAULT, invariant, until, store } = options;
  const seed = resolveSeed(options.seed);
  checkCount(runs, "runs", 0);
  if (invariant !== undefined) checkFunction(invariant, "The invariant");
  if (store !== undefined) checkFunction(store, "The store option, which makes a store for each run,");
  const startsAt = parseInstant(options.now ?? Date.now(), "option now");
  const report = { seed, runs: 0, faults: 0, outcomes: {} as Record<string, number> };

  const scenario: Scenario = {
    workflow: checkWorkflow(options.workflow),
    input: options.input,
    errands: errandsOf(options.events ?? []),
    seed,
    startsAt,
    endsAt: until === undefined ? INSTANT_MAX : after(startsAt, parseDuration(until, "option until")),
    makeStore: store,
    driver: "scheduler",
    atEnd: async (world) => {
      checkStaleWaiters(world);
      const outcome = await readOutcome<Output>(world.store, world.runId);
      report.outcomes[outcome.status] = (report.outcomes[outcome.status] ?? 0) + 1;
      if (invariant && !world.failure) await checkInvariant(world, invariant, outcome);
    },
  };

  const pass = async (plan: Plan): Promise<Trial> => {
    const trial = await runTrial(scenario, plan);
    report.runs++;
    report.faults += trial.faults.length;
    if (!trial.failure) return trial;
    let smallest = await smallestFailure(trial, (smaller) => runTrial(scenario, smaller));
    if (trial.failure.kind === "foreign-await" && trial.failure.cause) {
      // The engine knows only that it happened. Another run can tell where.
      const { faults } = smallest;
      const located = await withWatchedIo(() => runTrial(scenario, planOf(faults)));
      if (located.failure?.kind === "foreign-await") smallest = located;
    }
    throw simulationError(scenario.workflow.name, seed, smallest, smallest.failure ?? trial.failure);
  };

  return withWatchedGlobals(async () => {
    const { points } = await pass(planOf([]));
    for (const plan of singleFaultPlans(points, seed)) await pass(plan);
    for (let index = 0; index < runs; index++) await pass(mixedPlan(points, seed, index));
    return report;
  });
}

async function checkInvariant<Output>(
  world: World,
  invariant: (run: SimulatedRun<Output>) => unknown,
  outcome: RunOutcome<Output>,
): Promise<void> {
  const { runId, store, story } = world;
  story.tell(`the outcome is ${quote(outcome.status)}${outcome.error ? `: ${outcome.error.detail}` : ""}`);
  try {
    const holds = await invariant({ runId, outcome, store });
    if (holds === false) world.fail({ kind: "invariant", message: "The invariant returned false." });
  } catch (cause) {
    world.fail({ kind: "invariant", message: `The invariant threw: ${messageOf(cause)}`, cause });
  }
}

function errandsOf(events: readonly SimulatedEvent[]): Errand[] {
  if (!Array.isArray(events)) throw refusal("bad-request", `events is ${show(events)}. Pass an array.`);
  const counts = new Tally();
  return events.map((event: SimulatedEvent, index): Errand => {
    checkOptions(event, ["name", "payload", "after", "id"], `events[${index}]`);
    const { name } = resolveEvent(event.name);
    const nth = counts.next(name) + 1;
    const id = event.id === null ? undefined : (event.id ?? `simulated-${index}`);
    return {
      subject: `event ${quote(name)}${nth > 1 ? ` (number ${nth})` : ""}`,
      line: name,
      due:
        event.after === undefined
          ? ({ waitNames }) => waitNames.includes(name)
          : parseDuration(event.after, `time of events[${index}],`),
      send: async (store, runId) => (await deliver(store, runId, event.name, event.payload, { id })).status,
    };
  });
}
