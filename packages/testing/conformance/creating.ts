import assert from "node:assert/strict";
import type { RowState } from "../../core/store/contract.ts";
import { assertHas, assertSame, type Cases, FINISHED, idsOf, newRun, restored } from "./session.ts";

const TWO_CHUNKS = [
  { start: 0, count: 2, text: "a" },
  { start: 2, count: 3, text: "b" },
];

export const creating: Cases = {
  async "an empty store has no run, key, log or count"({ store }) {
    assert.equal(await store.get("r"), null);
    assert.equal(await store.getByKey("k"), null);
    assertSame(await store.read({ runId: "r", logFrom: 0, inboxFrom: 0 }), { log: [], inbox: [] });
    assertSame(await store.list({ limit: 10 }), []);
    assertSame(Object.values(await store.count({})).filter(Boolean), []);
  },

  async "a new run is pending and due now"(s) {
    const row = await s.create("r", { note: "a note", log: TWO_CHUNKS });
    s.assertNow(row.createdAt);
    assertSame(row, {
      ...{ runId: "r", workflow: "w", nonce: "nonce-1", key: null, holdsKey: false, status: "pending" },
      ...{ token: null, owner: null, strikes: 0, inboxOpen: true, waits: "", waitNames: [], note: "a note" },
      ...{ logStart: 0, logLength: 5, inboxStart: 0, inboxLength: 0, inboxTaken: 0 },
      ...{ createdAt: row.createdAt, updatedAt: row.createdAt, dueAt: row.createdAt, finishedAt: null },
    });
    assertSame(await s.row("r"), row);
    assertSame((await s.store.read({ runId: "r", logFrom: 0 })).log, TWO_CHUNKS);
  },

  async "a second create answers with the first run and takes no key"(s) {
    const row = await s.create("r");
    const again = newRun("r", { workflow: "other", nonce: "nonce-2", key: "k", log: TWO_CHUNKS });
    assertSame(await s.unchanged("r", () => s.store.create(again)), { created: false, row });
    assert.equal(await s.store.getByKey("k"), null);
  },

  async "a held key refuses another run, of any workflow, and leaves nothing of it"(s) {
    const row = await s.create("a", { key: "k" });
    assertHas(row, { key: "k", holdsKey: true });
    assertSame(await s.store.getByKey("k"), row);
    assertSame(await s.store.create(newRun("b", { key: "k", workflow: "other" })), { created: false, row });
    assert.equal(await s.store.get("b"), null);
    assertSame(await s.texts("b"), []);
  },

  async "the run with the id is answered before the holder of the key"(s) {
    await s.create("holder", { key: "k" });
    const row = await s.create("r");
    assertSame(await s.store.create(newRun("r", { key: "k" })), { created: false, row });
  },

  async "a key stays held by a finished run until it is released"(s) {
    await s.create("a", { key: "k" });
    await s.park("a", { ...FINISHED, status: "failed" }, "now");
    assertHas(await s.store.create(newRun("b", { key: "k" })), { created: false });
    assertHas(await s.park("a", { holdsKey: false }), { key: "k", holdsKey: false });
    assert.equal(await s.store.getByKey("k"), null);
    await s.create("b", { key: "k" });
    assertHas(await s.store.getByKey("k"), { runId: "b" });
  },

  async "releasing a key twice leaves its next holder alone"(s) {
    await s.create("a", { key: "k" });
    await s.park("a", { holdsKey: false });
    await s.create("b", { key: "k" });
    await s.park("a", { holdsKey: false });
    assertHas(await s.store.getByKey("k"), { runId: "b" });
  },

  async "a restored run keeps its inbox, state and times"(s) {
    const inbox = [
      { index: 0, at: 1100, id: "e0", body: "zero" },
      { index: 1, at: 1200, id: "e1", body: "one" },
    ];
    const state: RowState = {
      ...{ status: "waiting", holdsKey: true, inboxOpen: true, strikes: 2, waits: "open", waitNames: ["x", "y"] },
      ...{ note: "restored", logStart: 2, inboxStart: 1, inboxTaken: 1, finishedAt: null },
    };
    const row = await s.create("r", restored("r", { inbox, state, dueAt: 2000 }, { key: "k", log: TWO_CHUNKS }));
    assertHas(row, { ...state, createdAt: 1000, dueAt: 2000, logLength: 5, inboxLength: 2, token: null });
    s.assertNow(row.updatedAt);
    assertSame(await s.store.getByKey("k"), row);
    assertSame(await s.store.read({ runId: "r", logFrom: 0, inboxFrom: 0 }), { log: TWO_CHUNKS, inbox });
    assertSame(await s.store.list({ waitingFor: "y", statuses: ["waiting"], limit: 5 }), [row]);
    assert.equal(await s.append("r", "e1"), "duplicate");
    assert.equal(await s.append("r", "e2"), "accepted");
    assertSame(await s.inboxIds("r"), ["e0", "e1", "e2"]);
    assertHas((await s.claimDue())[0], { dueSince: 2000 });
  },

  async "a restored run that released its key neither takes it nor is refused for it"(s) {
    const released = { state: { ...FINISHED, holdsKey: false } };
    await s.create("old", restored("old", released, { key: "k" }));
    assert.equal(await s.store.getByKey("k"), null);
    await s.create("holder", { key: "k" });
    assertHas(await s.create("older", restored("older", released, { key: "k" })), { dueAt: null, finishedAt: 5000 });
    assertHas(await s.store.getByKey("k"), { runId: "holder" });
    assertSame(await s.dueIds(), ["holder"]);
  },
};

