import assert from "node:assert/strict";
import type { ListQuery, ReadRequest, RunRow } from "../../core/store/contract.ts";
import { assertSame, type Cases, FINISHED, idsOf, range, restored, type Session } from "./session.ts";

export const reading: Cases = {
  async "the log is read from the chunk that holds a position"(s) {
    await s.hold("r");
    await s.commit("r", { count: 3, text: "second" });
    await s.commit("r", { position: 4, count: 2, text: "third" });
    const expected = [[0, 1, 4], [1, 4], [1, 4], [1, 4], [4], [4], [], []];
    for (const [logFrom, starts] of expected.entries()) {
      assertSame(
        (await s.store.read({ runId: "r", logFrom })).log.map((chunk) => chunk.start),
        starts,
      );
    }
  },

  async "the inbox is read by a half-open range"(s) {
    await s.create("r");
    for (const id of ["a", "b", "c"]) await s.append("r", id);
    const ids = async (request: Partial<ReadRequest>) =>
      (await s.store.read({ runId: "r", ...request })).inbox.map((entry) => entry.id).join("");
    assert.equal(await ids({ inboxFrom: 1 }), "bc");
    assert.equal(await ids({ inboxFrom: 0, inboxTo: 2 }), "ab");
    assert.equal(await ids({ inboxFrom: 2, inboxTo: 99 }), "c");
    assert.equal(await ids({ inboxFrom: 0, inboxTo: 0 }), "");
    assert.equal(await ids({ inboxFrom: 2, inboxTo: 1 }), "");
    assert.equal(await ids({ inboxFrom: 3 }), "");
  },

  async "a sequence that is not asked for is not read"(s) {
    await s.create("r");
    await s.append("r", "e");
    assertSame(await s.store.read({ runId: "r", inboxTo: 1 }), { log: [], inbox: [] });
    assertSame((await s.store.read({ runId: "r", logFrom: 0 })).inbox, []);
    assertSame((await s.store.read({ runId: "r", inboxFrom: 0 })).log, []);
  },

  async "long sequences come back whole and in numeric order, earlier generations too"(s) {
    const log = range(1200).map((start) => ({ start, count: 1, text: `chunk ${start}` }));
    const inbox = range(1200).map((index) => ({ index, at: 1000, id: `e${index}`, body: `entry ${index}` }));
    await s.create("r", restored("r", { inbox, state: { logStart: 1100, inboxStart: 1100 } }, { log }));
    assertSame(await s.store.read({ runId: "r", logFrom: 0, inboxFrom: 0 }), { log, inbox });
    const tail = await s.store.read({ runId: "r", logFrom: 999, inboxFrom: 99, inboxTo: 1001 });
    assertSame(tail, { log: log.slice(999), inbox: inbox.slice(99, 1001) });
  },
};

/** Newest first, they are e, d, c, b, a. */
async function createAssortment(s: Session): Promise<void> {
  const runs = [
    restored("c", { createdAt: 300, state: { status: "waiting", waitNames: ["paid", "sent"] } }, { key: "k" }),
    restored("a", { createdAt: 9, state: { ...FINISHED, holdsKey: false } }, { key: "k" }),
    restored("e", { createdAt: 5000, state: { status: "waiting", waitNames: ["sent"] } }, { workflow: "x" }),
    restored("b", { createdAt: 20, state: { ...FINISHED, status: "failed", finishedAt: 6000 } }, { workflow: "x" }),
    restored("d", { createdAt: 400, state: { status: "sleeping" } }, { key: "a-key" }),
  ];
  for (const run of runs) await s.create(run.runId, run);
}

export async function pageThrough(
  s: Session,
  query: ListQuery,
  onPage?: (last: RunRow) => Promise<unknown>,
): Promise<string[]> {
  const rows: RunRow[] = [];
  for (let page = await s.store.list(query); page.length > 0; ) {
    assert.ok(page.length <= query.limit && rows.length < 1000, "paging passed its limit, or does not end");
    rows.push(...page);
    const last = page.at(-1) as RunRow;
    await onPage?.(last);
    page = await s.store.list({ ...query, after: { createdAt: last.createdAt, runId: last.runId } });
  }
  return idsOf(rows);
}

