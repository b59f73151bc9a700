import type { UIMessageChunk } from "ai";
import { StepError, WorkflowError } from "../../dacapo/index.ts";
import type { AgentHost, Body, Outcome } from "../host.ts";
import { own, shorten, toJson } from "../json.ts";
import { approvalEventName, type Settings } from "../options.ts";
import { review, type Verdict } from "../review/review.ts";
import type { CallRecord, CallResult, ToolOutput, TurnRecord } from "../storing/records.ts";
import { messagesOf, type Transcript } from "../storing/transcript.ts";
import { checkEdit, obstacleTo, resultOf, runTool, type ToolRun } from "../tools/run-tool.ts";
import { ANY_VALUE, codeOf } from "../tools/workflow-tool.ts";
import { type Answer, decisionChunks, isUnanswered, outputChunk, requestChunk } from "./messages.ts";

export interface Turn {
  readonly stepName: string;
  readonly record: TurnRecord;
  /** The round that this turn is, if it asks for approval. */
  readonly round: number;
  /** What the model was sent. */
  readonly sent: Transcript;
}

/** What stands for the result of a call that has none yet, by how far it has got. */
export type Placeholder = (stage: "undecided" | "running" | "unanswerable") => ToolOutput;

/** Lets so many promises run at once, in the order in which they ask. */
function limiter(count = Infinity): <Value>(work: () => Promise<Value>) => Promise<Value> {
  const waiting: (() => void)[] = [];
  let free = count;
  return async (work) => {
    if (--free < 0) await new Promise<void>((resume) => waiting.push(resume));
    try {
      return await work();
    } finally {
      free++;
      waiting.shift()?.();
    }
  };
}

/** The calls of one turn. They run side by side, each as soon as it may. */
export class TurnCalls {
  readonly turn: Turn;
  readonly #host: AgentHost;
  readonly #settings: Settings;
  readonly #asking: readonly CallRecord[];
  readonly #inTurn: ReturnType<typeof limiter>;
  /** For each call that has been decided: how far it has got. */
  readonly #answers = new Map<CallRecord, Answer>();
  #requestsStreamed: Promise<void> | undefined;

  constructor(host: AgentHost, settings: Settings, turn: Turn) {
    this.turn = turn;
    this.#host = host;
    this.#settings = settings;
    this.#asking = turn.record.calls.filter((call) => call.needsApproval);
    this.#inTurn = limiter(turn.record.toolCallConcurrency);
  }

