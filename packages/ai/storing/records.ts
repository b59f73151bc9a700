import type { AssistantModelMessage, FinishReason, Instructions, LanguageModelUsage, ToolResultPart } from "ai";
import { isSameJson, toJson } from "../json.ts";
import type { Opening } from "./transcript.ts";

// What an agent stores. The loop decides what to do next from these alone, so a deploy that changes the tools or the
// approval policy cannot make a waiting run take another path.

export type ToolOutput = ToolResultPart["output"];

export interface Arguments {
  /** What the tool's schema made of the arguments, as JSON. */
  readonly input: unknown;
  /** The arguments as they were written, where the schema changed them. */
  readonly rawInput?: unknown;
}

export function argumentsOf(raw: unknown, parsed: unknown): Arguments {
  const input = toJson(parsed);
  return isSameJson(raw, input) ? { input } : { input, rawInput: raw };
}

export interface CallRecord extends Arguments {
  readonly toolCallId: string;
  readonly toolName: string;
  readonly needsApproval?: true;
  readonly requestReason?: string;
  /** Set when the call was invalid, denied by policy, or answered by the SDK within the turn. */
  readonly output?: ToolOutput;
  /** The tool has no `execute`, or the model's answer was cut off. */
  readonly unanswerable?: true;
  /** The provider runs this call itself, and asks for approval under this id. */
  readonly approvalId?: string;
}

/** The result of a model turn's step. It holds only what is new, so storage grows linearly. */
export interface TurnRecord {
  /** On the first turn. */
  readonly opening?: Opening & { readonly instructions?: Instructions };
  readonly message?: AssistantModelMessage;
  readonly calls: readonly CallRecord[];
  readonly finishReason: FinishReason;
  readonly usage: LanguageModelUsage;
  readonly approvalTimeoutMs?: number;
  /** Tools with `deferLoading` that a search has made available. */
  readonly discovered?: readonly string[];
  /** A tool of the provider's still owes its result. */
  readonly awaitsProvider?: true;
  readonly output?: unknown;
}

/** A call that waits for a decision, as `meta.calls` of the open wait shows it. */
export interface PendingCall {
  readonly toolCallId: string;
  readonly toolName: string;
  /** What will run, after the tool's schema has filled in defaults and applied transforms. */
  readonly input: unknown;
  /** What the model wrote, where that differs. An edit has this form. */
  readonly rawInput?: unknown;
  /** Why `toolApproval` asks. */
  readonly requestReason?: string;
  /** Why the latest decision on this call did not count. */
  readonly refused?: string;
}

/** The `meta` of an agent's open wait. */
export interface ApprovalMeta {
  readonly kind: "approval";
  readonly source: "agent";
  readonly agent: string;
  readonly round: number;
  readonly calls: readonly PendingCall[];
  /** Why the latest delivery, or a part of it, counted for no call. */
  readonly refused?: string;
}
