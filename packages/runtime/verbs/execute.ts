import { randomUUID } from "node:crypto";
import { checkFunction, checkOptions, checkWorkflow, type WorkflowDefinition } from "../../core/definition.ts";
import { quote, refusal } from "../../core/errors.ts";
import { anotherWorkflow } from "../../core/machine/mismatch.ts";
import { readableNoteOf } from "../../core/row/note.ts";
import type { EventStore, NewRun, Tags } from "../../core/store/contract.ts";
import { requireFeature } from "../../core/store/features.ts";
import { type Clock, toIso } from "../../core/time.ts";
import { Claim, defaultOwner } from "../pass/claim.ts";
import { unknownRun } from "../reading/load.ts";
import { outcomeOfRow } from "../reading/outcome.ts";
import { Pass } from "../pass/pass.ts";
import { needsAdmission, quarantineOf } from "../pass/quarantine.ts";
import { retryTransient } from "../process/retry-transient.ts";
import { monotonicMs } from "../process/scope.ts";
import { releaseAsItWas } from "../pass/release-after-error.ts";
import type { Logger, RunOutcome } from "../types.ts";
import { warmRunsOf } from "../pass/warm.ts";
import type { WrapStep } from "../pass/wrap-step.ts";
import { checkClock, checkLease, checkStart, prepareRun } from "./arguments.ts";

export interface ExecuteOptions<Input = unknown, Output = unknown> {
  readonly workflow: WorkflowDefinition<Input, Output>;
  readonly runId: string;
  readonly store: EventStore;
  /** Used only if the run is new. A run that exists goes on with the input that it recorded. */
  readonly input?: NoInfer<Input>;
  /** Only one run at a time can hold a key. Starting another is refused with 409. */
  readonly key?: string;
  /** What `listRuns` can find the run by. Used only if the run is new. */
  readonly tags?: Tags;
  /** `false` refuses an unknown run with 404, so that a continuation cannot restart a deleted one. */
  readonly create?: boolean;
  /** How long after this process dies others may take the run over. Default 30,000. */
  readonly leaseMs?: number;
  readonly clock?: Clock;
  /** Where `ctx.log` writes. Default: `console`. */
  readonly logger?: Logger;
  /** Called around each attempt of a step, a transaction or a compensation. */
  readonly wrapStep?: WrapStep;
  /** Keeps the parked run in memory for a while, so that the next such call replays only what is new. */
  readonly warm?: boolean;
  /**
   * Awaited once this call holds the run, before the log is read. An event that is delivered here is handled by this
   * call and no other executor. If it throws, the run is given back and the error is thrown. `isLost` tells, later,
   * whether the run was taken over, in which case the outcome may be another executor's.
   */
  readonly onClaim?: (claim: { readonly created: boolean; readonly isLost: () => boolean }) => unknown;
}

/** When a caller who found no free slot is told to come back. */
const SLOT_RETRY_MS = 1000;

const OPTIONS = [
  "workflow",
  "runId",
  "store",
  "input",
  "key",
  "tags",
  "create",
  "leaseMs",
  "clock",
  "logger",
  "warm",
  "onClaim",
  "wrapStep",
];

/** Starts or resumes a run in this process, and takes it as far as it can go: until it waits, or ends. */
export async function executeRun<Input, Output>(options: ExecuteOptions<Input, Output>): Promise<RunOutcome<Output>> {
  checkOptions(options, OPTIONS, "executeRun");
  const definition = checkWorkflow(options.workflow);
  checkStart(options);
  const { runId, store, logger = console, onClaim, wrapStep } = options;
  if (wrapStep !== undefined) checkFunction(wrapStep, "wrapStep");
  const leaseMs = checkLease(options.leaseMs);
  const clock = checkClock(options.clock) ?? store.clock;
  const { concurrency } = definition.options;
  if (concurrency) requireFeature(store, "flow", `The concurrency of workflow ${quote(definition.name)}`);

  // A resume passes no input, so input that cannot be stored matters only if the run turns out to be new.
  let create: NewRun | undefined;
  let inputError: unknown;
  try {
    if (options.create !== false) create = await prepareRun(definition, options, clock);
  } catch (error) {
    inputError = error;
  }

  const askedAt = monotonicMs();
  const lease = { token: randomUUID(), owner: defaultOwner(), leaseMs };
  const request = { runId, workflow: definition.name, ...lease, create, concurrency };
  const answer = await retryTransient(() => store.claim(request));
  if (answer.outcome === "missing") throw inputError ?? unknownRun(runId);
  const { row } = answer;
  if (answer.outcome === "refused") {
    if (row.runId !== runId) {
      const held = `The key ${quote(row.key ?? "")} is held by run ${quote(row.runId)}, which is ${row.status}.`;
      throw refusal("conflict", `${held} Resume that run, or wait until it has released the key.`);
    }
    if (row.workflow !== definition.name) throw anotherWorkflow(runId, row.workflow, definition.name);
    if (answer.isFull) {
      const soon = Math.floor(clock?.now() ?? Date.now()) + SLOT_RETRY_MS;
      const isUnstarted = readableNoteOf(row)?.heldBy !== undefined && row.token === null;
      return { status: "sleeping", wakeAt: toIso(Math.max(soon, isUnstarted ? (row.dueAt ?? 0) : 0)) };
    }
    return (await outcomeOfRow(store, row)) as RunOutcome<Output>;
  }

  const keepTrying = (failingForMs: number) => failingForMs < leaseMs;
  const claim = new Claim(answer, { store, leaseMs, clock, keepTrying, askedAt, wrapStep, hasCaller: true });
  const pass = new Pass(claim, {
    definition,
    logger,
    created: answer.created ? create : undefined,
    warm: options.warm ? warmRunsOf(store) : undefined,
    hasCaller: true,
    onClaim: onClaim && (() => onClaim({ created: row.nonce === create?.nonce, isLost: () => claim.isLost })),
  });
  const quarantine = quarantineOf(store);
  try {
    if (needsAdmission(claim)) pass.admission = await quarantine.admitSoon(claim);
    else quarantine.enter(claim);
    return (await pass.run()) as RunOutcome<Output>;
  } catch (error) {
    await releaseAsItWas(claim, error);
    throw error;
  } finally {
    quarantine.leave(claim);
  }
}
