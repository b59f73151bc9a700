import type { generateText, ModelMessage, OutputInterface, StopCondition, ToolSet } from "ai";
import { type Duration, parseDuration, type Rate } from "../dacapo/index.ts";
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
  "experimental_telemetry",
  "include",
  "onWarning",
  "onLanguageModelCallStart",
  "onLanguageModelCallEnd",
] as const;

/** Functions that `generateText` takes too, and that the loop has to call itself. */
const SDK_CALLBACKS = [
  "prepareStep",
  "onStart",
  "onStepStart",
  "onStepError",
  "onStepFinish",
  "onStepEnd",
  "onToolExecutionStart",
  "onToolExecutionEnd",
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
  "stream",
  "rate",
  "stopWhen",
  "toolCallConcurrency",
  "experimental_repairToolCall",
  ...SDK_CALLBACKS,
];

const INSTEAD = new Map([
  ["timeout", "Use turnTimeout, toolTimeout or approvalTimeout."],
  ["abortSignal", "cancelRun aborts the model's request and the tools."],
  ["onEnd", "Use the result, which has the same fields."],
  ["onFinish", "Use the result, which has the same fields."],
  ["experimental_toolApprovalSecret", "Approvals are kept in the store, so they need no signature."],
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
  /** The most model turns of the whole loop. Default 20, or no limit with `stopWhen`. */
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
  /** Writes the SDK's UI message chunks to the run's stream. */
  readonly stream?: boolean;
  /** From `defineRate`. Each attempt of a model turn waits for its place. */
  readonly rate?: Rate;
}

type Prompt =
  | { readonly prompt: string | readonly ModelMessage[]; readonly messages?: never }
  | { readonly messages: readonly ModelMessage[]; readonly prompt?: never };

type Callback = (typeof SDK_CALLBACKS)[number];
type Interpreted = "system" | "instructions" | "stopWhen" | "toolCallConcurrency" | "experimental_repairToolCall";

/** All of an agent's options but its prompt. */
export type AgentSetup<Tools extends ToolSet = ToolSet, Output = unknown> = LoopOptions<Output> &
  Pick<SdkOptions<Tools>, (typeof SDK_OPTIONS)[number] | Callback | Interpreted>;

export type AgentOptions<Tools extends ToolSet = ToolSet, Output = unknown> = Prompt & AgentSetup<Tools, Output>;

/** Checked options. */
export interface Settings
  extends Pick<AgentOptions, "instructions" | "output" | "onText" | "rate" | "toolCallConcurrency" | Callback> {
  readonly name: string;
  readonly sdk: Pick<SdkOptions<ToolSet>, (typeof SDK_OPTIONS)[number]>;
  readonly prompt: string | readonly ModelMessage[];
  readonly isStreamed: boolean;
  readonly stopWhen: readonly StopCondition<ToolSet>[];
  readonly maxSteps: number;
  readonly maxRetries: number;
  readonly retryDelayMs: number;
  readonly approvalTimeoutMs: number | undefined;
  readonly turnTimeoutMs: number | undefined;
  readonly toolTimeoutMs: number | undefined;
}

/** Leaves room for the turn and the tool in a step's name. */
const NAME_CHARS_MAX = 300;

function checkName(name: string): string {
  if (typeof name === "string" && name !== "" && name.length <= NAME_CHARS_MAX) return name;
  throw misuse(`An agent needs a name of 1 to ${NAME_CHARS_MAX} characters, as in agentStep(ctx, "support", options).`);
}

function checkCount(value: number, what: string, least: number): number {
  if (value === Number.POSITIVE_INFINITY || (Number.isSafeInteger(value) && value >= least)) return value;
  const shown = typeof value === "number" ? value : `of type ${typeof value}`;
  throw misuse(`The ${what} is ${shown}. Pass a whole number, ${least} or more.`);
}

/** The event that decides the calls of an agent's `round`th turn that asked for approval, counted from 0. */
export function approvalEventName(name: string, round: number): string {
  return `${checkName(name)}[${checkCount(round, "round", 0)}]:approvals`;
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
  for (const callback of ["onText", ...SDK_CALLBACKS] as const) {
    if (options[callback] === undefined || typeof options[callback] === "function") continue;
    throw misuse(`The ${callback} ${of} is not a function. Pass a callback.`);
  }
  if (![options.stopWhen ?? []].flat().every((condition) => typeof condition === "function")) {
    throw misuse(`The stopWhen ${of} is not a condition. Pass one or several, as in isStepCount(5).`);
  }
  if (options.stream !== undefined && typeof options.stream !== "boolean") {
    throw misuse(`The stream option ${of} is neither true nor false. To be called with the text, use onText.`);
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
  const pick = (names: readonly (keyof AgentOptions)[]) =>
    Object.fromEntries(names.map((each) => [each, options[each]]));
  const { repairToolCall = options.experimental_repairToolCall, toolCallConcurrency: concurrency } = options;
  const stopWhen = [options.stopWhen ?? []].flat();
  return {
    ...pick(SDK_CALLBACKS),
    name,
    sdk: { ...pick(SDK_OPTIONS), repairToolCall } as Settings["sdk"],
    prompt: options.prompt ?? options.messages,
    instructions: options.instructions ?? options.system,
    output: options.output,
    onText: options.onText,
    isStreamed: options.stream === true,
    rate: options.rate,
    stopWhen,
    toolCallConcurrency:
      concurrency === undefined ? undefined : checkCount(concurrency, `toolCallConcurrency ${of}`, 1),
    maxSteps: checkCount(options.maxSteps ?? (stopWhen.length > 0 ? Infinity : 20), `maxSteps ${of}`, 1),
    maxRetries: checkCount(options.maxRetries ?? 2, `maxRetries ${of}`, 0),
    retryDelayMs: ms("retryDelay") ?? 2000,
    approvalTimeoutMs: ms("approvalTimeout"),
    turnTimeoutMs: ms("turnTimeout"),
    toolTimeoutMs: ms("toolTimeout"),
  };
}
