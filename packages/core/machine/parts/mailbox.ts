import { Heap } from "../../heap.ts";
import { EXTERNAL_SEQ_BASE, type EventOf, type ExternalEvent } from "../../log/events.ts";
import { Queue } from "../../queue.ts";
import { Ranges } from "../../ranges.ts";
import { is, type Operation, publicId, type Wait } from "../operation.ts";
import { type ReadonlySmallSet, SmallMap, SmallSet } from "../../small.ts";

type Addressed = EventOf<"event-received" | "sleep-completed" | "child-finished">;

export interface Arrival {
  readonly index: number;
  /** By the store's clock. */
  readonly stamp: number;
  readonly at: number;
  readonly event: Addressed;
  readonly address: string;
}

const addressOf = {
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

function isChoosy(operation: Operation): operation is Operation<Wait & { since: number }> {
  return is(operation, "wait") && operation.request.since !== undefined;
}

/** The inbox entries that no cursor event has used yet, and the open operations that listen for them. */
export class Mailbox {
  /** How much of the inbox has been read. */
  length: number;
  cancel: EventOf<"cancel-requested"> | undefined;
  /** Every entry from before this instant has been read. */
  readUpTo = 0;
  /** The `readUpTo` that the barrier under way will establish. */
  toReadUpTo = 0;
  untakenDeliveries = 0;
  /** The `createdAt` of each `child-confirmed`. */
  confirmations: readonly number[] = [];
  #generation: number;
  readonly #listening = new SmallSet<Operation>();
  /** Open waits, sleeps and children. */
  readonly listening: ReadonlySmallSet<Operation> = this.#listening;
  readonly #untaken = new SmallMap<number, Arrival>();
  readonly #reserved = new SmallSet<number>();
  readonly #queues = new SmallMap<string, Queue<Arrival>>();
  /** Per address, one line for each turn that opened listeners. */
  readonly #listeners = new SmallMap<string, { readonly turn: number; readonly line: Queue<Operation> }[]>();
  readonly #matches = new Heap<Arrival>((a, b) => a.index < b.index);
  /** Per address, the waits with `since`, which may pass over the head of its queue. */
  readonly #choosy = new SmallMap<string, Set<Operation<Wait>>>();
  /** The addresses at which one of those may have a match. */
  readonly #unsearched = new SmallSet<string>();
  /** Per address, where the last search ended, so that a loop does not scan what it has taken again and again. */
  readonly #searched = new SmallMap<string, { readonly since: number; readonly index: number }>();
  readonly #deliveries = new Ranges();
  /** The `seq` of each entry that is no delivery, and so ends with the generation. */
  readonly #others: number[] = [];

  constructor(length: number, generation: number) {
    this.length = length;
    this.#generation = generation;
  }

  beginBarrier(now: number): void {
    this.toReadUpTo = now;
  }

  markRead(upTo: number = this.toReadUpTo): void {
    this.readUpTo = Math.max(this.readUpTo, upTo);
  }

  /** For a new pass, whose clock may be behind the last one's, as after a tick for a later instant. */
  forgetReadTimes(): void {
    this.readUpTo = this.toReadUpTo = 0;
  }

  /** Stamps are capped at `now`, so that a store whose clock runs ahead cannot put a known entry in the future. */
  receive(event: ExternalEvent, now: number): void {
    const index = event.seq - EXTERNAL_SEQ_BASE;
    this.length = Math.max(this.length, index + 1);
    if (event.type === "cancel-requested" && (!this.cancel || event.data.force)) this.cancel = event;
    if (event.type === "child-confirmed") this.confirmations = [...this.confirmations, event.data.createdAt];
    if (event.type !== "event-received" && event.type !== "sleep-completed" && event.type !== "child-finished") return;

    const stamp = Date.parse(event.at);
    const arrival = { index, stamp, at: Math.min(stamp, now), event, address: addressOfEvent(event) };
    this.#untaken.set(index, arrival);
    if (event.type === "event-received") {
      this.untakenDeliveries++;
      this.#deliveries.add(index);
    } else this.#others.push(event.seq);
    this.#enqueue(arrival);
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
    if (arrival.event.type === "event-received") {
      this.untakenDeliveries--;
      this.#deliveries.remove(arrival.index);
    }
    this.#offer(arrival.address);
    return arrival;
  }

  listen(operation: Operation): void {
    this.#listening.add(operation);
    if (isChoosy(operation)) {
      const address = addressOf.event(operation.name);
      this.#choosy.set(address, (this.#choosy.get(address) ?? new Set()).add(operation));
      this.#unsearched.add(address);
    }
    for (const address of this.#addressesOf(operation)) {
      let turns = this.#listeners.get(address);
      if (!turns) this.#listeners.set(address, (turns = []));
      if (turns.at(-1)?.turn !== operation.turn) turns.push({ turn: operation.turn, line: new Queue() });
      turns.at(-1)?.line.push(operation);
      this.#offer(address);
    }
  }

  stopListening(operation: Operation): void {
    if (!this.#listening.delete(operation)) return;
    for (const address of this.#addressesOf(operation)) this.#listenerAt(address);
    if (!isChoosy(operation)) return;
    const address = addressOf.event(operation.name);
    const choosy = this.#choosy.get(address);
    if (choosy?.delete(operation) && choosy.size === 0) this.#choosy.delete(address);
  }

  /** The operation that is given this match. */
  takerOf({ address, stamp }: Arrival): Operation {
    let taker = this.#listenerAt(address);
    for (const wait of this.#choosy.get(address) ?? []) {
      const goesFirst = !taker || (wait.turn - taker.turn || taker.n - wait.n) > 0;
      if (goesFirst && stamp >= (wait.request.since as number)) taker = wait;
    }
    return taker as Operation;
  }

  /** The open operation that is served next: from the latest turn, and first in call order. Forgets closed ones. */
  #listenerAt(address: string): Operation | undefined {
    for (const turns = this.#listeners.get(address) ?? []; turns.length > 0; turns.pop()) {
      const listener = turns.at(-1)?.line.peek(({ state }) => state === "open");
      if (listener) return listener;
    }
    this.#listeners.delete(address);
    return undefined;
  }

  /** The oldest entry that waits at an address. */
  #headAt(address: string): Arrival | undefined {
    const head = this.#queues.get(address)?.peek(this.#isFree);
    if (!head) this.#queues.delete(address);
    return head;
  }

  /** The entry that is meant for this very wait, sleep or child. A wait's sender was promised that it settles it. */
  answerTo(operation: Operation): Arrival | undefined {
    return this.#headAt(this.#addressesOf(operation)[0] as string);
  }

  /** True if a delivery is here for the wait that is served in this place, from 1, among those of its name. */
  hasDeliveryFor({ name, request: { since } }: Operation<Wait>, place: number): boolean {
    const address = addressOf.event(name);
    if (since !== undefined) return this.#oldestSince(address, since) !== undefined;
    return this.#headAt(address) !== undefined && (this.#queues.get(address)?.size ?? 0) >= place;
  }

  /** The oldest entry that an open operation can take. */
  nextMatch(): Arrival | undefined {
    if (this.#matches.size + this.#unsearched.size === 0) return undefined;
    let oldest = this.#matches.peek(
      (arrival) => this.#headAt(arrival.address) === arrival && this.#listenerAt(arrival.address) !== undefined,
    );
    for (const address of this.#unsearched) {
      let since = Number.POSITIVE_INFINITY;
      for (const { request } of this.#choosy.get(address) ?? []) since = Math.min(since, request.since as number);
      const found = this.#oldestSince(address, since);
      if (!found) this.#unsearched.delete(address);
      else if (!oldest || found.index < oldest.index) oldest = found;
    }
    return oldest;
  }

  /** Keeps only the unconsumed deliveries, at a cost that does not grow with them. Returns their indexes. */
  beginNextGeneration(): [number, number][] {
    this.#generation++;
    for (const seq of this.#others.splice(0)) this.take(seq);
    const reserved = [...this.#reserved].flatMap((index) => this.#untaken.get(index) ?? []);
    const all = [this.#reserved, this.#listening, this.#listeners, this.#choosy, this.#searched];
    for (const collection of all) collection.clear();
    // A delivery that was held back for a repeat which never came has left its queue.
    if (reserved.length > 0) {
      this.#queues.clear();
      for (const arrival of this.#untaken.values()) this.#enqueue(arrival);
    }
    return this.#deliveries.list();
  }

  unconsumedDeliveries(): EventOf<"event-received">[] {
    return [...this.#untaken.values()].flatMap(({ event }) => (event.type === "event-received" ? [event] : []));
  }

  readonly #isFree = ({ index }: Arrival): boolean => this.#untaken.has(index) && !this.#reserved.has(index);

  #enqueue(arrival: Arrival): void {
    let queue = this.#queues.get(arrival.address);
    if (!queue) this.#queues.set(arrival.address, (queue = new Queue()));
    queue.push(arrival);
  }

  #oldestSince(address: string, since: number): Arrival | undefined {
    const last = this.#searched.get(address);
    const from = last?.since === since ? last.index : 0;
    const found = this.#queues
      .get(address)
      ?.search(({ stamp, index }) => stamp >= since && index >= from, this.#isFree);
    if (since < Number.POSITIVE_INFINITY) this.#searched.set(address, { since, index: found?.index ?? this.length });
    return found;
  }

  #addressesOf(operation: Operation): string[] {
    if (is(operation, "child")) return [addressOf.child(operation.request.nonce)];
    const id = publicId(operation, this.#generation);
    if (is(operation, "sleep")) return [addressOf.sleep(id)];
    return isChoosy(operation) ? [addressOf.wait(id)] : [addressOf.wait(id), addressOf.event(operation.name)];
  }

  #offer(address: string): void {
    const head = this.#headAt(address);
    if (head && this.#listeners.has(address)) this.#matches.push(head);
    if (head && this.#choosy.has(address)) this.#unsearched.add(address);
  }
}
