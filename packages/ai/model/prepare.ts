import { isDeepStrictEqual } from "node:util";
import type { Instructions, LanguageModel, ModelMessage, PrepareStepResult, StepResult, ToolSet } from "ai";
import { misuse } from "../../graph/errors.ts";
import { isSameJson, quote, toJson } from "../json.ts";
import type { Settings } from "../options.ts";
import type { Prepared } from "../storing/records.ts";
import { messagesOf, rewriteOf, type Transcript, textsOf } from "../storing/transcript.ts";

export interface TurnRequest {
  readonly turn: number;
  /** As the agent began. */
  readonly initial: { readonly instructions: Instructions | undefined; readonly length: number };
  /** The whole conversation. */
  readonly transcript: Transcript;
  /** These two are as `prepareStep` left them at an earlier turn. */
  readonly instructions: Instructions | undefined;
  readonly sent: Transcript;
  readonly discovered: ReadonlySet<string>;
  readonly steps: () => StepResult<ToolSet>[];
}

export interface Preparation {
  readonly model: LanguageModel;
  readonly instructions: Instructions | undefined;
  readonly messages: ModelMessage[];
  readonly contexts?: Pick<Prepared, "toolsContext" | "runtimeContext">;
  /** Settings that the next turn does not inherit. */
  readonly forThisTurn?: PrepareStepResult<ToolSet>;
  readonly record?: Prepared;
}

/** Later turns and the tools may run in another process, so a new context has to survive being stored. */
function changedContext(settings: Settings, which: "toolsContext" | "runtimeContext", given: object | undefined) {
  if (given === undefined || isDeepStrictEqual(given, settings.sdk[which] ?? {})) return undefined;
  if (isDeepStrictEqual(toJson(given), given)) return given as never;
  throw misuse(
    `The prepareStep of agent ${quote(settings.name)} returned a ${which} that is not plain JSON, so it cannot be ` +
      "stored for the later turns. Keep clients and functions in the tools' closures.",
  );
}

/** Calls `prepareStep` as the SDK does. What the SDK would carry to the next turn is recorded with this one. */
export async function prepareTurn(settings: Settings, request: TurnRequest): Promise<Preparation> {
  const { model, toolsContext = {}, runtimeContext = {}, experimental_sandbox } = settings.sdk;
  const unchanged = { model, instructions: request.instructions, messages: messagesOf(request.sent) };
  if (!settings.prepareStep) return unchanged;
  const all = messagesOf(request.transcript);
  const result = await settings.prepareStep({
    ...unchanged,
    messages: messagesOf(request.sent),
    steps: request.steps(),
    stepNumber: request.turn,
    initialInstructions: request.initial.instructions,
    initialMessages: all.slice(0, request.initial.length),
    responseMessages: all.slice(request.initial.length) as never,
    toolsContext,
    runtimeContext,
    experimental_sandbox,
  });
  if (!result) return unchanged;
  const { system, instructions = system ?? unchanged.instructions, messages = unchanged.messages, ...others } = result;
  if ((others.experimental_sandbox ?? experimental_sandbox) !== experimental_sandbox) {
    throw misuse(`The prepareStep of agent ${quote(settings.name)} cannot change the sandbox. Give it as an option.`);
  }
  const record: Prepared = {
    instructions: isSameJson(instructions, request.instructions) ? undefined : instructions,
    messages: rewriteOf(request.sent, textsOf(messages)),
    toolsContext: changedContext(settings, "toolsContext", others.toolsContext),
    runtimeContext: changedContext(settings, "runtimeContext", others.runtimeContext),
  };
  return {
    model: others.model ?? model,
    instructions,
    messages,
    contexts: {
      toolsContext: record.toolsContext ?? (toolsContext as never),
      runtimeContext: record.runtimeContext ?? runtimeContext,
    },
    forThisTurn: others,
    record: Object.values(record).some((changed) => changed !== undefined) ? record : undefined,
  };
}
