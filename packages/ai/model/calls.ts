import type { StepResult, ToolSet, TypedToolCall } from "ai";
import { own, toJson } from "../json.ts";
import { loadSdk } from "../sdk.ts";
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

/** A tool whose schema cannot say leaves the checking of an edit to the worker. */
async function jsonSchemaOf(tool: ToolSet[string] | undefined): Promise<CallRecord["inputSchema"]> {
  try {
    return tool && { ...(await (await loadSdk()).asSchema(tool.inputSchema).jsonSchema) };
  } catch {
    return undefined;
  }
}

/** The calls of a turn that are ours to answer, each with what the SDK decided about it. */
export async function callsOf(
  step: StepResult<ToolSet>,
  tools: ToolSet | undefined,
  raw: RawAnswer,
): Promise<CallRecord[]> {
  const outputs = settledOutputs(step);
  const requests = step.content.filter((part) => part.type === "tool-approval-request");
  const responses = step.content.filter((part) => part.type === "tool-approval-response");
  const isComplete = step.finishReason === "stop" || step.finishReason === "tool-calls";

  const recordOf = async (call: TypedToolCall<ToolSet>): Promise<CallRecord[]> => {
    const { toolCallId, toolName } = call;
    const named = { toolCallId, toolName, input: toJson<unknown>(call.input), dynamic: call.dynamic || undefined };
    const asked = requests.filter((request) => request.toolCall.toolCallId === toolCallId && !request.isAutomatic);
    if (call.providerExecuted) {
      const approvalId = asked.find((request) => raw.approvalIds.has(request.approvalId))?.approvalId;
      return approvalId === undefined ? [] : [{ ...named, needsApproval: true, approvalId }];
    }
    const response = responses.find(({ toolCall }) => toolCall.toolCallId === toolCallId);
    const automatic = response && { approved: response.approved, reason: response.reason };
    const output = outputs.get(toolCallId);
    if (output) return [{ ...named, automatic, output }];
    if (!isComplete) return [{ ...named, unanswerable: true }];
    const tool = own(tools, toolName);
    return [
      {
        ...named,
        ...argumentsOf(writtenInput(call, raw), call.input),
        automatic,
        ...(asked[0] && { needsApproval: true, requestReason: asked[0].reason, inputSchema: await jsonSchemaOf(tool) }),
        ...(!tool?.execute && { unanswerable: true }),
      },
    ];
  };
  return (await Promise.all(step.toolCalls.map(recordOf))).flat();
}
