import { describe, expect, it } from "vitest";
import { inboxIdOf } from "../../core/ids.ts";
import { type ExternalEvent, type FinalEvent, isExternal } from "../../core/log/events.ts";
import { wrapEveryScope } from "../../core/machine/scopes.ts";
import {
  type Compensation,
  type EventStore,
  executeRun,
  getHistory,
  retryRun,
  type StepContext,
  type StepOptions,
  type WorkflowContext,
  type WorkflowDefinition,
  type WorkflowEvent,
  workflow,
} from "../../dacapo/index.ts";
import { toNewRun } from "../../transfer/import.ts";
import { SqliteEventStore } from "../../stores/sqlite/index.ts";
import { readFile } from "../repository.ts";
import { drive, manualClock, type Stimulus } from "./drive.ts";
import { checksumLine, derivedIn, goldenFiles, goldenNames, loadProgram, readGolden } from "./golden.ts";

it("has every golden file as it was released", () => {
  const sealed = readFile("spec/golden/SHA256SUMS").trimEnd().split("\n");
  expect(goldenFiles().map(checksumLine).sort()).toEqual(sealed.sort());
});

/** The same program, which lists each body that it runs as "idempotency key, attempt". */
function observed({ name, run, options }: WorkflowDefinition<unknown>, attempts: string[]) {
  const note = (step: StepContext) => attempts.push(`${step.idempotencyKey}, ${step.attempt}`);
  const noted =
    (undo: Compensation<unknown>): Compensation<unknown> =>
    (result, step) => (note(step), undo(result, step));
  const watch = (ctx: WorkflowContext) => (name: string, body: (step: StepContext) => unknown, given?: StepOptions) => {
    const undo = given?.compensate;
    const compensate = typeof undo === "function" ? noted(undo) : undo && { ...undo, run: noted(undo.run) };
    return ctx.step(name, (step) => (note(step), body(step)), { ...given, compensate });
  };
  const watched = (ctx: WorkflowContext) => wrapEveryScope(ctx, (each) => ({ ...each, step: watch(each) as never }));
  return workflow(name, (ctx, input) => run(watched(ctx), input as never), options);
}

/** Each attempt at a step or a compensation whose end is recorded at `from` or later. Transactions have no key. */
function attemptsEnded(cursor: readonly WorkflowEvent[], from: number): string[] {
  const transactions = cursor.flatMap((e) => (e.type === "step-started" && e.data.transaction ? [e.name] : []));
  return cursor.slice(from).flatMap((event) => {
    const kind = /^(step|compensation)-(completed|failed)$/.exec(event.type)?.[1];
    const { name, data } = event as { name: string; data: { n: number; attempt?: number; kept?: number } };
    if (kind === undefined || data.kept !== undefined || transactions.includes(name)) return [];
    const derived = derivedIn(cursor.slice(0, event.seq));
    const key = derived.findLast((each) => each.kind === kind && each.name === name && each.n === data.n);
    return [`${key?.uuid}, ${data.attempt ?? 1}`];
  });
}

function arrive(store: EventStore, runId: string, event: ExternalEvent): Promise<unknown> {
  if (event.type === "retry-requested") return retryRun(store, runId);
  const { seq, at, ...body } = event;
  return store.append({
    runId,
    id: inboxIdOf(event),
    body: JSON.stringify(body),
    evenIfClosed: event.type === "child-finished",
  });
}

describe.each(goldenNames())("the golden log %s", (name) => {
  const { runId, events, outcome, exactFrom, derived } = readGolden(name);
  const cursor = events.filter((event) => !isExternal(event));
  const inbox = events.filter(isExternal);
  const error = outcome.error && { ...outcome.error, detail: expect.any(String) };

  /** Restores the run as it stood after `length` cursor events, and lets the rest of its inbox arrive on time. */
  async function resume(length: number) {
    const clock = manualClock(Date.parse(cursor[length - 1]?.at ?? ""));
    const store = new SqliteEventStore(":memory:", { clock });
    const arrived = inbox.filter(({ at }) => Date.parse(at) <= clock.ms);
    await store.create(await toNewRun({ runId, events: [...cursor.slice(0, length), ...arrived], where: name }));

    const attempts: string[] = [];
    const workflow = observed((await loadProgram(name)).default(clock), attempts);
    const stimuli = inbox
      .slice(arrived.length)
      .map((event): Stimulus => [Date.parse(event.at), () => arrive(store, runId, event)]);
    const reached = await drive(clock, stimuli, () => executeRun({ workflow, runId, store, create: false }));
    const history = await getHistory(store, runId, { generations: "all" });
    await store.close();
    return { reached, attempts, history };
  }

  it("reaches its outcome from every prefix, and repeats no attempt that the prefix records", async () => {
    for (let length = 1; length <= cursor.length; length++) {
      // A generation's end and the next one's start share a commit.
      if (cursor[length - 1]?.type === "run-continued") continue;
      const from = `from ${length} events`;
      const { reached, attempts, history } = await resume(length);
      expect(reached.status, from).toBe(outcome.status);
      if (length >= exactFrom) expect(reached, from).toEqual({ ...outcome, error });

      const unrecorded = attemptsEnded(cursor, length);
      for (const attempt of attempts) {
        expect(unrecorded, from).toContain(attempt);
        unrecorded.splice(unrecorded.indexOf(attempt), 1);
      }
      const { unconsumed } = (cursor.at(-1) as FinalEvent).data;
      expect(history.findLast((event) => !isExternal(event))?.data, from).toMatchObject({ unconsumed });
    }
  });

  it("pins the idempotency keys and child ids that a run with its nonce is given", async () => {
    expect(derivedIn(events)).toEqual(derived);
    const { attempts, history } = await resume(1);
    const written = history.filter((event) => !isExternal(event));
    expect(attempts.toSorted()).toEqual(attemptsEnded(written, 0).sort());
    expect(derived).toEqual(expect.arrayContaining(derivedIn(written)));

    const childIds = (log: readonly WorkflowEvent[]) =>
      log.flatMap((event) => (event.type === "child-started" ? [event.data.runId] : []));
    expect(childIds(written)).toEqual(childIds(cursor));
  });
});
