import { randomInt, randomUUID } from "node:crypto";
import { rmSync } from "node:fs";
import { readdir, readFile, rename, rm, stat, utimes, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { quote, refusal } from "../../core/errors.ts";
import { livenessOf, thisProcess } from "../shared/liveness.ts";
import { ifMissing, makeFolder } from "./disk.ts";

// Each contender puts a file of its own in `locks/`, and then looks for others. Of two that start together at least
// one sees the other, and a dead holder's file can be removed without a race, because nobody else uses its name.

const HEARTBEAT_MS = 1000;
/** A holder in another container cannot be asked whether it lives. It is dead once its file has been still so long. */
const SILENCE_MS_MAX = 15_000;
const ATTEMPTS = 5;

export interface Lock {
  /** Rejects if another process has taken this one for dead. */
  confirm(): Promise<void>;
  release(): Promise<void>;
}

async function isTouchedAgain(path: string): Promise<boolean> {
  const modified = async () => (await stat(path).catch(ifMissing))?.mtimeMs;
  const first = await modified();
  if (first === undefined) return false;
  const deadline = Math.min(first, Date.now()) + SILENCE_MS_MAX;
  while (Date.now() < deadline) {
    await sleep(HEARTBEAT_MS / 4);
    const latest = await modified();
    if (latest !== first) return latest !== undefined;
  }
  return false;
}

/** Another live contender, as it names itself. */
async function rivalOf(folder: string, ownName: string, mark: string): Promise<string | undefined> {
  for (const name of await readdir(folder)) {
    if (name === ownName || !name.endsWith(".json")) continue;
    const path = join(folder, name);
    const holder = await readFile(path, "utf8").catch(ifMissing);
    if (holder === undefined) continue;
    // A file with another mark may have come with a copy of the folder, which its process knows nothing of.
    const found = livenessOf(holder);
    const liveness = found === "alive" && !name.startsWith(mark) ? "unknown" : found;
    if (liveness === "alive" || (liveness === "unknown" && (await isTouchedAgain(path)))) return holder;
    await rm(path, { force: true });
  }
  return undefined;
}

const held = new Set<string>();

/** Spares the next container the wait, when a process ends without closing its store. */
function releaseAll(): void {
  try {
    for (const path of held) rmSync(path, { force: true });
  } catch {
    // The next process will find that this one is dead.
  }
}

function hold(directory: string, path: string): Lock {
  if (held.size === 0) process.once("exit", releaseAll);
  held.add(path);
  const touch = () => utimes(path, new Date(), new Date());
  const heartbeat = setInterval(() => void touch().catch(() => {}), HEARTBEAT_MS).unref();
  return {
    async confirm() {
      if (await stat(path).catch(ifMissing)) return;
      const what = `This process has lost its lock on the file store in ${quote(directory)}`;
      throw refusal("store-refused", `${what}: the folder was removed, or another process took over. Restart it.`);
    },
    release() {
      clearInterval(heartbeat);
      held.delete(path);
      if (held.size === 0) process.off("exit", releaseAll);
      return rm(path, { force: true });
    },
  };
}

export async function lockFolder(directory: string): Promise<Lock> {
  const folder = join(directory, "locks");
  await makeFolder(folder);
  const mark = `${(await stat(folder)).ino}-`;
  for (let attempt = 1; ; attempt++) {
    const name = `${mark}${randomUUID()}.json`;
    const path = join(folder, name);
    const lock = hold(directory, path);
    let rival: string | undefined;
    try {
      await writeFile(`${path}.new`, thisProcess());
      await rename(`${path}.new`, path);
      rival = await rivalOf(folder, name, mark);
    } catch (error) {
      await Promise.allSettled([lock.release(), rm(`${path}.new`, { force: true })]);
      throw error;
    }
    if (rival === undefined) return lock;
    await lock.release();
    if (attempt === ATTEMPTS) {
      throw refusal(
        "store-refused",
        `The file store in ${quote(directory)} is in use by process ${/"pid":(\d+)/.exec(rival)?.[1] ?? "unknown"}, ` +
          "and takes one process at a time. Stop that process, or use SQLite, which several can share.",
      );
    }
    await sleep(randomInt(10, 100));
  }
}
