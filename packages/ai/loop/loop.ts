import type { FinishReason, Instructions, LanguageModelUsage, ModelMessage, StepResult, ToolSet } from "ai";
import type { AgentHost, Attempt } from "../host.ts";
import { toJson } from "../json.ts";
import { takeTurn } from "../model/turn.ts";
import type { Settings } from "../options.ts";
import { notify } from "../sdk.ts";
import type { ToolOutput, TurnRecord } from "../storing/records.ts";
import { messagesOf, openingOf, rewritten, type Transcript, textsOf, transcriptOf } from "../storing/transcript.ts";
import { type Placeholder, TurnCalls } from "./answer-calls.ts";
import { isUnanswered, turnMessages } from "./messages.ts";
import { type AgentResult, callOf, type FinishedTurn, stepResultOf, summaryOf, textOf, usageOf } from "./result.ts";

/** What an agent throws: the error of the step that failed, with what had been done by then. */
export interface AgentError extends Error {
  /** The conversation so far. Every call in it has a result, so another agent can go on from it. */
  readonly messages: ModelMessage[];
  /** Of the turns that finished. */
  readonly usage: LanguageModelUsage | undefined;
}

const FAILED = Symbol.for("dacapo.ai.error");

export const isAgentError = (error: unknown): error is AgentError => error instanceof Error && FAILED in error;

/** For the calls of an agent that will not go on. */
export const BROKEN_OFF: Placeholder = (stage): ToolOutput => {
  if (stage === "running") return { type: "error-text", value: "The call was stopped. It may have taken effect." };
  const reason = stage === "undecided" ? "The call was withdrawn before anyone approved it." : "Nothing ran the call.";
  return { type: "execution-denied", reason };
};

type Ending = Pick<AgentResult, "stoppedBy" | "metStopCondition">;

/** Deterministic: whatever touches the model, a tool or a schema happens in a body that the host records. */
export class AgentLoop {
  /** Hears when a turn's calls are put up for approval. */
  onAsking: (() => void) | undefined;
  readonly #host: AgentHost;
  /** Comes before the prompt, and is not stored: the caller builds it again on each replay. */
  readonly #history: Transcript;
  /** With the contexts that `prepareStep` has set. */
  #settings: Settings;
  #initial: { instructions: Instructions | undefined; length: number } | undefined;
  #instructions: Instructions | undefined;
  #transcript: string[] = [];
  /** What the model is sent, where `prepareStep` has made that differ from the transcript. */
  #sent: string[] | undefined;
  readonly #turns: FinishedTurn[] = [];
  readonly #discovered = new Set<string>();
  #open: TurnCalls | undefined;
  #rounds = 0;
  #ending: Ending = { stoppedBy: "model" };

  constructor(host: AgentHost, settings: Settings, history: Transcript = []) {
    this.#host = host;
    this.#settings = settings;
    this.#history = history;
  }

