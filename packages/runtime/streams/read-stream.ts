import { checkOptions } from "../../core/definition.ts";
import { refusal, show } from "../../core/errors.ts";
import { checkId } from "../../core/limits.ts";
import type { StoreReader, StreamReader, StreamRef } from "../../core/store/contract.ts";
import { requireFeature } from "../../core/store/features.ts";
import { retryTransient } from "../process/retry-transient.ts";
import { checkStore, requireRow } from "../verbs/store.ts";
import { endOf, idAt, parseChunk, positionAfter } from "./chunks.ts";
import { Feed } from "./feed.ts";

export interface StreamEntry<Value = unknown> {
  /** Later entries have greater ids, as text too. Pass one as `after` to go on from it. */
  readonly id: string;
  /** `"restart"` says that a body which had written starts again, so that its earlier values are void. */
  readonly type: "value" | "restart" | (string & {});
  readonly step: string;
  /** Which call of that step's name it is, from 0. */
  readonly n: number;
  readonly attempt: number;
  /** What was written. Only where `type` is `"value"`. */
  readonly value?: Value;
}

export interface ReadStreamOptions {
  /** The id of the last entry that you have. Default: from the start. */
  readonly after?: string | undefined;
  /** Stops the reading, which throws the signal's reason. */
  readonly signal?: AbortSignal | undefined;
}

/** What the run's steps have written, and then what they go on to write, until the run ends. */
export async function* readStream<Value = unknown>(
  store: StoreReader,
  runId: string,
  options: ReadStreamOptions = {},
): AsyncGenerator<StreamEntry<Value>, void, undefined> {
  checkOptions(options, ["after", "signal"], "readStream");
  yield* await openStream<Value>(store, runId, options);
}

/** As `readStream`, but it refuses before anything is read. With `follow: false` it stops at the present end. */
export async function openStream<Value = unknown>(
  store: StoreReader,
  runId: string,
  { after, signal, follow = true }: ReadStreamOptions & { readonly follow?: boolean } = {},
): Promise<AsyncGenerator<StreamEntry<Value>, void, undefined>> {
  let from = positionAfter(after);
  if (signal !== undefined && typeof signal?.throwIfAborted !== "function") {
    throw refusal("bad-request", `signal is ${show(signal)}. Pass an AbortSignal.`);
  }
  const { streams, stream } = await unlessAborted(signal, () => find(store, runId));
  const until = follow ? Infinity : endOf(await retryTransient(() => streams.last(stream)));

  return (async function* () {
    const feed = Feed.join(store, streams, stream);
    try {
      while (from < until) {
        const chunks = await unlessAborted(signal, () => feed.next(from));
        if (chunks.length === 0) return;
        for (const chunk of chunks) {
          // Parsed for each reader, so that one cannot change what another gets.
          const { entries } = parseChunk(runId, chunk);
          for (const { kind: _, ...entry } of entries.slice(from - chunk.start, Math.max(0, until - chunk.start))) {
            signal?.throwIfAborted();
            yield { id: idAt(from++), ...entry } as StreamEntry<Value>;
          }
        }
      }
    } finally {
      feed.leave();
    }
  })();
}

/** The id of the last entry so far. */
export async function streamEnd(store: StoreReader, runId: string): Promise<string | undefined> {
  const { streams, stream } = await find(store, runId);
  const last = await retryTransient(() => streams.last(stream));
  return last ? idAt(endOf(last) - 1) : undefined;
}

export async function hasEntriesAfter(store: StoreReader, runId: string, id: string | undefined): Promise<boolean> {
  return positionAfter(id) < positionAfter(await streamEnd(store, runId));
}

async function find(store: StoreReader, runId: string): Promise<{ streams: StreamReader; stream: StreamRef }> {
  const streams = requireFeature(checkStore(store), "streams", "Reading a stream");
  const { nonce } = await requireRow(store, checkId(runId, "run id"));
  return { streams, stream: { runId, nonce } };
}

function unlessAborted<Value>(signal: AbortSignal | undefined, call: () => Promise<Value>): Promise<Value> {
  if (!signal) return call();
  return new Promise((resolve, reject) => {
    signal.throwIfAborted();
    const abort = () => reject(signal.reason);
    signal.addEventListener("abort", abort);
    void call()
      .then(resolve, reject)
      .finally(() => signal.removeEventListener("abort", abort));
  });
}
