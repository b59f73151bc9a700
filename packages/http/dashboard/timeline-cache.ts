import { randomUUID } from "node:crypto";
import { decoder } from "../../core/log/decode.ts";
import type { WorkflowEvent } from "../../core/log/events.ts";
import type { RunRow, StoreReader } from "../../core/store/contract.ts";
import { unknownRun } from "../../runtime/reading/load.ts";
import { getHistory } from "../../runtime/verbs/inspect.ts";
import { type Position, positionAfter } from "../reading.ts";
import { Timeline } from "../story/timeline.ts";

export interface Followed {
  /** New whenever the timeline is built afresh, since its revisions then mean something else. */
  readonly edition: string;
  readonly timeline: Timeline;
}

interface Entry extends Followed {
  readonly generation: string;
  position?: Position;
  /** Reads of one run take turns, so that no event is added twice. */
  reading: Promise<unknown>;
}

/** A timeline holds all of its run's values, so only a few are kept. */
const RUNS_KEPT_MAX = 8;

/** Keeps the timelines of the runs that are being watched, and reads only what their logs have gained. */
export class TimelineCache {
  readonly #store: StoreReader;
  readonly #entries = new Map<string, Entry>();

  constructor(store: StoreReader) {
    this.#store = store;
  }

  /** At least as new as `row`. */
  async follow(row: RunRow): Promise<Followed> {
    const entry = this.#entryFor(row);
    const caughtUp = entry.reading.then(async () => {
      const events = await this.#readOn(row, entry.position);
      entry.timeline.add(events);
      entry.position = positionAfter(events, entry.position ?? { log: row.logStart, inbox: row.inboxStart });
    });
    entry.reading = caughtUp.catch(() => {});
    await caughtUp;
    return entry;
  }

  async #readOn(
    { runId, nonce, logLength, inboxLength }: RunRow,
    from: Position | undefined,
  ): Promise<WorkflowEvent[]> {
    if (!from) return getHistory(this.#store, runId);
    if (from.log >= logLength && from.inbox >= inboxLength) return [];
    const { log, inbox } = await this.#store.read({ runId, logFrom: from.log, inboxFrom: from.inbox });
    // A run that was deleted since its row was read would look truncated.
    if ((await this.#store.get(runId))?.nonce !== nonce) throw unknownRun(runId);
    return [...decoder.log(runId, log, from.log, logLength), ...decoder.inbox(runId, inbox, from.inbox, inboxLength)];
  }

  #entryFor(row: RunRow): Entry {
    const generation = `${row.nonce} ${row.logStart}`;
    const known = this.#entries.get(row.runId);
    const entry: Entry =
      known?.generation === generation
        ? known
        : {
            generation,
            edition: randomUUID(),
            timeline: new Timeline(),
            reading: Promise.resolve(),
          };
    this.#entries.delete(row.runId);
    this.#entries.set(row.runId, entry);
    const [oldest] = this.#entries.keys();
    if (this.#entries.size > RUNS_KEPT_MAX) this.#entries.delete(oldest as string);
    return entry;
  }
}
