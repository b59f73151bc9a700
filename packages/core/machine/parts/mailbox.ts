import { Heap } from "../../heap.ts";
import { EXTERNAL_SEQ_BASE, type EventOf, type ExternalEvent } from "../../log/events.ts";
import { Queue } from "../../queue.ts";
import { is, type Operation, publicId } from "../operation.ts";

type Addressed = EventOf<"event-received" | "sleep-completed" | "child-finished">;

export interface Arrival {
  readonly index: number;
  readonly at: number;
  readonly event: Addressed;
  readonly address: string;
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
  /** Every entry from before this instant has been read. */
  readUpTo = 0;
  /** The `readUpTo` that the barrier under way will establish. */
  toReadUpTo = 0;
  untakenDeliveries = 0;
  readonly #generation: number;
  readonly #listening = new Set<Operation>();
  /** Open waits, sleeps and children. */
  readonly listening: ReadonlySet<Operation> = this.#listening;
  readonly #untaken = new Map<number, Arrival>();
  readonly #reserved = new Set<number>();
  readonly #queues = new Map<string, Queue<Arrival>>();
  /** Per address, one line for each turn that opened listeners. */
  readonly #listeners = new Map<string, { readonly turn: number; readonly line: Queue<Operation> }[]>();
  readonly #matches = new Heap<Arrival>((a, b) => a.index < b.index);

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
    if (event.type !== "event-received" && event.type !== "sleep-completed" && event.type !== "child-finished") return;

    const arrival = { index, at: Math.min(Date.parse(event.at), now), event, address: addressOfEvent(event) };
    this.#untaken.set(index, arrival);
    if (event.type === "event-received") this.untakenDeliveries++;
    let queue = this.#queues.get(arrival.address);
    if (!queue) this.#queues.set(arrival.address, (queue = new Queue()));
    queue.push(arrival);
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
    if (arrival.event.type === "event-received") this.untakenDeliveries--;
    this.#offer(arrival.address);
    return arrival;
  }

  listen(operation: Operation): void {
    this.#listening.add(operation);
    for (const address of this.#addressesOf(operation)) {
      let turns = this.#listeners.get(address);
      if (!turns) this.#listeners.set(address, (turns = []));
      if (turns.at(-1)?.turn !== operation.turn) turns.push({ turn: operation.turn, line: new Queue() });
      turns.at(-1)?.line.push(operation);
      this.#offer(address);
    }
  }

  stopListening(operation: Operation): void {
    if (this.#listening.delete(operation)) for (const address of this.#addressesOf(operation)) this.listenerAt(address);
  }

  /** The open operation that is served next: from the latest turn, and first in call order. Forgets closed ones. */
  listenerAt(address: string): Operation | undefined {
    for (const turns = this.#listeners.get(address) ?? []; turns.length > 0; turns.pop()) {
      const listener = turns.at(-1)?.line.peek(({ state }) => state === "open");
      if (listener) return listener;
    }
    this.#listeners.delete(address);
    return undefined;
  }

  /** The oldest entry that waits at an address. */
  headAt(address: string): Arrival | undefined {
    const head = this.#queues.get(address)?.peek(({ index }) => this.#untaken.has(index) && !this.#reserved.has(index));
    if (!head) this.#queues.delete(address);
    return head;
  }

  /** The entry that is meant for this very wait, sleep or child. A wait's sender was promised that it settles it. */
  answerTo(operation: Operation): Arrival | undefined {
    return this.headAt(this.#addressesOf(operation)[0] as string);
  }

  holdsAtLeast(address: string, count: number): boolean {
    return this.headAt(address) !== undefined && (this.#queues.get(address)?.size ?? 0) >= count;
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

  #addressesOf(operation: Operation): string[] {
    if (is(operation, "child")) return [addressOf.child(operation.request.nonce)];
    const id = publicId(operation, this.#generation);
    return is(operation, "wait") ? [addressOf.wait(id), addressOf.event(operation.name)] : [addressOf.sleep(id)];
  }

  #offer(address: string): void {
    const head = this.headAt(address);
    if (head && this.#listeners.has(address)) this.#matches.push(head);
  }
}
