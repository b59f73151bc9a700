import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { randomInt, randomUUID } from "node:crypto";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";
import { deliverEvent, type EventStore, executeRun, listRuns, Scheduler, startRun, waitForRun, workflow } from "dacapo";
import { IN_FLIGHT } from "../engine.ts";
import { inFlight, median, sql, timed, until } from "../measuring.ts";
import { rounded } from "../report.ts";
import { compressed } from "./compressed.ts";
import { fairness, schedules } from "./fairness.ts";
import { alarm, parked } from "./flows.ts";
import { populate } from "./population.ts";
import { search } from "./search.ts";
import { load } from "./start-up.ts";
import { streams } from "./streams.ts";
import { tenfold } from "./tenfold.ts";
import { count, pair, type Row, type Trial, withWorkers } from "./trial.ts";

/** The median of the hundred gaps that begin at the 100th stamp, and of the last hundred. */
function earlyAndLate(stamps: readonly number[]): string {
  const gaps = stamps.slice(1).map((stamp, n) => stamp - (stamps[n] as number));
  return pair(median(gaps.slice(Math.min(100, gaps.length >> 1)).slice(0, 100)), median(gaps.slice(-100)));
}

const history: Trial = async (store, _, size) => {
  const [steps, rounds] = [size(100_000), size(2000)];
  const stamps: number[] = [];
  const long = workflow("long", async (ctx) => {
    for (let n = 0; n < steps; n++) await ctx.step("step", () => void stamps.push(performance.now()));
  });
  assert.equal((await executeRun({ workflow: long, runId: "long", store })).status, "completed");
  const stepRow: Row = [`Step 100, and step ${count(steps)}, of one run`, earlyAndLate(stamps.splice(0))];

  const chat = workflow("chat", async (ctx) => {
    for (let round = 0; round < rounds; round++) {
      await ctx.waitForEvent("message");
      await ctx.step("reply", () => void stamps.push(performance.now()));
    }
  });
  // Each message is sent only once the run has parked.
  const onComplete = (runId: string, { status }: { status: string }) =>
    status === "waiting" && deliverEvent(store, runId, "message");
  const scheduler = new Scheduler({ workflows: [chat], store, onComplete }).start();
  await startRun({ workflow: chat, runId: "chat", store });
  await waitForRun(store, "chat", { timeout: "10m" }).finally(() => scheduler.stop());
  assert.equal(stamps.length, rounds);
  return [stepRow, [`Round 100, and round ${count(rounds)}, of wait-then-step on a scheduler`, earlyAndLate(stamps)]];
};

async function probe(store: EventStore, runs: number, samples: number) {
  const times = { deliver: [] as number[], claim: [] as number[], list: [] as number[] };
  for (let n = 0; n < samples; n++) {
    const [runId, token] = [`parked-${randomInt(1, runs)}`, randomUUID()];
    times.deliver.push(await timed(() => deliverEvent(store, runId, "other")));
    const request = { workflows: [parked.name], limit: 10, token, owner: "probe", leaseMs: 60_000 };
    let position = 0;
    times.claim.push(
      await timed(async () => (position = (await store.claimDue(request)).claimed[0]?.row.logLength ?? 0)),
    );
    const park = {
      runId,
      token,
      position,
      count: 0,
      text: "",
      patch: { status: "waiting" as const },
      release: { dueAt: null },
    };
    assert.equal((await store.commit(park)).outcome, "committed");
    times.list.push(await timed(async () => assert.ok((await listRuns(store, { status: "waiting" })).runs.length > 0)));
  }
  return { deliver: median(times.deliver), claim: median(times.claim), list: median(times.list) };
}

