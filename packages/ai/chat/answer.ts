import { ReadableStream } from "node:stream/web";
import type { UIMessage, UIMessageChunk } from "ai";
import type { StreamEntry } from "../../runtime/streams/read-stream.ts";
import { loadSdk } from "../sdk.ts";

type Stage = { readonly stage: "running" | "done" } | { readonly stage: "asked"; readonly approvalId: string };

const STOPPED = "The answer was stopped.";

/** One answer, as its entries in the run's stream tell it. */
export class Answer {
  readonly id: string;
  /** What the page needs in order to show it. Attempts that were given up are left out. */
  readonly chunks: UIMessageChunk[] = [];
  isEnded = false;
  #turnStep: string | undefined;
  #turnBeginsAt = 0;
  /** Of the latest turn, by the call's id. */
  readonly #calls = new Map<string, Stage>();
  readonly #runByProvider = new Set<string>();
  readonly #callsByApproval = new Map<string, string>();
  /** The chunks that would close the text and reasoning that are being written. */
  readonly #unclosed = new Map<string, UIMessageChunk>();

  constructor(id: string) {
    this.id = id;
  }

  /** Takes the next entry, and returns what a page that has had the earlier ones is to be sent. */
  add({ type, step, value }: StreamEntry): UIMessageChunk[] {
    if (this.isEnded) return [];
    const chunk = value as UIMessageChunk | undefined;
    const isAgain = step === this.#turnStep && (type === "restart" || chunk?.type === "start-step");
    if (isAgain) {
      const hadParts = this.chunks.splice(this.#turnBeginsAt).length > 0;
      this.#beginTurn(step);
      return hadParts ? [{ type: "reset-step" }] : [];
    }
    if (type !== "value" || !chunk) return [];
    if (chunk.type === "finish" || chunk.type === "abort" || chunk.type === "error") return this.end(chunk);
    this.chunks.push(chunk);
    if (chunk.type === "start-step") this.#beginTurn(step);
    else this.#track(chunk);
    return [chunk];
  }

  /** Leaves no part of the message open, since a page would wait on it, or send its approval again and again. */
  end(last: UIMessageChunk): UIMessageChunk[] {
    const closing = [...this.#calls].flatMap(([toolCallId, call]): UIMessageChunk[] => {
      if (call.stage === "done") return [];
      if (call.stage === "asked") {
        const response = { approvalId: call.approvalId, approved: false, reason: STOPPED };
        return [
          { type: "tool-approval-response", ...response },
          { type: "tool-output-denied", toolCallId },
        ];
      }
      const errorText = last.type === "finish" ? "Nothing ran the call." : `${STOPPED} The call may have taken effect.`;
      return [{ type: "tool-output-error", toolCallId, errorText }];
    });
    const chunks = [...this.#unclosed.values(), ...closing, last];
    this.chunks.push(...chunks);
    this.#calls.clear();
    this.isEnded = true;
    return chunks;
  }

  /** The approvals that the answer waits for, if it has nothing else to do. */
  get waitsFor(): string[] {
    const calls = [...this.#calls.values()];
    if (calls.some(({ stage }) => stage === "running")) return [];
    return calls.flatMap((call) => (call.stage === "asked" ? [call.approvalId] : []));
  }

  /** Undefined while it has nothing to show. */
  async toMessage(): Promise<UIMessage | undefined> {
    const { readUIMessageStream } = await loadSdk();
    const stream = ReadableStream.from([
      { type: "start", messageId: this.id },
      ...joined(this.chunks),
    ] as UIMessageChunk[]);
    let message: UIMessage | undefined;
    for await (message of readUIMessageStream({ stream: stream as never }));
    return message?.parts.some(({ type }) => type !== "step-start") ? message : undefined;
  }

  #beginTurn(step: string): void {
    this.#turnStep = step;
    this.#turnBeginsAt = this.chunks.length;
    this.#calls.clear();
    this.#unclosed.clear();
  }

  #track(chunk: UIMessageChunk): void {
    const set = (toolCallId: string, stage: "running" | "done") =>
      this.#calls.set(toolCallId, { stage: this.#runByProvider.has(toolCallId) ? "done" : stage });
    switch (chunk.type) {
      case "text-start":
        return void this.#unclosed.set(`text ${chunk.id}`, { type: "text-end", id: chunk.id });
      case "reasoning-start":
        return void this.#unclosed.set(`reasoning ${chunk.id}`, { type: "reasoning-end", id: chunk.id });
      case "text-end":
        return void this.#unclosed.delete(`text ${chunk.id}`);
      case "reasoning-end":
        return void this.#unclosed.delete(`reasoning ${chunk.id}`);
      case "tool-input-start":
      case "tool-input-available":
        if (chunk.providerExecuted) this.#runByProvider.add(chunk.toolCallId);
        return void set(chunk.toolCallId, "running");
      case "tool-approval-request":
        this.#callsByApproval.set(chunk.approvalId, chunk.toolCallId);
        return void this.#calls.set(chunk.toolCallId, { stage: "asked", approvalId: chunk.approvalId });
      case "tool-approval-response":
        return void set(this.#callsByApproval.get(chunk.approvalId) as string, "running");
      case "tool-output-available":
        return void set(chunk.toolCallId, chunk.preliminary ? "running" : "done");
      case "tool-input-error":
      case "tool-output-error":
      case "tool-output-denied":
        return void set(chunk.toolCallId, "done");
      default:
        return;
    }
  }
}

/** The same message in fewer chunks. A page copies its message at each one. */
export function joined(chunks: readonly UIMessageChunk[]): UIMessageChunk[] {
  const fewer: UIMessageChunk[] = [];
  for (const chunk of chunks) {
    const last = fewer.at(-1);
    const isDelta = chunk.type === "text-delta" || chunk.type === "reasoning-delta";
    if (isDelta && last?.type === chunk.type && last.id === chunk.id) {
      fewer[fewer.length - 1] = { ...last, ...chunk, delta: last.delta + chunk.delta };
    } else if (chunk.type === "tool-input-delta" && last?.type === chunk.type && last.toolCallId === chunk.toolCallId) {
      fewer[fewer.length - 1] = { ...chunk, inputTextDelta: last.inputTextDelta + chunk.inputTextDelta };
    } else fewer.push(chunk);
  }
  return fewer;
}
