import assert from "node:assert/strict";
import type { Commit, SqlFeatures, SqlTransaction } from "../../core/store/contract.ts";
import { assertHas, assertSame, type Case, type Cases, newRun, range, type Session } from "./session.ts";

// The statements here have no placeholders, which differ between databases.

const NOTHING: Commit = { runId: "helper", token: "t1", position: 1, count: 0, text: "" };
const SECOND: Commit = { runId: "r", token: "t1", position: 1, count: 1, text: "second" };
const MARK = "insert into conformance_marks (n) values (1)";

async function inTransaction<Result>(sql: SqlFeatures, work: (tx: SqlTransaction) => Promise<Result>): Promise<Result> {
  let result: Result | undefined;
  const { outcome } = await sql.transact(async (tx) => {
    result = await work(tx);
    return NOTHING;
  });
  assert.equal(outcome, "committed");
  return result as Result;
}

const countMarks = (sql: SqlFeatures) =>
  inTransaction(sql, async (tx) => (await tx.query("select n from conformance_marks")).rows.length);

const markAnd = (commit: Commit) => async (tx: SqlTransaction) => {
  await tx.query(MARK);
  return commit;
};

/** Gives the case a claimed run `r` and an empty table. */
function withSql(body: (s: Session, sql: SqlFeatures) => Promise<void>): Case {
  return async (s) => {
    const { sql } = s.store;
    if (!sql) return;
    await Promise.all([s.hold("helper"), s.hold("r")]);
    await inTransaction(sql, (tx) => tx.query("create table conformance_marks (n integer)"));
    try {
      await body(s, sql);
    } finally {
      await inTransaction(sql, (tx) => tx.query("drop table conformance_marks"));
    }
  };
}

export const transacting: Cases = {
  "the user's writes and the commit land together": withSql(async (s, sql) => {
    const result = await sql.transact(async (tx) => {
      assertHas(await tx.query(MARK), { rowCount: 1 });
      assertSame(await tx.query("select n from conformance_marks"), { rows: [{ n: 1 }], rowCount: 1 });
      return SECOND;
    });
    assertHas(result, { outcome: "committed" });
    assertSame([await countMarks(sql), await s.texts("r")], [1, ["first", "second"]]);
  }),

  "a commit that is fenced or finds the inbox grown rolls the writes back": withSql(async (s, sql) => {
    await s.append("r", "e");
    assertHas(await sql.transact(markAnd({ ...SECOND, token: "stale" })), { outcome: "fenced" });
    assertHas(await sql.transact(markAnd({ ...SECOND, ifInboxLength: 0 })), { outcome: "inbox-grew" });
    assertSame([await countMarks(sql), await s.texts("r")], [0, ["first"]]);
  }),

  "a transaction that is sent again writes once": withSql(async (s, sql) => {
    const results = await Promise.all(range(3).map(() => sql.transact(markAnd(SECOND))));
    const outcomes = [...results, await sql.transact(markAnd(SECOND))].map(({ outcome }) => outcome);
    assert.ok(outcomes.includes("committed") && !outcomes.includes("inbox-grew"), outcomes.join());
    assertSame([await countMarks(sql), await s.texts("r")], [1, ["first", "second"]]);
  }),

  "what the work throws rolls back and is rethrown as it is": withSql(async (_, sql) => {
    const thrown = new Error("out of stock");
    const work = (tx: SqlTransaction) => tx.query(MARK).then(() => Promise.reject(thrown));
    await assert.rejects(sql.transact(work), (error) => error === thrown);
    await assert.rejects(sql.transact((tx) => tx.query("select n from no_such_table").then(() => SECOND)));
    assert.equal(await countMarks(sql), 0);
  }),

  "a transaction refuses statements once it has ended": withSql(async (_, sql) => {
    const ended = await inTransaction(sql, async (tx) => tx);
    await assert.rejects(async () => ended.query(MARK));
    assert.equal(await countMarks(sql), 0);
  }),

  "creates and appends in a transaction are seen inside it, and vanish with it": withSql(async (s, sql) => {
    const thrown = new Error("changed my mind");
    const work = async (tx: SqlTransaction) => {
      assertHas(await sql.create(newRun("new", { key: "k" }), tx), { created: true });
      assert.equal(await sql.append({ runId: "new", id: "e", body: "body" }, tx), "accepted");
      assert.equal(await sql.append({ runId: "r", id: "e", body: "body" }, tx), "accepted");
      assertHas(await sql.get("new", tx), { inboxLength: 1, holdsKey: true });
      const { log, inbox } = await sql.read({ runId: "new", logFrom: 0, inboxFrom: 0 }, tx);
      assertSame([log[0]?.text, inbox[0]?.body], ["first", "body"]);
      throw thrown;
    };
    await assert.rejects(sql.transact(work), (error) => error === thrown);
    assertSame([await s.store.get("new"), await s.store.getByKey("k"), await s.inboxIds("r")], [null, null, []]);
  }),

  "createMany, where there is one, answers as create does for each in order": withSql(async (s, sql) => {
    if (!sql.createMany) return;
    await s.create("holder", { key: "held" });
    const runs = [
      newRun("a", { key: "k" }),
      newRun("a", { nonce: "again" }),
      newRun("b", { key: "k" }),
      newRun("b"),
      newRun("c", { key: "held" }),
      newRun("r", { key: "free" }),
      newRun("d", { key: "free" }),
    ];
    const results = await inTransaction(sql, async (tx) => {
      assertSame(await sql.createMany?.([], tx), []);
      return sql.createMany?.(runs, tx);
    });
    assertSame(
      results?.map(({ created, row }) => `${created ? "new" : "old"} ${row.runId}`),
      ["new a", "old a", "old a", "new b", "old holder", "old r", "new d"],
    );
    assertSame([await s.dueIds(), await s.texts("a")], [["a", "b", "d", "holder"], ["first"]]);
  }),

  "createMany, where there is one, takes a thousand runs, which vanish with a rollback": withSql(async (s, sql) => {
    if (!sql.createMany) return;
    const thrown = new Error("changed my mind");
    const runs = range(1000).map((n) => newRun(`many${n}`, { key: `k${n}` }));
    const work = async (tx: SqlTransaction) => {
      assertSame(
        (await sql.createMany?.(runs, tx))?.map(({ created, row }) => created && row.runId),
        runs.map(({ runId }) => runId),
      );
      assertHas(await sql.get("many999", tx), { key: "k999", logLength: 1 });
      throw thrown;
    };
    await assert.rejects(sql.transact(work), (error) => error === thrown);
    assertSame([await s.store.list({ prefix: "many", limit: 1 }), await s.store.getByKey("k0")], [[], null]);
  }),

  "refused creates and appends leave the transaction usable": withSql(async (s, sql) => {
    await s.create("holder", { key: "k" });
    await s.append("r", "e");
    await inTransaction(sql, async (tx) => {
      assertHas(await sql.create(newRun("r"), tx), { created: false });
      assertHas((await sql.create(newRun("rival", { key: "k" }), tx)).row, { runId: "holder" });
      assert.equal(await sql.append({ runId: "r", id: "e", body: "body" }, tx), "duplicate");
      assert.equal(await sql.append({ runId: "rival", id: "e", body: "body" }, tx), "missing");
      assert.equal(await sql.get("rival", tx), null);
      await sql.create(newRun("new"), tx);
      await tx.query(MARK);
    });
    assertSame([await countMarks(sql), await s.dueIds()], [1, ["holder", "new"]]);
  }),
};
