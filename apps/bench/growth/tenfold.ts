import assert from "node:assert/strict";
import { deliverEvent, type EventStore, executeRun, workflow } from "dacapo";
import { IN_FLIGHT } from "../engine.ts";
import { inFlight, spawnChild, timed } from "../measuring.ts";
import { rounded } from "../report.ts";
import { count, type Row, type Trial } from "./trial.ts";

const EVENTS_A_GENERATION = 10;

const consumer = workflow("consumer", async (ctx, left: number) => {
  for (let n = 0; n < Math.min(left, EVENTS_A_GENERATION); n++) await ctx.waitForEvent("item");
  return left > EVENTS_A_GENERATION ? ctx.continueAsNew(left - EVENTS_A_GENERATION) : "drained";
});

async function drainBacklog(store: EventStore, runId: string, events: number): Promise<number> {
  await executeRun({ workflow: consumer, runId, store, input: events });
  await inFlight(events, IN_FLIGHT, (n) => deliverEvent(store, runId, "item", n));
  return timed(async () => assert.equal((await executeRun({ workflow: consumer, runId, store })).output, "drained"));
}

const gatherer = workflow("gatherer", async (ctx, waits: number) => {
  const answer = (n: number) => ctx.waitForEvent(`answer ${n}`).then(() => ctx.step("note", () => n));
  return (await Promise.all(Array.from({ length: waits }, (_, n) => answer(n)))).length;
});

/** Opens the waits, sends each its answer, and completes the run. */
function answerWaits(store: EventStore, runId: string, waits: number): Promise<number> {
  return timed(async () => {
    await executeRun({ workflow: gatherer, runId, store, input: waits });
    await inFlight(waits, IN_FLIGHT, (n) => deliverEvent(store, runId, `answer ${n}`));
    assert.equal((await executeRun({ workflow: gatherer, runId, store })).output, waits);
  });
}

/** The warm cache is a share of the heap, so a process with a small one outgrows it soon. */
async function readByWakes(url: string, runs: number): Promise<number> {
  const heap = ["--max-old-space-size=256", "--max-semi-space-size=16"];
  const child = spawnChild(new URL("wakes-process.ts", import.meta.url), [url], heap);
  return child.ask<number>(runs).finally(() => child.end());
}

export const tenfold: Trial = async (store, url, size) => {
  async function row(
    what: string,
    load: number,
    unit: string,
    cost: (runId: string, load: number) => Promise<number>,
  ): Promise<Row> {
    await cost(`${what} warm-up`, load);
    const [once, tenTimes] = [await cost(`${what} once`, load), await cost(`${what} ten times`, 10 * load)];
    return [
      `${count(load)}, and ${count(10 * load)}, ${what}`,
      `${rounded(once)} ${unit}, ${rounded(tenTimes)} ${unit}: ${rounded(tenTimes / once)}×`,
    ];
  }
  const [fitting, outgrowing] = [size(40), size(56)];
  const reads = [await readByWakes(url, fitting), await readByWakes(url, outgrowing)];
  return [
    await row("events drained under `continueAsNew`", size(2000), "ms", (runId, load) =>
      drainBacklog(store, runId, load),
    ),
    await row("open waits in one run, answered", size(1000), "ms", (runId, load) => answerWaits(store, runId, load)),
    [
      `Read by 20 wakes each of ${fitting} runs of 200 KB, which fit the warm cache, and of ${outgrowing}, which do not`,
      reads.map((mb) => `${rounded(mb)} MB`).join(", "),
    ],
  ];
};
