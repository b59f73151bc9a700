import { realpath } from "node:fs/promises";
import type { Ledger } from "../ledger/ledger.ts";
import { streamReaderOf } from "../ledger/reader.ts";
import { OneAtATime } from "../ledger/concurrency.ts";
import { untilItWorks } from "../shared/lifecycle.ts";
import { diskError, makeFolder } from "./disk.ts";
import { Folder, type FolderOptions } from "./folder.ts";
import { Onlooker } from "./onlooker.ts";

interface Shared {
  readonly path: string;
  readonly folder: Folder;
  users: number;
}

/** The stores of one process share a folder's lock and its copy in memory. */
const openFolders = new Map<string, Shared>();
const turns = new OneAtATime();

async function enter(directory: string, options: FolderOptions): Promise<Shared> {
  await makeFolder(directory);
  const path = await realpath(directory);
  return turns.take(path, async () => {
    const known = openFolders.get(path);
    const shared =
      known && (await known.folder.isLocked()) ? known : { path, folder: await Folder.open(path, options), users: 0 };
    shared.users++;
    openFolders.set(path, shared);
    return shared;
  });
}

function leave(shared: Shared): Promise<void> {
  return turns.take(shared.path, async () => {
    if (--shared.users > 0) return;
    if (openFolders.get(shared.path) === shared) openFolders.delete(shared.path);
    await shared.folder.close();
  });
}

export function fileLedger(directory: string, options: FolderOptions): Ledger {
  let entered: Shared | undefined;
  const open = untilItWorks(async () => (entered = await enter(directory, options)));

  async function use<Result>(work: (folder: Folder) => Result | Promise<Result>): Promise<Result> {
    try {
      return await work((await open()).folder);
    } catch (error) {
      throw diskError(error, directory);
    }
  }

  const streams = streamReaderOf((stream) => use((folder) => folder.stream(stream)));

  return {
    run: (runId) => use((folder) => folder.run(runId)),
    holder: (key) => use((folder) => folder.holder(key)),
    index: () => use((folder) => folder.index),
    dueIndex: () => use((folder) => folder.index),
    update: (runId, decide, key) => use((folder) => folder.update(runId, decide, key)),
    isExclusive: true,
    features: {
      streams: { ...streams, append: (request) => use((folder) => folder.appendToStream(request)) },
      rates: { reserve: (request) => use((folder) => folder.rates.reserve(request, options.now)) },
      sweep: () => use((folder) => folder.sweep(options.now())),
    },
    readOnly: new Onlooker(directory),
    close: async () => entered && leave(entered),
  };
}
