export { agentNode } from "./agent-node.ts";
export { agentStep, approvalEventName } from "./agent-step.ts";
export type { ApprovalDecision } from "./review/decisions.ts";
export type { AgentResult } from "./loop/loop.ts";
export type { AgentOptions, TextChunk } from "./options.ts";
export type { ApprovalMeta, PendingCall } from "./storing/records.ts";

declare module "ai" {
  interface ToolExecutionOptions<CONTEXT> {
    /** Under dacapo: a UUID that is the same each time this call runs, and different for every other call. */
    idempotencyKey?: string;
  }
}
