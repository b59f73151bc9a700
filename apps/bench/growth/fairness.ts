import assert from "node:assert/strict";
import { randomUUID } from "node:crypto";
import { type EventStore, listSchedules, Scheduler, setSchedule, startRun, workflow } from "dacapo";
import { IN_FLIGHT } from "../engine.ts";
import { inFlight, median, timed } from "../measuring.ts";
import { rounded } from "../report.ts";
import { copyRun } from "./population.ts";
import { count, pair, type Trial } from "./trial.ts";

const concurrency = { perGroup: 1 };

function tenantsOf(store: EventStore, name: string, isPlain = false) {
  const definition = workflow(
    name,
    async (_, __: string) => {},
    isPlain ? {} : { group: (tenant) => tenant, concurrency },
  );
  const token = randomUUID();
  const inTurns = { concurrency: new Map(isPlain ? [] : [[name, concurrency]]) };
  return {
    start: (tenant: string, runId: string = randomUUID()) =>
      startRun({ workflow: definition, runId, store, input: tenant }),
    async claim(limit: number) {
      const { claimed } = await store.claimDue({
        workflows: [name],
        limit,
        token,
        owner: "probe",
        leaseMs: 3_600_000,
        inTurns,
      });
      return claimed.map(({ row }) => row);
    },
    release: ({ runId, logLength: position }: { runId: string; logLength: number }, dueAt: "now" | null) =>
      store.commit({ runId, token, position, count: 0, text: "", release: { dueAt } }),
  };
}

export const fairness: Trial = async (store, url, size) => {
  const [few, many, groups] = [Math.max(10, size(1000)), size(1_000_000), Math.max(10, size(100_000))];
  const medianOf = async (sample: () => Promise<number>) => {
    const times = [];
    for (let n = 0; n < 2 * size(300); n++) times.push(await sample());
    return median(times.slice(size(300)));
  };

  const crowded = tenantsOf(store, "crowded");
  await crowded.start("big", "big-0");
  await copyRun(url, "big-0", ["big-", 1, few]);
  await crowded.claim(1);
  const newcomer = async () => {
    await crowded.start("small");
    let rows: Awaited<ReturnType<typeof crowded.claim>> = [];
    const ms = await timed(async () => (rows = await crowded.claim(10)));
    assert.deepEqual(
      rows.map(({ group }) => group),
      ["small"],
    );
    await Promise.all(rows.map((row) => crowded.release(row, null)));
    return ms;
  };
  const besideFew = await medianOf(newcomer);
  await copyRun(url, "big-1", ["big-", few, many]);
  const besideMany = await medianOf(newcomer);

  const spread = tenantsOf(store, "spread");
  await spread.start("g0", "spread-0");
  await copyRun(url, "spread-0", ["spread-", 1, few], { run_group: `'g' || n % ${Math.min(few, groups)}` });
  const next = async () => {
    let rows: Awaited<ReturnType<typeof spread.claim>> = [];
    const ms = await timed(async () => (rows = await spread.claim(10)));
    assert.equal(new Set(rows.map(({ group }) => group)).size, 10);
    await Promise.all(rows.map((row) => spread.release(row, "now")));
    return ms;
  };
  const overFew = await medianOf(next);
  await copyRun(url, "spread-0", ["spread-", few, many], { run_group: `'g' || n % ${groups}` });
  const overMany = await medianOf(next);

  await spread.start("newcomer");
  const ahead: (string | undefined)[] = [];
  while (!ahead.includes("newcomer")) {
    const rows = await spread.claim(500);
    for (const { group } of rows) ahead.push(group);
    await Promise.all(rows.map((row) => spread.release(row, null)));
  }
  ahead.length = ahead.indexOf("newcomer");
  assert.equal(new Set(ahead).size, ahead.length, "no group has two turns before the newcomer's");

  const plain = tenantsOf(store, "plain", true);
  await plain.start("", "plain-0");
  const nextPlain = async () => {
    let rows: Awaited<ReturnType<typeof plain.claim>> = [];
    const ms = await timed(async () => (rows = await plain.claim(10)));
    assert.equal(rows.length, 10);
    await Promise.all(rows.map((row) => plain.release(row, "now")));
    return ms;
  };
  await copyRun(url, "plain-0", ["plain-", 1, few]);
  const plainOfFew = await medianOf(nextPlain);
  await copyRun(url, "plain-0", ["plain-", few, many]);
  const plainOfMany = await medianOf(nextPlain);

  const sizes = `${count(few)}, and ${count(many)}, runs due`;
  return [
    [`A newcomer's claim beside ${sizes} in one full group`, pair(besideFew, besideMany)],
    [`A claim of 10 among ${sizes}, at last over ${count(groups)} groups`, pair(overFew, overMany)],
    [`A claim of 10 among ${sizes} with no group`, pair(plainOfFew, plainOfMany)],
    [`Claims before a newcomer's, among ${count(groups)} busy groups`, `${count(ahead.length)}, no two from one group`],
  ];
};

export const schedules: Trial = async (store, _, size) => {
  const report = workflow("report", async () => {});
  const customers = size(100_000);
  const set = (n: number) =>
    setSchedule(store, `customer-${n}`, { workflow: report, cron: "0 9 1 1 *", timezone: "Europe/Paris" });
  const setMs = await timed(async () => {
    await inFlight(customers, IN_FLIGHT, set);
    await new Scheduler({ workflows: [report], store, concurrency: IN_FLIGHT }).tick();
  });
  let listed = 0;
  const listMs = await timed(async () => (listed = (await listSchedules(store)).schedules.length));
  assert.equal(listed, Math.min(customers, 100));
  return [
    [
      `Setting ${count(customers)} schedules, and listing their first page`,
      `${rounded(setMs / 1000)} s, ${rounded(listMs)} ms`,
    ],
  ];
};
