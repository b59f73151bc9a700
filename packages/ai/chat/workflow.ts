import type { ModelMessage, ToolSet, UIMessage, UIMessageChunk } from "ai";
import {
  type Duration,
  defineEvent,
  parseDuration,
  type WorkflowContext,
  type WorkflowDefinition,
  type WorkflowOptions,
  workflow,
} from "../../dacapo/index.ts";
import { checkOptions, misuse, show } from "../../graph/errors.ts";
import { isRecord, toJson, toJsonText } from "../json.ts";
import type { Placeholder } from "../loop/answer-calls.ts";
import { AgentLoop, BROKEN_OFF } from "../loop/loop.ts";
import { type AgentOptions, type AgentSetup, settingsOf } from "../options.ts";
import { loadSdk } from "../sdk.ts";
import { type Transcript, textsOf } from "../storing/transcript.ts";
import { workflowHost } from "../workflow/host.ts";
import {
  agentNameOf,
  type ChatInput,
  cutBack,
  type Exchange,
  endStepOf,
  isSentMessage,
  MESSAGE_EVENT,
  type SentMessage,
  stopEventOf,
} from "./wire.ts";

export interface ChatContext {
  readonly chatId: string;
  /** The name that `authorize` gave the message's sender. */
  readonly by: string | undefined;
  /** For steps that look something up. They are stopped with the answer. */
  readonly ctx: WorkflowContext;
}

type Caller = Pick<ChatInput, "chatId" | "by">;
const RUN_OPTIONS = ["retention", "group", "concurrency", "priority", "tags"] as const;

export interface ChatOptions<Tools extends ToolSet = ToolSet>
  extends Pick<WorkflowOptions<Caller>, (typeof RUN_OPTIONS)[number]> {
  /** Workflow code, called for each message. It returns `agentStep`'s options, without a prompt. */
  readonly agent: (chat: ChatContext) => AgentSetup<Tools> | PromiseLike<AgentSetup<Tools>>;
  /** The run ends after this long without a message. A later message starts another, with the history. Default 30 days. */
  readonly idle?: Duration;
}

export type ChatWorkflow = WorkflowDefinition<ChatInput, null>;

const IDLE_MS = Symbol.for("dacapo.ai.chat");

/** Undefined for a workflow that is no chat. */
export const idleMsOf = (definition: unknown): number | undefined =>
  (Object(Reflect.get(Object(definition) as object, "run")) as { [IDLE_MS]?: number })[IDLE_MS];

const sentMessage = defineEvent(MESSAGE_EVENT, {
  "~standard": {
    validate: (value) =>
      isSentMessage(value) ? { value } : { issues: [{ message: "only createChatHandler sends it" }] },
  },
});

/** For the calls of an answer that goes on after a later one has begun. */
const STILL_OPEN: Placeholder = (stage) => ({
  type: "text",
  value: `The call ${stage === "undecided" ? "waits for approval, and has not run" : "is running"}. Do not repeat it.`,
});

function modelMessageOf({ parts }: UIMessage): ModelMessage {
  const content = parts.flatMap((part): object[] => {
    if (part.type === "text") return [{ type: "text", text: part.text }];
    if (part.type !== "file") return [];
    return [{ type: "file", mediaType: part.mediaType, filename: part.filename, data: { type: "url", url: part.url } }];
  });
  return { role: "user", content } as ModelMessage;
}

/** An exchange as the model is told of it. */
interface Told {
  readonly message: UIMessage;
  readonly asked: string;
  answer: () => Transcript;
}

const toldOf = (message: UIMessage): Told => ({
  message,
  asked: toJsonText(modelMessageOf(message)),
  answer: () => [],
});

/** The conversation is never stored whole: each replay builds it again from the messages and the turns. */
class Conversation {
  readonly #ctx: WorkflowContext;
  readonly #chatId: string;
  readonly #agent: ChatOptions["agent"];
  readonly #exchanges: Told[];
  /** From the previous run, until they have been converted for the model. */
  #earlier: (readonly [Told, Exchange])[];
  /** Answers that have begun and not ended. */
  unfinished = 0;

  constructor(ctx: WorkflowContext, { chatId, earlier = [] }: ChatInput, agent: ChatOptions["agent"]) {
    this.#ctx = ctx;
    this.#chatId = chatId;
    this.#agent = agent;
    this.#earlier = earlier.map((exchange) => [toldOf(exchange.message), exchange]);
    this.#exchanges = this.#earlier.map(([told]) => told);
  }

