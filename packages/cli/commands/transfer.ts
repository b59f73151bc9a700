import { createWriteStream } from "node:fs";
import { rename, rm, stat } from "node:fs/promises";
import { resolve } from "node:path";
import { pipeline } from "node:stream/promises";
import { quote, type WorkflowError } from "../../core/errors.ts";
import { exportLines, INTERNAL_LINE } from "../../transfer/export.ts";
import { NO_RUNS_LINE, runsAtPath, runsIn } from "../../transfer/history-file.ts";
import { importInto, toNewRun } from "../../transfer/import.ts";
import { fileError } from "../../transfer/text.ts";
import { findRun } from "../find-run.ts";
import { EXIT, type ExitStatus, type Invocation } from "../invocation.ts";
import { type Stream, styled } from "../output/printer.ts";
import { Progress } from "../output/progress.ts";
import { count, safeJson } from "../output/safe-text.ts";
import { storeLabel, withStore } from "../stores.ts";

interface ExportOptions {
  readonly runs: readonly string[];
  readonly out: string | undefined;
  readonly unfinished: boolean;
  readonly workflow: string | undefined;
}

export function exportRuns(invocation: Invocation, options: ExportOptions): Promise<ExitStatus> {
  const { out, err, json, shell } = invocation;
  const path = options.out === undefined || options.out === "-" ? undefined : resolve(shell.cwd, options.out);
  return withStore(invocation, "existing", async (store) => {
    shell.keepHeapSmall();
    const reader = store.readOnly();
    const named = await Promise.all(options.runs.map(async (id) => (await findRun(reader, id)).runId));
    const selection = { ...options, runIds: named.length > 0 ? [...new Set(named)] : undefined };
    if (store.isSealed)
      err.line(styled("yellow", "The store is encrypted, and this export is in the clear. Protect it."));
    const progress = new Progress(err);
    const unreadable: WorkflowError[] = [];
    let exported = 0;
    async function* lines() {
      let isEmpty = true;
      for await (const line of exportLines(reader, selection, (error) => unreadable.push(error))) {
        yield `${safeJson(line)}\n`;
        isEmpty = false;
        if (!line.startsWith(INTERNAL_LINE)) exported++;
        if (path || !out.isTerminal) progress.show(exported, undefined, () => `${count(exported, "run")} written`);
      }
      if (isEmpty && unreadable.length === 0) yield `${NO_RUNS_LINE}\n`;
    }
    await (path ? writeWhole(path, lines()) : writeTo(shell.stdout, lines())).finally(() => progress.clear());

    for (const { message } of unreadable) err.line(styled("red", "Left out: "), message);
    if (path && json) out.json({ exported, unreadable: unreadable.length });
    else if (path) out.line(`Exported ${count(exported, "run")} to ${options.out}.`);
    return unreadable.length > 0 ? EXIT.bad : EXIT.done;
  });
}

async function writeTo(stream: Stream, lines: AsyncIterable<string>): Promise<void> {
  for await (const line of lines) {
    const error = await new Promise<NodeJS.ErrnoException | null | undefined>((written) => stream.write(line, written));
    if (error?.code === "EPIPE") return;
    if (error) throw fileError("write", "standard output", error);
  }
}

/** A file appears only once it is complete, and only its owner may read it, since histories hold users' data. */
async function writeWhole(path: string, lines: AsyncIterable<string>): Promise<void> {
  const isSpecial = (await stat(path).catch(() => undefined))?.isFile() === false;
  const partial = isSpecial ? path : `${path}.${process.pid}.partial`;
  try {
    await pipeline(lines, createWriteStream(partial, { mode: 0o600, flush: !isSpecial }));
    if (!isSpecial) await rename(partial, path);
  } catch (error) {
    if (!isSpecial) await rm(partial, { force: true }).catch(() => {});
    throw error instanceof Error && "syscall" in error ? fileError("write", path, error) : error;
  }
}

export async function importRuns(
  invocation: Invocation,
  options: { path: string; id: string | undefined },
): Promise<ExitStatus> {
  const { out, err, json, shell } = invocation;
  const catalog =
    invocation.workflows.length > 0 ? await (await import("../catalog.ts")).loadCatalog(invocation) : null;
  const path = options.path === "-" ? undefined : resolve(shell.cwd, options.path);
  shell.keepHeapSmall();
  async function* runs() {
    for await (const run of path ? runsAtPath(path, options.id) : runsIn(shell.stdin, "standard input", options.id)) {
      yield await toNewRun(run, catalog?.workflows);
    }
  }

  // What can be read twice is checked to its end before anything is written.
  let total: number | undefined;
  const found = path === undefined ? undefined : await stat(path).catch(() => undefined);
  if (path !== undefined && !found?.isFIFO() && !found?.isCharacterDevice() && !found?.isSocket()) {
    total = 0;
    for await (const _ of runs()) total++;
  }

  const progress = new Progress(err);
  const onProgress = (done: number) => progress.show(done, total, () => `${count(done, "run")} loaded`);
  const result = await withStore(invocation, "create", (store) => importInto(store, runs(), onProgress)).finally(() =>
    progress.clear(),
  );
  const { imported, present, conflicts } = result;
  if (json) out.json(result);
  else {
    for (const { runId, message } of conflicts) out.line(styled("red", `Left out ${quote(runId)}: `), message);
    const rest = present > 0 ? ` ${count(present, "run")} ${present === 1 ? "was" : "were"} there already.` : "";
    out.line(`Imported ${count(imported, "run")} into ${storeLabel(invocation)}.${rest}`);
  }
  return conflicts.length > 0 ? EXIT.bad : EXIT.done;
}
