export { NondeterminismError, WorkflowError } from "../dacapo/index.ts";
export type { Serializer } from "./codec.ts";
export type { NodeSource, WorkflowOptions } from "./configuration.ts";
export { WorkflowEngine, type WorkflowRunSnapshot } from "./engine.ts";
export type { WorkflowStream } from "./event-stream.ts";
export { Event, type EventClass, ParallelEvent, StartEvent, StopEvent } from "./events.ts";
export { ExecutionRequest } from "./execution-request.ts";
export { ConsoleExporter, type Exporter, MermaidExporter } from "./exporters.ts";
export type { WorkflowMiddleware } from "./middleware.ts";
export { Node, type NodeContext, type NodeInterface, type NodeResult, type NodeTools, node } from "./node.ts";
export {
  BranchEnd,
  BranchStart,
  ChannelError,
  type EventDispatcher,
  type Execution,
  MiddlewareEnd,
  MiddlewareStart,
  ObservabilityEvent,
  WorkflowEnd,
  WorkflowErrorEvent,
  WorkflowInterrupted,
  WorkflowNodeEnd,
  WorkflowNodeStart,
  WorkflowStart,
} from "./observation.ts";
export { type InputTranslator, PendingExecution } from "./pending.ts";
export {
  InputTranslationError,
  RefusalReason,
  RunInFlightError,
  StaleWorkflowRunError,
  WorkflowRefusedError,
} from "./refusals.ts";
export {
  Action,
  ApprovalRequest,
  InterruptRequest,
  InterruptType,
  SleepUntilRequest,
  WaitForEventRequest,
} from "./requests.ts";
export { WorkflowResources } from "./resources.ts";
export { AsyncBranchRunner, type BranchRunner, SequentialBranchRunner } from "./settings.ts";
export { type AnyState, WorkflowState, type WorkflowStatus } from "./state.ts";
export {
  ActivityStreamEvent,
  type Channel,
  type Envelope,
  EnvelopeChannel,
  InterruptEvent,
  ProtocolEvent,
  type StreamAdapter,
} from "./streaming.ts";
export type { GraphDescription } from "./wire.ts";
export { type GraphDefinition, Workflow } from "./workflow.ts";
