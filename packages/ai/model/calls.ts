import type { StepResult, ToolSet, TypedToolCall } from "ai";
import { own, toJson } from "../json.ts";
import { argumentsOf, type CallRecord, type ToolOutput } from "../storing/records.ts";
import type { RawAnswer } from "./raw-answer.ts";

/** Models write no text at all for a call without arguments. */
function writtenInput(call: TypedToolCall<ToolSet>, raw: RawAnswer): unknown {
  const text = raw.written.get(call.toolCallId);
  return text === undefined ? call.input : JSON.parse(text.trim() || "{}");
}

function settledOutputs(step: StepResult<ToolSet>): Map<string, ToolOutput> {
  const parts = step.response.messages.flatMap((message) => (message.role === "tool" ? message.content : []));
  return new Map(parts.flatMap((part) => (part.type === "tool-result" ? [[part.toolCallId, part.output]] : [])));
}

/** The calls of a turn that are ours to answer, each with what the SDK decided about it. */
export function callsOf(step: StepResult<ToolSet>, tools: ToolSet | undefined, raw: RawAnswer): CallRecord[] {
  const outputs = settledOutputs(step);
  const requests = step.content.filter((part) => part.type === "tool-approval-request");
  const isComplete = step.finishReason === "stop" || step.finishReason === "tool-calls";

  return step.toolCalls.flatMap((call): CallRecord[] => {
    const { toolCallId, toolName } = call;
    const named = { toolCallId, toolName, input: toJson<unknown>(call.input) };
    const asked = requests.filter((request) => request.toolCall.toolCallId === toolCallId && !request.isAutomatic);
    if (call.providerExecuted) {
      const approvalId = asked.find((request) => raw.approvalIds.has(request.approvalId))?.approvalId;
      return approvalId === undefined ? [] : [{ ...named, needsApproval: true, approvalId }];
    }
    const output = outputs.get(toolCallId);
    if (output) return [{ ...named, output }];
    if (!isComplete) return [{ ...named, unanswerable: true }];
    return [
      {
        ...named,
        ...argumentsOf(writtenInput(call, raw), call.input),
        ...(asked[0] && { needsApproval: true, requestReason: asked[0].reason }),
        ...(!own(tools, toolName)?.execute && { unanswerable: true }),
      },
    ];
  });
}