  /** `onAsking` hears when the calls are put up for approval. */
  async answer(onAsking: (() => void) | undefined): Promise<Answer[]> {
    const { record, round, stepName } = this.turn;
    const started: Promise<void>[] = [];
    const start = (call: CallRecord, verdict: Verdict) => {
      const promise = this.#answerOne(call, verdict);
      // It is awaited once the review is over.
      promise.catch(() => {});
      started.push(promise);
    };
    let edits = 0;
    const check = async (call: CallRecord, edit: unknown) => {
      const body = () => checkEdit(this.#settings, call, edit, messagesOf(this.turn.sent));
      const checked = await this.#once(call, `:edit${edits++}`, body);
      return "value" in checked ? checked.value : { refused: `The edit could not be checked: ${checked.error}` };
    };
    const ask = () => {
      const requests = this.#asking.map((call) => requestChunk(call, this.#approvalIdOf(call)));
      this.#requestsStreamed = this.#stream(`${stepName}:asked`, requests);
      this.#requestsStreamed?.catch(() => {});
      onAsking?.();
      const { name: agent } = this.#settings;
      const terms = { agent, round, calls: this.#asking, timeoutMs: record.approvalTimeoutMs };
      return review(this.#host, {
        ...terms,
        obstacleTo: (call) => obstacleTo(this.#settings, call),
        check,
        decided: start,
      });
    };

    for (const call of record.calls) if (!call.needsApproval) start(call, { approved: true });
    if (this.#asking.length > 0) await this.#host.round(round, ask);
    await Promise.all(started);
    await this.#askForResults();
    return record.calls.map((call) => this.#answers.get(call) as Answer);
  }

  /** The answers as they stand, complete enough to be sent to a model. */
  soFar(placeholder: Placeholder): Answer[] {
    return this.turn.record.calls.map((call): Answer => {
      const answer = this.#answers.get(call);
      if (answer) {
        return isUnanswered(answer)
          ? { ...answer, output: placeholder(call.unanswerable ? "unanswerable" : "running") }
          : answer;
      }
      // A provider expects an answer to its own request.
      if (call.approvalId !== undefined) return this.#decided(call, { approved: false, reason: "It was not decided." });
      return { call, output: placeholder("undecided") };
    });
  }

  /** By position: a call's id is the model's text, which may be too long for a name. */
  #nameOf(call: CallRecord): string {
    return `${this.turn.stepName}:${shorten(call.toolName, 100)}[${this.turn.record.calls.indexOf(call)}]`;
  }

  /** It names the round and the place in it, and so one question, whatever ids the model gives its calls. */
  #approvalIdOf(call: CallRecord): string {
    if (!call.needsApproval) return this.#nameOf(call);
    return `${approvalEventName(this.#settings.name, this.turn.round)}:${this.#asking.indexOf(call)}`;
  }

  #once<Value>(call: CallRecord, suffix: string, body: Body<Value>): Promise<Outcome<Value>> {
    return this.#host.once(this.#nameOf(call) + suffix, body, obstacleTo(this.#settings, call));
  }

  #stream(name: string, chunks: readonly UIMessageChunk[]): Promise<void> | undefined {
    if (!this.turn.record.isStreamed) return undefined;
    return this.#host.record(name, async ({ write }) => {
      for (const chunk of chunks) await write(toJson(chunk));
    });
  }

  #decided(asked: CallRecord, verdict: Verdict): Answer {
    const { input, rawInput, ...rest } = asked;
    const call = verdict.edited ? { ...rest, ...verdict.edited } : asked;
    const { approvalId, automatic } = asked;
    const id = approvalId ?? this.#approvalIdOf(asked);
    if (!asked.needsApproval) {
      return { call, approval: automatic && { ...automatic, id, isAutomatic: true }, output: call.output };
    }
    const { approved, reason, edited } = verdict;
    const providerOptions = approvalId === undefined ? undefined : { openai: { approvalId } };
    const output: ToolOutput | undefined = approved ? undefined : { type: "execution-denied", reason, providerOptions };
    return { call, approval: { id, approved, reason, edited }, output };
  }

  async #answerOne(asked: CallRecord, verdict: Verdict): Promise<void> {
    let answer = this.#decided(asked, verdict);
    this.#answers.set(asked, answer);
    const name = this.#nameOf(asked);
    if (this.turn.record.isStreamed && answer.approval && asked.needsApproval) {
      await this.#requestsStreamed;
      const decided = { ...answer, approval: { ...answer.approval, id: this.#approvalIdOf(asked) } };
      await this.#stream(`${name}:decided`, [
        ...decisionChunks(decided),
        ...(answer.output ? [outputChunk(answer)] : []),
      ]);
    } else if (answer.output?.type === "execution-denied") await this.#stream(`${name}:shown`, [outputChunk(answer)]);
    if (!isUnanswered(answer) || asked.unanswerable) return;

    const { call } = answer;
    const run = () => this.#run(asked, call);
    const ran = await (this.turn.record.toolCallConcurrency ? this.#inTurn(run) : run());
    const { returned, ...output } =
      "value" in ran ? ran.value : { type: "error-text", value: ran.error, returned: undefined };
    answer = { ...answer, output: output as ToolOutput, returned };
    this.#answers.set(asked, answer);
    await this.#stream(`${name}:shown`, [outputChunk(answer)]);
  }

  async #run(asked: CallRecord, call: CallRecord): Promise<Outcome<Exclude<CallResult, { type: "workflow" }>>> {
    const { sent, record } = this.turn;
    const run: ToolRun = {
      settings: this.#settings,
      call,
      messages: () => messagesOf(sent),
      isStreamed: record.isStreamed === true,
    };
    const begun = await this.#once(asked, "", (attempt) => runTool(run, attempt));
    if (!("value" in begun) || begun.value.type !== "workflow") return begun as never;

    const code = codeOf(own(this.#settings.sdk.tools, call.toolName));
    // Without its code the call cannot be replayed, which the runtime reports as it does any other missing code.
    if (!code) return new Promise(() => {});
    const { idempotencyKey, input: stored } = begun.value;
    const input = await ANY_VALUE.decode(stored);
    let output: unknown;
    try {
      output = await this.#host.inWorkflow(async (ctx) =>
        code(input, {
          ctx,
          toolCallId: call.toolCallId,
          idempotencyKey,
          get messages() {
            return run.messages();
          },
        }),
      );
    } catch (error) {
      if (isMistake(error)) throw error;
      return { error: String(error instanceof StepError ? error.cause : error) };
    }
    return this.#once(asked, ":result", () => resultOf(run, input, output)) as never;
  }

  async #askForResults(): Promise<void> {
    if (!this.#host.askForResults) return;
    const { calls, finishReason } = this.turn.record;
    const open = calls.filter((call) => isUnanswered(this.#answers.get(call) as Answer));
    if (open.length === 0 || (finishReason !== "stop" && finishReason !== "tool-calls")) return;
    const answerOf = (call: CallRecord) => this.#answers.get(call) as Answer;
    const outputs = await this.#host.askForResults(open.map((call) => answerOf(call).call));
    for (const call of open) this.#answers.set(call, { ...answerOf(call), output: outputs.get(answerOf(call).call) });
    await this.#stream(`${this.turn.stepName}:results`, open.map(answerOf).map(outputChunk));
  }
}

/** A wrong use of ctx is the programmer's to hear of, and not the model's. */
const isMistake = (error: unknown) => error instanceof WorkflowError && error.problem.status === 400;
