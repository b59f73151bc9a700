import { copy, isAbsent } from "../storing/changes.ts";
import { misuse, show } from "../errors.ts";
import {
  type Event,
  type EventClass,
  eventClassOf,
  fillEvent,
  type ParallelEvent,
  StartEvent,
  StopEvent,
  setFork,
  sourceOf,
  specOf,
  specOfClass,
} from "./events.ts";
import { type Fields, START, STOP, type StoredEvent } from "../storing/wire.ts";

/** Brings back what JSON cannot hold. It is given state values, event fields, memos, branch results and requests. */
export interface Serializer {
  serialize(value: unknown): string;
  unserialize(text: string): unknown;
}

/** Between users' values and what a step returns. Without a serializer, the core's JSON does the work. */
export class Codec {
  readonly serializer: Serializer | null;

  constructor(serializer: Serializer | null) {
    this.serializer = serializer;
  }

  /** A list is serialized item by item, so that an append still records only the new ones. */
  encode(value: unknown): unknown {
    if (!this.serializer || isAbsent(value)) return value;
    const isList = Array.isArray(value) && Object.getPrototypeOf(value) === Array.prototype;
    return isList ? this.encodeItems(value) : this.#serialize(value);
  }

  encodeItems(items: readonly unknown[]): readonly unknown[] {
    return this.serializer ? Array.from(items, (item) => this.#serialize(item ?? null)) : items;
  }

  #serialize(value: unknown): string {
    const text: unknown = this.serializer?.serialize(value);
    if (typeof text === "string") return text;
    throw misuse(`The serializer turned ${show(value)} into ${show(text)}. Return a string from serialize().`);
  }

  /** Always a fresh copy. */
  decode(stored: unknown): unknown {
    if (!this.serializer || stored === undefined || stored === null) return copy(stored);
    const read = (text: unknown) => (typeof text === "string" ? this.serializer?.unserialize(text) : copy(text));
    return Array.isArray(stored) ? stored.map(read) : read(stored);
  }

  /** A serializer's text would otherwise pass for the value, or a plain string be taken for its text. */
  checkFits(isSerialized: boolean): void {
    if (isSerialized === (this.serializer !== null)) return;
    throw misuse(
      isSerialized
        ? "The run was stored through a serializer, and none is set. Pass the same one, as with setSerializer()."
        : "The run was stored without a serializer, and one is set. Finish the run without it.",
    );
  }

  encodeFields(fields: Fields): Fields {
    return Object.fromEntries(Object.entries(fields).map(([key, value]) => [key, this.encode(value)]));
  }

  async encodeEvent(event: Event, concurrent: boolean): Promise<StoredEvent> {
    const { name, codec, branches } = specOf(event) ?? { name: "" };
    if (name === STOP) return { name, data: this.encode((event as StopEvent).result ?? undefined) };
    if (codec) {
      const source = sourceOf(event);
      return { name, data: "stored" in source ? source.stored : await codec.encode(source.given), typed: true };
    }
    const data = Object.keys(event).length > 0 ? this.encode({ ...event }) : undefined;
    if (!branches) return { name, data };
    const encoded = Object.entries((event as ParallelEvent).branches).map(
      async ([branch, first]) => [branch, await this.encodeEvent(first, concurrent)] as const,
    );
    return { name, data, branches: await Promise.all(encoded), ...(concurrent && { concurrent }) };
  }

  /** The constructor is not run again: a subclass may have given it other parameters. */
  async decodeEvent(
    stored: StoredEvent,
    classes: ReadonlyMap<string, EventClass>,
    results: readonly (readonly [string, unknown])[] = [],
  ): Promise<Event> {
    const { name, data, typed, branches } = stored;
    if (name === STOP) return new StopEvent(this.decode(data));
    const eventClass = classes.get(name) ?? (name === START ? StartEvent : eventClassOf({ name }));
    const event = Object.create(eventClass.prototype as object) as Event;
    const codec = specOfClass(eventClass)?.codec;
    if (codec) {
      // The class may have gained its schema since the event was stored.
      const encoded = typed ? data : await codec.encode(this.decode(data) ?? {});
      fillEvent(event, await codec.decode(encoded), { stored: encoded });
    } else fillEvent(event, typed ? copy((data as { value: unknown }).value) : this.decode(data));
    if (branches) {
      const firsts = branches.map(async ([branch, first]) => [branch, await this.decodeEvent(first, classes)] as const);
      setFork(event, {
        branches: Object.freeze(Object.fromEntries(await Promise.all(firsts))),
        results: new Map(results.map(([branch, result]) => [branch, this.decode(result) ?? null])),
      });
    }
    return event;
  }
}
