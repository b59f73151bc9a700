import { constants } from "node:fs";
import { mkdir, open, readdir, readFile, rename } from "node:fs/promises";
import { dirname, join } from "node:path";
import { messageOf, quote, refusal, show, WorkflowError } from "../../core/errors.ts";
import { isRecord } from "../../core/values/json.ts";
import { type Contents, decodeLines, type Extent, fileNameOf } from "./lines.ts";

// A store's folder holds `dacapo.json` with the format, `runs/` with a file for each run, and `locks/`. Once they are
// needed it also has `streams/` and `rates.jsonl`, which the first release passes over.

const FORMAT_VERSION = 1;
const FORMAT_FILE = "dacapo.json";

/** Keeps far below the usual limits on open files. */
export const FILES_AT_ONCE = 32;

export const runsFolder = (directory: string): string => join(directory, "runs");
export const runPath = (directory: string, name: string): string => join(directory, "runs", name);

const codeOf = (error: unknown) => (error instanceof Error && "code" in error ? String(error.code) : "");

export function ifMissing(error: unknown): undefined {
  if (codeOf(error) === "ENOENT") return undefined;
  throw error;
}

const MAY_PASS = /^(EAGAIN|EBUSY|EINTR|EIO|EMFILE|ENFILE|ENOMEM|ESTALE|ETIMEDOUT)$/;

export function diskError(error: unknown, directory: string): WorkflowError {
  if (error instanceof WorkflowError) return error;
  const what = `The file store in ${quote(directory)}`;
  if (/^(ENOSPC|EDQUOT|EFBIG)$/.test(codeOf(error))) {
    return refusal("store-unavailable", `${what} has run out of disk space. Make room, or purge runs.`, error);
  }
  const failure = `${what} failed: ${messageOf(error)}.`;
  if (MAY_PASS.test(codeOf(error))) {
    return refusal("store-unavailable", `${failure} Check the disk, and the limit on open files.`, error);
  }
  return refusal("store-refused", `${failure} Check that it is a folder that this user may write to.`, error);
}

export function damageError(path: string, { lines, damage }: Extent, what = "the run"): WorkflowError {
  return refusal(
    "corrupt-log",
    `Line ${lines + 1} of ${path} is damaged: ${damage}. Nothing was changed. ` +
      `Stop the process, then restore that file from a backup, or move it away to give ${what} up.`,
  );
}

export async function syncFile(path: string): Promise<void> {
  const handle = await open(path, "r+");
  await handle.datasync().finally(() => handle.close());
}

/** Makes the names in a folder durable. Windows cannot open a folder, and journals its names by itself. */
export async function syncFolder(path: string): Promise<void> {
  if (process.platform === "win32") return;
  const handle = await open(path, "r");
  await handle.sync().finally(() => handle.close());
}

export async function makeFolder(path: string): Promise<void> {
  const firstMade = await mkdir(path, { recursive: true });
  if (firstMade === undefined) return;
  for (let made = path; made.length >= firstMade.length; made = dirname(made)) await syncFolder(dirname(made));
}

/** Makes the file end with `data` at `offset`, durably. If that fails, it tries to end the file at `offset`. */
export async function writeAt(path: string, offset: number, data: Buffer): Promise<void> {
  const handle = await open(path, constants.O_WRONLY | (offset === 0 ? constants.O_CREAT : 0));
  try {
    const { size } = await handle.stat();
    if (size < offset) throw refusal("corrupt-log", `${path} was shortened while in use. Restore it, and restart.`);
    if (size > offset) await handle.truncate(offset);
    for (let done = 0; done < data.length; ) {
      done += (await handle.write(data, done, data.length - done, offset + done)).bytesWritten;
    }
    await handle.datasync();
  } catch (error) {
    if (!(error instanceof WorkflowError)) await handle.truncate(offset).catch(() => {});
    throw error;
  } finally {
    await handle.close();
  }
}

/** Whether the folder has been set up as a store. A format that we cannot read is refused. */
export async function hasFormat(directory: string): Promise<boolean> {
  const path = join(directory, FORMAT_FILE);
  const text = await readFile(path, "utf8").catch(ifMissing);
  if (text === undefined) return false;
  let format: unknown;
  try {
    const parsed: unknown = JSON.parse(text);
    format = isRecord(parsed) ? parsed.format : undefined;
  } catch {
    // Reported below, as a file that names no format.
  }
  if (format === FORMAT_VERSION) return true;
  if (format === undefined) throw refusal("corrupt-log", `${path} names no format. Restore it from a backup.`);
  const found = `has format ${show(format)}, and this dacapo reads format ${FORMAT_VERSION}`;
  throw refusal("unsupported", `The file store in ${quote(directory)} ${found}. Upgrade dacapo.`);
}

export async function writeFormat(directory: string): Promise<void> {
  const path = join(directory, FORMAT_FILE);
  await writeAt(`${path}.new`, 0, Buffer.from(`{"format":${FORMAT_VERSION}}\n`));
  await rename(`${path}.new`, path);
  await syncFolder(directory);
}

/** Files with other names, such as an editor's copy, are not ours. */
export async function runFileNames(directory: string): Promise<string[]> {
  const names = (await readdir(runsFolder(directory)).catch(ifMissing)) ?? [];
  return names.filter((name) => /^[a-z0-9-]+-[0-9a-f]{32}\.jsonl$/.test(name));
}

export async function readRunFile(directory: string, name: string): Promise<Contents & { readonly size: number }> {
  const file = (await readFile(runPath(directory, name)).catch(ifMissing)) ?? Buffer.alloc(0);
  const contents = decodeLines(file);
  if (!contents.run || fileNameOf(contents.run.row.runId) === name) return { ...contents, size: file.length };
  const damage = `it belongs to the run ${quote(contents.run.row.runId)}, whose file has another name`;
  return { run: undefined, lines: 0, bytes: 0, damage, size: file.length };
}
