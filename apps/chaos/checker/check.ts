import type { Note } from "../evidence.ts";
import type { Plan } from "../plan.ts";
import { checkEvents } from "./events.ts";
import type { Case, Posting, Rule, StoredRun } from "./facts.ts";
import { checkLog, checkOutcome } from "./outcomes.ts";
import { checkCompensations, checkSteps, checkTransactions } from "./steps.ts";

export interface Evidence {
  readonly plans: readonly Plan[];
  readonly runs: readonly StoredRun[];
  readonly notes: readonly Note[];
  readonly postings: readonly Posting[];
}

export interface Violation {
  readonly rule: Rule;
  readonly runId?: string;
  readonly detail: string;
}

const CHECKS = [checkOutcome, checkLog, checkEvents, checkSteps, checkTransactions, checkCompensations];

const childIdsOf = (plan: Plan | undefined) => (plan?.kind === "family" ? [`${plan.runId}/a`, `${plan.runId}/b`] : []);

export function check({ plans, runs, notes, postings }: Evidence): Violation[] {
  const stored = new Map(runs.map((run) => [run.runId, run]));
  const notesByRun = Map.groupBy(notes, (note) => ("runId" in note ? note.runId : undefined));
  const postingsByRun = Map.groupBy(postings, ({ run }) => run);
  const expected = new Map<string, Plan | undefined>(plans.map((plan) => [plan.runId, plan]));
  for (const childId of plans.flatMap(childIdsOf)) expected.set(childId, undefined);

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
      children: childIdsOf(plan).flatMap((childId) => stored.get(childId) ?? []),
      effects: own.filter((note) => note.type === "effect"),
      receipts: own.filter((note) => note.type === "receipt"),
      postings: postingsByRun.get(runId) ?? [],
    };
    for (const each of CHECKS) for (const [rule, detail] of each(facts)) violations.push({ rule, runId, detail });
  }
  for (const { runId } of runs) {
    if (!expected.has(runId)) violations.push({ rule: "log inconsistent", runId, detail: "nobody started it" });
  }
  for (const note of notes) {
    if (note.type === "unexpected") violations.push({ rule: "unexpected error", detail: note.detail ?? "" });
  }
  return violations;
}
