import type { FlexibleSchema, ModelMessage, Tool } from "ai";
import { type SchemaCodec, schemaCodec, type WorkflowContext } from "../../dacapo/index.ts";
import { misuse } from "../../graph/errors.ts";
import { isRecord } from "../json.ts";

export interface WorkflowToolContext {
  /** A scope of the call's own: `ctx.compensate()` undoes its steps and no others. */
  readonly ctx: WorkflowContext;
  readonly toolCallId: string;
  /** A UUID that is the same on every replay of this call, and different for every other call. */
  readonly idempotencyKey: string;
  /** What the model was sent. */
  readonly messages: ModelMessage[];
}

export type ToolCode = (input: unknown, context: WorkflowToolContext) => unknown;

const CODE = Symbol.for("dacapo.ai.workflowTool");

/** Takes a parsed input, with its dates and big integers, from a step to workflow code. */
export const ANY_VALUE: SchemaCodec = schemaCodec(
  { "~standard": { validate: (value) => ({ value }) } },
  "tool's input",
);

function refuse(): never {
  throw misuse("A workflowTool is workflow code, so only agentStep and chatWorkflow can run it.");
}

/** A tool that was given another `execute` since, as by spreading it, is a plain one. */
export const codeOf = (tool: { readonly execute?: unknown } | undefined): ToolCode | undefined =>
  (tool?.execute as { [CODE]?: ToolCode } | undefined)?.[CODE];

/** A tool that is workflow code: it may take steps, wait, start children and run agents, and is replayed like them. */
export function workflowTool<Input, Output>(
  definition: Pick<Tool<Input, Output>, "description" | "title" | "metadata" | "providerOptions" | "strict"> &
    Pick<Tool<NoInfer<Input>, NoInfer<Output>>, "needsApproval" | "inputExamples" | "toModelOutput"> & {
      readonly inputSchema: FlexibleSchema<Input>;
      readonly execute: (input: NoInfer<Input>, context: WorkflowToolContext) => Output | PromiseLike<Output>;
    },
): Tool<Input, Output> {
  if (!isRecord(definition) || typeof definition.execute !== "function" || !definition.inputSchema) {
    throw misuse("workflowTool needs { inputSchema, execute: async (input, { ctx }) => result }.");
  }
  const execute = Object.assign(() => refuse(), { [CODE]: definition.execute });
  return { ...definition, execute } as unknown as Tool<Input, Output>;
}
