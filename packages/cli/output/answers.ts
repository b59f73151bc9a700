import { EXIT, type ExitStatus, type Invocation } from "../invocation.ts";
import { styled } from "./printer.ts";
import { shellWord } from "./safe-text.ts";

/** The end of a command that did its job: `result` for scripts, and `sentence` for people. */
export function printResult({ out, json }: Invocation, result: object, sentence: string): ExitStatus {
  if (json) out.json(result);
  else out.line(sentence);
  return EXIT.done;
}

export function printNextPage({ err }: Invocation, next: string | null | undefined): void {
  if (next != null) err.line(styled("dim", `There are more: add --after ${shellWord(next)}`));
}
