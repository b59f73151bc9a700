import { createReadStream } from "node:fs";
import { messageOf, quote, refusal, type WorkflowError } from "../core/errors.ts";

// The one place that turns people's files into text.

export type Bytes = AsyncIterable<Uint8Array> | Iterable<Uint8Array>;

const SNIFFED_BYTES = 4;

const FILE_ERRORS: Readonly<Record<string, string>> = {
  ENOENT: "there is no such file or folder",
  ENOTDIR: "a part of its path is not a folder",
  EISDIR: "it is a folder",
  EACCES: "permission was denied",
  ENOSPC: "the disk is full",
};

export function fileError(verb: "read" | "write", path: string, error: unknown): WorkflowError {
  const { code = "" } = error as NodeJS.ErrnoException;
  const detail = `Cannot ${verb} ${quote(path)}: ${FILE_ERRORS[code] ?? messageOf(error)}.`;
  return refusal(code === "ENOENT" ? "not-found" : "bad-request", detail, error);
}

export async function* fileBytes(path: string): AsyncGenerator<Uint8Array> {
  try {
    yield* createReadStream(path, { highWaterMark: 1 << 18 });
  } catch (error) {
    throw fileError("read", path, error);
  }
}

/** By the byte order mark; without one, by the zero byte that UTF-16 gives an ASCII first character. */
export function encodingOf([first, second]: Uint8Array): "utf-8" | "utf-16le" | "utf-16be" {
  if (first === 0 || (first === 0xfe && second === 0xff)) return "utf-16be";
  return second === 0 || (first === 0xff && second === 0xfe) ? "utf-16le" : "utf-8";
}

/** UTF-8 or UTF-16, less its byte order mark. Any other encoding is refused, since a guess could change the data. */
export async function* decodeText(bytes: Bytes, source: string): AsyncGenerator<string> {
  let decoder: InstanceType<typeof TextDecoder> | undefined;
  let held: Uint8Array = new Uint8Array();
  const decode = (stream: boolean) => {
    decoder ??= new TextDecoder(encodingOf(held), { fatal: true });
    try {
      return decoder.decode(held, { stream });
    } catch (error) {
      throw refusal("bad-request", `${source} is not UTF-8 or UTF-16 text. Save it as UTF-8.`, error);
    } finally {
      held = new Uint8Array();
    }
  };
  for await (const chunk of bytes) {
    held = held.length === 0 ? chunk : Buffer.concat([held, chunk]);
    if (decoder || held.length >= SNIFFED_BYTES) yield decode(true);
  }
  yield decode(false);
}

export async function readText(bytes: Bytes, source: string): Promise<string> {
  let text = "";
  for await (const part of decodeText(bytes, source)) text += part;
  return text;
}

/** Lines may end in LF, CRLF or CR. */
export async function* splitLines(parts: AsyncIterable<string>): AsyncGenerator<string> {
  let unended = "";
  let endedInReturn = false;
  for await (const part of parts) {
    if (part === "") continue;
    const lines = (endedInReturn && part.startsWith("\n") ? part.slice(1) : part).split(/\r\n?|\n/);
    endedInReturn = part.endsWith("\r");
    lines[0] = unended + lines[0];
    unended = lines.pop() as string;
    yield* lines;
  }
  if (unended !== "") yield unended;
}

export function notJson(where: string, error: unknown, remedy: string): WorkflowError {
  return refusal("bad-request", `${where} is not JSON (${messageOf(error).replace(/\s+/g, " ")}). ${remedy}`, error);
}

export interface Located {
  readonly value: unknown;
  /** As in `Line 3 of "runs.jsonl"`. */
  readonly where: string;
}

/** The values of a JSON Lines file, or of one whose values are spread over lines, as `jq` prints them. */
export async function* jsonValues(bytes: Bytes, source: string): AsyncGenerator<Located> {
  let number = 0;
  let isSpread: boolean | undefined;
  let open: { text: string; where: string } | undefined;
  const parse = ({ text, where }: NonNullable<typeof open>): Located => {
    try {
      return { value: JSON.parse(text), where };
    } catch (error) {
      throw notJson(where, error, "If the file was cut short or edited, export it again.");
    }
  };
  for await (const given of splitLines(decodeText(bytes, source))) {
    number++;
    // Files that were joined keep their byte order marks, and DOS tools end a file with Ctrl-Z.
    const line = given.replace(/^\uFEFF/, "").trimEnd();
    if (line === "" || line === "\x1a") continue;
    isSpread ??= !isWhole(line);
    if (open && /^[[{]/.test(line) && isWhole(open.text)) {
      yield parse(open);
      open = undefined;
    }
    if (open) open.text += `\n${line}`;
    else if (isSpread) open = { text: line, where: `The value at line ${number} of ${source}` };
    else yield parse({ text: line, where: `Line ${number} of ${source}` });
  }
  if (open) yield parse(open);
}

function isWhole(text: string): boolean {
  if (/[[{,:]$/.test(text)) return false;
  try {
    JSON.parse(text);
    return true;
  } catch {
    return false;
  }
}