  async run(): Promise<void> {
    try {
      while (await this.#takeTurn());
    } catch (error) {
      throw this.#withProgress(error);
    }
  }

  /** The conversation, once the loop has ended. */
  get transcript(): Transcript {
    return this.#transcript;
  }

  get finishReason(): FinishReason | undefined {
    return this.#turns.at(-1)?.record.finishReason;
  }

  /** What the turns have added so far, with a placeholder for each result that is missing. */
  added(placeholder: Placeholder): string[] {
    const whole = this.#open ? this.#turns.filter(({ record }) => record !== this.#open?.turn.record) : this.#turns;
    const last = this.#open ? turnMessages(this.#open.turn.record, this.#open.soFar(placeholder)) : [];
    return [...whole.flatMap(({ messages }) => messages), ...last];
  }

  result(): AgentResult {
    const { record, answers } = this.#turns.at(-1) as FinishedTurn;
    const steps = this.#turns.map(summaryOf);
    return {
      text: textOf(record, "text"),
      reasoning: textOf(record, "reasoning"),
      output: record.output,
      messages: messagesOf(this.#transcript),
      usage: usageOf(this.#turns.map((turn) => turn.record)) as LanguageModelUsage,
      finishReason: record.finishReason,
      ...this.#ending,
      unansweredCalls: answers.filter(isUnanswered).map(({ call }) => callOf(call)),
      turns: this.#turns.length,
      rounds: this.#rounds,
      steps,
      sources: steps.flatMap(({ sources }) => sources),
    };
  }

  /** False after the last. */
  async #takeTurn(): Promise<boolean> {
    const stepName = `${this.#settings.name}[${this.#turns.length}]`;
    const record = await this.#host.turn(stepName, (attempt) => this.#askModel(attempt));
    this.#apply(record);

    const sent = this.#sent ?? this.#transcript;
    this.#open = new TurnCalls(this.#host, this.#settings, { stepName, record, round: this.#rounds, sent });
    const answers = await this.#open.answer(this.onAsking);
    if (record.calls.some((call) => call.needsApproval)) this.#rounds++;
    const messages = turnMessages(record, answers);
    this.#turns.push({ record, answers, messages });
    this.#transcript.push(...messages);
    this.#sent?.push(...messages);

    const isMet = record.hasEnd && (await this.#host.record(`${stepName}:end`, () => this.#endTurn()));
    if (answers.some(isUnanswered)) return this.#end({ stoppedBy: "unanswered-calls" });
    this.#open = undefined;
    if (answers.length === 0 && !record.awaitsProvider) return false;
    if (isMet) return this.#end({ stoppedBy: "max-steps", metStopCondition: true });
    return this.#turns.length < this.#settings.maxSteps || this.#end({ stoppedBy: "max-steps" });
  }

  #end(ending: Ending): false {
    this.#ending = ending;
    return false;
  }

  #steps(): StepResult<ToolSet>[] {
    const { toolsContext = {}, runtimeContext = {} } = this.#settings.sdk;
    return this.#turns.map((turn, at) => ({ ...stepResultOf(turn, at), toolsContext, runtimeContext }));
  }

  async #askModel(attempt: Attempt): Promise<TurnRecord> {
    const settings = this.#settings;
    const shared = { turn: this.#turns.length, discovered: this.#discovered, steps: () => this.#steps() };
    if (this.#initial) {
      const transcript = this.#transcript;
      const request = {
        initial: this.#initial,
        instructions: this.#instructions,
        transcript,
        sent: this.#sent ?? transcript,
      };
      return takeTurn(settings, { ...shared, ...request }, attempt);
    }
    // The prompt is stored with the first turn, so that later turns send it unchanged after a deploy.
    const prompt = textsOf(settings.prompt);
    const opening = toJson({ ...openingOf(prompt, this.#host.earlier()), instructions: settings.instructions });
    const { instructions } = opening;
    const transcript = [...this.#history, ...prompt];
    const request = {
      initial: { instructions, length: transcript.length },
      instructions,
      transcript,
      sent: transcript,
    };
    return { opening, ...(await takeTurn(settings, { ...shared, ...request }, attempt)) };
  }

  #apply({ opening, discovered = [], prepared }: TurnRecord): void {
    if (opening) {
      this.#transcript = [...this.#history, ...transcriptOf(opening, (id) => this.#host.transcript(id))];
      this.#instructions = opening.instructions;
      this.#initial = { instructions: opening.instructions, length: this.#transcript.length };
    }
    for (const toolName of discovered) this.#discovered.add(toolName);
    if (!prepared) return;
    const { instructions = this.#instructions, messages, ...contexts } = prepared;
    this.#instructions = instructions;
    if (messages) this.#sent = rewritten(this.#sent ?? this.#transcript, messages);
    this.#settings = { ...this.#settings, sdk: { ...this.#settings.sdk, ...contexts } };
  }

  /** Whether a condition of `stopWhen` is met. */
  async #endTurn(): Promise<boolean> {
    const steps = this.#steps();
    await notify(this.#settings.onStepEnd, steps.at(-1) as StepResult<ToolSet>);
    const met = await Promise.all(this.#settings.stopWhen.map(async (condition) => condition({ steps })));
    return met.some(Boolean);
  }

  /** The error itself goes on, since `retryRun` finds the failed step by it. The log must not get the additions. */
  #withProgress(error: unknown): unknown {
    if (!(error instanceof Error)) return error;
    const prompt = this.#initial
      ? this.#transcript.slice(0, this.#initial.length)
      : [...this.#history, ...textsOf(this.#settings.prompt)];
    const transcript = [...prompt, ...this.added(BROKEN_OFF)];
    const records = new Set([...this.#turns, ...(this.#open ? [this.#open.turn] : [])].map(({ record }) => record));
    let messages: ModelMessage[] | undefined;
    return Object.defineProperties(error, {
      [FAILED]: { value: true, configurable: true },
      messages: { get: () => (messages ??= messagesOf(transcript)), configurable: true },
      usage: { value: usageOf([...records]), configurable: true },
    });
  }
}
