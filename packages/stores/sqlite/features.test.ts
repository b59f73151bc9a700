import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, it, onTestFinished } from "vitest";
import { closedLater, hold, newRun, range, second } from "../sql/fixtures/harness.ts";
import { createCrowds, grouped, inTurns } from "../sql/fixtures/turns.ts";
import { TurnFinder } from "../sql/turns.ts";
import { Connection } from "./connection.ts";
import { DIALECT } from "./dialect.ts";
import { SqliteEventStore } from "./index.ts";
import { claimDue } from "./queries.ts";
import { migrate, pendingAdditions } from "./schema.ts";

function fresh() {
  const folder = mkdtempSync(join(tmpdir(), "dacapo-sqlite-"));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  const connection = new Connection(join(folder, "runs.db"));
  onTestFinished(() => connection.close());
  return { connection, store: closedLater(new SqliteEventStore(join(folder, "runs.db"))) };
}

it("claims in turns with a few seeks, however many runs are in the way", async () => {
  const { connection, store } = fresh();
  for (const workflow of await createCrowds(store, 1000)) {
    const program = claimDue(inTurns(workflow, 3, 1), Date.now(), new TurnFinder(DIALECT));
    let [step, work] = [program.next(), 0];
    while (!step.done) {
      const [text, params] = step.value;
      const plan = connection.all(`explain query plan ${text}`, params).map(({ detail }) => detail);
      expect(plan.join("\n"), text).not.toMatch(/SCAN (r|dacapo_runs)\b|TEMP B-TREE|\(workflow=\?\)/);
      const rows = connection.all(text, params);
      work += 1 + rows.length;
      step = program.next(rows);
    }
    expect(step.value.claimed, workflow).toHaveLength(3);
    expect(work, workflow).toBeLessThan(60);
  }
});

it("goes on with a migration that stopped after any step", async () => {
  const { connection, store } = fresh();
  connection.transaction("begin immediate", () => connection.run(migrate("", -1)));
  expect(connection.run(pendingAdditions())).not.toEqual([]);
  expect(await store.readOnly().count({})).toEqual({});
  await store.create({ ...newRun("r"), tags: { a: "b" } });
  expect(await store.readOnly().list({ tags: { a: "b" }, limit: 1 })).toHaveLength(1);
});

it("keeps what a later release has added", async () => {
  const { connection, store } = fresh();
  await hold(store, "r");
  connection.database.exec(
    `insert into dacapo_additions values ('later'); update dacapo_runs set more = '{"later":1}'`,
  );
  await store.commit({ ...second("r"), patch: { endsAt: 5 } });
  expect(connection.all("select more from dacapo_runs")).toEqual([{ more: '{"later":1,"ends_at":5}' }]);
  expect(connection.run(pendingAdditions())).toEqual([]);
});

it("hints that another connection may have added to a stream", async () => {
  const { connection, store } = fresh();
  await hold(store, "r");
  const heard = new Promise((resolve) => store.features?.streams?.subscribe?.(resolve));
  connection.all("insert into dacapo_streams values ('r', 0, 1, 'value')");
  expect(await heard).toBeUndefined();
});

it("finds a group that woke behind thousands of runs of a full one, in claims that follow at once", async () => {
  const { store } = fresh();
  const wakeAt = Date.now() + 60_000;
  await Promise.all(range(5001).map((n) => store.create(grouped("w", n, n < 5000 ? "big" : "small", wakeAt + n))));
  const claim = () => store.claimDue({ ...inTurns("w", 5, 1), dueBy: wakeAt + 5000 });
  expect(await claim()).toMatchObject({ claimed: [{ row: { runId: "w-0" } }], nextDueInMs: 0 });
  expect(await claim()).toMatchObject({ claimed: [{ row: { group: "small" } }], isFull: true });
});
