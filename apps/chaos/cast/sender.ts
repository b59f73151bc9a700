import { setTimeout as sleep } from "node:timers/promises";
import {
  cancelRun,
  deliverEvent,
  executeRun,
  getRun,
  Scheduler,
  startRun,
  type WorkflowDefinition,
  WorkflowError,
} from "dacapo";
import { type Receipt, readNotes } from "../evidence.ts";
import { BULK, GROUPS, type Input, type Plan, plansFor, STARTS } from "../plan.ts";
import { randomFor } from "../random.ts";
import { brief, isUnavailable, note, noteError, store } from "./role.ts";
import { workflows } from "./workflows.ts";

const PLANS_AT_ONCE = 100;
const RETRY_MS = 100;

/** What this sender had been answered before it was last killed. */
const answered = new Set(
  readNotes(brief.evidence, `${brief.name}.`).flatMap((old) =>
    old.type === "receipt" ? `${old.runId} ${old.subject}` : [],
  ),
);

type Answer = Pick<Receipt, "answer" | "into">;

/** Sends until the answer is definite, as a careful client would. */
async function send(runId: string, subject: string, call: () => Promise<Answer | Answer["answer"]>): Promise<void> {
  while (!answered.has(`${runId} ${subject}`)) {
    try {
      const answer = await call();
      return note({ type: "receipt", runId, subject, ...(typeof answer === "string" ? { answer } : answer) });
    } catch (error) {
      const isRefusal = error instanceof WorkflowError && [409, 413].includes(error.problem.status);
      if (isRefusal) return note({ type: "receipt", runId, subject, answer: "refused" });
      if (isUnavailable(error)) note({ type: "unavailable", detail: String(error).slice(0, 200) });
      noteError(error);
      await sleep(RETRY_MS);
    }
  }
}

/** The run's open wait, or undefined once it has ended. */
async function waitOf(runId: string): Promise<string | undefined> {
  for (; ; await sleep(RETRY_MS)) {
    const run = await getRun(store, runId);
    if (run?.waits[0] || run?.finishedAt) return run.waits[0]?.id;
  }
}

async function startDebounced({ runId: plan, pauseMs }: Plan): Promise<void> {
  for (let n = 0; n < STARTS; n++) {
    const run = { workflow: workflows.debounced, runId: `${plan}~${n}`, input: { plan, n }, store };
    await send(plan, `start ${n}`, async () => ({ answer: "accepted", into: (await startRun(run)).runId }));
    await sleep(pauseMs);
  }
}

async function carryOut({ runId, kind, events, pauseMs, repeats, executes }: Plan): Promise<void> {
  const run = {
    workflow: workflows[kind] as WorkflowDefinition<Input>,
    runId,
    store,
    // The first group is the largest.
    input: {
      events: events.length,
      group: `tenant ${randomFor(brief.seed, `group ${runId}`).between(0, GROUPS) % GROUPS}`,
    },
  };
  await send(runId, "start", async () =>
    (await startRun({ ...run, key: `key ${runId}` })).created ? "accepted" : "duplicate",
  );
  if (executes) await executeRun({ ...run, create: false, leaseMs: brief.leaseMs }).catch(noteError);
  for (const id of events) {
    await sleep(pauseMs);
    const deliver = () =>
      send(runId, id, async () => {
        const wait = kind === "veto" ? await waitOf(runId) : undefined;
        return (await deliverEvent(store, runId, "item", id, { id, wait })).status;
      });
    await Promise.all(repeats ? [deliver(), deliver()] : [deliver()]);
  }
  for (let n = 0; kind === "hoard" && n < BULK.sent; n++) {
    const id = `${runId}#${n}`;
    await send(
      runId,
      id,
      async () => (await deliverEvent(store, runId, "bulk", "x".repeat(brief.bulkChars), { id })).status,
    );
  }
  if (kind === "cancelled" || kind === "hoard") {
    await sleep(pauseMs);
    await send(runId, "cancel", () => cancelRun(store, runId, "as planned").then(() => "accepted"));
  }
}

const { index = 0, of = 1, fromMs = 0, forMs = 0 } = brief.share ?? {};
const remaining = plansFor(brief)
  .map((plan, position) => ({ plan, position }))
  .filter(({ plan, position }) => Math.floor(position / 7) % of === index && !answered.has(`${plan.runId} done`))
  .values();

async function lane(): Promise<void> {
  for (const { plan, position } of remaining) {
    await sleep(Math.max(0, fromMs + (forMs * position) / brief.workflows - Date.now()));
    await (plan.kind === "debounced" ? startDebounced(plan) : carryOut(plan));
    note({ type: "receipt", runId: plan.runId, subject: "done", answer: "accepted" });
  }
}

// A scheduler in the sender's process claims runs with the writes that start and wake them.
const eager =
  store.features?.eagerClaims &&
  new Scheduler({
    workflows: [workflows.order, workflows.deadline, workflows.veto],
    store,
    owner: brief.name,
    leaseMs: brief.leaseMs,
    onError: (_, error) => noteError(error),
  }).start();
await Promise.all(Array.from({ length: PLANS_AT_ONCE }, lane));
await eager?.stop();
await store.close();
process.exit(0);
