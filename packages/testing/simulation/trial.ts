import type { WorkflowDefinition } from "../../core/definition.ts";
import type { EventStore, RunRow } from "../../core/store/contract.ts";
import { type Clock, INSTANT_MAX } from "../../core/time.ts";
import { MemoryEventStore, startRun } from "../../dacapo/index.ts";
import type { Errand } from "./errands.ts";
import { Catalogue, Instrumented } from "./instrument.ts";
import { checkReplays } from "./replay-check.ts";
import type { Fault, Plan, Point } from "./schedule.ts";
import { type Driver, VirtualTime } from "./virtual-time.ts";
import { Worker, type WorkerOptions } from "./worker.ts";
import { type Failure, World } from "./world.ts";

export type MakeTestStore = (options: { readonly clock: Clock }) => EventStore | Promise<EventStore>;

/** Everything about a simulated run but its faults. */
export interface Scenario {
  readonly workflow: WorkflowDefinition;
  readonly input: unknown;
  readonly errands: readonly Errand[];
  readonly seed: number;
  readonly startsAt: number;
  readonly endsAt: number;
  readonly makeStore?: MakeTestStore | undefined;
  readonly driver: WorkerOptions["driver"];
  readonly onBody?: WorkerOptions["onBody"];
  readonly replaysEveryPrefix?: boolean;
  readonly keepsRetention?: boolean | undefined;
  /** Called whenever no pass is under way and no run is due. */
  readonly atRest?: (world: World, rows: readonly RunRow[]) => Promise<void>;
  /** Called last, unless the run has failed a check already. It reports through `world.fail`. */
  readonly atEnd: (world: World, catalogue: Catalogue) => Promise<void>;
}

/** One simulated run. */
export interface Trial {
  readonly points: readonly Point[];
  readonly faults: readonly Fault[];
  readonly failure: Failure | undefined;
  readonly story: () => string[];
}

export const COLD = "% moves to a new worker at every wake";
export const ALTERNATING = "two workers take turns at %";

const WAKES_MAX = 5000;

/** Shared by all simulations, so that a test's own ledger of effects never sees one run id twice. */
let trials = 0;

export async function runTrial(scenario: Scenario, plan: Plan): Promise<Trial> {
  const { seed, startsAt, workflow, input } = scenario;
  const time = new VirtualTime(startsAt, seed);
  const store = await (scenario.makeStore?.({ clock: time }) ?? new MemoryEventStore({ clock: time }));
  const world = new World({ runId: `sim-${++trials}`, time, store, plan, seed });
  const catalogue = new Catalogue();
  catalogue.keepsRetention = scenario.keepsRetention === true;
  catalogue.keepsTriggers = false;
  const fleet = new Fleet(world, scenario, catalogue);
  try {
    const standIn = new Instrumented(catalogue, (ctx, code) => code(ctx)).of(workflow);
    await startRun({ workflow: standIn, runId: world.runId, store: world.store, input } as never);
    await world.errands.begin(scenario.errands);
    await time.run(fleet);
    await fleet.stop();
    if (!world.failure) await checkReplays(world, catalogue, scenario.replaysEveryPrefix === true);
    if (!world.failure) await scenario.atEnd(world, catalogue);
  } finally {
    await fleet.stop();
    await store.close();
  }
  const { points, faults } = world.schedule;
  return { points, faults, failure: world.failure, story: () => world.story.lines() };
}

/** The workers of a trial, and the order in which they and the errands get their turn. */
class Fleet implements Driver {
  /** A pass that is under way is let finish. Only wakes stop at the scenario's end. */
  readonly until: number = INSTANT_MAX;
  readonly #world: World;
  readonly #scenario: Scenario;
  readonly #options: WorkerOptions;
  readonly #rota: string | undefined;
  readonly #bodiesRun = new Set<string>();
  #workers: Worker[] = [];
  #wakes = 0;
  #cancelAlarm: (() => void) | undefined;

  constructor(world: World, scenario: Scenario, catalogue: Catalogue) {
    this.#world = world;
    this.#scenario = scenario;
    this.#options = { catalogue, driver: scenario.driver, onBody: scenario.onBody };
    this.#rota = world.schedule.choose("worker", "the run", [COLD, ALTERNATING]);
  }

  async startDueWork(): Promise<boolean> {
    const world = this.#world;
    const { time, errands } = world;
    this.#cancelAlarm?.();
    if (world.failure) return false;
    if (await errands.sendDue(undefined)) return true;

    const now = time.now();
    const rows = await this.#rows();
    const outage = world.outages.find(({ from, to }) => from <= now && now < to);
    const due = rows.filter(({ dueAt }) => dueAt !== null && dueAt <= now);
    if (due.length > 0 && !outage) return this.#wake(due);
    if (due.length === 0 && !time.hasPasses) await this.#scenario.atRest?.(world, rows);
    if (await errands.sendDue(rows[0])) return true;

    let next = errands.nextAt > now ? errands.nextAt : Number.POSITIVE_INFINITY;
    for (const { token, dueAt } of rows) {
      if (dueAt !== null && (token === null || dueAt <= now)) next = Math.min(next, Math.max(dueAt, outage?.to ?? 0));
    }
    if (next === Number.POSITIVE_INFINITY) return !time.hasPasses && errands.sendNext();
    if (next <= this.#scenario.endsAt) this.#cancelAlarm = time.setTimer(next, () => {});
    return false;
  }

  async stop(): Promise<void> {
    await Promise.all(this.#workers.splice(0).map((worker) => worker.stop()));
  }

  /** The simulated run's own comes first. */
  async #rows(): Promise<RunRow[]> {
    const { ledger, store } = this.#world;
    const rows = await Promise.all([...ledger.runs.keys()].map((runId) => store.get(runId)));
    return rows.filter((row) => row !== null);
  }

  async #wake(due: readonly RunRow[]): Promise<boolean> {
    if (++this.#wakes > WAKES_MAX) {
      const message = `The run was woken ${WAKES_MAX} times and has not ended. If it is not meant to, pass "until".`;
      this.#world.fail({ kind: "endless", message });
      return false;
    }
    const free = this.#workers.filter(({ isFree }) => isFree);
    const [chosen] = this.#rota === COLD || (this.#rota === ALTERNATING && free.length < 2) ? [] : free;
    const retired = this.#rota === COLD ? free : [];
    await Promise.all(retired.map((worker) => worker.stop()));
    const worker = chosen ?? new Worker(this.#world, this.#options, this.#bodiesRun);
    this.#workers = [...this.#workers.filter((each) => each !== worker && !retired.includes(each)), worker];
    worker.start(due);
    return true;
  }
}
