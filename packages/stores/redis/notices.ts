import type { StoreNotice } from "../../core/store/contract.ts";
import { Outlook } from "./due/outlook.ts";
import type { Layout } from "./layout.ts";
import type { Settings } from "./options.ts";
import { Subscriber } from "./subscriber.ts";

/** What the scripts publish: of runs, of streams, and on a cluster of times that came nearer. */
export class Notices {
  readonly #ofRuns: Subscriber;
  readonly #ofStreams: Subscriber;
  readonly #outlook = new Outlook();
  #hearOfRun: ((notice: StoreNotice) => void) | undefined;
  #hearOfStream: ((runId: string | undefined) => void) | undefined;

  constructor(settings: Settings, layout: Layout) {
    this.#ofRuns = new Subscriber(settings, layout, "notices", {
      onListening: () => {
        this.#outlook.forget();
        for (const kind of ["due", "finished"] as const) this.#hearOfRun?.({ kind });
      },
      onMessage: (message, partition) => {
        const [, kind, at, name = ""] = /^(due|finished|at (-?\d+)) (.*)$/s.exec(message) ?? [];
        if (kind === "due" || kind === "finished") this.#hearOfRun?.({ kind, runId: name });
        else if (at !== undefined) this.#outlook.hear(partition, name, Number(at));
      },
    });
    this.#ofStreams = new Subscriber(settings, layout, "streams", {
      onListening: () => this.#hearOfStream?.(undefined),
      onMessage: (runId) => this.#hearOfStream?.(runId),
    });
  }

  watchRuns(hear: (notice: StoreNotice) => void): () => void {
    this.#hearOfRun = hear;
    return this.#ofRuns.hold();
  }

  watchStreams(hear: (runId: string | undefined) => void): () => void {
    this.#hearOfStream = hear;
    return this.#ofStreams.hold();
  }

  /** The outlook, if it has heard of every write that ended before this call. */
  async catchUp(): Promise<Outlook | undefined> {
    const letGo = this.#ofRuns.hold();
    return (await this.#ofRuns.catchUp().finally(letGo)) ? this.#outlook : undefined;
  }

  async close(): Promise<void> {
    await Promise.all([this.#ofRuns.close(), this.#ofStreams.close()]);
  }
}
