export { agentNode } from "./agent-node.ts";
export { agentStep } from "./agent-step.ts";
export { type ChatAccess, type ChatHandlerOptions, createChatHandler } from "./chat/handler.ts";
export { type ChatContext, type ChatOptions, type ChatWorkflow, chatWorkflow } from "./chat/workflow.ts";
export { type AgentError, isAgentError } from "./loop/loop.ts";
export type { AgentResult, AgentTurn } from "./loop/result.ts";
export { type AgentOptions, approvalEventName, type TextChunk } from "./options.ts";
export type { ApprovalDecision } from "./review/decisions.ts";
export type { ApprovalMeta, PendingCall } from "./storing/records.ts";
export { type WorkflowToolContext, workflowTool } from "./tools/workflow-tool.ts";

declare module "ai" {
  interface ToolExecutionOptions<CONTEXT> {
    /** Under dacapo: a UUID that is the same each time this call runs, and different for every other call. */
    idempotencyKey?: string;
  }
}