  /** Resolves when the answer has ended or waits for a person, whom the next message must not wait for too. */
  answer(sent: SentMessage): Promise<void> {
    cutBack(this.#exchanges, sent.message.id);
    const before = [...this.#exchanges];
    const told = toldOf(sent.message);
    this.#exchanges.push(told);
    this.unfinished++;
    return new Promise((resolve, reject) => {
      this.#answer(sent, before, told, resolve)
        .finally(() => this.unfinished--)
        .then(resolve, reject);
    });
  }

  async #answer({ answerId, by }: SentMessage, before: Told[], told: Told, onAsking: () => void): Promise<void> {
    let loop: AgentLoop | undefined;
    told.answer = () => loop?.added(STILL_OPEN) ?? [];
    const run = async (ctx: WorkflowContext) => {
      const setup = await this.#agent({ chatId: this.#chatId, by, ctx });
      if (!isRecord(setup) || "prompt" in setup || "messages" in setup) {
        throw misuse(
          "The agent of a chat must return options such as { model, tools, system }, with no prompt or messages.",
        );
      }
      const settings = settingsOf(agentNameOf(answerId), { ...setup, messages: [], stream: true } as AgentOptions);
      await this.#convertEarlier(ctx, settings.sdk.tools);
      const history = [...before.flatMap(({ asked, answer }) => [asked, ...answer()]), told.asked];
      loop = new AgentLoop(workflowHost(ctx, settings), settings, history);
      loop.onAsking = onAsking;
      await loop.run();
    };

    let last: UIMessageChunk;
    try {
      const { key } = await this.#ctx.race({ stop: this.#ctx.waitForEvent(stopEventOf(answerId)), answer: run });
      last = key === "stop" ? { type: "abort" } : { type: "finish", finishReason: loop?.finishReason };
    } catch (error) {
      this.#ctx.log.error("The chat's answer failed.", { chatId: this.#chatId, error });
      // The error's own text may hold what the user must not see.
      last = { type: "error", errorText: "The answer failed. Try again." };
    }
    const added = loop?.added(BROKEN_OFF) ?? [];
    told.answer = () => added;
    await this.#ctx.step(endStepOf(answerId), ({ write }) => write(last));
  }

  async #convertEarlier(ctx: WorkflowContext, tools: ToolSet | undefined): Promise<void> {
    const earlier = this.#earlier;
    if (earlier.length === 0) return;
    const converted = await ctx.step<unknown>("earlier messages", async () => {
      const { convertToModelMessages } = await loadSdk();
      const options = { tools, ignoreIncompleteToolCalls: true };
      return toJson(
        await Promise.all(earlier.map(([, { answer }]) => convertToModelMessages(answer ? [answer] : [], options))),
      );
    });
    for (const [at, [told]] of earlier.entries()) {
      const texts = textsOf((converted as ModelMessage[][])[at] ?? []);
      told.answer = () => texts;
    }
    this.#earlier = [];
  }
}

/** A workflow that answers the messages of one chat. `createChatHandler` serves it, and a `Scheduler` runs it. */
export function chatWorkflow<Tools extends ToolSet = ToolSet>(name: string, options: ChatOptions<Tools>): ChatWorkflow {
  checkOptions(options, ["agent", "idle", ...RUN_OPTIONS], `chat ${show(name)}`);
  const { agent, idle = "30d", ...runOptions } = options;
  if (typeof agent !== "function") {
    throw misuse(`The agent of chat ${show(name)} is ${show(agent)}. Pass a function, as in () => ({ model, tools }).`);
  }
  const idleMs = parseDuration(idle, `idle time of chat ${show(name)},`);
  if (idleMs < 1000)
    throw misuse(`The idle time of chat ${show(name)} is under a second. Pass a duration such as "30d".`);

  const run = async (ctx: WorkflowContext, input: ChatInput) => {
    if (typeof input?.chatId !== "string")
      throw misuse("A chat is started by createChatHandler, with its first message.");
    const conversation = new Conversation(ctx, input, agent as unknown as ChatOptions["agent"]);
    for (;;) {
      const sent = await ctx.waitForEvent(sentMessage, { timeout: idleMs });
      if (sent) await conversation.answer(sent as SentMessage);
      else if (conversation.unfinished === 0) return null;
    }
  };
  return workflow(name, Object.assign(run, { [IDLE_MS]: idleMs }), runOptions);
}
