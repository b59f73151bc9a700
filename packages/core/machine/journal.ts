import { chunkText, cursorText, type Draft } from "../log/encode.ts";
import type { CursorEvent } from "../log/events.ts";

/** A commit takes events until it is this long. Cutting between any two is safe: the last turn may always gain. */
const BATCH_CHARS = 1 << 20;

export interface Batch {
  readonly position: number;
  readonly count: number;
  readonly text: string;
}

/** The cursor events that are decided and not yet durable. */
export class Journal {
  #durable: number;
  #texts: string[] = [];
  #chars = 0;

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

  /** Takes back the last event, whose conditional commit was refused. */
  retract(): void {
    this.#chars -= this.#texts.pop()?.length ?? 0;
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
    return { position: this.#durable, count: texts.length, text: texts.length === 0 ? "" : chunkText(texts) };
  }

  confirm(count: number): void {
    for (const text of this.#texts.splice(0, count)) this.#chars -= text.length;
    this.#durable += count;
  }

  /** Moves past events that another executor wrote. Nothing may be pending. */
  skipTo(length: number): void {
    this.#durable = length;
  }
}
