import { type CountQuery, INTERNAL_PREFIX, type Tags } from "../../../core/store/contract.ts";
import { pageThrough } from "../reading.ts";
import {
  assertHas,
  assertSame,
  type Cases,
  FINISHED,
  idsOf,
  newRun,
  range,
  restored,
  type Session,
} from "../session.ts";

async function counts(s: Session, query: CountQuery): Promise<string[]> {
  const found = (await s.store.features?.search?.count(query)) ?? [];
  return found.map(({ workflow, status, count }) => `${workflow} ${status} ${count}`).sort();
}

/** Checks the listing, in pages of two, and that the count agrees with it. */
async function assertFinds(s: Session, query: CountQuery, expected: readonly string[]): Promise<void> {
  assertSame({ query, found: await pageThrough(s, { ...query, limit: 2 }) }, { query, found: expected });
  const rows = await Promise.all(expected.map((id) => s.row(id)));
  const kinds = rows.map(({ workflow, status }) => `${workflow} ${status}`);
  const tallies = [...new Set(kinds)].map((kind) => `${kind} ${kinds.filter((each) => each === kind).length}`);
  assertSame({ query, counts: await counts(s, query) }, { query, counts: tallies.sort() });
}

export const searching: Cases = {
  async "tags are kept, replaced whole by a patch, and absent while there are none"(s) {
    assertHas(await s.create("empty", { tags: {} }), { tags: undefined });
    assertHas(await s.create("r", { tags: { a: "1", b: "2" } }), { tags: { a: "1", b: "2" } });
    assertHas(await s.park("r", { note: "other" }), { tags: { a: "1", b: "2" } });
    assertHas(await s.park("r", { tags: { b: "3", c: "1" } }), { tags: { b: "3", c: "1" } });
    for (const tags of [{ a: "1" }, { b: "2" }, { b: "1" }] as Tags[]) await assertFinds(s, { tags }, []);
    await assertFinds(s, { tags: { b: "3", c: "1" } }, ["r"]);
    assertHas(await s.park("r", { tags: {} }), { tags: undefined });
    await assertFinds(s, { tags: { c: "1" } }, []);
  },

  async "a commit that is refused changes no tag"(s) {
    await s.claim("r", { create: newRun("r", { tags: { a: "1" } }) });
    await s.tryCommit("r", { token: "stale", patch: { tags: { a: "2" } } });
    await s.tryCommit("r", { ifInboxLength: 5, patch: { tags: { a: "2" } } });
    await s.store.create(newRun("r", { tags: { a: "2" } }));
    await assertFinds(s, { tags: { a: "2" } }, []);
    await assertFinds(s, { tags: { a: "1" } }, ["r"]);
  },

  async "tags are any text, compared exactly"(s) {
    const pairs = [
      ["a", "b:c"],
      ["a:b", "c"],
      ["a", "b"],
      ["a", "B"],
      ["A", "b"],
      ["a", "b "],
      ["a", "%"],
      ["a", "é"],
      ["a", "e"],
      ["__proto__", "constructor"],
      ["1", "1.0"],
      ["1", "1"],
      ["$.\"'\\{}\n", "😀\u0001/"],
      ["語".repeat(512), "語".repeat(512)],
    ];
    for (const [n, pair] of pairs.entries()) await s.create(`r${n}`, { tags: Object.fromEntries([pair]) });
    for (const [n, pair] of pairs.entries()) {
      assertSame(Object.entries((await s.row(`r${n}`)).tags ?? {}), [pair]);
      await assertFinds(s, { tags: Object.fromEntries([pair]) }, [`r${n}`]);
    }
  },

  async "filters combine, in listings and in counts"(s) {
    const tags = { team: "red" };
    const runs = [
      restored("a", { createdAt: 100, state: FINISHED }, { tags }),
      restored(
        "b",
        { createdAt: 200, state: { ...FINISHED, status: "failed", finishedAt: 6000 } },
        { tags: { ...tags, size: "s" }, workflow: "x" },
      ),
      restored("c", { createdAt: 300, state: { status: "waiting", waitNames: ["paid"] } }, { tags, key: "k" }),
      restored("d", { createdAt: 400, state: { tags: { team: "blue", size: "s" } } }),
      restored("e", { createdAt: 500 }, { tags, workflow: `${INTERNAL_PREFIX}own` }),
      restored("f", { createdAt: 600 }),
    ];
    for (const run of runs) await s.create(run.runId, run);
    const table: [CountQuery, string][] = [
      [{}, "fedcba"],
      [{ tags: {} }, "fedcba"],
      [{ withoutInternal: true }, "fdcba"],
      [{ withoutInternal: true, workflow: `${INTERNAL_PREFIX}own` }, ""],
      [{ workflow: "w", statuses: ["pending", "completed"] }, "fda"],
      [{ statuses: [] }, ""],
      [{ tags }, "ecba"],
      [{ tags: { size: "s" } }, "db"],
      [{ tags: { size: "s", ...tags } }, "b"],
      [{ tags, withoutInternal: true }, "cba"],
      [{ tags, workflow: "w" }, "ca"],
      [{ tags, statuses: ["failed", "waiting"] }, "cb"],
      [{ tags, waitingFor: "paid" }, "c"],
      [{ tags, key: "k" }, "c"],
      [{ tags, prefix: "a" }, "a"],
      [{ createdFrom: 200, createdBefore: 500 }, "dcb"],
      [{ createdFrom: 201, tags }, "ec"],
      [{ createdBefore: 101, workflow: "w" }, "a"],
      [{ createdFrom: 500, createdBefore: 200 }, ""],
      [{ finishedFrom: 5000 }, "ba"],
      [{ finishedFrom: 5001 }, "b"],
      [{ finishedFrom: 0, finishedBefore: 6000, tags }, "a"],
    ];
    for (const [query, ids] of table) await assertFinds(s, query, ids.split(""));
    assertSame(await s.store.readOnly().features?.search?.count({ workflow: "x" }), [
      { workflow: "x", status: "failed", count: 1 },
    ]);
  },

  async "pages of a tag give each run once, where many were created in one instant"(s) {
    const ids = range(25).map((n) => `r${n}`);
    await Promise.all(
      ids.map((id, n) => s.create(id, restored(id, { createdAt: 1000 + (n % 2) }, { tags: { a: "1" } }))),
    );
    await assertFinds(s, { tags: { a: "1" } }, idsOf(await s.store.list({ limit: 50 })));
  },

  async "counts follow every kind of write"(s) {
    await Promise.all([s.create("a"), s.create("b"), s.claim("c", { create: newRun("c") })]);
    assertSame(await counts(s, {}), ["w pending 2", "w running 1"]);
    await s.claimDue({ token: "t1" });
    assertSame(await counts(s, {}), ["w running 3"]);
    await Promise.all(["a", "b"].map((id) => s.commit(id, { patch: FINISHED, release: { dueAt: null } })));
    assertSame(await counts(s, {}), ["w completed 2", "w running 1"]);
    await s.append("a", "retry", { evenIfClosed: true, patch: { status: "pending", finishedAt: null } });
    await s.store.remove("b", {});
    assertSame(await counts(s, {}), ["w pending 1", "w running 1"]);
  },

  async "tags go with their run, and a sweep spares those of the others"(s) {
    for (const id of ["gone", "kept"]) await s.create(id, { tags: { a: "1" } });
    await s.park("gone", FINISHED);
    await s.store.remove("gone", {});
    await s.create("gone", { nonce: "nonce-2" });
    await assertFinds(s, { tags: { a: "1" } }, ["kept"]);
    await s.store.features?.sweep?.();
    await assertFinds(s, { tags: { a: "1" } }, ["kept"]);
  },
};
