import { quote, refusal } from "../../core/errors.ts";
import { streamBytesOf } from "../../core/limits.ts";
import type { Machine } from "../../core/machine/machine.ts";
import { operationId } from "../../core/machine/operation.ts";
import type { StreamRef, StreamsFeature } from "../../core/store/contract.ts";
import { type Claim, ClaimLost } from "../pass/claim.ts";
import { yieldIfDue } from "../process/scope.ts";
import { chunkText, endOf, parseChunk, type Tail } from "./chunks.ts";
import { hintGrowth } from "./feed.ts";

/** A chunk takes entries until it is this long. */
const CHUNK_CHARS = 1 << 18;
const SCAN_CHUNKS = 64;

/** A body that writes. */
export interface Author {
  readonly id: string;
  readonly name: string;
  /** The machine has decided that it will not start again. */
  isSettled(): boolean;
}

export interface Queued {
  readonly author: Author;
  readonly isRestart: boolean;
  readonly text: string;
  readonly bytes: number;
  /** Called once: when the entry is durable, or with why it never will be. */
  readonly done: (error?: Error) => void;
  refusal?: Error | undefined;
}

interface Unsettled {
  readonly from: number;
  isSettled: () => boolean;
  /** The journal's length when it was first seen settled. Until that much is durable, a crash would start it again. */
  settledBy?: number;
}

const writers = new WeakMap<Claim, StreamWriter>();

/** Writes a run's stream under one claim, with one chunk in flight. What is written meanwhile shares the next. */
export class StreamWriter {
  readonly #claim: Claim;
  readonly #streams: StreamsFeature;
  readonly #stream: StreamRef;
  #machine: Machine;
  #queue: Queued[] = [];
  #queuedBytes = 0;
  #isBusy = false;
  /** After a write whose fate is unknown, so is the stream's end. */
  #broken: Error | undefined;
  #tail: Pick<Tail, "generation" | "generationFrom" | "bytes"> | undefined;
  #end = 0;
  /** Bodies with values since their last restart. */
  readonly #written = new Set<string>();
  /** In the order of `from`. */
  readonly #unsettled = new Map<string, Unsettled>();
  /** Bodies that passed the limit. A smaller value must not slip in behind the one that was refused. */
  readonly #refused = new WeakMap<Author, Error>();

  static of(claim: Claim, streams: StreamsFeature, machine: Machine): StreamWriter {
    let writer = writers.get(claim);
    if (!writer) writers.set(claim, (writer = new StreamWriter(claim, streams, machine)));
    writer.#machine = machine;
    return writer;
  }

  private constructor(claim: Claim, streams: StreamsFeature, machine: Machine) {
    this.#claim = claim;
    this.#streams = streams;
    this.#stream = { runId: claim.runId, nonce: claim.row.nonce };
    this.#machine = machine;
  }

