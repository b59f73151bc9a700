import type { WorkflowDefinition } from "../../core/definition.ts";
import type { EventStore } from "../../core/store/contract.ts";
import type { Clock } from "../../core/time.ts";
import { sweepReceipts } from "../receipts/receipts.ts";
import { declareSchedules, scheduleWorkflows } from "../schedules/service.ts";
import type { Logger } from "../types.ts";

export interface ServiceHost {
  readonly store: EventStore;
  readonly clock: Clock | undefined;
  readonly logger: Logger;
  /** The application's, by name. */
  readonly workflows: ReadonlyMap<string, WorkflowDefinition>;
}

/** A library over runs that every scheduler carries. */
export interface SchedulerService {
  /** What the scheduler runs beside the application's workflows. */
  workflows?(host: ServiceHost): readonly WorkflowDefinition[];
  /** Called before the scheduler's first claim, and again at each look until it has succeeded. */
  start?(host: ServiceHost): Promise<void>;
  /** A bounded share of housekeeping, about once a minute. */
  sweep?(host: ServiceHost): Promise<void>;
}

const RECEIPTS_A_SWEEP = 20_000;

export const SERVICES: readonly SchedulerService[] = [
  { workflows: scheduleWorkflows, start: declareSchedules, sweep: (host) => declareSchedules(host, true) },
  { sweep: ({ store }) => sweepReceipts(store, RECEIPTS_A_SWEEP) },
];

export function workflowsOfServices(host: ServiceHost): WorkflowDefinition[] {
  return SERVICES.flatMap((service) => service.workflows?.(host) ?? []);
}
