import { createHash } from "node:crypto";
import type { Layout, Partition } from "./layout.ts";
import type { Request, Script } from "./lua/script.ts";
import type { Settings } from "./options.ts";

export interface Call {
  /** Long texts, which a script stores without decoding. */
  readonly texts?: readonly string[] | undefined;
  /** Its answer promises something, so it waits for the replicas. */
  readonly isDurable?: boolean;
  readonly isHurried?: boolean;
}

/** Runs scripts in a store's partitions. */
export class Session {
  readonly isCluster: boolean;
  readonly isReadOnly: boolean;
  readonly givenNow: () => number | null;
  readonly #settings: Settings;
  readonly #layout: Layout;

  constructor(settings: Settings, layout: Layout, givenNow: () => number | null, isReadOnly: boolean) {
    this.isCluster = settings.isCluster;
    this.isReadOnly = isReadOnly;
    this.givenNow = givenNow;
    this.#settings = settings;
    this.#layout = layout;
  }

  partitions(): Promise<readonly Partition[]> {
    return this.#layout.partitions(!this.isReadOnly);
  }

  /** Where a run, a key, a workflow's slots or a rate is kept, by its id or name. Stored keys depend on this. */
  async partitionOf(name: string): Promise<Partition> {
    const partitions = await this.partitions();
    const hash = partitions.length === 1 ? 0 : createHash("sha256").update(name).digest().readUInt32BE();
    return partitions[hash % partitions.length] as Partition;
  }

  /** Runs the script in a partition, or in the one that keeps this name. */
  async run<Reply>(
    place: Partition | string,
    script: Script,
    request: Request,
    { texts = [], isDurable = false, isHurried }: Call = {},
  ): Promise<Reply> {
    const partition = typeof place === "string" ? await this.partitionOf(place) : place;
    const { prefix } = partition;
    const replicas = isDurable ? this.#settings.replicas : 0;
    const keys = this.isCluster ? script.keysOf(request).map((key) => prefix + key) : [];
    const flags = this.isReadOnly ? "read-only" : replicas > 0 ? "replicated" : "";
    const args = [prefix, this.#settings.database, flags, this.givenNow() ?? "", JSON.stringify(request), ...texts];
    return this.#layout.reach(
      partition,
      async (primary) => {
        if (!this.isReadOnly) await primary.checkSettings();
        return (await primary.evaluate(script, [keys.length, ...keys, ...args], replicas)) as Reply;
      },
      isHurried,
    );
  }

  /** In every partition. Those of one node travel together. */
  async runEverywhere<Reply>(script: Script, request: Request): Promise<Reply[]> {
    return Promise.all((await this.partitions()).map((partition) => this.run<Reply>(partition, script, request)));
  }
}
