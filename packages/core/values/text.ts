import { refusal } from "../errors.ts";

// The one place that turns people's files and request bodies into text.

export type Bytes = AsyncIterable<Uint8Array> | Iterable<Uint8Array>;

/** For `TextDecoder`. UTF-16 begins with its byte order mark, or with the zero byte of an ASCII character. */
export function encodingOf([first, second]: Uint8Array): string {
  if (first === 0 || (first === 0xfe && second === 0xff)) return "utf-16be";
  return second === 0 || (first === 0xff && second === 0xfe) ? "utf-16le" : "utf-8";
}

/** Any other encoding is refused, since a guess could change the data. */
export async function* decodeText(bytes: Bytes, source: string): AsyncGenerator<string> {
  let decoder: InstanceType<typeof TextDecoder> | undefined;
  const decode = (part: Uint8Array, stream: boolean) => {
    try {
      return (decoder ??= new TextDecoder(encodingOf(part), { fatal: true })).decode(part, { stream });
    } catch (error) {
      throw refusal("bad-request", `${source} is not UTF-8 or UTF-16 text. Save it as UTF-8.`, error);
    }
  };
  const held: Uint8Array[] = [];
  for await (const chunk of bytes) {
    held.push(chunk);
    if (held.reduce((sum, { length }) => sum + length, 0) > 1) yield decode(Buffer.concat(held.splice(0)), true);
  }
  yield decode(Buffer.concat(held), false);
}

export async function readText(bytes: Bytes, source: string): Promise<string> {
  let text = "";
  for await (const part of decodeText(bytes, source)) text += part;
  return text;
}
