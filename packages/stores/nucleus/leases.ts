import { randomUUID } from "node:crypto";
import { checkOptions } from "../../core/definition.ts";
import { checkCount, checkId } from "../../core/limits.ts";
import { checkClient, type KVLike } from "./client.ts";

export interface LeaseManagerOptions {
  /** Default `wf:lease`. */
  readonly prefix?: string;
  /** Default 30. */
  readonly ttlSeconds?: number;
}

export interface Lease {
  readonly key: string;
  readonly token: string;
  readonly ttlSeconds: number;
  /** False if the lease has ended. */
  renew(): Promise<boolean>;
  release(): Promise<boolean>;
}

/** Leases in Nucleus's key-value store, which a `Scheduler` takes beside the store's own claims. */
export class LeaseManager {
  readonly #kv: KVLike;
  readonly #prefix: string;
  readonly #ttlSeconds: number;

  constructor(kv: KVLike, options: LeaseManagerOptions = {}) {
    checkClient(kv, ["setNX", "cdel", "cexpire"], "LeaseManager", "db.kv");
    checkOptions(options, ["prefix", "ttlSeconds"], "LeaseManager");
    this.#kv = kv;
    this.#prefix = checkId(options.prefix ?? "wf:lease", "prefix");
    this.#ttlSeconds = checkCount(options.ttlSeconds ?? 30, "ttlSeconds", 1);
  }

  /** Null while another lease on the run lasts. */
  async acquire(runId: string, owner: string): Promise<Lease | null> {
    const [kv, ttlSeconds] = [this.#kv, this.#ttlSeconds];
    const key = `${this.#prefix}:${checkId(runId, "run id")}`;
    const token = `${owner}:${randomUUID()}`;
    if (!(await kv.setNX(key, token, { ttl: ttlSeconds }))) return null;
    return {
      key,
      token,
      ttlSeconds,
      renew: () => kv.cexpire(key, token, ttlSeconds),
      release: () => kv.cdel(key, token),
    };
  }
}
