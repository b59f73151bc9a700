const MAY_BE_INEXACT = /\d{16}|\d[eE][+-]?\d{3}/;

/** A number such as `1e999`, which JavaScript would take for infinity, or `1e-999`, for zero. */
export class NumberOutOfRange extends Error {}

/** `JSON.parse`, but it throws where that would silently change a number, as it rounds a 64-bit id. */
export function parseExactJson(text: string): unknown {
  if (!MAY_BE_INEXACT.test(text)) return JSON.parse(text);
  return JSON.parse(text, (_key, value: unknown, context?: { readonly source?: string }) => {
    if (typeof value !== "number") return value;
    const source = context?.source ?? "";
    if (/^-?\d+$/.test(source) && source !== String(value) && source !== "-0") {
      throw new Error(`The number ${source.slice(0, 40)} would lose digits. Write it as a string`);
    }
    if (!Number.isFinite(value) || (value === 0 && /^[^eE]*[1-9]/.test(source))) {
      throw new NumberOutOfRange(`The number ${source.slice(0, 40)} is out of range. Write it as a string`);
    }
    return value;
  });
}
