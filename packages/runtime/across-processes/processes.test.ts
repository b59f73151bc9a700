import { fork } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { cancelRun, executeRun, getHistory, getRun, Scheduler, startRun, waitForRun } from "../../dacapo/index.ts";
import { describeWith, freshDatabase } from "../../dev/servers/index.ts";
import type { Message, Orders } from "./fixtures/executor.ts";
import { defineTransfer, openStore, runId, type Visit, type Visitor } from "./fixtures/transfer.ts";

// The first executor is a child process. The one that takes over, or cancels, is this process.

type Kind = "sqlite" | "postgres";

const HOUR_MS = 3_600_000;
const SHORT_LEASE_MS = 300;

const eventually = (check: () => void) => vi.waitFor(check, { timeout: 50_000, interval: 10 });
const placesOf = (visits: Visit[]) => visits.map(({ at }) => at);

function sqliteFile(): string {
  const folder = mkdtempSync(join(tmpdir(), "dacapo-processes-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  return join(folder, "runs.db");
}

/** Resolves once the child has reached the body that it stays in. */
async function startChild(kind: Kind, orders: Omit<Orders, "location">, visitor?: Visitor) {
  const location = kind === "sqlite" ? sqliteFile() : (await freshDatabase(kind)).url;
  const store = openStore(location);
  onTestFinished(() => store.close());
  const ours: Visit[] = [];
  const workflow = defineTransfer("heir", (visit) => (ours.push(visit), visitor?.(visit)));
  await startRun({ workflow, runId, store });

  const script = join(import.meta.dirname, "fixtures/executor.ts");
  const child = fork(script, [JSON.stringify({ ...orders, location })], { execArgv: [] });
  const exit = once(child, "exit");
  const kill = async () => void (child.kill("SIGKILL"), await exit);
  onTestFinished(kill);
  const theirs: Visit[] = [];
  const news: Message[] = [];
  child.on("message", (message: Message) => ("visit" in message ? theirs.push(message.visit) : news.push(message)));
  await eventually(() => expect(placesOf(theirs)).toContain(orders.stayAt));

  function takeOver(): void {
    const scheduler = new Scheduler({ workflows: [workflow], store, intervalMs: 50, leaseMs: HOUR_MS });
    scheduler.start();
    onTestFinished(() => scheduler.stop({ grace: 0 }));
  }
  return { store, workflow, ours, theirs, news, kill, takeOver, thaw: () => child.kill("SIGCONT") };
}

const finishedByHeir = {
  status: "completed",
  output: { debit: "child", quote: "child", credit: "heir", ledger: [{ who: "heir" }] },
};

const suite = (kind: Kind) => () => {
  // SQLite sees that the holder has died, so there the lease need not end.
  const leaseMs = kind === "sqlite" ? HOUR_MS : SHORT_LEASE_MS;

  it("repeats only the step that SIGKILL cut short, with its key, its attempt and its memos", async () => {
    const run = await startChild(kind, { through: "executeRun", leaseMs, stayAt: "credit" });
    await run.kill();
    run.takeOver();
    expect(await waitForRun(run.store, runId)).toEqual(finishedByHeir);
    expect(placesOf(run.theirs)).toEqual(["debit", "quote", "credit"]);
    expect(run.ours).toEqual([{ ...run.theirs[2], attempt: 1 }, { at: "book" }]);
  });

  it("keeps none of the writes of a transaction that SIGKILL cut short", async () => {
    const run = await startChild(kind, { through: "a Scheduler", leaseMs, stayAt: "book" });
    await run.kill();
    run.takeOver();
    expect((await waitForRun(run.store, runId)).output).toEqual({ ...finishedByHeir.output, credit: "child" });
    expect(placesOf(run.ours)).toEqual(["book"]);
  });

  it("refuses the result of a frozen executor that thaws while its heir is in the same step", async () => {
    const childHasLeft = Promise.withResolvers<void>();
    const orders = { through: "executeRun", leaseMs: SHORT_LEASE_MS, stayAt: "credit", freeze: "then return" } as const;
    const run = await startChild(kind, orders, () => childHasLeft.promise);
    run.takeOver();
    await eventually(() => expect(placesOf(run.ours)).toEqual(["credit"]));
    const history = await getHistory(run.store, runId);

    run.thaw();
    await eventually(() => expect(run.news).toHaveLength(1));
    expect(run.news).toMatchObject([{ outcome: { status: "running" } }]);
    expect(await getHistory(run.store, runId)).toEqual(history);

    childHasLeft.resolve();
    expect(await waitForRun(run.store, runId)).toEqual(finishedByHeir);
    expect(placesOf(run.theirs)).toEqual(["debit", "quote", "credit"]);
  });

  it("aborts the step of a frozen executor that thaws after its heir has finished", async () => {
    const orders = { through: "executeRun", leaseMs: SHORT_LEASE_MS, stayAt: "credit", freeze: "then wait" } as const;
    const run = await startChild(kind, orders);
    run.takeOver();
    expect(await waitForRun(run.store, runId)).toEqual(finishedByHeir);
    const history = await getHistory(run.store, runId);

    run.thaw();
    await eventually(() => expect(run.news).toHaveLength(2));
    expect(run.news).toContainEqual({ aborted: expect.stringContaining("taken over") });
    expect(run.news).toContainEqual({ outcome: finishedByHeir });
    expect(await getHistory(run.store, runId)).toEqual(history);
    expect(placesOf(run.theirs)).toEqual(["debit", "quote", "credit"]);
  });

  it.each(["executeRun", "a Scheduler"] as const)("lets cancelRun reach a step that %s runs", async (through) => {
    const { store, workflow, ...run } = await startChild(kind, { through, leaseMs: HOUR_MS, stayAt: "credit" });
    expect((await executeRun({ workflow, runId, store })).status).toBe("running");
    await cancelRun(store, runId, "fraud");
    const cancelled = { status: "cancelled", reason: "fraud" };
    await eventually(() => expect(run.news).toHaveLength(2));
    expect(run.news).toEqual([{ aborted: expect.stringContaining("cancelled") }, { outcome: cancelled }]);
    expect(await executeRun({ workflow, runId, store })).toEqual(cancelled);
    expect(placesOf([...run.theirs, ...run.ours])).toEqual(["debit", "quote", "credit", "refund"]);
    expect((await getRun(store, runId))?.owner).toBeNull();
  });
};

describe("real processes on SQLite", suite("sqlite"));
describeWith("postgres", "real processes on Postgres", suite("postgres"));
