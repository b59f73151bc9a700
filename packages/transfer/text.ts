import { createReadStream } from "node:fs";
import { messageOf, quote, refusal, type WorkflowError } from "../core/errors.ts";
import { type Bytes, decodeText } from "../core/values/text.ts";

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
