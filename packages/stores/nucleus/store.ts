import { checkOptions } from "../../core/definition.ts";
import { checkId } from "../../core/limits.ts";
import type { StoreOptions } from "../../core/store/contract.ts";
import { ledgerBackend } from "../ledger/backend.ts";
import { BackedStore } from "../shared/store.ts";
import { type WarningOptions, warnerOf } from "../shared/warning.ts";
import { checkClient, type StreamsLike } from "./client.ts";
import { nucleusLedger } from "./ledger.ts";

export interface NucleusStoreOptions extends StoreOptions, WarningOptions {
  /** Begins the name of every stream. Default `wf`. */
  readonly prefix?: string;
}

/** Keeps each run in a Nucleus stream. Closing it leaves the client open. */
export class NucleusEventStore extends BackedStore {
  constructor(streams: StreamsLike, options: NucleusStoreOptions = {}) {
    checkClient(streams, ["xadd", "xrange"], "NucleusEventStore", "db.streams");
    checkOptions(options, ["prefix", "onWarning", "limits", "clock"], "NucleusEventStore");
    const ledger = nucleusLedger(streams, checkId(options.prefix ?? "wf", "prefix"), warnerOf(options));
    super(options, (context) => ledgerBackend(ledger, context));
  }
}
