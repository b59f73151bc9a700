const LONG_INTEGER = /\d{16}/;

/** `JSON.parse`, but it throws where that would silently round a whole number, such as a 64-bit id. */
export function parseExactJson(text: string): unknown {
  if (!LONG_INTEGER.test(text)) return JSON.parse(text);
  return JSON.parse(text, (_key, value: unknown, context?: { readonly source?: string }) => {
    const source = context?.source ?? "";
    if (typeof value === "number" && /^-?\d+$/.test(source) && source !== String(value) && source !== "-0") {
      throw new Error(`The number ${source.slice(0, 40)} would lose digits. Write it as a string`);
    }
    return value;
  });
}
