import { consumedBy } from "./events.ts";
import { type Case, type Event, finalOf, type Findings, ofType } from "./facts.ts";

/** The name that a step or a compensation goes by in the effects. Names are unique within a run. */
const stepOf = ({ type, name }: Event) => (type.startsWith("compensation") ? `undo ${name}` : String(name));

/** A body may run again only under a claim that was made before its attempt was recorded, and once under each. */
export function* checkSteps({ run, effects }: Case): Findings {
  const records = run.log.filter(({ type }) => /^(step|compensation)-(completed|failed)$/.test(type));
  const transactions = new Set(
    ofType(run.log, "step-started").flatMap((each) => (each.data.transaction ? each.name : [])),
  );
  for (const [step, ends] of Map.groupBy(records, stepOf)) {
    const finals = ends.filter(({ data }) => data.retryAt === undefined);
    if (finals.length > 1) yield ["recorded step run again", `"${step}" is recorded ${finals.length} times`];
    const ran = effects.filter((effect) => effect.step === step);
    for (const { type, data } of transactions.has(step) ? [] : ends) {
      const isCause = type === "step-completed" ? ran.some((each) => each.execution === data.result) : ran.length > 0;
      if (!isCause) yield ["log inconsistent", `"${step}" is recorded with an outcome that no body gave`];
    }
  }

  const recorded = new Set([
    ...ofType(run.log, "step-completed").map(({ data }) => data.result),
    ...consumedBy(run).map((event) => event?.data.payload),
  ]);
  const started = new Set(run.log.filter(({ type }) => /^(step|compensation)-started$/.test(type)).map(stepOf));
  for (const [step, ran] of Map.groupBy(effects, (effect) => effect.step)) {
    if (!started.has(step)) yield ["log inconsistent", `"${step}" ran, and the log does not show it starting`];
    if (new Set(ran.map((each) => each.idempotencyKey)).size > 1) {
      yield ["log inconsistent", `"${step}" ran under several idempotency keys`];
    }
    if (new Set(ran.map(({ claim, attempt }) => `${claim.token} ${attempt}`)).size < ran.length) {
      yield ["recorded step run again", `"${step}" ran twice under one claim`];
    }
    for (const { attempt, claim, seen } of ran) {
      const covers = ({ data }: Event) => data.retryAt === undefined || Number(data.attempt) >= attempt;
      const record = records.find((event) => stepOf(event) === step && covers(event));
      if (record && record.seq < claim.logLength) {
        yield ["recorded step run again", `"${step}" was recorded at ${record.seq}, and ran under a later claim`];
      }
      const unrecorded = seen.find((value) => !recorded.has(value));
      if (unrecorded)
        yield ["recorded step run again", `"${step}" acted on ${unrecorded}, which the log does not have`];
    }
  }
}

export function* checkTransactions({ plan, run, postings, bounds }: Case): Findings {
  const isPosted = ofType(run.log, "step-started").some(({ data }) => data.transaction);
  const recorded = isPosted ? ofType(run.log, "step-completed").filter(({ name }) => name === "post") : [];
  // The log of a fleeting run's child is gone, and its parent has returned what it said.
  const logged =
    plan?.kind === "fleeting" && bounds.hasSql ? [finalOf(run)?.data.output] : recorded.map(({ data }) => data.result);
  const applied = postings.map(({ execution }) => execution);
  if (applied.length > 1 || JSON.stringify(logged) !== JSON.stringify(applied)) {
    yield ["transaction not applied once", `the log has [${logged.join()}] and the table has [${applied.join()}]`];
  }
}

/** A run that did not complete undoes every reservation that it started, last first. */
export function* checkCompensations({ run }: Case): Findings {
  const final = finalOf(run);
  if (!final) return;
  const reserved = ofType(run.log, "step-started").flatMap(({ name }) => (name?.startsWith("reserve") ? name : []));
  const owed = final.type === "run-completed" ? [] : reserved.toReversed();
  const undone = ofType(run.log, "compensation-completed").map(({ name }) => name);
  if (undone.join() !== owed.join()) yield ["wrong outcome", `it undid [${undone.join()}] and owed [${owed.join()}]`];
}
