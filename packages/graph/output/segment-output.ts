import type { Sink } from "./event-stream.ts";
import type { WorkflowState } from "../authoring/state.ts";
import { type Channel, InterruptEvent, type ProtocolEvents, type StreamAdapter } from "./streaming.ts";

interface Destinations {
  readonly sink: Sink | undefined;
  readonly adapter: StreamAdapter | null;
  readonly channel: Channel | null;
  readonly onChannelError: (error: unknown) => void;
}

/** One segment's live output, on its way through the adapter to the channel and to the consumer. */
export class SegmentOutput {
  readonly #to: Destinations;
  #started: Promise<void> | undefined;

  constructor(to: Destinations) {
    this.#to = to;
  }

  /** Sends the adapter's opening, once. */
  start(): Promise<void> {
    return (this.#started ??= (async () => this.#forward(this.#to.adapter?.start?.()))());
  }

  async write(item: unknown): Promise<void> {
    const { adapter, sink } = this.#to;
    await (adapter ? this.#forward(adapter.transform(item)) : sink?.push(item));
  }

  /** The run's outcome is recorded by now, so what goes wrong here is only reported. */
  async close(
    outcome: { readonly state: WorkflowState } | { readonly error: unknown },
    workflowId: string,
    onError: (error: unknown) => void,
  ): Promise<void> {
    const { adapter, channel, sink } = this.#to;
    const request = "state" in outcome ? outcome.state.getInterruptRequest() : null;
    // A consumer that has left by now has missed nothing that matters to the run.
    const push = (item: unknown) => sink?.push(item).catch(() => {});
    try {
      await this.start().catch(() => {});
      if (!adapter) await (request && push(new InterruptEvent(request)));
      else if ("error" in outcome) await this.#forward(adapter.error?.(outcome.error), push);
      else await this.#forward(request ? adapter.interrupt?.(request) : adapter.end?.(), push);
    } catch (error) {
      onError(error);
    }
    await this.#notify(() => {
      if ("error" in outcome) return channel?.failed?.(outcome.error, workflowId);
      return request ? channel?.interrupted?.(outcome.state) : channel?.completed?.(outcome.state, workflowId);
    });
  }

  async #forward(events?: ProtocolEvents, push = (item: unknown) => this.#to.sink?.push(item)): Promise<void> {
    for await (const event of events ?? []) {
      await this.#notify(() => this.#to.channel?.send?.(event));
      await push(event);
    }
  }

  async #notify(call: () => unknown): Promise<void> {
    try {
      await call();
    } catch (error) {
      this.#to.onChannelError(error);
    }
  }
}
