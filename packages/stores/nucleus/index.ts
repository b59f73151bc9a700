export type { DocumentLike, KVLike, StreamsLike } from "./client.ts";
export { type Lease, LeaseManager, type LeaseManagerOptions } from "./leases.ts";
export { RunIndex, type RunIndexOptions } from "./run-index.ts";
export { NucleusEventStore, type NucleusStoreOptions } from "./store.ts";
