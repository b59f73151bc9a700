import type { Kind } from "../plan.ts";
import { consumedBy } from "./events.ts";
import { type Case, finalOf, type Findings, ofType } from "./facts.ts";

const ENDINGS: Partial<Record<Kind, string>> = {
  saga: "failed",
  cancelled: "cancelled",
  hoard: "cancelled",
  hung: "failed",
  careless: "blocked",
  poison: "blocked",
};
const CAUSES: Partial<Record<Kind, string>> = { saga: "Declined, as planned", hung: "workflow-timeout" };

function expectedOutput({ plan, run, children }: Case): unknown {
  if (!plan) return ofType(run.log, "step-completed")[0]?.data.result;
  if (plan.kind === "family") return [0, 1].map((index) => children[index] && finalOf(children[index])?.data.output);
  // It is checked against the table.
  if (plan.kind === "fleeting") return finalOf(run)?.data.output;
  return plan.kind === "deadline" || plan.kind === "veto"
    ? consumedBy(run).map((event) => event?.data.payload)
    : plan.events;
}

export function* checkOutcome(facts: Case): Findings {
  const { plan, run } = facts;
  const expected = (plan && ENDINGS[plan.kind]) ?? "completed";
  const final = finalOf(run);
  if (expected === "blocked") {
    if (run.status !== expected) yield ["run stranded", `it cannot be run, and is ${run.status}, not blocked`];
    return;
  }
  if (!final || run.pending) return yield ["run stranded", `it is ${run.status}${final ? ", and still due" : ""}`];
  if (final.type !== `run-${expected}` || run.status !== expected) {
    return yield ["wrong outcome", `it is ${run.status} with ${final.type}: ${JSON.stringify(final.data)}`];
  }
  if (expected === "failed" && !JSON.stringify(final.data).includes(String(plan && CAUSES[plan.kind]))) {
    yield ["wrong outcome", `it failed for another reason than the planned one: ${JSON.stringify(final.data)}`];
  }
  const [output, wanted] = [JSON.stringify(final.data.output), JSON.stringify(expectedOutput(facts))];
  if (expected === "completed" && output !== wanted) yield ["wrong outcome", `it returned ${output}, not ${wanted}`];
}

export function* checkLog({ run, receipts }: Case): Findings {
  const misplaced = run.log.findIndex(({ seq }, position) => seq !== position);
  if (misplaced !== -1) yield ["log inconsistent", `seq ${run.log[misplaced]?.seq} stands at ${misplaced}`];
  const final = finalOf(run);
  if (final && final !== run.log.at(-1)) yield ["log inconsistent", "the log goes on after its final event"];
  if (receipts.filter(({ subject, answer }) => subject === "start" && answer === "accepted").length > 1) {
    yield ["log inconsistent", "it was created twice"];
  }
  const until = ofType(run.log, "sleep-started")[0]?.data.until;
  const woke = ofType(run.log, "sleep-ended")[0]?.at;
  if (woke !== undefined && woke < String(until))
    yield ["wrong outcome", `it woke at ${woke}, before ${String(until)}`];
}

/** By the true clock, whatever the clocks of the workers that set the timer and that fired it. */
export function* checkTimer({ run, effects }: Case): Findings {
  const timer = run.workflow === "child" ? ofType(run.log, "sleep-started")[0]?.data : undefined;
  if (!timer) return;
  const due = Math.max(Date.parse(String(timer.until)), run.createdAt + Number(timer.ms));
  // A store may round its time up.
  for (const { at } of effects)
    if (at + 1 < due) yield ["wrong outcome", `it went on ${due - at} ms before its sleep was over`];
}
