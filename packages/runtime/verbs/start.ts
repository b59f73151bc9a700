import { checkOptions, checkWorkflow, type WorkflowDefinition } from "../../core/definition.ts";
import { quote, refusal, show, WorkflowError } from "../../core/errors.ts";
import type { CreateResult, EventStore, NewRun, SqlClient, Tags } from "../../core/store/contract.ts";
import type { Instant } from "../../core/time.ts";
import { foldOrStart, prepareFold } from "../debounce/fold.ts";
import { offerEagerly } from "../process/eager-workers.ts";
import { yieldIfDue } from "../process/scope.ts";
import { type Access, accessTo } from "./access.ts";
import { checkStart, prepareRun, type StartArguments } from "./arguments.ts";
import { checkStore, type Started, startedAs } from "./store.ts";

type RunToStart<Input> = {
  readonly runId: string;
  /** While another run holds this key, nothing is started and that run's id is returned. */
  readonly key?: string;
  /** No code runs before this instant, and the workflow's `timeout` counts from it. */
  readonly startAt?: Instant;
  /** Replaces the workflow's. */
  readonly priority?: number;
  /** Added to the workflow's. */
  readonly tags?: Tags;
} & (undefined extends Input ? { readonly input?: NoInfer<Input> } : { readonly input: NoInfer<Input> });

interface Destination<Input> {
  readonly workflow: WorkflowDefinition<Input>;
  readonly store: EventStore;
  /** The application's open transaction, on the store's database. A rollback leaves no run. */
  readonly tx?: SqlClient;
}

export type StartOptions<Input = unknown> = Destination<Input> & RunToStart<Input>;

export interface StartRunsOptions<Input = unknown> extends Destination<Input> {
  readonly runs: readonly RunToStart<Input>[];
}

const DESTINATION = ["workflow", "store", "tx"];
const RUN_OPTIONS = ["runId", "input", "key", "startAt", "priority", "tags"];
const RUNS_AT_ONCE = 500;

/** Enqueues a run for a `Scheduler`. Starting the same id or key again changes nothing. */
export async function startRun<Input>(options: StartOptions<Input>): Promise<Started> {
  checkOptions(options, [...DESTINATION, ...RUN_OPTIONS], "startRun");
  const definition = checkWorkflow(options.workflow);
  checkStart(options);
  const { store, tx } = options;
  const access = accessTo(store, tx);
  if (definition.options.debounce) return foldOrStart(access, await prepareFold(definition, options));
  const run = await prepareRun(definition, options, store.clock);
  return startAlone(access, run);
}

async function startAlone(access: Access, run: NewRun): Promise<Started> {
  const eagerly = access.isInTransaction ? undefined : offerEagerly(access.store, (worker) => worker.create(run));
  return startedAs(run, (await (eagerly ?? access.create(run))).row);
}

/** `startRun` for each, with its answers in order. If one of them is invalid, none is started. */
export async function startRuns<Input>(options: StartRunsOptions<Input>): Promise<Started[]> {
  checkOptions(options, [...DESTINATION, "runs"], "startRuns");
  const definition = checkWorkflow(options.workflow);
  const { store, tx } = options;
  const access = accessTo(checkStore(store), tx);
  if (definition.options.debounce) {
    const folds = await prepareEach(options, (given) => prepareFold(definition, given));
    return inOrder(
      access,
      folds,
      ({ run }) => run,
      (fold) => foldOrStart(access, fold),
    );
  }
  const runs = await prepareEach(options, (given) => prepareRun(definition, given, store.clock));
  if (runs.length === 1) return [await startAlone(access, runs[0] as NewRun)];
  let results: CreateResult[] = [];
  if (tx && store.sql?.createMany) {
    for (let from = 0; from < runs.length; from += RUNS_AT_ONCE) {
      results.push(...(await store.sql.createMany(runs.slice(from, from + RUNS_AT_ONCE), tx)));
    }
  } else results = await inOrder(access, runs, (run) => run, access.create);
  return runs.map((run, index) => startedAs(run, (results[index] as CreateResult).row));
}

async function prepareEach<Input, Prepared>(
  { runs, store }: StartRunsOptions<Input>,
  prepare: (given: StartArguments) => Promise<Prepared>,
): Promise<Prepared[]> {
  if (!Array.isArray(runs as unknown)) {
    throw refusal("bad-request", `runs is ${show(runs)}. Pass an array, as in [{ runId, input }].`);
  }
  const prepared: Prepared[] = [];
  for (const [index, run] of runs.entries()) {
    try {
      checkOptions(run, RUN_OPTIONS, "a run");
      const given = { ...run, store };
      checkStart(given);
      prepared.push(await prepare(given));
    } catch (error) {
      if (!(error instanceof WorkflowError)) throw error;
      const which = `runs[${index}]${typeof run?.runId === "string" ? ` (${quote(run.runId)})` : ""}`;
      throw new WorkflowError({ ...error.problem, detail: `${which}: ${error.message} No run was started.` });
    }
    const pause = yieldIfDue();
    if (pause) await pause;
  }
  return prepared;
}

/** Writes many at once, but each after the earlier ones that have its id or key. */
async function inOrder<Item, Result>(
  access: Access,
  items: readonly Item[],
  runOf: (item: Item) => NewRun,
  write: (item: Item) => Promise<Result>,
): Promise<Result[]> {
  const results: Result[] = [];
  const atOnce = access.isInTransaction ? 1 : RUNS_AT_ONCE;
  for (let from = 0; from < items.length; from += atOnce) {
    const [byId, byKey] = [new Map<string, Promise<Result>>(), new Map<string | null, Promise<Result>>()];
    const writes = items.slice(from, from + atOnce).map((item) => {
      const { runId, key } = runOf(item);
      const earlier = [byId.get(runId), byKey.get(key)].filter((each) => each !== undefined);
      const writing = earlier.length > 0 ? Promise.all(earlier).then(() => write(item)) : write(item);
      byId.set(runId, writing);
      if (key !== null) byKey.set(key, writing);
      return writing;
    });
    // After a failure, no write may still be under way when the caller hears of it.
    const failAfterAll = (error: unknown) => Promise.allSettled(writes).then(() => Promise.reject(error));
    results.push(...(await Promise.all(writes).catch(failAfterAll)));
  }
  return results;
}
