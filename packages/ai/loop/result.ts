import type { FinishReason, LanguageModelUsage, ModelMessage, StepResult, ToolSet } from "ai";
import type { Json, Jsonified } from "../../dacapo/index.ts";
import { isRecord, toJson } from "../json.ts";
import type { TurnRecord } from "../storing/records.ts";
import { messagesOf, type Transcript } from "../storing/transcript.ts";
import { type Answer, returnedBy } from "./messages.ts";

interface Call {
  toolCallId: string;
  toolName: string;
  input: unknown;
}

type Step = StepResult<ToolSet>;

// The SDK's own type for JSON admits `undefined`, and the type of a workflow's output would follow it without end.
type Metadata = Readonly<Record<string, { readonly [key: string]: Json }>>;
type Source<Each = Step["sources"][number]> = Each extends unknown
  ? Omit<Each, "providerMetadata"> & { providerMetadata?: Metadata }
  : never;

/** One model turn, under the names of the SDK's `StepResult`. */
export interface AgentTurn {
  readonly stepNumber: number;
  readonly text: string;
  readonly finishReason: FinishReason;
  readonly usage: LanguageModelUsage;
  readonly toolCalls: Call[];
  /** Of the calls that ran and did not fail. */
  readonly toolResults: (Call & { output: unknown })[];
  readonly sources: Source[];
  readonly warnings: NonNullable<Step["warnings"]>;
  readonly providerMetadata: Metadata | undefined;
  readonly model: Step["model"] | undefined;
}

export interface AgentResult<Output = unknown> {
  /** The last turn's text. */
  readonly text: string;
  /** The last turn's reasoning, where the model shows it. */
  readonly reasoning: string;
  /** The parsed answer, if `output` was given and the model finished. */
  readonly output: Jsonified<Output> | undefined;
  /** The whole conversation, prompt included, without the system prompt. */
  readonly messages: ModelMessage[];
  /** Summed over all turns. */
  readonly usage: LanguageModelUsage;
  /** The last turn's. */
  readonly finishReason: FinishReason;
  /** `max-steps` stands for `stopWhen` too. */
  readonly stoppedBy: "model" | "max-steps" | "unanswered-calls";
  /** Present if `stopWhen` ended the loop. */
  readonly metStopCondition?: true;
  /** Calls that have no result in `messages`: their tool has no `execute`, or the turn was cut off. */
  readonly unansweredCalls: Call[];
  /** How many model turns there were. */
  readonly turns: number;
  /** How many of them asked for approval. */
  readonly rounds: number;
  /** Each turn, with its own usage. */
  readonly steps: AgentTurn[];
  /** Of all turns. */
  readonly sources: Source[];
}

export interface FinishedTurn {
  readonly record: TurnRecord;
  readonly answers: readonly Answer[];
  /** What it added to the conversation. */
  readonly messages: Transcript;
}

/** Adds counts field by field. One that no turn reports stays absent. */
function sum<Counts>(total: Counts | undefined, more: Counts): Counts {
  if (typeof total === "number" && typeof more === "number") return (total + more) as Counts;
  if (!isRecord(total) || !isRecord(more)) return total ?? more;
  const fields = Object.keys({ ...total, ...more });
  return Object.fromEntries(fields.map((field) => [field, sum(total[field], more[field])])) as Counts;
}

export const usageOf = (records: readonly TurnRecord[]): LanguageModelUsage | undefined =>
  records.reduce<LanguageModelUsage | undefined>((total, { usage }) => sum(total, usage), undefined);

const partsOf = ({ message }: TurnRecord) => (Array.isArray(message?.content) ? message.content : []);

export const textOf = (record: TurnRecord, type: "text" | "reasoning"): string =>
  partsOf(record)
    .map((part) => (part.type === type ? part.text : ""))
    .join("");

export const callOf = ({ toolCallId, toolName, input }: Call): Call => ({ toolCallId, toolName, input });

/** The provider's own calls and results are in its message, and ours in the answers. */
function callsAndOutputs({ record, answers }: FinishedTurn) {
  const parts = partsOf(record);
  const ours = new Map(answers.map((answer) => [answer.call.toolCallId, answer]));
  const theirs = new Map(
    parts.flatMap((part) => (part.type === "tool-result" ? [[part.toolCallId, part.output]] : [])),
  );
  return parts.flatMap((part) => {
    if (part.type !== "tool-call") return [];
    const { call = part, output = theirs.get(part.toolCallId), returned } = ours.get(part.toolCallId) ?? {};
    const kind = output?.type.startsWith("error-")
      ? "tool-error"
      : output?.type === "execution-denied"
        ? undefined
        : output && "tool-result";
    return [
      {
        call: callOf(call),
        isDynamic: "dynamic" in call && call.dynamic,
        kind,
        value: returnedBy({ output, returned }),
      },
    ];
  });
}

export function summaryOf(turn: FinishedTurn, stepNumber: number): AgentTurn {
  const { finishReason, usage, sources = [], warnings = [], providerMetadata, model } = turn.record;
  const calls = callsAndOutputs(turn);
  return {
    stepNumber,
    text: textOf(turn.record, "text"),
    finishReason,
    usage,
    toolCalls: calls.map(({ call }) => call),
    toolResults: calls.flatMap(({ call, kind, value }) => (kind === "tool-result" ? [{ ...call, output: value }] : [])),
    sources: sources as Source[],
    warnings,
    providerMetadata: providerMetadata as Metadata | undefined,
    model,
  };
}

/** A turn as the SDK's callbacks take it, rebuilt from the log. Timings, headers and files are not stored. */
export function stepResultOf(turn: FinishedTurn, stepNumber: number): Step {
  const { record } = turn;
  const calls = callsAndOutputs(turn);
  const toolCalls = calls.map(({ call, isDynamic }) => ({
    type: "tool-call",
    ...call,
    dynamic: isDynamic || undefined,
  }));
  const outputs = calls.flatMap(({ call, isDynamic, kind, value }) =>
    kind
      ? [{ type: kind, ...call, [kind === "tool-error" ? "error" : "output"]: value, dynamic: isDynamic || undefined }]
      : [],
  );
  const toolResults = outputs.filter(({ type }) => type === "tool-result");
  const said = partsOf(record).filter(({ type }) => type === "text" || type === "reasoning");
  const step = toJson({
    ...summaryOf(turn, stepNumber),
    content: [...said, ...(record.sources ?? []), ...toolCalls, ...outputs],
    reasoning: said.filter(({ type }) => type === "reasoning"),
    reasoningText: textOf(record, "reasoning") || undefined,
    rawFinishReason: record.rawFinishReason,
    files: [],
    toolCalls,
    staticToolCalls: toolCalls.filter(({ dynamic }) => !dynamic),
    dynamicToolCalls: toolCalls.filter(({ dynamic }) => dynamic),
    toolResults,
    staticToolResults: toolResults.filter(({ dynamic }) => !dynamic),
    dynamicToolResults: toolResults.filter(({ dynamic }) => dynamic),
    request: {},
  });
  const response = { id: record.responseId, modelId: record.model?.modelId, messages: messagesOf(turn.messages) };
  return { ...step, response } as unknown as Step;
}
