import type { Chunk, EventStore, StoreReader, StreamReader, StreamRef } from "../../core/store/contract.ts";
import { retryTransient } from "../process/retry-transient.ts";
import { afterMs } from "../process/timers.ts";
import { endOf } from "./chunks.ts";

const PAGE_CHUNKS = 64;
/** The newest chunks are kept, so that a reader who is a little behind the others needs no trip of its own. */
const RECENT_CHARS = 1 << 18;
const RECENT_CHUNKS = 256;
const POLL_MS_FIRST = 25;
const POLL_MS_MAX = 1000;
const POLL_MS_MAX_WITHOUT_HINTS = 200;

interface Feeds {
  readonly byRun: Map<string, Set<Feed>>;
  readonly subscriptions: readonly ((() => void) | undefined)[];
}

const feedsByStore = new WeakMap<StoreReader, Feeds>();

function feedsOf(store: StoreReader, runId: string | undefined): Feed[] {
  const byRun = feedsByStore.get(store)?.byRun;
  return runId === undefined
    ? [...(byRun?.values() ?? [])].flatMap((feeds) => [...feeds])
    : [...(byRun?.get(runId) ?? [])];
}

export function hintGrowth(store: StoreReader, runId: string | undefined): void {
  for (const feed of feedsOf(store, runId)) feed.hint(false);
}

function subscribe(store: EventStore): Feeds["subscriptions"] {
  return [
    store.features?.streams?.subscribe?.((runId) => hintGrowth(store, runId)),
    store.subscribe?.(({ kind, runId }) => {
      if (kind === "finished") for (const feed of feedsOf(store, runId)) feed.hint(true);
    }),
  ];
}

/** One run's stream, as all of its readers in this process see it. They share its trips to the store. */
export class Feed {
  readonly #store: StoreReader;
  readonly #streams: StreamReader;
  readonly #stream: StreamRef;
  readonly #looks = new Map<number, Promise<readonly Chunk[]>>();
  readonly #sleepers = new Set<() => void>();
  #readers = 0;
  #recent: Chunk[] = [];
  /** Where the stream ended at the last look, unless a hint has come since that look began. */
  #knownEnd: number | undefined;
  #hints = 0;
  #endHints = 0;
  /** `#endHints` when the run was last seen unfinished. */
  #endHintsSeen = -1;
  #pollMs = POLL_MS_FIRST;

  /** Each call is matched by one of `leave`. */
  static join(store: StoreReader, streams: StreamReader, stream: StreamRef): Feed {
    let feeds = feedsByStore.get(store);
    if (!feeds) feedsByStore.set(store, (feeds = { byRun: new Map(), subscriptions: subscribe(store as EventStore) }));
    const ofRun = feeds.byRun.get(stream.runId) ?? new Set();
    const feed = [...ofRun].find((each) => each.#stream.nonce === stream.nonce) ?? new Feed(store, streams, stream);
    feeds.byRun.set(stream.runId, ofRun.add(feed));
    feed.#readers++;
    return feed;
  }

  private constructor(store: StoreReader, streams: StreamReader, stream: StreamRef) {
    this.#store = store;
    this.#streams = streams;
    this.#stream = stream;
  }

  leave(): void {
    if (--this.#readers > 0) return;
    this.hint(false);
    const { byRun, subscriptions } = feedsByStore.get(this.#store) as Feeds;
    const ofRun = byRun.get(this.#stream.runId);
    if (ofRun?.delete(this) && ofRun.size === 0) byRun.delete(this.#stream.runId);
    if (byRun.size > 0) return;
    feedsByStore.delete(this.#store);
    for (const unsubscribe of subscriptions) unsubscribe?.();
  }

  hint(mayHaveEnded: boolean): void {
    this.#hints++;
    if (mayHaveEnded) this.#endHints++;
    this.#knownEnd = undefined;
    for (const wake of this.#sleepers) wake();
  }

  /** The next chunks that hold a position at or after `from`, once there are any. Empty when the run has ended. */
  next(from: number): Promise<readonly Chunk[]> {
    const recent = this.#recent;
    if ((recent[0]?.start ?? Infinity) <= from && from < endOf(recent.at(-1))) {
      return Promise.resolve(recent.filter((chunk) => endOf(chunk) > from));
    }
    let look = this.#looks.get(from);
    if (!look) this.#looks.set(from, (look = this.#look(from).finally(() => this.#looks.delete(from))));
    return look;
  }

  async #look(from: number): Promise<readonly Chunk[]> {
    while (this.#readers > 0) {
      const isPoll =
        from >= (this.#knownEnd ?? Infinity) && this.#endHintsSeen === this.#endHints && (await this.#sleep());
      if (this.#readers === 0) break;
      const hints = this.#hints;
      // The row first: once it says that the run has ended, the read after it has all there is.
      const hasEnded = (isPoll || this.#endHintsSeen !== this.#endHints) && (await this.#hasEnded());
      const chunks = await this.#ask(() => this.#streams.read({ ...this.#stream, from, limit: PAGE_CHUNKS }));
      const isAtEnd = chunks.length < PAGE_CHUNKS && hints === this.#hints;
      if (isAtEnd) this.#knownEnd = chunks.length > 0 ? endOf(chunks.at(-1)) : Math.min(from, this.#knownEnd ?? from);
      if (chunks.length === 0 && !hasEnded) continue;
      if (isPoll) this.#pollMs = POLL_MS_FIRST;
      this.#remember(chunks);
      return chunks;
    }
    return [];
  }

  async #hasEnded(): Promise<boolean> {
    const endHints = this.#endHints;
    const row = await this.#ask(() => this.#store.get(this.#stream.runId));
    const hasEnded = row?.nonce !== this.#stream.nonce || row.finishedAt !== null;
    this.#endHintsSeen = hasEnded ? -1 : endHints;
    return hasEnded;
  }

  /** An outage only makes the wait longer. */
  #ask<Value>(call: () => Promise<Value>): Promise<Value> {
    return retryTransient(call, () => this.#readers > 0);
  }

  /** True if no hint cut it short. */
  #sleep(): Promise<boolean> {
    return new Promise((resolve) => {
      const end = (isPoll: boolean) => {
        cancel();
        this.#sleepers.delete(wake);
        const hasHints = feedsByStore.get(this.#store)?.subscriptions[0] !== undefined;
        if (isPoll) this.#pollMs = Math.min(this.#pollMs * 2, hasHints ? POLL_MS_MAX : POLL_MS_MAX_WITHOUT_HINTS);
        resolve(isPoll);
      };
      const wake = () => end(false);
      const cancel = afterMs(this.#pollMs, () => end(true));
      this.#sleepers.add(wake);
    });
  }

  #remember(chunks: readonly Chunk[]): void {
    const end = endOf(this.#recent.at(-1));
    if (endOf(chunks.at(-1)) <= end) return;
    const known = (chunks[0] as Chunk).start <= end ? this.#recent : [];
    const all = [...known, ...chunks.filter(({ start }) => start >= end)].slice(-RECENT_CHUNKS);
    let chars = 0;
    const tooOld = all.findLastIndex(({ text }) => (chars += text.length) > RECENT_CHARS);
    this.#recent = all.slice(Math.min(tooOld + 1, all.length - 1));
  }
}
