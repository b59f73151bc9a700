import { Connection } from "./connection.ts";
import { translate } from "./errors.ts";
import type { Settings } from "./options.ts";

/** A share of the runs, with indexes of its own. A script works within one. */
export interface Partition {
  readonly index: number;
  /** Begins its keys and channels. On a cluster it ends with a hash tag. */
  readonly prefix: string;
  readonly slot: number;
}

/** Where a store's partitions are: on one primary, or on a cluster's. Its calls reject with a `WorkflowError`. */
export interface Layout {
  partitions(mayCreate: boolean): Promise<readonly Partition[]>;
  /** Does `work` on the partition's primary. With `isHurried`, it fails where it would otherwise wait. */
  reach<Reply>(
    partition: Partition,
    work: (primary: Connection) => Promise<Reply>,
    isHurried?: boolean,
  ): Promise<Reply>;
  /** Each primary's URL and partitions, and a signal that aborts once those have changed. */
  primaries(): Promise<{ readonly byUrl: ReadonlyMap<string, readonly Partition[]>; readonly outdated?: AbortSignal }>;
  close(): void;
}

export function singlePrimary(settings: Settings): Layout {
  const { prefix, urls } = settings;
  const primary = new Connection(urls[0], settings);
  const partitions = [{ index: 0, prefix, slot: 0 }];
  return {
    partitions: async () => partitions,
    reach: (_, work) =>
      work(primary).catch((error: unknown) => Promise.reject(translate(error, primary.url, settings))),
    primaries: async () => ({ byUrl: new Map([[primary.url, partitions]]) }),
    close: () => primary.close(),
  };
}
