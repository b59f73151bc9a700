// One trial on one store. Its argument is a `Trial` and its output a `Report`, both as JSON.
import { copyFileSync, globSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { pauseSchedule } from "dacapo";
import { check, type Evidence } from "./checker/check.ts";
import type { Posting } from "./checker/facts.ts";
import { collectRuns, countFreeSlots, isQuiet } from "./collect.ts";
import { readNotes } from "./evidence.ts";
import { Actor } from "./faults/actor.ts";
import { startDatabase } from "./faults/database.ts";
import { deal, faultsFor } from "./faults/deck.ts";
import { SmallDisk } from "./faults/disk.ts";
import { inboxBytesFor, plansFor, rateFor } from "./plan.ts";
import { randomFor } from "./random.ts";
import { type Report, tally } from "./report.ts";
import { hasFeatures, hasOwnClock, hasReplicas, hasSql, openStore, query } from "./stores.ts";
import type { Trial } from "./trial.ts";

/** One for each worker. */
const SKEWS_MS = [0, -60_000, 60_000];
const SENDERS = 2;
const STILL_MS_MAX = 120_000;

process.stdin.resume().on("close", () => process.exit(1));
for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => process.exit(1));

const trial = JSON.parse(process.argv[2] ?? "") as Trial & { readonly folder: string; readonly canMount: boolean };
const { store, seed, leaseMs, fenced, folder } = trial;
const data = join(folder, "data");
mkdirSync(data);
// Replicas keep their data elsewhere, and have faults of their own.
const disk = trial.canMount && !hasReplicas(store) ? new SmallDisk(data) : undefined;
const database = await startDatabase(store, data, randomFor(seed, "nodes"));
const witness = await openStore(store, database.witness ?? database.direct);
await witness.count({});

const fromMs = Date.now();
const deadline = fromMs + trial.limitMs;
const brief = { ...trial, address: database.address, evidence: folder };
const workers = SKEWS_MS.map(
  (skewMs, n) =>
    new Actor("worker", { ...brief, name: `worker-${n}`, hasOldCode: n === 0, ...(hasOwnClock(store) && { skewMs }) }),
);
const senders = Array.from({ length: SENDERS }, (_, index) => {
  const share = { index, of: SENDERS, fromMs, forMs: trial.sendingMs };
  return new Actor("sender", { ...brief, name: `sender-${index}`, share });
});
const cast = [...workers, ...senders];
const allSent = () => senders.every((sender) => sender.done);

async function waitUntil(condition: () => Promise<boolean>, until: number): Promise<void> {
  while (Date.now() < until && !(await condition().catch(() => false))) await sleep(100);
}

// Faults that came before the first step would find nothing to break.
await waitUntil(async () => readNotes(folder, "worker").length > 0, deadline);
const random = randomFor(seed, "faults");
const faults = faultsFor({ workers, senders, database, disk, leaseMs }, randomFor(seed, "targets"));
const stormEnd = Date.now() + trial.stormMs;
const isOver = (decks: number) => decks > 0 && (allSent() || Date.now() > stormEnd);
// Without the fence, the stuck runs are fault enough.
const counts = fenced ? await deal(faults, random, trial.gapMs, isOver) : {};

/** Whether no step has begun for this long. */
function stillness(ms: number): () => boolean {
  let last = { effects: -1, at: 0, lookedAt: 0 };
  return () => {
    if (Date.now() - last.lookedAt < ms / 4) return false;
    const effects = readNotes(folder, "worker").filter(({ type }) => type === "effect").length;
    last = { effects, at: effects === last.effects ? last.at : Date.now(), lookedAt: Date.now() };
    return Date.now() - last.at >= ms;
  };
}

// Without the fence some runs are ruined for good, and there is no point in waiting long for them.
const hasStalled = stillness(fenced ? STILL_MS_MAX : 3 * leaseMs);
const hasStaleWrite = () =>
  readNotes(folder).some((note) => note.type === "fenced" && note.detail?.startsWith("stuck") === true);
const hasEnded = async () => (fenced ? hasStalled() || isQuiet(witness.readOnly()) : hasStaleWrite() && hasStalled());
await waitUntil(async () => allSent(), deadline);
const hasTicked = async () => (await witness.list({ workflow: "tick", limit: 3 })).length === 3;
if (fenced)
  await waitUntil(async () => (await hasTicked()) && pauseSchedule(witness, "tick").then(() => true), deadline);
await waitUntil(hasEnded, deadline);
const seconds = Math.round((Date.now() - fromMs) / 1000);
await Promise.all(cast.map((actor) => actor.dismiss()));

for (const log of globSync("*/log", { cwd: data })) copyFileSync(join(data, log), join(folder, "database.log"));

const crashes = cast.flatMap((actor) => actor.crashes.map((detail) => ({ type: "unexpected" as const, detail })));
const evidence: Evidence = {
  plans: plansFor(trial),
  bounds: {
    inboxBytes: inboxBytesFor(trial),
    rate: rateFor(trial),
    hasSchedule: fenced,
    hasSql: hasSql(store),
    endsLeasesOfTheDead: store === "sqlite",
  },
  thaws: workers.flatMap((worker) => worker.thaws),
  runs: await collectRuns(witness.readOnly()),
  notes: [...readNotes(folder), ...crashes],
  postings: hasSql(store) ? ((await query(store, database.direct, "select * from postings")) as Posting[]) : [],
  freeSlots: hasFeatures(store) ? await countFreeSlots(witness) : undefined,
};
await witness.close();
await database.stop();
disk?.unmount();

writeFileSync(join(folder, "evidence.json"), JSON.stringify(evidence));
const lost = fenced ? database.proxy?.answersLost : undefined;
if (lost) counts["answers lost"] = lost.length;
if (lost && hasSql(store))
  counts["of the lost answers to a COMMIT"] = lost.filter((kind) => kind === "transaction").length;
const report: Report = {
  store,
  seed,
  fenced,
  seconds,
  faults: counts,
  ...tally(evidence),
  violations: check(evidence),
};
process.stdout.write(JSON.stringify(report), () => process.exit(0));
