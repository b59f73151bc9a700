import type { generateText, ModelMessage, OutputInterface, ToolSet } from "ai";
import { type Duration, parseDuration } from "../dacapo/index.ts";
import { misuse } from "../graph/errors.ts";
import { isRecord, quote } from "./json.ts";

/** Options of `generateText` that mean the same for one turn as for a whole loop. */
const SDK_OPTIONS = [
  "model",
  "tools",
  "toolApproval",
  "toolChoice",
  "activeTools",
  "toolOrder",
  "toolsContext",
  "runtimeContext",
  "repairToolCall",
  "allowSystemInMessages",
  "maxOutputTokens",
  "temperature",
  "topP",
  "topK",
  "presencePenalty",
  "frequencyPenalty",
  "stopSequences",
  "seed",
  "reasoning",
  "headers",
  "providerOptions",
  "telemetry",
  "experimental_sandbox",
  "experimental_download",
] as const;

const OWN_OPTIONS = [
  "prompt",
  "messages",
  "system",
  "instructions",
  "output",
  "maxSteps",
  "approvalTimeout",
  "maxRetries",
  "retryDelay",
  "turnTimeout",
  "toolTimeout",
  "onText",
  "onStepFinish",
];

const INSTEAD = new Map([
  ["stopWhen", "Use maxSteps."],
  ["timeout", "Use turnTimeout, toolTimeout or approvalTimeout."],
  ["abortSignal", "cancelRun aborts the model's request and the tools."],
  ["prepareStep", "To change what the model is sent, wrap it with wrapLanguageModel."],
]);

type SdkOptions<Tools extends ToolSet> = Parameters<typeof generateText<Tools>>[0];

/** A piece of a turn's text, as the model writes it. */
export interface TextChunk {
  readonly text: string;
  /** From 0. */
  readonly turn: number;
  /** From 1. A retry raises it; a crash does not. */
  readonly attempt: number;
  /** The length of the turn's text before this piece. At 0, discard what an earlier try of the turn wrote. */
  readonly offset: number;
}

interface LoopOptions<Output> {
  /** One of the SDK's `Output` specifications, for the last turn's answer. */
  readonly output?: OutputInterface<Output>;
  /** The most model turns of the whole loop. Default 20. */
  readonly maxSteps?: number;
  /** Calls that are undecided this long after they were put up are denied. Default: never. */
  readonly approvalTimeout?: Duration;
  /** Further attempts of a turn, after an error that the SDK calls retryable or a `turnTimeout`. Default 2. */
  readonly maxRetries?: number;
  /** The pause before the first retry, doubled for each next one. Retry-After outranks it. Default 2 seconds. */
  readonly retryDelay?: Duration;
  /** For each attempt of a model turn. */
  readonly turnTimeout?: Duration;
  /** For each tool call. The model is told of a timeout as of any error. */
  readonly toolTimeout?: Duration;
  /** Streams the model's text. Never called on replay. */
  readonly onText?: (chunk: TextChunk) => unknown;
}

type Prompt =
  | { readonly prompt: string | readonly ModelMessage[]; readonly messages?: never }
  | { readonly messages: readonly ModelMessage[]; readonly prompt?: never };

export type AgentOptions<Tools extends ToolSet = ToolSet, Output = unknown> = Prompt &
  LoopOptions<Output> &
  Pick<SdkOptions<Tools>, (typeof SDK_OPTIONS)[number] | "system" | "instructions" | "onStepFinish">;

/** Checked options. */
export interface Settings extends Pick<AgentOptions, "instructions" | "output" | "onText" | "onStepFinish"> {
  readonly name: string;
  readonly sdk: Pick<SdkOptions<ToolSet>, (typeof SDK_OPTIONS)[number]>;
  readonly prompt: string | readonly ModelMessage[];
  readonly maxSteps: number;
  readonly maxRetries: number;
  readonly retryDelayMs: number;
  readonly approvalTimeoutMs: number | undefined;
  readonly turnTimeoutMs: number | undefined;
  readonly toolTimeoutMs: number | undefined;
}

/** Leaves room for the turn and the tool in a step's name. */
const NAME_CHARS_MAX = 300;

export function checkName(name: string): string {
  if (typeof name === "string" && name !== "" && name.length <= NAME_CHARS_MAX) return name;
  throw misuse(`An agent needs a name of 1 to ${NAME_CHARS_MAX} characters, as in agentStep(ctx, "support", options).`);
}

export function checkCount(value: number, what: string, least: number): number {
  if (value === Number.POSITIVE_INFINITY || (Number.isSafeInteger(value) && value >= least)) return value;
  const shown = typeof value === "number" ? value : `of type ${typeof value}`;
  throw misuse(`The ${what} is ${shown}. Pass a whole number, ${least} or more.`);
}

function checkShape(options: AgentOptions, of: string): void {
  if (!isRecord(options)) throw misuse(`The options ${of} are missing. Pass { model, prompt }.`);
  const known: string[] = [...OWN_OPTIONS, ...SDK_OPTIONS];
  const unknown = Object.keys(options).find((option) => !known.includes(option));
  if (unknown !== undefined) {
    throw misuse(`There is no option ${quote(unknown)} ${of}. ${INSTEAD.get(unknown) ?? `Use ${known.join(", ")}.`}`);
  }
  const { model, prompt, messages, tools = {}, toolApproval } = options;
  if (!model) throw misuse(`The model ${of} is missing. Pass a language model of the AI SDK.`);
  const given = prompt ?? messages;
  if ((prompt === undefined) === (messages === undefined) || !(typeof prompt === "string" || Array.isArray(given))) {
    throw misuse(`The options ${of} need either prompt (text) or messages (an array), and not both.`);
  }
  if (!isRecord(tools) || !Object.values(tools).every(isRecord)) {
    throw misuse(`The tools ${of} must be an object of tools by name, as in { refund: tool({ ... }) }.`);
  }
  for (const callback of ["onText", "onStepFinish"] as const) {
    if (options[callback] === undefined || typeof options[callback] === "function") continue;
    throw misuse(`The ${callback} ${of} is not a function. Pass a callback.`);
  }
  // The SDK would find no rule in anything else, and run every tool unasked.
  if (toolApproval !== undefined && typeof toolApproval !== "function" && !isRecord(toolApproval)) {
    throw misuse(`The toolApproval ${of} must be a function, or rules by tool, as in { refund: "user-approval" }.`);
  }
}

export function settingsOf(name: string, options: AgentOptions): Settings {
  const of = `of agent ${quote(checkName(name))}`;
  checkShape(options, of);
  const ms = (option: "approvalTimeout" | "retryDelay" | "turnTimeout" | "toolTimeout") =>
    options[option] === undefined ? undefined : parseDuration(options[option], `${option} ${of},`);
  return {
    name,
    sdk: Object.fromEntries(SDK_OPTIONS.map((option) => [option, options[option]])) as Settings["sdk"],
    prompt: options.prompt ?? options.messages,
    instructions: options.instructions ?? options.system,
    output: options.output,
    onText: options.onText,
    onStepFinish: options.onStepFinish,
    maxSteps: checkCount(options.maxSteps ?? 20, `maxSteps ${of}`, 1),
    maxRetries: checkCount(options.maxRetries ?? 2, `maxRetries ${of}`, 0),
    retryDelayMs: ms("retryDelay") ?? 2000,
    approvalTimeoutMs: ms("approvalTimeout"),
    turnTimeoutMs: ms("turnTimeout"),
    toolTimeoutMs: ms("toolTimeout"),
  };
}
