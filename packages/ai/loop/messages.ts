import type { AssistantModelMessage, ModelMessage, ToolContent, UIMessageChunk } from "ai";
import { toJsonText } from "../json.ts";
import type { Verdict } from "../review/review.ts";
import type { CallRecord, ToolOutput, TurnRecord } from "../storing/records.ts";

// From a turn's record and its answers to what `generateText` would have added to the conversation.

export interface Answer {
  /** As it ran, if it was edited. */
  readonly call: CallRecord;
  /** Present if a person or `toolApproval` decided on the call. */
  readonly approval?: Verdict & { readonly id: string; readonly isAutomatic?: true };
  /** Absent if the provider runs the call, or nobody does. */
  readonly output?: ToolOutput;
  /** What the tool returned, where the model was shown something else. */
  readonly returned?: unknown;
}

export const isUnanswered = ({ call, output }: Answer): boolean => !output && call.approvalId === undefined;

/** The SDK repeats a call's provider options on its result, and some providers read them there. */
function providerOptionsOf({ message }: TurnRecord, { toolCallId }: CallRecord) {
  const parts = Array.isArray(message?.content) ? message.content.filter((part) => part.type === "tool-call") : [];
  return parts.find((part) => part.toolCallId === toolCallId)?.providerOptions;
}

function responseOf({ call, approval, output }: Answer): ToolContent {
  if (!approval || isUnanswered({ call, output })) return [];
  const { id: approvalId, approved, reason } = approval;
  const providerExecuted = call.approvalId !== undefined || undefined;
  return [{ type: "tool-approval-response", approvalId, approved, reason, providerExecuted }];
}

function resultOf(record: TurnRecord, { call, output }: Answer): ToolContent {
  if (!output) return [];
  const { toolCallId, toolName } = call;
  const providerOptions =
    call.output || output.type === "execution-denied" ? undefined : providerOptionsOf(record, call);
  return [{ type: "tool-result", toolCallId, toolName, output, providerOptions }];
}

/** The model's message, with each edited call as it ran. A provider's own requests are in it already. */
function asRun(message: AssistantModelMessage, answers: readonly Answer[]): AssistantModelMessage {
  if (typeof message.content === "string") return message;
  const edits = new Map(answers.flatMap(({ call }) => (call.needsApproval ? [[call.toolCallId, call.input]] : [])));
  const content = message.content.map((part) =>
    part.type === "tool-call" && edits.has(part.toolCallId) ? { ...part, input: edits.get(part.toolCallId) } : part,
  );
  for (const { call, approval, output } of answers) {
    if (!approval || !output || call.approvalId !== undefined) continue;
    const { id: approvalId, isAutomatic } = approval;
    const { toolCallId, requestReason: reason } = call;
    content.push({ type: "tool-approval-request", approvalId, toolCallId, reason, isAutomatic });
  }
  return { ...message, content };
}

/** In the order of the calls, whatever the order of decisions and results. */
export function turnMessages(record: TurnRecord, answers: readonly Answer[]): string[] {
  const content = [...answers.flatMap(responseOf), ...answers.flatMap((answer) => resultOf(record, answer))];
  const messages: (ModelMessage | undefined)[] = [
    record.message && asRun(record.message, answers),
    content.length > 0 ? { role: "tool", content } : undefined,
  ];
  return messages.filter((message) => message !== undefined).map(toJsonText);
}

/** A tool's result as the application sees it. */
export function returnedBy({ output, returned }: Pick<Answer, "output" | "returned">): unknown {
  return returned !== undefined ? returned : output && "value" in output ? output.value : null;
}

export function requestChunk({ toolCallId, requestReason: reason }: CallRecord, approvalId: string): UIMessageChunk {
  return { type: "tool-approval-request", approvalId, toolCallId, reason };
}

export function decisionChunks({ call, approval }: Answer): UIMessageChunk[] {
  if (!approval) return [];
  const { toolCallId, toolName, input, dynamic } = call;
  const { id: approvalId, approved, reason, edited } = approval;
  return [
    ...(edited ? [{ type: "tool-input-available", toolCallId, toolName, input, dynamic } as const] : []),
    { type: "tool-approval-response", approvalId, approved, reason },
  ];
}

export function outputChunk({ call: { toolCallId }, output, returned }: Answer): UIMessageChunk {
  if (output?.type === "execution-denied") return { type: "tool-output-denied", toolCallId };
  if (output?.type === "error-text") return { type: "tool-output-error", toolCallId, errorText: output.value };
  return { type: "tool-output-available", toolCallId, output: returnedBy({ output, returned }) };
}
