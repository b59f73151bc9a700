import { resolve } from "node:path";
import { checkOptions } from "../../core/definition.ts";
import { refusal, show } from "../../core/errors.ts";
import type { StoreOptions } from "../../core/store/contract.ts";
import { ledgerBackend } from "../ledger/backend.ts";
import { BackedStore } from "../shared/store.ts";
import { type WarningOptions, warnerOf } from "../shared/warning.ts";
import { fileLedger } from "./ledger.ts";

export interface FileStoreOptions extends StoreOptions, WarningOptions {}

/** Keeps each run in a JSON Lines file, and all of them in memory. For one process at a time. */
export class FileEventStore extends BackedStore {
  constructor(directory: string, options: FileStoreOptions = {}) {
    if (typeof directory !== "string" || directory === "") {
      throw refusal("bad-request", `The directory of FileEventStore is ${show(directory)}. Pass a folder's path.`);
    }
    checkOptions(options, ["onWarning", "limits", "clock"], "FileEventStore");
    const now = () => Math.floor((options.clock ?? Date).now());
    const ledger = fileLedger(resolve(directory), { now, warn: warnerOf(options) });
    super(options, (context) => ledgerBackend(ledger, context));
  }
}