const population: Trial = async (store, url, size) => {
  const [few, many] = [Math.max(10, size(1000)), size(1_000_000)];
  await populate(url, store, 0, 0, few);
  await probe(store, few, size(300));
  const small = await probe(store, few, size(300));
  await populate(url, store, 0, few, many);
  const large = await probe(store, many, size(300));
  const residentMb = await withWorkers(url, 1, async (worker) => {
    await worker.ask("start");
    await sleep(size(10_000));
    return worker.ask<number>("residentMb");
  });
  const among = `among ${count(few)}, and ${count(many)}, parked runs`;
  return [
    [`A claim ${among}`, pair(small.claim, large.claim)],
    [`A delivery ${among}`, pair(small.deliver, large.deliver)],
    [`A listing's first page ${among}`, pair(small.list, large.list)],
    [`An idle worker's resident memory beside ${count(many)} parked runs`, `${rounded(residentMb)} MB`],
  ];
};

/** Longer than a scheduler keeps parked runs warm. */
const COOL_DOWN_MS = 27_000;

const heap: Trial = (store, url, size) =>
  withWorkers(url, 1, async (worker) => {
    let started = 0;
    const park = async (runs: number) => {
      await inFlight(runs, IN_FLIGHT, () => startRun({ workflow: parked, runId: `r${started++}`, store, input: 3 }));
      await until(async () => (await store.count({})).waiting === started, 200);
    };
    const cooled = () => sleep(size(COOL_DOWN_MS)).then(() => worker.ask<number>("heapMb"));
    await worker.ask("start");
    await park(size(2000));
    const before = await cooled();
    await park(size(10_000));
    const heaps = [before, await worker.ask<number>("heapMb"), await cooled()];
    const what = `A worker's heap before parking ${count(size(10_000))} runs, just after, and half a minute later`;
    return [[what, heaps.map((mb) => `${rounded(mb)} MB`).join(", ")]];
  });

const timers: Trial = async (store, url, size) => {
  const [runs, second] = [size(100_000), Date.now() - 1000];
  // By this clock the second is still to come, so each run parks with a timer that is due once the workers start.
  const clock = { now: () => second - 60_000 };
  await inFlight(runs, IN_FLIGHT, (n) =>
    executeRun({ workflow: alarm, runId: `t${n}`, store, input: second + (n % 1000), clock }),
  );
  assert.deepEqual(await store.count({}), { sleeping: runs });
  await sql(url, "analyze");
  return withWorkers(url, 3, async (...workers) => {
    const firedBy = () => Promise.all(workers.map((worker) => worker.ask<string[]>("fired")));
    await firedBy();
    const ms = await timed(async () => {
      await Promise.all(workers.map((worker) => worker.ask("start")));
      await until(
        async () => (await listRuns(store, { status: ["sleeping", "running"], limit: 1 })).runs.length === 0,
        200,
      );
    });
    const fired = (await firedBy()).flat();
    assert.deepEqual([fired.length, new Set(fired).size, await store.count({})], [runs, runs, { completed: runs }]);
    return [[`${count(runs)} timers due in one second, each fired once, by 3 workers`, `${rounded(ms / 1000)} s`]];
  });
};

const check: Trial = async (store, url, size) => {
  const runs = size(100_000);
  await populate(url, store, 10, 0, runs);
  const command = join(import.meta.dirname, "../../../dist/cli/bin.js");
  const tellPeak = 'data:text/javascript,process.on("exit", () => console.error(process.resourceUsage().maxRSS))';
  const args = ["check", "--json", "--store", url, "--workflows", join(import.meta.dirname, "flows.ts")];
  const began = performance.now();
  const { stdout, stderr } = await promisify(execFile)(process.execPath, ["--import", tellPeak, command, ...args]);
  const seconds = (performance.now() - began) / 1000;
  const { ok, checked } = JSON.parse(stdout) as { ok: boolean; checked: number };
  assert.deepEqual([ok, checked], [true, runs]);
  const peakMb = Number(stderr.trim().split("\n").at(-1)) / 1024;
  const figure = `${rounded(seconds)} s, ${rounded(peakMb)} MB at peak`;
  return [[`\`dacapo check\` of ${count(runs)} waiting runs of 10 steps`, figure]];
};

export const TRIALS: Readonly<Record<string, Trial>> = {
  history,
  population,
  heap,
  timers,
  check,
  tenfold,
  fairness,
  schedules,
  search,
  streams,
  compressed,
  load,
};
