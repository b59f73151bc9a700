import type { UIMessageChunk } from "ai";
import type { EventStore } from "../../core/store/contract.ts";
import { openStream } from "../../runtime/streams/read-stream.ts";
import { type Answer, joined } from "./answer.ts";
import { openApprovals } from "./stored-chat.ts";
import { answerIdOf } from "./wire.ts";

/** An answer, and the place in its run's stream up to which it has been read. */
export interface Following {
  readonly runId: string;
  readonly answer: Answer;
  readonly after: string | undefined;
  /** How many of its chunks the page has had. */
  readonly skip?: number;
}

/** Proxies close a connection that is silent for long. It is also when a decision that led nowhere is noticed. */
const QUIET_MS = 5000;
const QUIET = Symbol("quiet");

async function orQuiet<Value>(promise: Promise<Value>): Promise<Value | typeof QUIET> {
  const quiet = Promise.withResolvers<typeof QUIET>();
  const timer = setTimeout(quiet.resolve, QUIET_MS, QUIET);
  return Promise.race([promise, quiet.promise]).finally(() => clearTimeout(timer));
}

/** Up to the answer's end, or to where it waits for approval. An empty batch stands for a quiet while. */
async function* chunksOf(
  store: EventStore,
  following: Following,
  signal: AbortSignal,
): AsyncGenerator<UIMessageChunk[]> {
  const { runId, answer, after, skip = 0 } = following;
  yield [{ type: "start", messageId: answer.id }, ...joined(answer.chunks.slice(skip))];
  const isParked = async () => {
    const { waitsFor } = answer;
    const open = waitsFor.length > 0 ? await openApprovals(store, runId) : undefined;
    return open !== undefined && waitsFor.every((id) => open.has(id));
  };
  if (answer.isEnded) return;
  const entries = await openStream(store, runId, { after, signal });
  let next: ReturnType<typeof entries.next> | undefined;
  for (let hasNews = true; !answer.isEnded; ) {
    if (hasNews && (await isParked())) return yield [{ type: "finish", finishReason: "tool-calls" }];
    next ??= entries.next();
    next.catch(() => {});
    const result = await orQuiet(next);
    if (result === QUIET) {
      hasNews = true;
      yield [];
      continue;
    }
    next = undefined;
    if (result.done) return yield answer.end({ type: "error", errorText: "The chat ended before the answer did." });
    const chunks = answerIdOf(result.value.step) === answer.id ? answer.add(result.value) : [];
    hasNews = chunks.length > 0;
    if (hasNews) yield chunks;
  }
}

const eventsOf = (chunks: readonly UIMessageChunk[]) =>
  chunks.map((chunk) => `data: ${JSON.stringify(chunk)}\n\n`).join("");

/** The answer as the server-sent events of the SDK's UI message stream. A page that leaves stops nothing but this. */
export function eventSource(
  store: EventStore,
  following: Following,
  request: Request,
  onError: (error: unknown) => void,
): Response {
  const left = new AbortController();
  const signal = AbortSignal.any([left.signal, request.signal]);
  async function* texts(): AsyncGenerator<string> {
    try {
      for await (const chunks of chunksOf(store, following, signal)) yield eventsOf(chunks) || ":\n\n";
    } catch (error) {
      if (signal.aborted) return;
      onError(error);
      yield eventsOf([{ type: "error", errorText: "The answer cannot be read just now. Reload to see the rest." }]);
    } finally {
      left.abort();
    }
    yield "data: [DONE]\n\n";
  }
  const source = texts();
  const body = new ReadableStream<Uint8Array>({
    async pull(controller) {
      const { done, value } = await source.next();
      if (done) controller.close();
      else controller.enqueue(Buffer.from(value));
    },
    async cancel() {
      left.abort();
      await source.return(undefined);
    },
  });
  const headers = {
    "content-type": "text/event-stream",
    "x-vercel-ai-ui-message-stream": "v1",
    "x-accel-buffering": "no",
  };
  return new Response(body, { headers });
}
