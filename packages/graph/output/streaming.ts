import { randomUUID } from "node:crypto";
import { checkCount, checkOptions, misuse, show } from "../errors.ts";
import type { InterruptRequest } from "../authoring/requests.ts";
import type { WorkflowState } from "../authoring/state.ts";

/** Progress that a node may yield. Any other value will do as well. */
export class ActivityStreamEvent<Data = unknown> {
  readonly id: string;
  readonly type: string;
  readonly data: Data;

  constructor(activity: { readonly id: string; readonly type: string; readonly data: Data }) {
    this.id = activity.id;
    this.type = activity.type;
    this.data = activity.data;
  }
}

/** The last item of a stream that suspends, where there is no adapter. */
export class InterruptEvent {
  readonly request: InterruptRequest;

  constructor(request: InterruptRequest) {
    this.request = request;
  }
}

/** One message of a client's protocol. */
export class ProtocolEvent<Data = unknown> {
  readonly type: string;
  readonly data: Data;

  constructor(type: string, data: Data = {} as Data) {
    this.type = type;
    this.data = data;
  }
}

export type ProtocolEvents = Iterable<ProtocolEvent> | AsyncIterable<ProtocolEvent>;

/** Translates a segment's stream. `start` comes first; one of `interrupt`, `end` and `error` comes last. */
export interface StreamAdapter {
  start?(): ProtocolEvents;
  /** A throw fails the node that yielded the item. */
  transform(item: unknown): ProtocolEvents;
  interrupt?(request: InterruptRequest): ProtocolEvents;
  end?(): ProtocolEvents;
  error?(error: unknown): ProtocolEvents;
}

/** Pushes a segment's stream to a client that is not iterating over it. Its errors never fail the run. */
export interface Channel {
  /** Gets the adapter's events, so it is not called without one. */
  send?(event: ProtocolEvent): unknown;
  interrupted?(state: WorkflowState): unknown;
  completed?(state: WorkflowState, workflowId: string): unknown;
  failed?(error: unknown, workflowId: string): unknown;
}

export interface Envelope {
  /** New for each channel, and so for each segment. */
  readonly streamId: string;
  /** From 0, with no gaps. */
  readonly sequence: number;
  readonly type: string;
  readonly data: unknown;
}

/** Room for an envelope's own fields. */
const FRAME_BYTES = 200;

/** A channel over any transport. Neither the state nor an error's text is sent: clients may not be trusted with them. */
export class EnvelopeChannel implements Channel {
  readonly #publish: (envelope: Envelope) => unknown;
  readonly #maxBytes: number;
  readonly #streamId = randomUUID();
  #sequence = 0;
  #tail: Promise<unknown> = Promise.resolve();

  /** An envelope whose JSON would exceed `maxBytes` goes as `stream.fragment`s, each with a `part` of it in base64. */
  constructor(publish: (envelope: Envelope) => unknown, options: { readonly maxBytes?: number } = {}) {
    checkOptions(options, ["maxBytes"], "an EnvelopeChannel");
    if (typeof publish !== "function") throw misuse(`An EnvelopeChannel was given ${show(publish)}. Pass a function.`);
    this.#publish = publish;
    this.#maxBytes = options.maxBytes === undefined ? Infinity : checkCount(options.maxBytes, "maxBytes");
    if (this.#maxBytes < 2 * FRAME_BYTES) throw misuse(`maxBytes is too small. Pass ${2 * FRAME_BYTES} or more.`);
  }

  send({ type, data }: ProtocolEvent): Promise<void> {
    // Concurrent branches send at once, and one event's fragments must stay together.
    const sent = this.#tail.then(async () => {
      for (const piece of this.#pieces(type, data)) {
        await this.#publish({ streamId: this.#streamId, sequence: this.#sequence++, ...piece });
      }
    });
    this.#tail = sent.catch(() => {});
    return sent;
  }

  #pieces(type: string, data: unknown): Pick<Envelope, "type" | "data">[] {
    if (this.#maxBytes === Infinity) return [{ type, data }];
    const bytes = Buffer.from(JSON.stringify({ type, data }));
    const room = this.#maxBytes - FRAME_BYTES;
    if (bytes.length <= room) return [{ type, data }];
    const text = bytes.toString("base64");
    const total = Math.ceil(text.length / room);
    return Array.from({ length: total }, (_, index) => ({
      type: "stream.fragment",
      data: { index, total, part: text.slice(index * room, (index + 1) * room) },
    }));
  }

  interrupted(state: WorkflowState): Promise<void> {
    return this.send(new ProtocolEvent("stream.interrupted", { request: state.getInterruptRequest()?.toJSON() }));
  }

  completed(_state: WorkflowState, workflowId: string): Promise<void> {
    return this.send(new ProtocolEvent("stream.completed", { workflowId }));
  }

  failed(_error: unknown, workflowId: string): Promise<void> {
    return this.send(new ProtocolEvent("stream.failed", { workflowId }));
  }
}
