import { appendFileSync } from "node:fs";

/** Stands in for the outside world: a line for each effect, so the story can count them. */
export function perform(runId: string, effect: string): string {
  appendFileSync(process.env.LEDGER ?? "ledger.txt", `${runId} ${effect}\n`);
  return `${effect} done`;
}
