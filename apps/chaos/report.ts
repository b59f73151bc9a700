import type { Evidence, Violation } from "./checker/check.ts";
import { ofType } from "./checker/facts.ts";
import { mostSlotsAtOnce } from "./checker/flow.ts";
import type { StoreName } from "./stores.ts";

type Counts = Readonly<Record<string, number>>;

export interface Report {
  readonly store: StoreName;
  readonly seed: number;
  readonly fenced: boolean;
  readonly seconds: number;
  readonly work: Counts;
  readonly faults: Counts;
  /** What the faults led to. */
  readonly felt: Counts;
  readonly violations: readonly Violation[];
}

const EXAMPLES_PER_RULE = 3;

export function tally(evidence: Evidence): Pick<Report, "work" | "felt"> {
  const { plans, runs, notes, postings } = evidence;
  const noted = (type: string) => notes.filter((note) => note.type === type).length;
  const stored = (part: "log" | "inbox", type: string) => runs.flatMap((run) => ofType(run[part], type)).length;
  const attempts = notes.flatMap((note) =>
    note.type === "effect" ? `${note.runId} ${note.step} ${note.attempt}` : [],
  );
  return {
    work: {
      workflows: plans.length,
      children: runs.filter(({ runId }) => runId.includes("/")).length,
      steps: stored("log", "step-completed"),
      events: stored("inbox", "event-received"),
      compensations: stored("log", "compensation-completed"),
      transactions: postings.length,
      "counted claims": notes.filter((note) => note.type === "slot" && note.from !== undefined).length,
      "of them at once": mostSlotsAtOnce(evidence),
      "attempts under a rate": notes.filter((note) => note.type === "effect" && note.step === "send").length,
      "debounced starts": notes.filter((note) => note.type === "receipt" && note.into).length,
      ticks: runs.filter(({ workflow }) => workflow === "tick").length,
    },
    felt: {
      // A run keeps its strikes while it is put off, so one takeover can be noted several times.
      takeovers: new Set(notes.flatMap((note) => (note.type === "takeover" ? note.detail : []))).size,
      "commits fenced": noted("fenced"),
      "store calls failed": noted("unavailable"),
      "unrecorded bodies run again": attempts.length - new Set(attempts).size,
    },
  };
}

const listed = (counts: Counts) =>
  Object.entries(counts)
    .map(([name, count]) => `${count.toLocaleString("en")} ${name}`)
    .join(", ");

export function describeReport({ store, seed, fenced, seconds, work, faults, felt, violations }: Report): string {
  const verdict = violations.length === 0 ? "no violations" : `${violations.length.toLocaleString("en")} violations`;
  const byRule = [...Map.groupBy(violations, ({ rule }) => rule)].flatMap(([rule, found]) => [
    `  ${rule}: ${found.length}`,
    ...found.slice(0, EXAMPLES_PER_RULE).map(({ runId, detail }) => `    ${runId ?? "-"}: ${detail.slice(0, 600)}`),
  ]);
  return [
    `${store}${fenced ? "" : " without the fence"}, seed ${seed}, ${seconds} s: ${verdict}`,
    `  work:   ${listed(work)}`,
    `  faults: ${listed(faults) || "only the runs that block their workers"}`,
    `  led to: ${listed(felt)}`,
    ...byRule,
  ].join("\n");
}
