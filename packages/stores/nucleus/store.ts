import { checkOptions } from "../../core/definition.ts";
import { checkId } from "../../core/limits.ts";
import type { StoreOptions } from "../../core/store/contract.ts";
import { LedgerStore } from "../ledger/store.ts";
import { type WarningOptions, warnerOf } from "../shared/warning.ts";
import { checkClient, type StreamsLike } from "./client.ts";
import { nucleusLedger } from "./ledger.ts";

export interface NucleusStoreOptions extends StoreOptions, WarningOptions {
  /** Begins the name of every stream. Default `wf`. */
  readonly prefix?: string;
}

/** Keeps each run in a Nucleus stream. Closing it leaves the client open. */
export class NucleusEventStore extends LedgerStore {
  constructor(streams: StreamsLike, options: NucleusStoreOptions = {}) {
    checkClient(streams, ["xadd", "xrange"], "NucleusEventStore", "db.streams");
    checkOptions(options, ["prefix", "onWarning", "limits", "clock"], "NucleusEventStore");
    super(nucleusLedger(streams, checkId(options.prefix ?? "wf", "prefix"), warnerOf(options)), options);
  }
}
