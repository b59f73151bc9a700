import { Heap } from "../heap.ts";
import { EXTERNAL_SEQ_BASE, type EventOf, type ExternalEvent } from "../log/events.ts";
import type { Operation } from "./operation.ts";

type Addressed = EventOf<"event-received" | "sleep-completed" | "child-finished">;

export interface Arrival {
  readonly index: number;
  readonly at: number;
  readonly event: Addressed;
  readonly address: string;
}

/** A queue with a cheap shift. */
interface Line<Item> {
  readonly items: Item[];
  head: number;
}

export const addressOf = {
  event: (name: string): string => `event:${name}`,
  wait: (id: string): string => `wait:${id}`,
  sleep: (id: string): string => `sleep:${id}`,
  child: (nonce: string): string => `child:${nonce}`,
};

function addressOfEvent(event: Addressed): string {
  if (event.type === "sleep-completed") return addressOf.sleep(event.data.sleep);
  if (event.type === "child-finished") return addressOf.child(event.data.nonce);
  return event.data.wait === undefined ? addressOf.event(event.name) : addressOf.wait(event.data.wait);
}

/** The inbox entries that no cursor event has used yet, and the open operations that listen for them. */
export class Mailbox {
  /** How much of the inbox has been read. */
  length: number;
  cancel: EventOf<"cancel-requested"> | undefined;
  readonly #untaken = new Map<number, Arrival>();
  readonly #reserved = new Set<number>();
  readonly #queues = new Map<string, Line<Arrival>>();
  /** Per address, one line for each turn that opened listeners. */
  readonly #listeners = new Map<string, (Line<Operation> & { readonly turn: number })[]>();
  readonly #matches = new Heap<Arrival>((a, b) => a.index < b.index);
  #untakenDeliveries = 0;

  constructor(length: number) {
    this.length = length;
  }

  get untakenDeliveries(): number {
    return this.#untakenDeliveries;
  }

  /** Stamps are capped at `now`, so that a store whose clock runs ahead cannot put a known entry in the future. */
  receive(event: ExternalEvent, now: number): void {
    const index = event.seq - EXTERNAL_SEQ_BASE;
    this.length = Math.max(this.length, index + 1);
    if (event.type === "cancel-requested" && (!this.cancel || event.data.force)) this.cancel = event;
    if (event.type !== "event-received" && event.type !== "sleep-completed" && event.type !== "child-finished") return;

    const arrival = { index, at: Math.min(Date.parse(event.at), now), event, address: addressOfEvent(event) };
    this.#untaken.set(index, arrival);
    if (event.type === "event-received") this.#untakenDeliveries++;
    const queue = this.#queues.get(arrival.address);
    if (queue) queue.items.push(arrival);
    else this.#queues.set(arrival.address, { items: [arrival], head: 0 });
    this.#offer(arrival.address);
  }

  /** Holds an entry back for the kept settlement that names it. */
  reserve(seq: number): void {
    const arrival = this.#untaken.get(seq - EXTERNAL_SEQ_BASE);
    if (!arrival) return;
    this.#reserved.add(arrival.index);
    this.#offer(arrival.address);
  }

  take(seq: number): Arrival | undefined {
    const arrival = this.#untaken.get(seq - EXTERNAL_SEQ_BASE);
    if (!arrival) return undefined;
    this.#untaken.delete(arrival.index);
    if (arrival.event.type === "event-received") this.#untakenDeliveries--;
    this.#offer(arrival.address);
    return arrival;
  }

  listen(address: string, operation: Operation): void {
    let turns = this.#listeners.get(address);
    if (!turns) this.#listeners.set(address, (turns = []));
    const latest = turns.at(-1);
    if (latest?.turn === operation.turn) latest.items.push(operation);
    else turns.push({ turn: operation.turn, items: [operation], head: 0 });
    this.#offer(address);
  }

  /** The open operation that is served next: from the latest turn, and first in call order. Forgets closed ones. */
  listenerAt(address: string): Operation | undefined {
    const turns = this.#listeners.get(address);
    for (let line = turns?.at(-1); turns && line; turns.pop(), line = turns.at(-1)) {
      for (; line.head < line.items.length; line.head++) {
        if (line.items[line.head]?.state === "open") return line.items[line.head];
      }
    }
    this.#listeners.delete(address);
    return undefined;
  }

  /** The oldest entry that waits at an address. */
  headAt(address: string): Arrival | undefined {
    const queue = this.#queues.get(address);
    for (; queue && queue.head < queue.items.length; queue.head++) {
      const arrival = queue.items[queue.head] as Arrival;
      if (this.#untaken.has(arrival.index) && !this.#reserved.has(arrival.index)) return arrival;
    }
    this.#queues.delete(address);
    return undefined;
  }

  holdsAtLeast(address: string, count: number): boolean {
    const queue = this.headAt(address) && this.#queues.get(address);
    return queue !== undefined && queue.items.length - queue.head >= count;
  }

  /** The oldest entry that an open operation can take. */
  nextMatch(): Arrival | undefined {
    return this.#matches.peek(
      (arrival) => this.headAt(arrival.address) === arrival && this.listenerAt(arrival.address) !== undefined,
    );
  }

  unconsumedDeliveries(): EventOf<"event-received">[] {
    return [...this.#untaken.values()].flatMap(({ event }) => (event.type === "event-received" ? [event] : []));
  }

  #offer(address: string): void {
    const head = this.headAt(address);
    if (head && this.#listeners.has(address)) this.#matches.push(head);
  }
}
