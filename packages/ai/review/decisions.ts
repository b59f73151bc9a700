import { isRecord, isSameJson, quote } from "../json.ts";
import type { CallRecord } from "../storing/records.ts";

/** One element of the array that is delivered on `approvalEventName(name, round)`. */
export interface ApprovalDecision {
  readonly toolCallId: string;
  readonly approved: boolean;
  /** The model is told the reason of a denial. */
  readonly reason?: string;
  /** With `approved: true`, the whole input to run in place of the model's. */
  readonly input?: unknown;
}

export type Reading =
  | { readonly call?: CallRecord; readonly refused: string }
  | { readonly call: CallRecord; readonly approved: boolean; readonly reason?: string; readonly edit?: unknown };

/** A pending call's own fields are allowed, for `{ ...call, approved: true }`. */
const FIELDS = [
  "toolCallId",
  "approved",
  "reason",
  "input",
  "toolName",
  "rawInput",
  "requestReason",
  "refused",
  "isEdit",
];

function flawOf(decision: Record<string, unknown>, call: CallRecord, form: string): string | undefined {
  const { approved, reason, toolName = call.toolName } = decision;
  if (typeof approved !== "boolean") return `The decision neither approves nor denies. ${form}`;
  if (reason != null && typeof reason !== "string") return "The reason must be text.";
  if (toolName !== call.toolName) return `The call is to ${quote(call.toolName)}, and the tool cannot be changed.`;
  // Passing over an edit under a wrong name would run the very input that the approver meant to replace.
  const stray = Object.keys(decision).find((field) => !FIELDS.includes(field));
  if (stray !== undefined) return `A decision has no field ${quote(stray)}. ${form}`;
  if ("rawInput" in decision && !isSameJson(decision.rawInput, call.rawInput)) return "An edit goes in input.";
  return undefined;
}

/** What one element of a delivery says about the calls that are still open. */
export function readDecision(decision: unknown, open: ReadonlyMap<string, CallRecord>, form: string): Reading {
  if (!isRecord(decision) || typeof decision.toolCallId !== "string") {
    return { refused: `A decision names no toolCallId. ${form}` };
  }
  const call = open.get(decision.toolCallId);
  if (!call) return { refused: `The call ${quote(decision.toolCallId)} is unknown, or was decided before.` };
  const refused = flawOf(decision, call, form);
  if (refused !== undefined) return { call, refused };
  const { approved, reason, input } = decision as unknown as ApprovalDecision;
  // A sender who was shown `rawInput` says so, since their edit may happen to equal the parsed `input`.
  const isEdit = approved && input !== undefined && (decision.isEdit === true || !isSameJson(input, call.input));
  return { call, approved, reason: reason ?? undefined, edit: isEdit ? input : undefined };
}
