import { checkFunction, checkOptions, indexWorkflows, type WorkflowDefinition } from "../../core/definition.ts";
import { refusal } from "../../core/errors.ts";
import { checkCount, checkId } from "../../core/limits.ts";
import type { EventStore } from "../../core/store/contract.ts";
import { type Clock, parseDuration, TIMER_MS_MAX } from "../../core/time.ts";
import { defaultOwner } from "../pass/claim.ts";
import type { WrapStep } from "../pass/wrap-step.ts";
import { type ServiceHost, workflowsOfServices } from "./services.ts";
import type { RunIndexer, RunLeases } from "./application-hooks.ts";
import type { Logger, RunOutcome } from "../types.ts";
import { checkClock, checkLease } from "../verbs/arguments.ts";
import { checkStore } from "../verbs/store.ts";

export interface SchedulerOptions {
  /** It runs these and no others, so list child workflows too. */
  readonly workflows: readonly WorkflowDefinition[];
  readonly store: EventStore;
  /** Shown beside the runs that it holds. Default: host name and process id. */
  readonly owner?: string;
  /** Runs in flight at once. Default 100. */
  readonly concurrency?: number;
  /** The longest pause between looks for due runs. Default 1,000. */
  readonly intervalMs?: number;
  /** How long after this process dies others may take its runs over. Default 30,000. */
  readonly leaseMs?: number;
  readonly clock?: Clock;
  readonly logger?: Logger;
  /** Called around each attempt of a step, a transaction or a compensation. */
  readonly wrapStep?: WrapStep;
  readonly leases?: RunLeases;
  readonly index?: Pick<RunIndexer, "record" | "due">;
  /** A run was blocked, or the store failed (then `runId` may be `"(tick)"`). Default: the logger's `error`. */
  readonly onError?: (runId: string, error: unknown) => unknown;
  /** Takes the errors that belong to no run away from `onError`. */
  readonly onTickError?: (error: unknown) => unknown;
  readonly onRunStart?: (runId: string) => unknown;
  /** After each pass, also one that parked its run. */
  readonly onComplete?: (runId: string, outcome: RunOutcome) => unknown;
}

type Defaulted = "owner" | "concurrency" | "intervalMs" | "leaseMs" | "logger";

export type Settings = Omit<SchedulerOptions, Defaulted | "workflows"> &
  Required<Pick<SchedulerOptions, Defaulted>> & {
    /** The application's, and those that services add. */
    readonly workflows: ReadonlyMap<string, WorkflowDefinition>;
    readonly host: ServiceHost;
  };

const CALLBACKS = ["onError", "onTickError", "onRunStart", "onComplete", "wrapStep"] as const;
const OPTIONS = "workflows store owner concurrency intervalMs leaseMs clock logger leases index".split(" ");

export function settingsOf(options: SchedulerOptions): Settings {
  checkOptions(options, [...OPTIONS, ...CALLBACKS], "Scheduler");
  for (const name of CALLBACKS) if (options[name] !== undefined) checkFunction(options[name], name);
  const store = checkStore(options.store);
  const intervalMs = parseDuration(options.intervalMs ?? 1000, "intervalMs");
  if (intervalMs === 0) throw refusal("bad-request", "intervalMs is 0. Pass 1 or more; the default is 1000.");
  const host: ServiceHost = {
    store,
    clock: checkClock(options.clock) ?? store.clock,
    logger: options.logger ?? console,
    workflows: indexWorkflows(options.workflows),
  };
  return {
    ...options,
    ...host,
    host,
    workflows: indexWorkflows([...host.workflows.values(), ...workflowsOfServices(host)]),
    owner: checkId(options.owner ?? defaultOwner(), "owner"),
    concurrency: checkCount(options.concurrency ?? 100, "concurrency", 1),
    intervalMs: Math.min(intervalMs, TIMER_MS_MAX),
    leaseMs: checkLease(options.leaseMs),
  };
}
