import type { FinishReason, LanguageModelUsage, ModelMessage } from "ai";
import type { Jsonified } from "../../dacapo/index.ts";
import { answerCalls } from "./answer-calls.ts";
import type { Attempt, AgentHost } from "../host.ts";
import { isRecord, toJson, toJsonText } from "../json.ts";
import type { Settings } from "../options.ts";
import type { TurnRecord } from "../storing/records.ts";
import { messagesOf, openingOf, type Transcript, transcriptOf } from "../storing/transcript.ts";
import { takeTurn } from "../model/turn.ts";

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
  readonly stoppedBy: "model" | "max-steps" | "unanswered-calls";
  /** Calls that have no result in `messages`: their tool has no `execute`, or the turn was cut off. */
  readonly unansweredCalls: { toolCallId: string; toolName: string; input: unknown }[];
  /** How many model turns there were. */
  readonly turns: number;
  /** How many of them asked for approval. */
  readonly rounds: number;
}

/** Adds counts field by field. One that no turn reports stays absent. */
function sum<Counts>(total: Counts | undefined, more: Counts): Counts {
  if (typeof total === "number" && typeof more === "number") return (total + more) as Counts;
  if (!isRecord(total) || !isRecord(more)) return total ?? more;
  const fields = Object.keys({ ...total, ...more });
  return Object.fromEntries(fields.map((field) => [field, sum(total[field], more[field])])) as Counts;
}

function textOf({ message }: TurnRecord, type: "text" | "reasoning"): string {
  const parts = Array.isArray(message?.content) ? message.content : [];
  return parts.map((part) => (part.type === type ? part.text : "")).join("");
}

/** Deterministic: whatever touches the model, a tool or a schema happens in a body that `host` records. */
export async function runAgent(host: AgentHost, settings: Settings): Promise<[AgentResult, Transcript]> {
  let transcript: string[] = [];
  let instructions: Settings["instructions"];
  let usage: LanguageModelUsage | undefined;
  let rounds = 0;
  const discovered = new Set<string>();

  // The prompt is stored with the first turn, so that later turns send it unchanged after a deploy.
  const firstTurn = async (attempt: Attempt): Promise<TurnRecord> => {
    const opening = toJson({ ...openingOf(settings.prompt, host.earlier), instructions: settings.instructions });
    const messages = messagesOf(transcriptOf(opening, host.transcript));
    const request = { turn: 0, instructions: opening.instructions, messages, discovered };
    return { opening, ...(await takeTurn(settings, request, attempt)) };
  };

  for (let turn = 0; ; turn++) {
    const stepName = `${settings.name}[${turn}]`;
    const record = await host.turn(stepName, (attempt) =>
      turn === 0
        ? firstTurn(attempt)
        : takeTurn(settings, { turn, instructions, messages: messagesOf(transcript), discovered }, attempt),
    );
    if (record.opening) {
      transcript = transcriptOf(record.opening, host.transcript);
      instructions = record.opening.instructions;
    }
    usage = sum(usage, record.usage);
    for (const toolName of record.discovered ?? []) discovered.add(toolName);

    const { message, content, unanswered } = await answerCalls(host, settings, {
      stepName,
      record,
      round: rounds,
      transcript,
    });
    if (record.calls.some((call) => call.needsApproval)) rounds++;
    if (message) transcript.push(toJsonText(message));
    if (content.length > 0) transcript.push(toJsonText({ role: "tool", content }));

    const goesOn = content.length > 0 || record.awaitsProvider;
    if (unanswered.length === 0 && goesOn && turn + 1 < settings.maxSteps) continue;
    const result: AgentResult = {
      text: textOf(record, "text"),
      reasoning: textOf(record, "reasoning"),
      output: record.output,
      messages: messagesOf(transcript),
      usage,
      finishReason: record.finishReason,
      stoppedBy: unanswered.length > 0 ? "unanswered-calls" : goesOn ? "max-steps" : "model",
      unansweredCalls: unanswered.map(({ toolCallId, toolName, input }) => ({ toolCallId, toolName, input })),
      turns: turn + 1,
      rounds,
    };
    return [result, transcript];
  }
}
