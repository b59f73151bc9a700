import { inspect } from "node:util";
import type { Logger } from "../../runtime/types.ts";
import { type Printer, type Style, styled } from "./printer.ts";

const LEVEL_STYLES = { debug: "dim", info: undefined, warn: "yellow", error: "red" } satisfies Record<
  keyof Logger,
  Style | undefined
>;

const fieldText = (value: unknown) =>
  typeof value === "string" && /^[^\s"=]+$/.test(value) ? value : inspect(value, { breakLength: Infinity, depth: 4 });

/** Logging must not fail on what JSON cannot hold. */
function asJson(value: unknown): unknown {
  try {
    return value instanceof Error ? String(value) : JSON.parse(JSON.stringify(value));
  } catch {
    return fieldText(value);
  }
}

/** One line an entry: text, or under `--json` an object. */
export function workflowLogger(printer: Printer, json: boolean): Logger {
  const at = (level: keyof Logger) => (message: string, fields: Record<string, unknown>) => {
    const time = new Date().toISOString();
    const given = Object.entries(fields).filter(([, value]) => value !== undefined);
    if (json) {
      const entries = given.map(([name, value]) => [name, asJson(value)] as const);
      return printer.json({ ...Object.fromEntries(entries), time, level, message: asJson(message) }, "line");
    }
    const rest = given.map(([name, value]) => ` ${name}=${fieldText(value)}`).join("");
    const text = typeof message === "string" ? message : fieldText(message);
    printer.line(
      styled("dim", `${time} `),
      styled(LEVEL_STYLES[level], `${level.padEnd(5)} ${text}`),
      styled("dim", rest),
    );
  };
  return { debug: at("debug"), info: at("info"), warn: at("warn"), error: at("error") };
}