  /** Throws at once if the queue alone is past the limit, so that a body which never awaits cannot fill the heap. */
  add(entry: Queued): void {
    if (this.#queuedBytes + entry.bytes > this.#bytesMax) throw this.#tooLarge(entry.author);
    this.#queuedBytes += entry.bytes;
    this.#queue.push(entry);
    if (this.#isBusy) return;
    this.#isBusy = true;
    queueMicrotask(() => void this.#drain());
  }

  get #bytesMax(): number {
    return streamBytesOf(this.#machine.host.limits);
  }

  async #drain(): Promise<void> {
    while (this.#queue.length > 0) {
      let chars = 0;
      const last = this.#queue.findIndex(({ text }) => (chars += text.length) >= CHUNK_CHARS);
      const batch = this.#queue.splice(0, last === -1 ? Infinity : last + 1);
      try {
        if (!this.#broken) await this.#send(batch);
      } catch (error) {
        this.#broken = error as Error;
      }
      for (const entry of batch) {
        this.#queuedBytes -= entry.bytes;
        entry.done(this.#broken ?? entry.refusal);
      }
      await yieldIfDue();
    }
    this.#isBusy = false;
  }

  async #send(batch: readonly Queued[]): Promise<void> {
    const claim = this.#claim;
    const { generation, kept } = this.#machine;
    this.#tail ??= await this.#load();
    if (this.#tail.generation !== generation) {
      this.#tail = { generation, generationFrom: this.#end, bytes: 0 };
      this.#written.clear();
      this.#unsettled.clear();
    }
    let { bytes } = this.#tail;
    const texts: string[] = [];
    for (const entry of batch) {
      const { author } = entry;
      if (entry.isRestart && !this.#written.has(author.id)) continue;
      if (!this.#refused.has(author) && bytes + entry.bytes > this.#bytesMax && !entry.isRestart) {
        this.#refused.set(author, this.#tooLarge(author));
      }
      entry.refusal = this.#refused.get(author);
      if (entry.refusal) continue;
      this.#note(author, entry.isRestart, this.#end + texts.length);
      bytes += entry.bytes;
      texts.push(entry.text);
    }
    if (texts.length === 0) return;

    this.#tail = { ...this.#tail, bytes };
    const tail = { ...this.#tail, unsettledFrom: this.#unsettledFrom(), retriedAt: kept.retry?.at };
    const chunk = { start: this.#end, count: texts.length, text: chunkText(tail, texts) };
    const request = { ...this.#stream, token: claim.row.token as string, chunk };
    if (claim.isLost || (await claim.ask(() => this.#streams.append(request))) === "fenced") {
      claim.lose();
      throw new ClaimLost();
    }
    this.#end = endOf(chunk);
    hintGrowth(claim.store, claim.runId);
  }

  #note(author: Pick<Author, "id" | "isSettled">, isRestart: boolean, position: number): void {
    const { id, isSettled } = author;
    if (isRestart) {
      this.#written.delete(id);
      this.#unsettled.delete(id);
    } else if (!this.#written.has(id)) {
      this.#written.add(id);
      this.#unsettled.set(id, { from: position, isSettled });
    }
  }

  #unsettledFrom(): number {
    const { journal } = this.#machine;
    for (const [id, body] of this.#unsettled) {
      if (body.isSettled()) body.settledBy ??= journal.length;
      if (journal.durable >= (body.settledBy ?? Infinity)) this.#unsettled.delete(id);
    }
    return this.#unsettled.values().next().value?.from ?? this.#end;
  }

  /** Finds the stream's end, and the bodies that earlier passes left half written. */
  async #load(): Promise<Pick<Tail, "generation" | "generationFrom" | "bytes">> {
    const claim = this.#claim;
    const machine = this.#machine;
    const last = await claim.ask(() => this.#streams.last(this.#stream));
    this.#end = endOf(last);
    const tail = last && parseChunk(claim.runId, last);
    if (tail?.generation !== machine.generation)
      return { generation: machine.generation, generationFrom: this.#end, bytes: 0 };

    let from = tail.retriedAt === machine.kept.retry?.at ? tail.unsettledFrom : tail.generationFrom;
    while (from < this.#end) {
      const request = { ...this.#stream, from, limit: SCAN_CHUNKS };
      const chunks = last && from >= last.start ? [last] : await claim.ask(() => this.#streams.read(request));
      for (const chunk of chunks) {
        for (const [index, { type, kind, step, n }] of parseChunk(claim.runId, chunk).entries.entries()) {
          const id = operationId(kind ?? "step", step, n);
          const isSettled = () => kind === undefined && !machine.operations.isOpen(id);
          this.#note({ id, isSettled }, type === "restart", chunk.start + index);
        }
      }
      from = endOf(chunks.at(-1) ?? last);
    }
    return { generation: tail.generation, generationFrom: tail.generationFrom, bytes: tail.bytes };
  }

  #tooLarge({ name }: Author): Error {
    return refusal(
      "too-large",
      `Step ${quote(name)} would take its run's stream past the limit of ${this.#bytesMax} bytes. ` +
        "Write less, call ctx.continueAsNew, or raise the store's limits.streamBytes.",
    );
  }
}
