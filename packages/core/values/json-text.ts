import { refusal } from "../errors.ts";
import type { Limits } from "../limits.ts";

const PADDING_FACTOR_MAX = 16;

/**
 * Refuses JSON text whose value must be over a limit, in one pass that builds nothing. Parsing it first could take
 * fifty times its size in memory. Give it the text in order, in parts of any size.
 */
export function jsonLimitCheck({ payloadBytes, nesting }: Limits, source: string): (part: string) => void {
  let [chars, bytesAtLeast, depth] = [0, 0, 0];
  let [isInString, isEscaped] = [false, false];
  return (part) => {
    for (let at = 0; at < part.length && depth <= nesting; at++) {
      const char = part[at] as string;
      if (isInString || char > " ") bytesAtLeast++;
      if (isEscaped) {
        // The six characters of \u0041 may stand for one byte.
        bytesAtLeast -= char === "u" ? 5 : char === "/" ? 1 : 0;
        isEscaped = false;
      } else if (char === '"') isInString = !isInString;
      else if (isInString) isEscaped = char === "\\";
      else if (char === "[" || char === "{") depth++;
      else if (char === "]" || char === "}") depth--;
    }
    if (depth > nesting) {
      throw refusal("too-large", `${source} is nested too deeply. Flatten it, or raise the store's limits.nesting.`);
    }
    // Indentation is not stored, but it cannot go on for ever either.
    if (bytesAtLeast > payloadBytes || (chars += part.length) > PADDING_FACTOR_MAX * payloadBytes) {
      throw refusal(
        "too-large",
        `${source} is larger than the limit of ${payloadBytes} bytes. ` +
          "Store the data elsewhere and pass a reference, or raise the store's limits.payloadBytes.",
      );
    }
  };
}
