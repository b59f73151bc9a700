import type { Codec } from "../authoring/codec.ts";
import type { Event } from "../authoring/events.ts";
import type { MiddlewareEntry } from "../authoring/middleware.ts";
import type { Execution, Listeners } from "../output/observation.ts";
import type { WorkflowResources } from "../authoring/resources.ts";
import type { AnyState } from "../authoring/state.ts";
import type { Channel, StreamAdapter } from "../output/streaming.ts";
import type { Topology } from "../compiling/topology.ts";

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
export interface Settings {
  readonly workflow: object;
  readonly name: string;
  readonly topology: Topology;
  /** Nodes are given states of its class. */
  readonly state: AnyState;
  readonly seed: () => Readonly<Record<string, unknown>>;
  readonly startEvent: () => Event;
  readonly codec: Codec;
  readonly middleware: readonly MiddlewareEntry[];
  readonly listeners: Listeners;
  readonly maxSteps: number | null;
  readonly isConcurrent: boolean;
  readonly leaseMs: number | null;
  readonly retainsCompletion: boolean;
  readonly keepsHistory: boolean;
  readonly resources: Factory<WorkflowResources>;
  readonly adapter: Factory<StreamAdapter | null>;
  readonly channel: Factory<Channel | null>;
}

/** The core workflow's name for graphs that have none. */
export const UNNAMED = "graph";
