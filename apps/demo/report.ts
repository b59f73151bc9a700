import { styleText } from "node:util";
import type { WorkflowEvent } from "dacapo";
import type { Call } from "./shop.ts";

/** Something that the demo did to the run from outside. */
export interface Note {
  at: number;
  text: string;
}

interface Evidence {
  history: readonly WorkflowEvent[];
  notes: Note[];
  calls: Call[];
  /** Of the workers, in the order they started. */
  pids: (number | undefined)[];
}

function describe(event: WorkflowEvent): string {
  const data: Record<string, unknown> = event.data;
  const value = data.result ?? data.payload ?? data.output;
  const name = ("name" in event && event.name) || "";
  return `${event.type.padEnd(16)}${name.padEnd(11)}${value === undefined ? "" : styleText("dim", JSON.stringify(value))}`;
}

function printTimeline({ history, notes }: Evidence): void {
  const logged = history.map((event) => ({ at: Date.parse(event.at), text: describe(event) }));
  const remarks = notes.map(({ at, text }) => ({ at, text: styleText("yellow", `>> ${text}`) }));
  const lines = [...logged, ...remarks].sort((a, b) => a.at - b.at);
  const start = lines[0]?.at ?? 0;
  for (const { at, text } of lines) console.log(`${String(at - start).padStart(6)} ms  ${text}`.trimEnd());
}

/** Prints the log and what the shop saw. True if no step ran again after its result was recorded. */
export function printReport(evidence: Evidence): boolean {
  printTimeline(evidence);
  console.log("\nRequests that reached the shop:\n");
  const repeated: string[] = [];
  for (const event of evidence.history) {
    if (event.type !== "step-completed") continue;
    const calls = evidence.calls.filter((call) => call.service === event.name);
    const callers = calls.map((call) => `worker ${evidence.pids.indexOf(call.pid) + 1}`).join(", then ");
    const keys = new Set(calls.map((call) => call.idempotencyKey));
    const remark =
      calls.length > 1 && keys.size === 1 ? " (cut short, so sent again with the same idempotency key)" : "";
    console.log(`  ${event.name.padEnd(9)}${calls.length}  ${callers}${remark}`);
    if (calls.some((call) => call.at > Date.parse(event.at)) || keys.size > 1) repeated.push(event.name);
  }
  if (repeated.length > 0) console.log(styleText("red", `\nThese finished steps ran again: ${repeated.join(", ")}.`));
  else console.log(styleText("green", "\nNo finished step ran twice."));
  return repeated.length === 0;
}
