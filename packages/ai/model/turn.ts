import type { AssistantModelMessage, LanguageModel, ModelMessage, StepResult, ToolSet } from "ai";
import type { Attempt } from "../host.ts";
import { isRecord, own, toJson } from "../json.ts";
import type { Settings } from "../options.ts";
import { loadSdk, notify, type Sdk } from "../sdk.ts";
import type { TurnRecord } from "../storing/records.ts";
import { strictPolicy } from "../tools/policy.ts";
import { callsOf } from "./calls.ts";
import { type Preparation, prepareTurn, type TurnRequest } from "./prepare.ts";
import { brokenAnswer, turnFailure } from "./provider-errors.ts";
import { RawAnswer } from "./raw-answer.ts";

// The body of a model turn's step. The SDK makes the request, parses the calls and applies the approval policy.

type SdkRequest = Parameters<typeof Sdk.generateText<ToolSet, Record<string, unknown>, Sdk.OutputInterface>>[0];
type Answer = { readonly step: StepResult<ToolSet>; readonly output: () => unknown };

/** Each call gets a step of its own, so the SDK is given no `execute`. */
function withoutExecute(tools: ToolSet | undefined, discovered: ReadonlySet<string>): ToolSet | undefined {
  const entries = Object.entries(tools ?? {}).map(([name, tool]) => {
    const inherited = Object.create(Object.getPrototypeOf(tool) as object) as object;
    const deferLoading = tool.deferLoading && !discovered.has(name);
    return [name, Object.assign(inherited, tool, { execute: undefined, deferLoading })];
  });
  return tools && (Object.fromEntries(entries) as ToolSet);
}

/** The SDK would act on the approvals in a last message, whose calls the loop has answered already. */
function withoutSettledApprovals(messages: ModelMessage[]): ModelMessage[] {
  const last = messages.at(-1);
  if (last?.role !== "tool") return messages;
  const answered = new Set(last.content.flatMap((part) => (part.type === "tool-result" ? [part.toolCallId] : [])));
  const asking = messages.at(-2)?.content;
  const settled = new Set(
    (Array.isArray(asking) ? asking : []).flatMap((part) =>
      part.type === "tool-approval-request" && answered.has(part.toolCallId) ? [part.approvalId] : [],
    ),
  );
  const content = last.content.filter(
    (part) => part.type !== "tool-approval-response" || part.providerExecuted || !settled.has(part.approvalId),
  );
  return messages.with(-1, { ...last, content });
}

function resolveModel(sdk: typeof Sdk, model: LanguageModel): Exclude<LanguageModel, string> {
  return typeof model === "string" ? (globalThis.AI_SDK_DEFAULT_PROVIDER ?? sdk.gateway).languageModel(model) : model;
}

function requestOf(
  sdk: typeof Sdk,
  settings: Settings,
  request: TurnRequest,
  preparation: Preparation,
  signal: AbortSignal,
  raw: RawAnswer,
) {
  const { repairToolCall, tools, toolApproval } = settings.sdk;
  const { model, instructions, messages, contexts, forThisTurn } = preparation;
  // To the SDK, each turn is the first of a call.
  const numbered = <Event extends object>(listener: ((event: Event) => unknown) | undefined) =>
    listener && ((event: Event) => notify(listener, { ...event, stepNumber: request.turn, steps: request.steps() }));
  return {
    ...settings.sdk,
    ...contexts,
    instructions,
    messages: withoutSettledApprovals(messages),
    output: settings.output,
    tools: withoutExecute(tools, request.discovered),
    toolApproval: strictPolicy(toolApproval),
    maxRetries: 0,
    abortSignal: signal,
    onStart: request.turn === 0 ? (settings.onStart as never) : undefined,
    onStepStart: numbered(settings.onStepStart) as never,
    onStepError: numbered(settings.onStepError) as never,
    prepareStep: () => ({
      ...forThisTurn,
      model: sdk.wrapLanguageModel({ model: resolveModel(sdk, model) as never, middleware: raw.middleware }),
    }),
    repairToolCall:
      repairToolCall &&
      (async (broken) => {
        const repaired = await repairToolCall(broken);
        if (repaired) raw.written.set(repaired.toolCallId, repaired.input);
        return repaired;
      }),
  } satisfies SdkRequest;
}

async function generate(sdk: typeof Sdk, request: ReturnType<typeof requestOf>): Promise<Answer> {
  const result = await sdk.generateText(request);
  return { step: result.finalStep, output: () => result.output };
}

/** The message's own frame is the reader's to add, and a call is put up for approval only once its turn is durable. */
const UNSTREAMED = new Set(["start", "finish", "abort", "tool-approval-request", "tool-approval-response"]);

