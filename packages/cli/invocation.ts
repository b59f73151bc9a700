import type { Printer, Stream } from "./output/printer.ts";

/** All that a command takes from its process. */
export interface Shell {
  readonly stdin: AsyncIterable<Uint8Array> & { readonly isTTY?: boolean };
  readonly stdout: Stream;
  readonly stderr: Stream;
  readonly env: Readonly<Record<string, string | undefined>>;
  readonly cwd: string;
  readonly onStopSignal: (listener: () => void) => void;
  /** Sends what users' code logs to standard error, so that standard output can be parsed. */
  readonly divertConsole: () => void;
  /** Before streaming many runs: trades a little speed for a smaller process. */
  readonly keepHeapSmall: () => void;
}

export interface SharedFlags {
  readonly store: string | undefined;
  readonly workflows: readonly string[];
  readonly json: boolean;
}

/** Words a command to paste next. */
export type Hint = (command: string, ...words: string[]) => string;

/** Its flags come from the command line, or else from the environment. */
export interface Invocation extends SharedFlags {
  readonly shell: Shell;
  readonly out: Printer;
  readonly err: Printer;
  readonly hint: Hint;
}

export const EXIT = {
  done: 0,
  /** The thing asked about is bad. */
  bad: 1,
  /** The command could not do its job. */
  unable: 2,
} as const;

export type ExitStatus = (typeof EXIT)[keyof typeof EXIT];
