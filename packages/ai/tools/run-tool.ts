import type { JSONValue, ModelMessage, ToolSet } from "ai";
import type { Attempt } from "../host.ts";
import { isSameJson, own, quote, toJson } from "../json.ts";
import type { Settings } from "../options.ts";
import { notify } from "../sdk.ts";
import { ANY_VALUE, codeOf } from "./workflow-tool.ts";
import { denialOf } from "./policy.ts";
import { type Arguments, argumentsOf, type CallRecord, type CallResult } from "../storing/records.ts";
import { contextOf, parse, parseStrictly } from "./schemas.ts";

// The bodies of the steps that run a tool and check an edit.

type Tool = ToolSet[string];

/**
 * The log holds JSON, so the schema runs again to bring back what it makes, such as a Date. It may have changed since,
 * or fill in a random default, so its result is used for an approved call only if it is what the approver saw.
 */
async function inputOf(tool: Tool, call: CallRecord): Promise<unknown> {
  const parsed = await parse(tool.inputSchema, structuredClone("rawInput" in call ? call.rawInput : call.input));
  if ("value" in parsed && isSameJson(parsed.value, call.input)) return parsed.value;
  const shown = await parse(tool.inputSchema, structuredClone(call.input));
  if ("value" in shown && isSameJson(shown.value, call.input)) return shown.value;
  if ("problem" in parsed) throw new Error(`The tool did not run: its schema now refuses the input. ${parsed.problem}`);
  if (!call.needsApproval) return parsed.value;
  throw new Error("The tool did not run: its schema no longer gives the input that was approved.");
}

/** A generator's earlier values are preliminary. */
async function lastOf(result: unknown, onPreliminary: (output: unknown) => unknown): Promise<unknown> {
  if (typeof result !== "object" || result === null || !(Symbol.asyncIterator in result)) return result;
  let last: unknown;
  for await (last of result as AsyncIterable<unknown>) await onPreliminary(last);
  return last;
}

/** Why the call cannot run with this code. A provider runs its own tools. */
export function obstacleTo({ name, sdk }: Settings, call: CallRecord): string | undefined {
  const tool = own(sdk.tools, call.toolName);
  if (call.approvalId !== undefined || (call.unanswerable ? tool : tool?.execute)) return undefined;
  return describeMissingTool(name, call.toolName);
}

export const describeMissingTool = (agent: string, toolName: string): string =>
  `Agent ${quote(agent)} has a call to the tool ${quote(toolName)}, which this code no longer has. ` +
  "The call waits until the tool is back: restore it, or cancel the run.";

export interface ToolRun {
  readonly settings: Settings;
  readonly call: CallRecord;
  readonly messages: () => ModelMessage[];
  readonly isStreamed: boolean;
}

/** What the model is shown of a tool's return value. */
export async function resultOf(
  { settings, call, isStreamed }: ToolRun,
  input: unknown,
  output: unknown,
): Promise<CallResult> {
  const { toolCallId, toolName } = call;
  const tool = own(settings.sdk.tools, toolName);
  try {
    if (!tool?.toModelOutput) {
      return typeof output === "string"
        ? { type: "text", value: output }
        : { type: "json", value: toJson(output as JSONValue) };
    }
    const shaped = await tool.toModelOutput({ toolCallId, input: input as never, output: output as never });
    const isSeen = isStreamed || settings.stopWhen.length > 0 || settings.prepareStep || settings.onStepEnd;
    return toJson({ ...shaped, returned: isSeen ? (output ?? null) : undefined });
  } catch (cause) {
    // A model that took this for a failure of the tool would call it again.
    throw new Error(`The tool ran, but its result cannot be shown: ${String(cause)}`, { cause });
  }
}

export async function runTool(run: ToolRun, { signal, idempotencyKey, write }: Attempt): Promise<CallResult> {
  const { settings, call } = run;
  const { toolCallId, toolName } = call;
  const tool = own(settings.sdk.tools, toolName) as Tool;
  const input = (await inputOf(tool, call)) as never;
  if (codeOf(tool)) return { type: "workflow", input: await ANY_VALUE.encode(input), idempotencyKey };
  const context = await contextOf(tool, own(settings.sdk.toolsContext, toolName));
  const { experimental_sandbox } = settings.sdk;
  const messages = run.messages();
  const toolCall = { type: "tool-call", toolCallId, toolName, input, dynamic: call.dynamic } as const;
  const event = { callId: idempotencyKey, toolCall, messages, toolContext: context };
  await notify(settings.onToolExecutionStart, event as never);
  const startedAt = performance.now();
  const notifyEnd = (end: object) => {
    const toolExecutionMs = performance.now() - startedAt;
    return notify(settings.onToolExecutionEnd, {
      ...event,
      toolExecutionMs,
      toolOutput: { ...toolCall, ...end },
    } as never);
  };
  const showEarly = (output: unknown) =>
    run.isStreamed && write({ type: "tool-output-available", toolCallId, output: toJson(output), preliminary: true });

  signal.throwIfAborted();
  const options = { toolCallId, messages, abortSignal: signal, idempotencyKey, context, experimental_sandbox };
  let output: unknown;
  try {
    output = await lastOf(tool.execute?.(input, options), showEarly);
  } catch (error) {
    await notifyEnd({ type: "tool-error", error });
    throw error;
  }
  await notifyEnd({ type: "tool-result", output });
  return resultOf(run, input, output);
}

export type EditCheck = Arguments | { readonly refused: string };

export async function checkEdit(
  settings: Settings,
  call: CallRecord,
  edit: unknown,
  messages: ModelMessage[],
): Promise<EditCheck> {
  if (call.approvalId !== undefined) return { refused: "The provider runs this call, so it cannot be edited." };
  const tool = own(settings.sdk.tools, call.toolName) as Tool;
  const parsed = await parseStrictly(tool.inputSchema, structuredClone(edit));
  if ("problem" in parsed) return { refused: `The edit fails the tool's schema: ${parsed.problem}` };
  const denial = await denialOf(settings, call, parsed.value, messages);
  return denial === undefined
    ? argumentsOf(edit, parsed.value)
    : { refused: `toolApproval denies the edit: ${denial}` };
}