export const listing: Cases = {
  async "runs are listed whole, newest first, by every filter"(s) {
    await createAssortment(s);
    assertSame(await s.store.list({ limit: 2 }), [await s.row("e"), await s.row("d")]);
    const expectations: [Partial<ListQuery>, string][] = [
      [{}, "edcba"],
      [{ workflow: "x" }, "eb"],
      [{ workflow: "X" }, ""],
      [{ statuses: ["failed", "waiting"] }, "ecb"],
      [{ statuses: ["failed", "failed"] }, "b"],
      [{ statuses: [] }, ""],
      [{ waitingFor: "sent" }, "ec"],
      [{ waitingFor: "pai" }, ""],
      [{ key: "k" }, "ca"],
      [{ prefix: "a" }, "da"],
      [{ prefix: "" }, "edcba"],
      [{ finishedBefore: 6000 }, "a"],
      [{ finishedBefore: 6001 }, "ba"],
      [{ finishedBefore: 0 }, ""],
      [{ workflow: "w", statuses: ["waiting"], waitingFor: "sent", key: "k", prefix: "c" }, "c"],
      [{ workflow: "x", key: "k" }, ""],
      [{ statuses: ["completed"], limit: 1 }, "a"],
      [{ after: { createdAt: 350, runId: "gone" } }, "cba"],
    ];
    for (const [query, ids] of expectations) {
      assertSame([query, idsOf(await s.store.list({ limit: 10, ...query })).join("")], [query, ids]);
    }
  },

  async "a prefix is literal, and by case"(s) {
    const prefixes = ["a%", "a_", "a\\", "a*", "a?", "a[b]", "a.", "a!", "A", "ab", "a ", "é", "😀", "\uffff"];
    for (const prefix of prefixes) await s.create(`${prefix}😀`);
    for (const prefix of prefixes) assertSame(idsOf(await s.store.list({ prefix, limit: 50 })), [`${prefix}😀`]);
  },

  async "filters follow a run as it changes"(s) {
    await s.create("r");
    await s.park("r", { status: "waiting", waitNames: ["a", "b", "b"] });
    await s.park("r", { status: "sleeping", waitNames: ["b", "c"] });
    const found = async (query: Partial<ListQuery>) => (await s.store.list({ limit: 5, ...query })).length;
    assertSame(await Promise.all(["a", "b", "c"].map((waitingFor) => found({ waitingFor }))), [0, 1, 1]);
    assertSame([await found({ statuses: ["waiting", "running"] }), await found({ statuses: ["sleeping"] })], [0, 1]);
  },

  async "pages miss and repeat nothing among runs of one millisecond"(s) {
    const ids = range(8).flatMap((n) => [`r${n}`, `R${n}`, `r${n} `, `😀${n}`, `\uff5e${n}`]);
    const run = (id: string, n: number) =>
      restored(id, { createdAt: 1000 + (n % 3), state: { status: n % 2 ? "waiting" : "sleeping" } });
    await Promise.all(ids.map((id, n) => s.create(id, run(id, n))));
    const all = idsOf(await s.store.list({ limit: 100 }));
    assertSame(all.toSorted(), ids.toSorted());
    assertSame(await pageThrough(s, { limit: 3 }), all);
    assertSame(await pageThrough(s, { limit: 7, workflow: "w", statuses: ["waiting", "sleeping"] }), all);
  },

  async "a page goes on from a run that has been removed"(s) {
    await Promise.all(range(7).map((n) => s.create(`r${n}`, restored(`r${n}`, { state: FINISHED }))));
    const all = idsOf(await s.store.list({ limit: 100 }));
    assertSame(await pageThrough(s, { limit: 2 }, (last) => s.store.remove(last.runId, {})), all);
  },

  async "a rare match is found behind many runs that do not match"(s) {
    await s.create("rare", restored("rare", { createdAt: 1, state: FINISHED }));
    await Promise.all(range(300).map((n) => s.create(`r${n}`)));
    assertSame(idsOf(await s.store.list({ prefix: "rare", limit: 1 })), ["rare"]);
    assertSame(idsOf(await s.store.list({ finishedBefore: 6000, limit: 1 })), ["rare"]);
    assert.equal((await s.store.list({ limit: 1000 })).length, 301);
  },

  async "runs are counted by status, for all workflows or one"(s) {
    await createAssortment(s);
    const counts = async (workflow?: string) =>
      Object.fromEntries(Object.entries(await s.store.count({ workflow })).filter(([, count]) => count !== 0));
    assertSame(await counts(), { waiting: 2, completed: 1, failed: 1, sleeping: 1 });
    assertSame(await counts("x"), { waiting: 1, failed: 1 });
    assertSame(await counts("X"), {});
  },
};
