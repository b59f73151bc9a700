import type { AssistantModelMessage, Instructions, ModelMessage, StepResult, ToolSet } from "ai";
import { callsOf } from "./calls.ts";
import type { Attempt } from "../host.ts";
import { isRecord, own, toJson } from "../json.ts";
import type { Settings } from "../options.ts";
import { strictPolicy } from "../tools/policy.ts";
import { turnFailure } from "./provider-errors.ts";
import type { TurnRecord } from "../storing/records.ts";
import { loadSdk, type Sdk } from "../sdk.ts";
import { RawAnswer } from "./raw-answer.ts";

// The body of a model turn's step. The SDK makes the request, parses the calls and applies the approval policy.

export interface TurnRequest {
  readonly turn: number;
  readonly instructions: Instructions | undefined;
  readonly messages: ModelMessage[];
  readonly discovered: ReadonlySet<string>;
}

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

function requestOf(sdk: typeof Sdk, settings: Settings, request: TurnRequest, signal: AbortSignal, raw: RawAnswer) {
  const { repairToolCall, tools, toolApproval } = settings.sdk;
  return {
    ...settings.sdk,
    instructions: request.instructions,
    messages: request.messages,
    output: settings.output,
    tools: withoutExecute(tools, request.discovered),
    toolApproval: strictPolicy(toolApproval),
    maxRetries: 0,
    abortSignal: signal,
    // Only here is a model that was given by its id an object that can be wrapped.
    prepareStep: ({ model }) => ({
      model: sdk.wrapLanguageModel({ model: model as never, middleware: raw.middleware }),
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

/** As with the SDK's own callbacks, a listener's error is dropped: it must not cost a turn that was paid for. */
async function notify<Event>(listener: ((event: Event) => unknown) | undefined, event: Event): Promise<void> {
  try {
    await listener?.(event);
  } catch {}
}

async function generate(sdk: typeof Sdk, request: ReturnType<typeof requestOf>): Promise<Answer> {
  const result = await sdk.generateText(request);
  return { step: result.finalStep, output: () => result.output };
}

async function stream(
  sdk: typeof Sdk,
  request: ReturnType<typeof requestOf>,
  onText: (text: string, offset: number) => Promise<void>,
): Promise<Answer> {
  const result = sdk.streamText({ ...request, onError: () => {} });
  let offset = 0;
  for await (const part of result.stream) {
    request.abortSignal.throwIfAborted();
    if (part.type === "error") throw part.error;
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

export async function takeTurn(settings: Settings, request: TurnRequest, attempt: Attempt): Promise<TurnRecord> {
  const sdk = await loadSdk();
  const { turn } = request;
  const { onText, sdk: given } = settings;
  try {
    const raw = new RawAnswer();
    const sdkRequest = requestOf(sdk, settings, request, attempt.signal, raw);
    const { step, output } = await (onText
      ? stream(sdk, sdkRequest, (text, offset) => notify(onText, { text, turn, attempt: attempt.attempt, offset }))
      : generate(sdk, sdkRequest));
    await notify(settings.onStepFinish, Object.assign(step, { stepNumber: turn }));

    const message = messageOf(step, raw);
    const calls = callsOf(step, given.tools, raw);
    const isOwed = awaitsProvider(given.tools, [...request.messages, message]);
    const { raw: _, ...usage } = step.usage;
    return toJson({
      message,
      calls,
      finishReason: step.finishReason,
      usage,
      approvalTimeoutMs: calls.some((call) => call.needsApproval) ? settings.approvalTimeoutMs : undefined,
      discovered: discoveredBy(step),
      awaitsProvider: isOwed || undefined,
      output: settings.output && calls.length === 0 && !isOwed ? await output() : undefined,
    });
  } catch (error) {
    // The host knows why it aborted, and whether that is a failure.
    attempt.signal.throwIfAborted();
    throw turnFailure(error);
  }
}
