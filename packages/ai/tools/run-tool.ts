import type { JSONValue, ModelMessage, ToolSet } from "ai";
import type { Attempt } from "../host.ts";
import { isSameJson, own, quote, toJson } from "../json.ts";
import type { Settings } from "../options.ts";
import { denialOf } from "./policy.ts";
import { type Arguments, argumentsOf, type CallRecord, type ToolOutput } from "../storing/records.ts";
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

async function lastOf(result: unknown): Promise<unknown> {
  if (typeof result !== "object" || result === null || !(Symbol.asyncIterator in result)) return result;
  let last: unknown;
  for await (last of result as AsyncIterable<unknown>);
  return last;
}

export async function runTool(
  { sdk }: Settings,
  call: CallRecord,
  messages: ModelMessage[],
  { signal, idempotencyKey }: Attempt,
): Promise<ToolOutput> {
  const { toolCallId, toolName } = call;
  const tool = own(sdk.tools, toolName);
  if (!tool?.execute) throw new Error(`The tool ${quote(toolName)} is no longer available.`);
  const input = (await inputOf(tool, call)) as never;
  const context = await contextOf(tool, own(sdk.toolsContext, toolName));
  const { experimental_sandbox } = sdk;
  signal.throwIfAborted();
  const options = { toolCallId, messages, abortSignal: signal, idempotencyKey, context, experimental_sandbox };
  const output = await lastOf(tool.execute(input, options));
  try {
    if (tool.toModelOutput) return toJson(await tool.toModelOutput({ toolCallId, input, output: output as never }));
    return typeof output === "string"
      ? { type: "text", value: output }
      : { type: "json", value: toJson(output as JSONValue) };
  } catch (cause) {
    // A model that took this for a failure of the tool would call it again.
    throw new Error(`The tool ran, but its result cannot be shown: ${String(cause)}`, { cause });
  }
}

export type EditCheck = Arguments | { readonly refused: string };

export async function checkEdit(
  settings: Settings,
  call: CallRecord,
  edit: unknown,
  messages: ModelMessage[],
): Promise<EditCheck> {
  if (call.approvalId !== undefined) return { refused: "The provider runs this call, so it cannot be edited." };
  const tool = own(settings.sdk.tools, call.toolName);
  if (!tool) return { refused: `The tool ${quote(call.toolName)} is no longer available.` };
  const parsed = await parseStrictly(tool.inputSchema, structuredClone(edit));
  if ("problem" in parsed) return { refused: `The edit fails the tool's schema: ${parsed.problem}` };
  const denial = await denialOf(settings, call, parsed.value, messages);
  return denial === undefined
    ? argumentsOf(edit, parsed.value)
    : { refused: `toolApproval denies the edit: ${denial}` };
}
