import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { deliverEvent, getHistory, getRun, type RunStatus, startRun } from "dacapo";
import { SqliteEventStore } from "dacapo/sqlite";
import { order } from "./order-1.ts";

// One change to a workflow, from a failed check to a safe rollout. Every claim that it prints, it asserts.

const folder = mkdtempSync(join(tmpdir(), "dacapo-story-"));
const [database, ledger] = [join(folder, "runs.db"), join(folder, "ledger.txt")];
const store = new SqliteEventStore(database);
const bin = fileURLToPath(new URL("dist/cli/bin.js", import.meta.resolve("dacapo/package.json")));
const env = { ...process.env, DACAPO_STORE: `sqlite:${database}`, LEDGER: ledger, GITHUB_ACTIONS: "" };

const running = new Set<ReturnType<typeof spawn>>();
process.on("exit", () => {
  for (const child of running) child.kill("SIGKILL");
  rmSync(folder, { recursive: true, force: true });
});

function launch(line: string) {
  console.log(`$ dacapo ${line}`);
  const child = spawn(process.execPath, [bin, ...line.split(" ")], { cwd: import.meta.dirname, env });
  running.add(child);
  const printed = { text: "" };
  for (const stream of [child.stdout, child.stderr])
    stream.setEncoding("utf8").on("data", (text: string) => (printed.text += text));
  const ended = once(child, "close").then(([status]) => (running.delete(child), status as number));
  return { child, printed, ended };
}

async function dacapo(line: string, expectedStatus = 0): Promise<string> {
  const { printed, ended } = launch(line);
  assert.equal(await ended, expectedStatus, printed.text);
  console.log(printed.text);
  return printed.text;
}

async function until(what: string, holds: () => boolean | Promise<boolean>): Promise<void> {
  for (const deadline = Date.now() + 40_000; !(await holds()); await setTimeout(20)) {
    assert.ok(Date.now() < deadline, `Gave up waiting until ${what}.`);
  }
}

/** Returns what stops it. */
async function startWorker(module: string): Promise<() => Promise<void>> {
  const { child, printed, ended } = launch(`worker --workflows ${module} --interval 50ms`);
  await until(`the worker on ${module} has started`, () => printed.text.includes("Worker started"));
  return async () => {
    child.kill("SIGTERM");
    assert.equal(await ended, 0, printed.text);
  };
}

async function reaches(status: RunStatus, ...runIds: string[]): Promise<void> {
  for (const id of runIds) await until(`${id} is ${status}`, async () => (await getRun(store, id))?.status === status);
  console.log(`  ${runIds.join(", ")}: ${status}`);
}

const chapter = (title: string) => console.log(`\n## ${title}\n`);
const place = (...runIds: string[]) => Promise.all(runIds.map((runId) => startRun({ workflow: order, runId, store })));
const pack = (...runIds: string[]) => Promise.all(runIds.map((runId) => deliverEvent(store, runId, "packed")));

function effectsOf(runId: string): string {
  const lines = readFileSync(ledger, "utf8").split("\n");
  return lines.flatMap((line) => (line.startsWith(`${runId} `) ? line.slice(runId.length + 1) : [])).join(" ");
}

chapter("Three orders are charged, and wait to be packed");
let stopOld = await startWorker("order-1.ts");
await place("a", "b", "c");
await reaches("waiting", "a", "b", "c");
await stopOld();

chapter("Someone adds a fraud check before the charge, and the deploy check fails");
assert.match(await dacapo("check --workflows order-2.ts", 1), /order-2\.ts:5[^]*ctx\.patched\("add-fraud-check"\)/);

chapter("It ships anyway. The first order to wake blocks, and keeps its event");
const before = await getHistory(store, "a");
const stopBroken = await startWorker("order-2.ts");
await pack("a");
await reaches("blocked", "a");
await stopBroken();
assert.match(await dacapo("show a"), /recorded step "charge", but the code asked for step "fraud-check"/);
const after = await getHistory(store, "a");
assert.deepEqual(after.slice(0, -1), before);
assert.equal(after.at(-1)?.type, "event-received");
assert.equal(effectsOf("a"), "charge");

chapter("A rollback resumes it, with nothing else to do");
stopOld = await startWorker("order-1.ts");
await reaches("completed", "a");

chapter("With the guard that the check suggested, the change passes");
assert.match(await dacapo("check --workflows order-2-patched.ts"), /2 runs still need the old side/);

chapter("A new order takes the new side. The old worker leaves it alone, and a new worker finishes it");
await dacapo("run order --id d --workflows order-2-patched.ts");
await pack("d");
await reaches("blocked", "d");
const stopNew = await startWorker("order-2-patched.ts");

chapter("Side by side, either worker can finish an old order");
await pack("b");
await reaches("completed", "b");
await stopOld();
await pack("c");
await reaches("completed", "c", "d");

chapter("No run needs the old side now, so the guard can go");
await place("e");
await reaches("waiting", "e");
await stopNew();
assert.match(await dacapo("check --workflows order-2-patched.ts"), /no run needs the old side/);
await dacapo("check --workflows order-2.ts");

chapter("Nobody was charged twice");
const effects = Object.fromEntries(["a", "b", "c", "d", "e"].map((runId) => [runId, effectsOf(runId)]));
console.log(effects);
assert.deepEqual(effects, {
  a: "charge ship",
  b: "charge ship",
  c: "charge ship",
  d: "fraud-check charge ship",
  e: "fraud-check charge",
});
await store.close();
