import { expect, it } from "vitest";
import { type Blockage, noteText } from "../../core/row/note.ts";
import { MemoryEventStore, startRun, workflow } from "../../dacapo/index.ts";
import { BlockedRuns } from "./blocked-runs.ts";

it("tries all but deadly runs at the start, and later only those that other code might run", async () => {
  const store = new MemoryEventStore();
  const flow = workflow("flow", async () => null);
  const block = async (runId: string, blocked: Blockage, dueAt: number | null) => {
    await startRun({ workflow: flow, runId, store });
    await store.claim({ runId, workflow: "flow", token: "old", owner: "old", leaseMs: 1000 });
    const patch = { status: "blocked" as const, note: noteText({ blocked }) };
    await store.commit({ runId, token: "old", position: 1, count: 0, text: "", patch, release: { dueAt } });
  };
  const later = Date.now() + 300_000;
  // As the first release words it.
  const unknown =
    'has an event of the unknown type "feature-required" at seq 1. Upgrade dacapo to the version that wrote it.';
  await block("too new", { reason: "unreadable", message: `The log of run "too new" ${unknown}` }, later);
  await block("damaged", { reason: "unreadable", message: "It is corrupt." }, later);
  await block("changed", { reason: "nondeterminism", message: "It differs." }, later);
  await block("cut off", { reason: "nondeterminism", message: "A foreign await." }, null);
  await block("deadly", { reason: "crashes", message: "Workers died." }, null);

  const search = new BlockedRuns(store, new Map([["flow", flow]]));
  const next = async () => (await search.next(10)).map(({ runId }) => runId).toSorted();
  expect(await next()).toEqual(["changed", "cut off", "damaged", "too new"]);
  expect(await next()).toEqual(["changed", "too new"]);
  for (const row of await search.next(10)) search.failed(row);
  expect([await next(), await next()]).toEqual([[], []]);
});
