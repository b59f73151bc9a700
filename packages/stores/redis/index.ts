import { BackedStore } from "../shared/store.ts";
import { redisBackend } from "./backend.ts";
import { type RedisStoreOptions, settingsOf } from "./options.ts";

export type { RedisStoreOptions };

/** Keeps runs in Redis or Valkey: one primary from 6.2 on, or a cluster from 7.0 on. Needs the package `ioredis`. */
export class RedisEventStore extends BackedStore {
  constructor(urlOrOptions: string | RedisStoreOptions, more?: RedisStoreOptions) {
    const [settings, options] = settingsOf(urlOrOptions, more);
    super(options, (context) => redisBackend(settings, context));
  }
}
