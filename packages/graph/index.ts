export { NondeterminismError, WorkflowError } from "../dacapo/index.ts";
export type { Serializer } from "./authoring/codec.ts";
export type { NodeSource, WorkflowOptions } from "./configuration.ts";
export { WorkflowEngine, type WorkflowRunSnapshot } from "./running/engine.ts";
export type { WorkflowStream } from "./output/event-stream.ts";
export { Event, type EventClass, ParallelEvent, StartEvent, StopEvent } from "./authoring/events.ts";
export { ExecutionRequest } from "./running/execution-request.ts";
export { ConsoleExporter, type Exporter, MermaidExporter } from "./output/exporters.ts";
export type { WorkflowMiddleware } from "./authoring/middleware.ts";
export { Node, type NodeContext, type NodeInterface, type NodeResult, type NodeTools, node } from "./authoring/node.ts";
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
} from "./output/observation.ts";
export { type InputTranslator, PendingExecution } from "./running/pending.ts";
export {
  InputTranslationError,
  RefusalReason,
  RunInFlightError,
  StaleWorkflowRunError,
  WorkflowRefusedError,
} from "./running/refusals.ts";
export {
  Action,
  ApprovalRequest,
  InterruptRequest,
  InterruptType,
  SleepUntilRequest,
  WaitForEventRequest,
} from "./authoring/requests.ts";
export { WorkflowResources } from "./authoring/resources.ts";
export { AsyncBranchRunner, type BranchRunner, SequentialBranchRunner } from "./running/settings.ts";
export { type AnyState, WorkflowState, type WorkflowStatus } from "./authoring/state.ts";
export {
  ActivityStreamEvent,
  type Channel,
  type Envelope,
  EnvelopeChannel,
  InterruptEvent,
  ProtocolEvent,
  type StreamAdapter,
} from "./output/streaming.ts";
export type { GraphDescription } from "./storing/wire.ts";
export { type GraphDefinition, Workflow } from "./workflow.ts";
