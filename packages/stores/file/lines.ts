import { createHash } from "node:crypto";
import { messageOf } from "../../core/errors.ts";
import { isRecord } from "../../core/values/json.ts";
import { changeMembers, parseChange } from "../ledger/change-json.ts";
import { applyChange, type Change, type RunState } from "../ledger/ledger.ts";

const NEWLINE = 0x0a;
const SUM_DIGITS = 12;

const sha256 = (data: string | Uint8Array) => createHash("sha256").update(data).digest("hex");

/** The end of a line, which holds a checksum of all that comes before it. */
const ending = (start: string | Uint8Array) => `,"sum":"${sha256(start).slice(0, SUM_DIGITS)}"}`;
const ENDING_BYTES = ending("").length;

/** The hash tells ids apart on any disk. What comes before it is for people. */
export function fileNameOf(runId: string): string {
  const readable = runId
    .toLowerCase()
    .replace(/[^a-z0-9]+/g, "-")
    .slice(0, 48)
    .replace(/^-|-$/g, "");
  return `${readable || "run"}-${sha256(runId).slice(0, 32)}.jsonl`;
}

/** `line` counts from 1, so that a line which is lost or repeated shows. `members` is the inside of a JSON object. */
export function encodeRecord(line: number, members: string): Buffer {
  const start = `{"line":${line},${members}`;
  return Buffer.from(`${start}${ending(start)}\n`);
}

export const encodeLine = (line: number, change: Change): Buffer => encodeRecord(line, changeMembers(change));

/** How much of a file is whole, up to a torn end or the first damaged line. */
export interface Extent {
  lines: number;
  /** The length of those lines, with the last one's line break even if that is missing. */
  bytes: number;
  /** What is wrong with the next line. */
  readonly damage?: string;
}

export interface Contents extends Extent {
  run: RunState | undefined;
}

function isIntact(line: Buffer): boolean {
  const cut = line.length - ENDING_BYTES;
  return cut > 0 && line.toString("latin1", cut) === ending(line.subarray(0, cut));
}

function holdsTwoLines(line: Buffer): boolean {
  return isIntact(line.subarray(line.lastIndexOf(0) + 1));
}

/** A write that was cut short lacks its end, or after a power cut has blocks of zeros where data never arrived. */
function isTorn(lastLine: Buffer, ended: boolean): boolean {
  if (isIntact(lastLine)) return false;
  // Zeros in place of an earlier line's end would make two lines look like one.
  if (lastLine.includes(0)) return !ended || !holdsTwoLines(lastLine);
  return !ended && !isIntact(lastLine.subarray(0, -1));
}

/** Hands each line's record to `take`, which may throw a clause that says what is wrong with it. */
export function readRecords(file: Buffer, take: (record: Record<string, unknown>) => void): Extent {
  const extent = { lines: 0, bytes: 0 };
  while (extent.bytes < file.length) {
    const end = file.indexOf(NEWLINE, extent.bytes);
    const line = file.subarray(extent.bytes, end === -1 ? undefined : end);
    if (extent.bytes + line.length + 1 >= file.length && isTorn(line, end !== -1)) break;
    try {
      if (!isIntact(line)) throw new Error("it does not match its checksum");
      const record: unknown = JSON.parse(line.toString());
      if (!isRecord(record) || record.line !== extent.lines + 1) throw new Error("a line is missing or repeated here");
      take(record);
    } catch (error) {
      return { ...extent, damage: messageOf(error) };
    }
    extent.lines++;
    extent.bytes += line.length + 1;
  }
  return extent;
}

export function decodeLines(file: Buffer): Contents {
  let run: RunState | undefined;
  const extent = readRecords(file, (record) => (run = applyChange(run, parseChange(record, run))));
  return { ...extent, run };
}
