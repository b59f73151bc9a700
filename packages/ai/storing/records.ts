import type {
  AssistantModelMessage,
  FinishReason,
  Instructions,
  LanguageModelUsage,
  StepResult,
  ToolResultPart,
  ToolSet,
} from "ai";
import type { Carried } from "../../approvals/wire.ts";
import { isSameJson, toJson } from "../json.ts";
import type { Opening, Rewrite } from "./transcript.ts";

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
  /** For a call that needs approval: what `decideApproval` checks an edit against. */
  readonly inputSchema?: Readonly<Record<string, unknown>>;
  /** What `toolApproval` decided by itself. */
  readonly automatic?: { readonly approved: boolean; readonly reason?: string };
  readonly dynamic?: true;
  /** Set when the call was invalid, denied by policy, or answered by the SDK within the turn. */
  readonly output?: ToolOutput;
  /** The tool has no `execute`, or the model's answer was cut off. */
  readonly unanswerable?: true;
  /** The provider runs this call itself, and asks for approval under this id. */
  readonly approvalId?: string;
}

/** The result of a call's step. `returned` is there if `toModelOutput` changed what something else is to see. */
export type CallResult =
  | (ToolOutput & { readonly returned?: unknown })
  /** A `workflowTool`, whose code runs next. The input is in the form of `schemaCodec`. */
  | { readonly type: "workflow"; readonly input: unknown; readonly idempotencyKey: string };

/** What `prepareStep` changed for this turn and the later ones. */
export interface Prepared {
  readonly instructions?: Instructions;
  readonly messages?: Rewrite;
  /** The SDK types it by the tools, which are unknown here. */
  readonly toolsContext?: never;
  readonly runtimeContext?: Record<string, unknown>;
}

type Step = StepResult<ToolSet>;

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
  readonly rawFinishReason?: string;
  readonly sources?: Step["sources"];
  readonly warnings?: Step["warnings"];
  readonly providerMetadata?: Step["providerMetadata"];
  readonly model?: Step["model"];
  readonly responseId?: string;
  readonly prepared?: Prepared;
  readonly toolCallConcurrency?: number;
  /** The calls' decisions and results are streamed too, each by a step of its own. */
  readonly isStreamed?: true;
  /** One more step follows the calls, for `onStepEnd` and `stopWhen`. */
  readonly hasEnd?: true;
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
  /** Keeps the calls' approvals under the ids that they had at the round's earlier waits. */
  readonly carried?: Carried;
  /** Why the latest delivery, or a part of it, counted for no call. */
  readonly refused?: string;
}
