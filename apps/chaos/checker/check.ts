import type { Plan } from "../plan.ts";
import { checkEvents, checkInbox, checkVeto } from "./events.ts";
import type { Case, Evidence, Rule } from "./facts.ts";
import { checkDebounce, checkLimits, checkRate, checkTicks } from "./flow.ts";
import { checkLog, checkOutcome, checkTimer } from "./outcomes.ts";
import { checkCompensations, checkSteps, checkTransactions } from "./steps.ts";

export type { Evidence };

export interface Violation {
  readonly rule: Rule;
  readonly runId?: string;
  readonly detail: string;
}

const CHECKS = [
  checkOutcome,
  checkLog,
  checkTimer,
  checkEvents,
  checkInbox,
  checkVeto,
  checkSteps,
  checkTransactions,
  checkCompensations,
];
const FLOW_CHECKS = [checkLimits, checkRate, checkTicks, checkDebounce];

const childIdsOf = (plan: Plan | undefined) => (plan?.kind === "family" ? [`${plan.runId}/a`, `${plan.runId}/b`] : []);

export function check(evidence: Evidence): Violation[] {
  const { plans, runs, notes, postings, bounds } = evidence;
  const stored = new Map(runs.map((run) => [run.runId, run]));
  const notesByRun = Map.groupBy(notes, (note) => ("runId" in note ? note.runId : undefined));
  const postingsByRun = Map.groupBy(postings, ({ run }) => run.replace(/\/paid$/, ""));
  const expected = new Map<string, Plan | undefined>(
    plans.filter(({ kind }) => kind !== "debounced").map((plan) => [plan.runId, plan]),
  );
  for (const childId of plans.flatMap(childIdsOf)) expected.set(childId, undefined);
  for (const note of notes) if (note.type === "receipt" && note.into) expected.set(note.into, undefined);
  for (const { runId, workflow } of runs) if (workflow === "tick") expected.set(runId, undefined);

  const violations: Violation[] = [];
  for (const [runId, plan] of expected) {
    const run = stored.get(runId);
    if (!run) {
      violations.push({ rule: "run stranded", runId, detail: "it is not in the store" });
      continue;
    }
    const own = notesByRun.get(runId) ?? [];
    const facts: Case = {
      plan,
      run,
      bounds,
      children: childIdsOf(plan).flatMap((childId) => stored.get(childId) ?? []),
      effects: own.filter((note) => note.type === "effect"),
      receipts: own.filter((note) => note.type === "receipt"),
      postings: postingsByRun.get(runId) ?? [],
    };
    for (const each of CHECKS) for (const [rule, detail] of each(facts)) violations.push({ rule, runId, detail });
  }
  for (const each of FLOW_CHECKS) for (const [rule, detail] of each(evidence)) violations.push({ rule, detail });
  for (const { runId, workflow } of runs) {
    const detail = workflow === "payer" ? "it has outlasted its retention" : "nobody started it";
    if (!expected.has(runId)) violations.push({ rule: "log inconsistent", runId, detail });
  }
  for (const note of notes) {
    if (note.type === "unexpected") violations.push({ rule: "unexpected error", detail: note.detail ?? "" });
    if (note.type === "stalled") violations.push({ rule: "run stranded", detail: note.detail ?? "" });
  }
  return violations;
}
