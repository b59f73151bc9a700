import { chunkText, cursorText, type Draft } from "../log/encode.ts";
import type { CursorEvent } from "../log/events.ts";
import { SmallMap } from "../small.ts";

/** A commit takes events until it is this long. Cutting between any two is safe: the last turn may always gain. */
const BATCH_CHARS = 1 << 20;

export interface Batch {
  readonly position: number;
  readonly count: number;
  readonly text: string;
  /** The size of the deliveries that its events use up. */
  readonly freedBytes?: number | undefined;
}

/** The cursor events that are decided and not yet durable. */
export class Journal {
  #durable: number;
  #texts: string[] = [];
  #chars = 0;
  /** How many pending events belong to pipelined steps. */
  #mayWaitCount = 0;
  /** By `seq`. */
  readonly #freedBytes = new SmallMap<number, number>();

  constructor(durable: number) {
    this.#durable = durable;
  }

  /** The next event's `seq`. */
  get length(): number {
    return this.#durable + this.#texts.length;
  }

  get durable(): number {
    return this.#durable;
  }

  get isFull(): boolean {
    return this.#chars >= BATCH_CHARS;
  }

  add<Type extends CursorEvent["type"]>(atMs: number, type: Type, name: string, data: Draft<Type>): number {
    const seq = this.length;
    const text = cursorText(seq, atMs, type, name, data);
    this.#texts.push(text);
    this.#chars += text.length;
    return seq;
  }

  /** The last event need not be durable before a pipelined step starts. */
  letWait(): void {
    this.#mayWaitCount++;
  }

  /** True while all that is pending may wait. */
  get mayWait(): boolean {
    return this.#mayWaitCount === this.#texts.length;
  }

  /** The last event uses up a delivery of this size. */
  free(bytes: number): void {
    this.#freedBytes.set(this.length - 1, bytes);
  }

  /** Takes back the events from `seq` on: by default the last, whose conditional commit was refused. */
  retract(seq: number = this.length - 1): void {
    this.#mayWaitCount = 0;
    while (this.length > Math.max(seq, this.#durable)) {
      this.#chars -= (this.#texts.pop() as string).length;
      this.#freedBytes.delete(this.length);
    }
  }

  /** The newest pending event, as a reader will see it. */
  last(): CursorEvent {
    return JSON.parse(this.#texts.at(-1) as string) as CursorEvent;
  }

  /** With `isWhole`, all that is pending, for events that must share a commit. */
  nextBatch(isWhole = false): Batch {
    let texts = this.#texts;
    if (this.isFull && !isWhole) {
      let chars = 0;
      const last = texts.findIndex((text) => (chars += text.length) >= BATCH_CHARS);
      texts = texts.slice(0, last + 1);
    }
    const position = this.#durable;
    const count = texts.length;
    let freedBytes: number | undefined;
    for (const [seq, bytes] of this.#freedBytes.entries())
      if (seq < position + count) freedBytes = (freedBytes ?? 0) + bytes;
    return { position, count, text: count === 0 ? "" : chunkText(texts), freedBytes };
  }

  confirm(count: number): void {
    for (const text of this.#texts.splice(0, count)) this.#chars -= text.length;
    this.#durable += count;
    this.#mayWaitCount = 0;
    for (const seq of this.#freedBytes.keys()) if (seq < this.#durable) this.#freedBytes.delete(seq);
  }

  /** Moves past events that another executor wrote. Nothing may be pending. */
  skipTo(length: number): void {
    this.#durable = length;
  }
}