export const removing: Cases = {
  async "only a finished run is removed"(s) {
    assert.equal(await s.store.remove("r", {}), false);
    await s.create("r");
    assert.equal(await s.unchanged("r", () => s.store.remove("r", {})), false);
    await s.park("r", FINISHED);
    assert.equal(await s.store.remove("r", {}), true);
    assert.equal(await s.store.remove("r", {}), false);
  },

  async "each field of the guard is checked"(s) {
    await s.create("r");
    await s.park("r", { ...FINISHED, waits: "open" });
    for (const guard of [{ nonce: "NONCE-1" }, { logLength: 0 }, { inboxLength: 1 }, { waits: "" }]) {
      assert.equal(await s.unchanged("r", () => s.store.remove("r", guard)), false);
    }
    assert.equal(await s.store.remove("r", { nonce: "nonce-1", logLength: 1, inboxLength: 0, waits: "open" }), true);
  },

  async "nothing of a removed run is left"(s) {
    await s.create("r", { key: "k" });
    await s.append("r", "e");
    await s.park("r", { ...FINISHED, waitNames: ["x"] }, "now");
    assert.equal(await s.store.remove("r", {}), true);
    assert.equal(await s.store.get("r"), null);
    assert.equal(await s.store.getByKey("k"), null);
    assertSame(await s.store.read({ runId: "r", logFrom: 0, inboxFrom: 0 }), { log: [], inbox: [] });
    for (const filter of [{}, { key: "k" }, { waitingFor: "x" }, { workflow: "w" }]) {
      assertSame(await s.store.list({ ...filter, limit: 5 }), []);
    }
    assertSame(Object.values(await s.store.count({})).filter(Boolean), []);
    assertSame(await s.dueIds(), []);
    assert.equal(await s.append("r", "f", { evenIfClosed: true }), "missing");
  },

  async "a claimed run can be removed, its id used again, and its old holder writes nothing"(s) {
    await s.create("r", { key: "k" });
    await s.append("r", "e");
    await s.claim("r");
    await s.commit("r", { count: 1, text: "old", patch: FINISHED });
    assert.equal(await s.store.remove("r", {}), true);
    assertHas(await s.create("r", { key: "k", nonce: "nonce-2" }), { nonce: "nonce-2", logLength: 1, inboxLength: 0 });
    assertSame(await s.tryCommit("r", { count: 1, text: "old" }), { outcome: "fenced" });
    assert.equal(await s.append("r", "e"), "accepted");
    assertSame([await s.texts("r"), await s.inboxIds("r")], [["first"], ["e"]]);
    assertSame(idsOf(await s.store.list({ limit: 5 })), ["r"]);
  },

  async "removing a run that released its key leaves the next holder alone"(s) {
    await s.create("a", { key: "k" });
    await s.park("a", { ...FINISHED, holdsKey: false });
    await s.create("b", { key: "k" });
    assert.equal(await s.store.remove("a", {}), true);
    assertHas(await s.store.getByKey("k"), { runId: "b" });
  },
};
