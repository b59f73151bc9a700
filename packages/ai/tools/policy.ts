import type { ModelMessage, ToolApprovalStatus, ToolSet } from "ai";
import { isRecord, own, quote, toJsonText } from "../json.ts";
import { misuse } from "../../graph/errors.ts";
import type { Settings } from "../options.ts";
import type { CallRecord } from "../storing/records.ts";
import { contextOf } from "./schemas.ts";

type Policy = Settings["sdk"]["toolApproval"];

const STATUSES: unknown[] = ["not-applicable", "approved", "denied", "user-approval"];

function checked(status: unknown, toolName: string): ToolApprovalStatus {
  if (status === undefined || STATUSES.includes(isRecord(status) ? status.type : status)) {
    return status as ToolApprovalStatus;
  }
  throw misuse(
    `toolApproval gave ${toJsonText(status)} for ${quote(toolName)}. Give "user-approval", "approved", "denied" or undefined.`,
  );
}

/** The SDK runs a tool whose status it does not know, so `true` or a misspelling would skip the approval. */
export function strictPolicy(policy: Policy): Policy {
  if (policy === undefined) return undefined;
  if (typeof policy === "function") return async (asked) => checked(await policy(asked), asked.toolCall.toolName);
  const rules = Object.entries(policy).flatMap(([toolName, rule]) => {
    if (rule == null) return [];
    const strict: typeof rule = async (input, options) =>
      checked(typeof rule === "function" ? await rule(input, options) : rule, toolName);
    return [[toolName, strict] as const];
  });
  return Object.fromEntries(rules);
}

/** Why `toolApproval` denies a call with this input, if it does. An approver's edit does not outrank it. */
export async function denialOf(
  { sdk }: Settings,
  { toolCallId, toolName }: CallRecord,
  input: unknown,
  messages: ModelMessage[],
): Promise<string | undefined> {
  const { tools, toolsContext = {}, runtimeContext = {} } = sdk;
  const policy = strictPolicy(sdk.toolApproval);
  const tool = own(tools, toolName) as ToolSet[string];
  let status: ToolApprovalStatus;
  if (typeof policy === "function") {
    const call = { type: "tool-call", toolCallId, toolName, input, toolMetadata: tool.metadata } as const;
    const toolCall = tool.type === "dynamic" ? { ...call, dynamic: true as const } : call;
    status = await policy({ toolCall, tools, toolsContext, runtimeContext, messages });
  } else {
    const rule = own(policy, toolName);
    if (typeof rule !== "function") return undefined;
    const toolContext = await contextOf(tool, own(toolsContext, toolName));
    status = await rule(input, { toolCallId, messages, toolContext, runtimeContext });
  }
  const { type, reason } = typeof status === "object" ? status : { type: status, reason: undefined };
  return type === "denied" ? (reason ?? "no reason given") : undefined;
}
