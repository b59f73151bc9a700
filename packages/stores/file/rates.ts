import { join } from "node:path";
import type { RateRequest, Reservation } from "../../core/store/contract.ts";
import { Counters } from "../ledger/counters.ts";
import { batcher } from "../shared/batcher.ts";
import { untilItWorks } from "../shared/lifecycle.ts";
import { SideFile } from "./side-file.ts";

/** The file is written anew, without its idle counters, when it has grown by this much and to twice its size. */
const GROWTH_BYTES = 64 * 1024;

const isCounter = (item: unknown): item is [string, number] =>
  Array.isArray(item) && typeof item[0] === "string" && typeof item[1] === "number";

/** Each line of `rates.jsonl` has the counters that one batch of reservations moved. */
export class RateFile {
  readonly #counters = new Counters();
  readonly #open: () => Promise<SideFile>;
  /** Without a name, it writes the file anew. */
  readonly #save: (name: string | undefined) => Promise<unknown>;
  #bytesWhenNew = 0;

  constructor(directory: string, confirmLock: () => Promise<void>) {
    this.#open = untilItWorks(() =>
      SideFile.open(join(directory, "rates.jsonl"), "the rates' counters", ({ counters }) => {
        if (!Array.isArray(counters) || !counters.every(isCounter)) throw new Error("it has no counters");
        for (const [name, next] of counters) this.#counters.set(name, next);
      }),
    );
    this.#save = batcher({ callsMax: 10_000, send: (names) => confirmLock().then(() => this.#write(names)) });
  }

  /** A reservation that could not be saved stays counted, which only wastes a place. */
  async reserve(request: RateRequest, now: () => number): Promise<Reservation> {
    await this.#open();
    const answer = this.#counters.reserve(request, now());
    if (answer.isReserved) await this.#save(request.name);
    return answer;
  }

  async sweep(now: number): Promise<void> {
    const file = await this.#open();
    const { values } = this.#counters;
    const before = values.size;
    this.#counters.dropIdle(now);
    if (file.bytes > 0 && values.size < before / 2) await this.#save(undefined);
  }

  async #write(names: readonly (string | undefined)[]): Promise<[]> {
    const file = await this.#open();
    const { values } = this.#counters;
    if (names.includes(undefined) || file.bytes > 2 * this.#bytesWhenNew + GROWTH_BYTES) {
      await file.replace(`"counters":${JSON.stringify([...values])}`);
      this.#bytesWhenNew = file.bytes;
    } else {
      const moved = [...new Set(names as string[])].filter((name) => values.has(name));
      await file.append(`"counters":${JSON.stringify(moved.map((name) => [name, values.get(name)]))}`);
    }
    return [];
  }
}
