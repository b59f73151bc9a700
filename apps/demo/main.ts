import { type ChildProcess, fork } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { getHistory, getRun, startRun, waitForRun } from "dacapo";
import { SqliteEventStore } from "dacapo/sqlite";
import { order } from "./order.ts";
import { type Note, printReport } from "./report.ts";
import { openShop } from "./shop.ts";

const runId = "order-1042";
const folder = mkdtempSync(join(tmpdir(), "dacapo-demo-"));
const database = join(folder, "runs.db");
const store = new SqliteEventStore(database);
const workers: ChildProcess[] = [];
const notes: Note[] = [];

const note = (text: string): void => void notes.push({ at: Date.now(), text });

/** Resolves to the URL of the worker's webhook. */
async function startWorker(): Promise<string> {
  const worker = fork(join(import.meta.dirname, "worker.ts"), [database]);
  note(`worker ${workers.push(worker)} starts (pid ${worker.pid})`);
  const [url] = await once(worker, "message", { signal: AbortSignal.timeout(30_000) });
  return url;
}

async function until(what: string, condition: () => Promise<boolean> | boolean): Promise<void> {
  const deadline = Date.now() + 30_000;
  while (!(await condition())) {
    if (Date.now() > deadline) throw new Error(`Gave up waiting for ${what}.`);
    await sleep(10);
  }
}

const shop = await openShop(async ({ service, pid }) => {
  const [first] = workers;
  if (service !== "ship" || pid !== first?.pid) return;
  note("worker 1 is killed with SIGKILL, in the middle of a step");
  first.kill("SIGKILL");
  await once(first, "exit");
});

try {
  console.log("An order runs on SQLite: reserve, charge, ship, wait for the carrier, send a receipt.\n");
  await startRun({ workflow: order, runId, store, input: { item: "metronome", cents: 4200, shop: shop.url } });
  await startWorker();
  await until("the first worker to die", () => workers[0]?.signalCode === "SIGKILL");

  const webhook = await startWorker();
  await until("the run to wait", async () => (await getRun(store, runId))?.status === "waiting");
  note(`the carrier's webhook is posted to ${webhook}`);
  const delivery = { runId, name: "delivered", payload: { signedBy: "Clara" }, id: "scan-77" };
  const headers = { "content-type": "application/json" };
  const response = await fetch(webhook, { method: "POST", headers, body: JSON.stringify(delivery) });
  if (!response.ok) throw new Error(`The webhook was refused: ${await response.text()}`);

  const outcome = await waitForRun(store, runId, { timeout: "30s" });
  const pids = workers.map((worker) => worker.pid);
  const sound = printReport({ history: await getHistory(store, runId), notes, calls: shop.calls, pids });
  if (!sound || outcome.status !== "completed") process.exitCode = 1;
} finally {
  for (const worker of workers.filter(({ connected }) => connected)) {
    worker.disconnect();
    await once(worker, "exit");
  }
  shop.close();
  await store.close();
  rmSync(folder, { recursive: true });
}
