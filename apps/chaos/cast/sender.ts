import { setTimeout as sleep } from "node:timers/promises";
import { cancelRun, deliverEvent, executeRun, startRun, type WorkflowDefinition, WorkflowError } from "dacapo";
import { type Receipt, readNotes } from "../evidence.ts";
import { type Input, type Plan, plansFor } from "../plan.ts";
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

/** Sends until the answer is definite, as a careful client would. */
async function send(runId: string, subject: string, call: () => Promise<Receipt["answer"]>): Promise<void> {
  while (!answered.has(`${runId} ${subject}`)) {
    try {
      return note({ type: "receipt", runId, subject, answer: await call() });
    } catch (error) {
      const isRefusal = error instanceof WorkflowError && error.problem.status === 409;
      if (isRefusal) return note({ type: "receipt", runId, subject, answer: "refused" });
      if (isUnavailable(error)) note({ type: "unavailable", detail: String(error).slice(0, 200) });
      noteError(error);
      await sleep(RETRY_MS);
    }
  }
}

async function carryOut({ runId, kind, events, pauseMs, repeats, executes }: Plan): Promise<void> {
  const run = {
    workflow: workflows[kind] as WorkflowDefinition<Input>,
    runId,
    store,
    input: { events: events.length },
  };
  await send(runId, "start", async () =>
    (await startRun({ ...run, key: `key ${runId}` })).created ? "accepted" : "duplicate",
  );
  if (executes) await executeRun({ ...run, create: false, leaseMs: brief.leaseMs }).catch(noteError);
  for (const id of events) {
    await sleep(pauseMs);
    const deliver = () => send(runId, id, async () => (await deliverEvent(store, runId, "item", id, { id })).status);
    await Promise.all(repeats ? [deliver(), deliver()] : [deliver()]);
  }
  if (kind === "cancelled") {
    await sleep(pauseMs);
    await send(runId, "cancel", () => cancelRun(store, runId, "as planned").then(() => "accepted"));
  }
  note({ type: "receipt", runId, subject: "done", answer: "accepted" });
}

const { index = 0, of = 1, fromMs = 0, forMs = 0 } = brief.share ?? {};
const remaining = plansFor(brief)
  .map((plan, position) => ({ plan, position }))
  .filter(({ plan, position }) => Math.floor(position / 7) % of === index && !answered.has(`${plan.runId} done`))
  .values();

async function lane(): Promise<void> {
  for (const { plan, position } of remaining) {
    await sleep(Math.max(0, fromMs + (forMs * position) / brief.workflows - Date.now()));
    await carryOut(plan);
  }
}

await Promise.all(Array.from({ length: PLANS_AT_ONCE }, lane));
await store.close();
process.exit(0);
