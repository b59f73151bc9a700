import type { AssistantModelMessage, ToolContent } from "ai";
import type { AgentHost } from "../host.ts";
import { shorten } from "../json.ts";
import type { Settings } from "../options.ts";
import type { CallRecord, ToolOutput, TurnRecord } from "../storing/records.ts";
import { review, type Verdict } from "../review/review.ts";
import { checkEdit, runTool } from "../tools/run-tool.ts";
import { messagesOf, type Transcript } from "../storing/transcript.ts";

export interface Turn {
  readonly stepName: string;
  readonly record: TurnRecord;
  /** The round that this turn is, if it asks for approval. */
  readonly round: number;
  /** What the model was sent. */
  readonly transcript: Transcript;
}

export interface Answers {
  /** The model's message, with each edited call as it ran. */
  readonly message: AssistantModelMessage | undefined;
  /** In the order of the calls, whatever the order of decisions and results. */
  readonly content: ToolContent;
  readonly unanswered: readonly CallRecord[];
}

interface Answer {
  readonly call: CallRecord;
  readonly content: ToolContent;
}

const resultOf = ({ toolCallId, toolName }: CallRecord, output: ToolOutput, more?: object): ToolContent => [
  { type: "tool-result", toolCallId, toolName, output, ...more },
];

/** The SDK repeats a call's provider options on its result, and some providers read them there. */
function providerOptionsOf({ message }: TurnRecord, { toolCallId }: CallRecord): object {
  const parts = Array.isArray(message?.content) ? message.content.filter((part) => part.type === "tool-call") : [];
  return { providerOptions: parts.find((part) => part.toolCallId === toolCallId)?.providerOptions };
}

function toProvider(call: CallRecord, approvalId: string, { approved, reason }: Verdict): ToolContent {
  const denial: ToolOutput = { type: "execution-denied", reason, providerOptions: { openai: { approvalId } } };
  const response = { type: "tool-approval-response", approvalId, approved, reason, providerExecuted: true } as const;
  return [response, ...(approved ? [] : resultOf(call, denial))];
}

function asRun(message: AssistantModelMessage | undefined, answers: readonly Answer[]): typeof message {
  if (!message || typeof message.content === "string") return message;
  const edits = new Map(answers.flatMap(({ call }) => (call.needsApproval ? [[call.toolCallId, call.input]] : [])));
  const content = message.content.map((part) =>
    part.type === "tool-call" && edits.has(part.toolCallId) ? { ...part, input: edits.get(part.toolCallId) } : part,
  );
  return { ...message, content };
}

/** Runs a turn's calls side by side, each as soon as it may. */
export async function answerCalls(host: AgentHost, settings: Settings, turn: Turn): Promise<Answers> {
  const { record, round, transcript } = turn;
  const { calls } = record;
  // By position: a call's id is the model's text, which may be too long for a name.
  const nameOf = (call: CallRecord) => `${turn.stepName}:${shorten(call.toolName, 100)}[${calls.indexOf(call)}]`;

  const answer = async (asked: CallRecord, verdict: Verdict): Promise<Answer> => {
    const { input, rawInput, ...rest } = asked;
    const call = verdict.edited ? { ...rest, ...verdict.edited } : asked;
    if (call.approvalId !== undefined) return { call, content: toProvider(call, call.approvalId, verdict) };
    if (!verdict.approved)
      return { call, content: resultOf(call, { type: "execution-denied", reason: verdict.reason }) };
    if (call.output) return { call, content: resultOf(call, call.output) };
    if (call.unanswerable) return { call, content: [] };
    const ran = await host.once(nameOf(asked), (attempt) => runTool(settings, call, messagesOf(transcript), attempt));
    const output: ToolOutput = "value" in ran ? ran.value : { type: "error-text", value: ran.error };
    return { call, content: resultOf(call, output, providerOptionsOf(record, call)) };
  };

  const started = new Map<CallRecord, Promise<Answer>>();
  const start = (call: CallRecord, verdict: Verdict) => {
    const promise = answer(call, verdict);
    // It is awaited once the review is over.
    promise.catch(() => {});
    started.set(call, promise);
  };
  let edits = 0;
  const check = async (call: CallRecord, edit: unknown) => {
    const name = `${nameOf(call)}:edit${edits++}`;
    const checked = await host.once(name, () => checkEdit(settings, call, edit, messagesOf(transcript)));
    return "value" in checked ? checked.value : { refused: `The edit could not be checked: ${checked.error}` };
  };

  for (const call of calls) if (!call.needsApproval) start(call, { approved: true });
  const asking = calls.filter((call) => call.needsApproval);
  if (asking.length > 0) {
    const timeoutMs = record.approvalTimeoutMs;
    await host.round(round, () =>
      review(host, { agent: settings.name, round, calls: asking, timeoutMs, check, decided: start }),
    );
  }
  const answers = await Promise.all(calls.map((call) => started.get(call) as Promise<Answer>));
  return {
    message: asRun(record.message, answers),
    content: answers.flatMap(({ content }) => content),
    unanswered: answers.flatMap(({ call, content }) => (content.length === 0 ? [call] : [])),
  };
}
