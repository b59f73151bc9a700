import { readdir, stat } from "node:fs/promises";
import { basename, join } from "node:path";
import { quote, refusal } from "../core/errors.ts";
import { isRecord } from "../core/values/json.ts";
import type { Bytes } from "../core/values/text.ts";
import { fileBytes, fileError, jsonValues, type Located } from "./text.ts";

/** One run as a file holds it, with its events not yet checked. */
export interface FiledRun {
  readonly runId: string;
  readonly events: readonly unknown[];
  /** Its index row, if `export` wrote it. */
  readonly row?: unknown;
  readonly stream?: unknown;
  readonly where: string;
}

/** All that an export of no runs holds, so that an empty file can be taken for the accident that it is. */
export const NO_RUNS_LINE = '{"runs":0}';

const HISTORY_FILE = /\.(jsonl|ndjson|json)$/i;

/** The runs of a file, or of every JSON and JSON Lines file in a folder. */
export async function* runsAtPath(path: string, runId?: string): AsyncGenerator<FiledRun> {
  for (const file of await filesAt(path)) {
    yield* runsIn(fileBytes(file), quote(file), runId ?? basename(file).replace(HISTORY_FILE, ""));
  }
}

async function filesAt(path: string): Promise<string[]> {
  let names: string[];
  try {
    if (!(await stat(path)).isDirectory()) return [path];
    names = (await readdir(path)).filter((name) => HISTORY_FILE.test(name) && !name.startsWith("."));
  } catch (error) {
    throw fileError("read", path, error);
  }
  if (names.length === 0) throw refusal("not-found", `The folder ${quote(path)} holds no .jsonl or .json file.`);
  return names.sort().map((name) => join(path, name));
}

/**
 * Takes whole runs, `{ runId, events }`, which it streams; and single events, which it gathers by run: rows of a table,
 * `{ run_id, event }`, or bare events, which belong to the run `unnamedRunId`.
 */
export async function* runsIn(bytes: Bytes, source: string, unnamedRunId?: string): AsyncGenerator<FiledRun> {
  const gathered = new Map<string, FiledRun & { events: unknown[] }>();
  let isEmpty = true;
  for await (const located of jsonValues(bytes, source)) {
    isEmpty = false;
    for (const { value, where } of itemsOf(located)) {
      if (!isRecord(value)) throw notAHistory(where);
      if (value.runs === 0) continue;
      const { runId: camel, run_id: snake, ...rest } = value;
      const event = rest.event === undefined ? rest : parseColumn(rest.event);
      const isRun = Array.isArray(value.events);
      if (!isRun && !(isRecord(event) && "type" in event && "seq" in event)) throw notAHistory(where);

      const runId = camel ?? snake ?? (isRun ? undefined : unnamedRunId);
      if (typeof runId !== "string") {
        throw refusal("bad-request", `${where} names no run. Give it a "runId" that is a string.`);
      }
      if (isRun) yield { runId, events: value.events as unknown[], row: value.row, stream: value.stream, where };
      else if (gathered.has(runId)) gathered.get(runId)?.events.push(event);
      else gathered.set(runId, { runId, events: [event], where });
    }
  }
  if (isEmpty) throw refusal("bad-request", `${source} is empty. Write it with "dacapo export".`);
  yield* gathered.values();
}

function itemsOf({ value, where }: Located): Located[] {
  if (!Array.isArray(value)) return [{ value, where }];
  return value.map((item: unknown, index) => ({ value: item, where: `${where}, item ${index + 1},` }));
}

/** Some drivers give a JSON column as text. */
function parseColumn(column: unknown): unknown {
  try {
    return typeof column === "string" ? JSON.parse(column) : column;
  } catch {
    return undefined;
  }
}

function notAHistory(where: string): Error {
  return refusal(
    "bad-request",
    `${where} is not a run's history. Expected { "runId": …, "events": […] }, or an event.`,
  );
}
