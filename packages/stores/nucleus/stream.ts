import { randomUUID } from "node:crypto";
import { messageOf, quote, refusal, show, type WorkflowError } from "../../core/errors.ts";
import { isRecord } from "../../core/values/json.ts";
import { clientError, type StreamsLike } from "./client.ts";

const FORMAT_VERSION = 1;
const PAGE_ENTRIES = 1000;

export type StreamRecord = Record<string, unknown>;

/** One stream of JSON records, read from where the last reading ended. */
export class Stream {
  readonly #streams: StreamsLike;
  readonly #name: string;
  /** Ranges go by the millisecond, so a reading starts with the last one again and skips what it has seen there. */
  #last = { ms: 0, ids: new Set<string>() };

  constructor(streams: StreamsLike, name: string) {
    this.#streams = streams;
    this.#name = name;
  }

  /** `members` is the inside of a JSON object. */
  async add(members: string): Promise<void> {
    await this.#call(() => this.#streams.xadd(this.#name, { dacapo: `{"format":${FORMAT_VERSION},${members}}` }));
  }

  /** Hands over each new record once, in order, even when several readings overlap. */
  async read(take: (record: StreamRecord) => void): Promise<void> {
    for (;;) {
      const { ms: from, ids } = this.#last;
      const count = ids.size + PAGE_ENTRIES;
      const entries = await this.#call(() => this.#streams.xrange(this.#name, from, Number.MAX_SAFE_INTEGER, count));
      for (const { id, fields } of entries) {
        const ms = Number.parseInt(id, 10);
        if (Number.isNaN(ms)) throw this.damage(`the id ${show(id)} does not begin with a time`);
        if (ms < this.#last.ms || this.#last.ids.has(id)) continue;
        take(this.#parse(id, fields));
        if (ms > this.#last.ms) this.#last = { ms, ids: new Set() };
        this.#last.ids.add(id);
      }
      if (entries.length < count) return;
    }
  }

  damage(what: string): WorkflowError {
    const remedy = "Nothing was changed. Restore it from a backup, and never trim it.";
    return refusal("corrupt-log", `The stream ${quote(this.#name)} is damaged: ${what}. ${remedy}`);
  }

  #parse(id: string, fields: Readonly<Record<string, unknown>>): StreamRecord {
    const stream = `The stream ${quote(this.#name)}`;
    if (fields.dacapo === undefined && fields.event !== undefined) {
      const remedy = 'Use another prefix, and move old runs to another store with "dacapo import".';
      throw refusal("unsupported", `${stream} holds a version 1 log. ${remedy}`);
    }
    let record = fields.dacapo;
    try {
      if (typeof record === "string") record = JSON.parse(record);
    } catch {
      throw this.damage(`entry ${id} is not JSON`);
    }
    if (!isRecord(record) || record.format === undefined) throw this.damage(`entry ${id} was not written by dacapo`);
    if (record.format === FORMAT_VERSION) return record;
    const found = `has format ${show(record.format)}, and this dacapo reads format ${FORMAT_VERSION}`;
    throw refusal("unsupported", `${stream} ${found}. Upgrade dacapo.`);
  }

  async #call<Result>(call: () => Promise<Result>): Promise<Result> {
    try {
      return await call();
    } catch (error) {
      throw clientError(error);
    }
  }
}

export const newToken = (): string => randomUUID();

/**
 * Compare-and-set on a stream that has none. Each record carries a token and the position that its writer expected.
 * The first record for a position wins it, and readers skip the rest.
 */
export class Contest {
  /** The token that won each position. */
  readonly winners: string[] = [];
  readonly #stream: Stream;
  readonly #apply: (record: StreamRecord) => void;

  /** `apply` takes each winner. It may throw a clause that says what is wrong with one. */
  constructor(stream: Stream, apply: (record: StreamRecord) => void) {
    this.#stream = stream;
    this.#apply = apply;
  }

  catchUp(): Promise<void> {
    return this.#stream.read((record) => {
      const { position, token } = record;
      const next = this.winners.length;
      if (typeof position !== "number" || typeof token !== "string" || position > next) {
        throw this.#stream.damage(`its record ${next} is missing`);
      }
      if (position < next) return;
      try {
        this.#apply(record);
      } catch (error) {
        throw this.#stream.damage(`record ${position} is malformed, as ${messageOf(error)}`);
      }
      this.winners.push(token);
    });
  }

  /** Whether the record won. */
  async enter(position: number, token: string, members: string): Promise<boolean> {
    await this.#stream.add(`"position":${position},"token":${JSON.stringify(token)},${members}`);
    await this.catchUp();
    if (this.winners.length > position) return this.winners[position] === token;
    throw refusal("store-unavailable", "Nucleus did not return a record just written. Read from its primary.");
  }
}
