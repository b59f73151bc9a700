import type { Event } from "../authoring/events.ts";
import type { MiddlewareEntry } from "../authoring/middleware.ts";
import type { Execution, Listeners } from "../output/observation.ts";
import type { WorkflowResources } from "../authoring/resources.ts";
import type { Channel, StreamAdapter } from "../output/streaming.ts";
import type { PlanSource } from "../compiling/plan.ts";

/** Decides how the branches of a fork are run. */
export interface BranchRunner {
  readonly isConcurrent: boolean;
}

/** One branch after another. The default. */
export class SequentialBranchRunner implements BranchRunner {
  readonly isConcurrent: boolean = false;
}

/** All branches at once. */
export class AsyncBranchRunner implements BranchRunner {
  readonly isConcurrent: boolean = true;
}

/** Called once for each segment. */
export type Factory<Made> = (execution: Execution) => Made | PromiseLike<Made>;

/** A workflow's configuration at one moment. A segment keeps it, whatever setters are called meanwhile. */
export interface Settings extends PlanSource {
  readonly workflow: object;
  readonly startEvent: () => Event;
  readonly middleware: readonly MiddlewareEntry[];
  readonly listeners: Listeners;
  readonly maxSteps: number | null;
  readonly isConcurrent: boolean;
  readonly leaseMs: number | null;
  readonly resources: Factory<WorkflowResources>;
  readonly adapter: Factory<StreamAdapter | null>;
  readonly channel: Factory<Channel | null>;
}

/** The core workflow's name for graphs that have none. */
export const UNNAMED = "graph";
