export type {
  Compensation,
  RaceArm,
  RaceResult,
  RetryOptions,
  RunInfo,
  StepContext,
  StepOptions,
  StepTransaction,
  WaitOptions,
  WorkflowContext,
  WorkflowLog,
} from "../core/context.ts";
export {
  defineEvent,
  type EventDefinition,
  type WorkflowDefinition,
  type WorkflowOptions,
  workflow,
} from "../core/definition.ts";
export {
  type Mismatch,
  NondeterminismError,
  NonRetryableError,
  type ProblemDetails,
  StepError,
  WorkflowError,
} from "../core/errors.ts";
export type { Limits } from "../core/limits.ts";
export type { ScheduleOptions } from "../core/schedule/timing.ts";
export type { DebounceOptions, RunFailure } from "../core/context.ts";
export type { WorkflowEvent } from "../core/log/events.ts";
export type {
  EventStore,
  RunStatus,
  SqlClient,
  SqlTransaction,
  StoreOptions,
  StoreReader,
  Tags,
  TransactionSource,
} from "../core/store/contract.ts";
export { type Clock, type Duration, type Instant, parseDuration, parseInstant } from "../core/time.ts";
export type { Json, Jsonified } from "../core/values/json-type.ts";
export { type SchemaCodec, schemaCodec } from "../core/values/schema-codec.ts";
export type { Schema, SchemaInput, SchemaOutput } from "../core/values/schema-type.ts";
export { checkDeploy } from "../check/index.ts";
export type { CheckDeployOptions } from "../check/options.ts";
export type { DeployCause, DeployProblem, DeployReport } from "../check/report.ts";
export { createEventsHandler, type EventsHandlerOptions } from "../runtime/webhook/events-handler.ts";
export type { SchedulerOptions } from "../runtime/scheduler/options.ts";
export { Scheduler } from "../runtime/scheduler/scheduler.ts";
export type { Logger, OpenWait, RunOutcome, RunRecord, RunResult } from "../runtime/types.ts";
export { cancelRun } from "../runtime/verbs/cancel.ts";
export {
  completeSleep,
  type DeliverOptions,
  type DeliverOrStartOptions,
  type Delivery,
  deliverEvent,
} from "../runtime/verbs/deliver.ts";
export { type ExecuteOptions, executeRun } from "../runtime/verbs/execute.ts";
export { getHistory, getRun, type ListOptions, listRuns, type RunPage } from "../runtime/verbs/inspect.ts";
export { deleteRun, purgeRuns } from "../runtime/verbs/remove.ts";
export { retryRun } from "../runtime/verbs/retry.ts";
export { type StartOptions, type StartRunsOptions, startRun, startRuns } from "../runtime/verbs/start.ts";
export { waitForRun } from "../runtime/verbs/wait.ts";
export { MemoryEventStore } from "../stores/memory/index.ts";
export { LeaseManager, NucleusEventStore, RunIndex } from "../stores/nucleus/index.ts";
export type { StepInfo, WrapStep } from "../runtime/pass/wrap-step.ts";
export { type BulkOptions, type BulkResult, cancelRuns, retryRuns } from "../runtime/verbs/bulk.ts";
export { countRuns } from "../runtime/verbs/count.ts";
export type { RunFilters } from "../runtime/verbs/filters.ts";
export { type PublishOptions, publishEvent } from "../runtime/verbs/publish.ts";
export { listSchedules, type SchedulePage, type ScheduleRecord } from "../runtime/schedules/list.ts";
export {
  deleteSchedule,
  pauseSchedule,
  resumeSchedule,
  type SetScheduleOptions,
  setSchedule,
  triggerSchedule,
} from "../runtime/schedules/verbs.ts";
export { defineRate, type Rate, type RateOptions } from "../core/rate.ts";
export { type ReadStreamOptions, readStream, type StreamEntry } from "../runtime/streams/read-stream.ts";
export { type ForkOptions, forkRun } from "../runtime/verbs/fork.ts";
export { type ExclusiveOptions, executeRunExclusive } from "../runtime/neutron/execute-exclusive.ts";
export { isSuspension, WIRE_FORMAT_VERSION } from "../runtime/neutron/names.ts";
