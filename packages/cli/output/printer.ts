import { styleText } from "node:util";
import { displayWidth } from "effect/cli/CliOutput";
import { safeJson, safeText } from "./safe-text.ts";

export interface Stream {
  readonly isTTY?: boolean;
  readonly columns?: number;
  write(text: string, written?: (error?: Error | null) => void): unknown;
}

export type Style = "bold" | "dim" | "red" | "green" | "yellow" | "cyan";
export type Text = string | { readonly text: string; readonly style: Style | undefined };

export const styled = (style: Style | undefined, text: string): Text => ({ text, style });
const plainOf = (part: Text) => (typeof part === "string" ? part : part.text);

const WRAP_COLUMNS_MAX = 110;

/** Everything that a command prints comes through here, and is escaped here. */
export class Printer {
  readonly #stream: Stream;
  readonly hasColor: boolean;
  readonly isTerminal: boolean;

  constructor(stream: Stream, env: Readonly<Record<string, string | undefined>>) {
    this.#stream = stream;
    this.isTerminal = stream.isTTY === true && env.TERM !== "dumb";
    this.hasColor = env.FORCE_COLOR ? env.FORCE_COLOR !== "0" : this.isTerminal && !env.NO_COLOR;
  }

  /** Unlimited in a pipe, where a cut or wrapped line would defeat `grep`. */
  get columns(): number {
    return (this.isTerminal && this.#stream.columns) || Number.POSITIVE_INFINITY;
  }

  line(...parts: readonly Text[]): void {
    this.#stream.write(`${parts.map((part) => this.#paint(part)).join("")}\n`);
  }

  /** A label and a text, which on a terminal wraps under itself. */
  field(label: Text, text: string, style?: Style): void {
    const indent = displayWidth(plainOf(label));
    const room = this.isTerminal ? Math.min(this.columns, WRAP_COLUMNS_MAX) - indent : Number.POSITIVE_INFINITY;
    const lines: string[] = [];
    for (const word of safeText(text).split(" ")) {
      const last = lines.at(-1);
      if (last !== undefined && last.length + word.length < room) lines[lines.length - 1] = `${last} ${word}`;
      else lines.push(word);
    }
    lines.forEach((line, index) => this.line(index === 0 ? label : " ".repeat(indent), styled(style, line)));
  }

  /** Only the last column is ever cut, so ids can be copied. */
  table(header: readonly string[], rows: readonly (readonly Text[])[]): void {
    const all = [header.map((title) => styled("dim", title)), ...rows];
    const widthOf = (cell: Text | undefined) => displayWidth(safeText(plainOf(cell ?? "")));
    const widths = header.slice(0, -1).map((_, at) => all.reduce((max, row) => Math.max(max, widthOf(row[at])), 0));
    const room = Math.max(30, this.columns - widths.reduce((sum, width) => sum + width + 2, 0));
    for (const row of all) {
      const cells = widths.flatMap((width, at) => [row[at] ?? "", " ".repeat(width + 2 - widthOf(row[at]))]);
      const last = row[widths.length] ?? "";
      const text = safeText(plainOf(last));
      const cut = text.length > room ? `${text.slice(0, room - 1).toWellFormed()}…` : text;
      if (cut === "") this.line(...cells.slice(0, cells.findLastIndex((cell) => plainOf(cell).trim() !== "") + 1));
      else this.line(...cells, styled(typeof last === "string" ? undefined : last.style, cut));
    }
  }

  /** Indented on a terminal, and otherwise on one line. */
  json(value: unknown, layout: "line" | "fitting" = "fitting"): void {
    const text = JSON.stringify(value, undefined, this.isTerminal && layout === "fitting" ? 2 : undefined);
    this.#stream.write(`${safeJson(text)}\n`);
  }

  /** Replaces the terminal's current line. */
  status(...parts: readonly Text[]): void {
    if (this.isTerminal) this.#stream.write(`\r${parts.map((part) => this.#paint(part)).join("")}\x1b[K`);
  }

  #paint(part: Text): string {
    const text = safeText(plainOf(part));
    if (typeof part === "string" || !part.style || !this.hasColor) return text;
    return styleText(part.style, text, { validateStream: false });
  }
}
