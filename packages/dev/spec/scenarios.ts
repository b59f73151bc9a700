import {
  cancelRun,
  completeSleep,
  type DeliverOptions,
  deliverEvent,
  type EventStore,
  executeRun,
  listRuns,
  retryRun,
  type WorkflowDefinition,
  workflow,
} from "../../dacapo/index.ts";
import type { Program } from "./golden.ts";
import { withdrawRetry } from "../../runtime/pass/children-retry.ts";

export interface Stage {
  readonly store: EventStore;
  readonly runId: string;
  readonly program: Program;
  readonly definition: WorkflowDefinition<unknown>;
  now(): number;
}

type Act = (stage: Stage) => Promise<unknown>;

/** What was done to a run to record its golden log. */
export interface Scenario {
  readonly input?: unknown;
  readonly key?: string;
  /** Begins the run, where the program does not. */
  readonly before?: Act;
  /** By the time since the start. */
  readonly later?: Readonly<Record<string, Act>>;
}

const send =
  (name: string, payload?: unknown, options?: DeliverOptions): Act =>
  ({ store, runId }) =>
    deliverEvent(store, runId, name, payload, options);

const append =
  (type: string, data: object): Act =>
  ({ store, runId }) =>
    store.append({ runId, id: `a:${type}`, body: JSON.stringify({ v: 2, type, data }) });

const retry: Act = ({ store, runId }) => retryRun(store, runId);

/** Makes one pass over each due child, in the order of their ids. */
const runChildren =
  (exported: string): Act =>
  async ({ store, program }) => {
    const child = program[exported] as WorkflowDefinition<unknown>;
    const { runs } = await listRuns(store, { workflow: child.name, status: ["pending", "sleeping"] });
    for (const runId of runs.map((run) => run.runId).sort()) await executeRun({ workflow: child, runId, store });
  };

async function writeAsLaterVersion({ store, runId, definition, now }: Stage): Promise<void> {
  const event = { v: 2, type: "x-annotation", ignorable: true, data: { text: "From a later version." } };
  const claim = await store.claim({ runId, workflow: definition.name, token: "later", owner: "later", leaseMs: 1 });
  if (claim.outcome !== "claimed") throw new Error(`The claim was ${claim.outcome}.`);
  const position = claim.row.logLength;
  const text = JSON.stringify([{ ...event, seq: position, at: new Date(now()).toISOString() }]);
  await store.commit({ runId, token: "later", position, count: 1, text, release: { dueAt: "now" } });
  await store.append({ runId, id: "later", body: JSON.stringify(event) });
}

const alwaysFaxes = workflow("patches", async (ctx) => {
  await ctx.step("write", () => "first");
  await ctx.step("fax", () => "first");
  await ctx.sleep("1h");
});

export const scenarios: Readonly<Record<string, Scenario>> = {
  steps: { input: { items: ["bow", "reed"] } },
  values: { input: new Date(86_400_000) },
  waits: {
    later: {
      "1m": send("note", "first", { id: "note-1", by: "ada" }),
      "2m": send("note", null),
      "3m": send("note", "never consumed"),
      "2h": send("amount", "twelve"),
      "3h": send("amount", 12),
      "4h": send("vote", "for the second wait", { wait: "vote#1" }),
      "5h": send("vote", "for any wait"),
      "1d": ({ store, runId }) => completeSleep(store, runId),
    },
  },
  concurrency: { later: { "1m": send("go"), "1h": send("ping", "pong") } },
  patches: {
    before: ({ store, runId }) => executeRun({ workflow: alwaysFaxes, runId, store }),
  },
  children: { later: { "1m": runChildren("halve") } },
  child: {
    before: ({ store, runId, definition }) => {
      const parent = workflow("parent", (ctx) => ctx.child(definition, "Ada", { runId }));
      return executeRun({ workflow: parent, runId: "parent-1", store });
    },
  },
  compensation: { later: { "2d": retry } },
  retry: { later: { "1m": send("verdict", "sound"), "2d": retry } },
  cancel: {
    later: {
      "1m": runChildren("courier"),
      "2m": ({ store, runId }) => cancelRun(store, runId, "The customer left."),
      "3m": runChildren("courier"),
    },
  },
  force: {
    later: { "1m": send("other"), "2m": ({ store, runId }) => cancelRun(store, runId, undefined, { force: true }) },
  },
  timeout: {},
  "continue-as-new": {
    input: [],
    key: "diary",
    later: {
      "1m": send("word", "one"),
      "2m": send("other"),
      "3m": send("begin", "zero"),
      "4m": send("word", "two", { wait: "word#0.2" }),
      "5m": send("word", "three"),
    },
  },
  arms: {
    later: { "1m": send("note", "early"), "2m": send("veto", null, { wait: true }), "3m": send("note", "late") },
  },
  restart: {
    later: { "2h": runChildren("slow"), "3h": retry, "181m": runChildren("slow"), "200m": runChildren("slow") },
  },
  "passed-over": {
    before: ({ store, runId, definition }) => {
      const parent = workflow("parent", (ctx) => ctx.child(definition, null, { runId }));
      return executeRun({ workflow: parent, runId: "parent-1", store });
    },
    later: {
      "1m": append("start-folded", { runId: "another-1", input: null }),
      "2m": append("successor-required", {}),
      "150s": async ({ store, runId }) => withdrawRetry(store, { runId, nonce: (await store.get(runId))?.nonce ?? "" }),
      "3m": send("go", "gone"),
    },
  },
  ignorable: { later: { "1m": writeAsLaterVersion, "2m": send("name", "Ada") } },
};