async function stream(
  sdk: typeof Sdk,
  request: ReturnType<typeof requestOf>,
  onText: (text: string, offset: number) => Promise<void>,
  write: Attempt["write"] | undefined,
): Promise<Answer> {
  const result = sdk.streamText({ ...request, onError: () => {} } as Parameters<typeof sdk.streamText>[0]);
  let offset = 0;
  for await (const part of result.stream) {
    request.abortSignal.throwIfAborted();
    if (part.type === "error") throw part.error;
    if (write && !UNSTREAMED.has(part.type)) {
      const chunk = sdk.toUIMessageChunk(part, { tools: request.tools, sendSources: true });
      if (chunk) await write(toJson(chunk));
    }
    if (part.type !== "text-delta" || part.text === "") continue;
    await onText(part.text, offset);
    offset += part.text.length;
  }
  return { step: await result.finalStep, output: () => result.output };
}

/** The SDK's approval requests have random ids and reach no model. The log records approvals in their place. */
function messageOf(step: StepResult<ToolSet>, raw: RawAnswer): AssistantModelMessage | undefined {
  const message = step.response.messages.find((each) => each.role === "assistant");
  if (!message || typeof message.content === "string") return message;
  const isKept = (part: (typeof message.content)[number] & object) =>
    part.type !== "tool-approval-request" || raw.approvalIds.has(part.approvalId);
  return { ...message, content: message.content.filter(isKept) };
}

/** `toolSearch` is the one tool that the SDK executes without being given an `execute`. */
function discoveredBy(step: StepResult<ToolSet>): string[] | undefined {
  const found = step.toolResults.flatMap(({ output, providerExecuted }): unknown[] =>
    !providerExecuted && isRecord(output) && Array.isArray(output.tools) ? output.tools : [],
  );
  return found.length > 0 ? found.filter(isRecord).map(({ name }) => String(name)) : undefined;
}

function awaitsProvider(tools: ToolSet | undefined, messages: readonly (ModelMessage | undefined)[]): boolean {
  const owed = new Set<string>();
  for (const message of messages) {
    if (message?.role === "user") owed.clear();
    for (const part of Array.isArray(message?.content) ? message.content : []) {
      if (part.type === "tool-result") owed.delete(part.toolCallId);
      if (part.type !== "tool-call" || !part.providerExecuted) continue;
      if (own(tools, part.toolName)?.supportsDeferredResults) owed.add(part.toolCallId);
    }
  }
  return owed.size > 0;
}

const nonEmpty = <Item>(items: Item[] | undefined) => (items?.length ? items : undefined);

export async function takeTurn(settings: Settings, request: TurnRequest, attempt: Attempt): Promise<TurnRecord> {
  const sdk = await loadSdk();
  const { turn } = request;
  const { onText, isStreamed, sdk: given } = settings;
  const raw = new RawAnswer();
  try {
    const preparation = await prepareTurn(settings, request);
    const sdkRequest = requestOf(sdk, settings, request, preparation, attempt.signal, raw);
    const hear = (text: string, offset: number) => notify(onText, { text, turn, attempt: attempt.attempt, offset });
    const { step, output } = await (onText || isStreamed
      ? stream(sdk, sdkRequest, hear, isStreamed ? attempt.write : undefined)
      : generate(sdk, sdkRequest));
    if (raw.isCutOff) throw brokenAnswer("The model's stream ended before its answer did.");
    if (step.finishReason === "error") {
      throw brokenAnswer(`The model's answer ended with an error: ${step.rawFinishReason ?? "no reason given"}.`);
    }
    await notify(settings.onStepFinish, Object.assign(step, { stepNumber: turn }));

    const message = messageOf(step, raw);
    const calls = await callsOf(step, given.tools, raw);
    const isOwed = awaitsProvider(given.tools, [...preparation.messages, message]);
    const isLast = calls.length === 0 && !isOwed;
    const { raw: _, ...usage } = step.usage;
    const record = toJson<TurnRecord>({
      message,
      calls,
      finishReason: step.finishReason,
      usage,
      approvalTimeoutMs: calls.some((call) => call.needsApproval) ? settings.approvalTimeoutMs : undefined,
      discovered: discoveredBy(step),
      awaitsProvider: isOwed || undefined,
      output: settings.output && isLast ? await output() : undefined,
      rawFinishReason: step.rawFinishReason,
      sources: nonEmpty(step.sources),
      warnings: nonEmpty(step.warnings),
      providerMetadata: step.providerMetadata,
      model: step.model,
      responseId: step.response.id,
      prepared: preparation.record,
      toolCallConcurrency:
        calls.length > (settings.toolCallConcurrency ?? Infinity) ? settings.toolCallConcurrency : undefined,
      isStreamed: isStreamed || undefined,
      hasEnd: (!isLast && (settings.onStepEnd !== undefined || settings.stopWhen.length > 0)) || undefined,
    });
    if (isLast) await notify(settings.onStepEnd, step);
    return record;
  } catch (error) {
    // The host knows why it aborted, and whether that is a failure.
    attempt.signal.throwIfAborted();
    throw turnFailure(error, raw.isCutOff);
  }
}
