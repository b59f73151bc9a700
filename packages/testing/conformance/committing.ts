import assert from "node:assert/strict";
import { RUN_STATUSES, type RowState } from "../../core/store/contract.ts";
import { INSTANT_MAX } from "../../core/time.ts";
import { assertHas, assertSame, type Cases, FINISHED, SHORT_MS } from "./session.ts";

const FENCED = { outcome: "fenced" };
/** Would change the log, the row and the claim, if it were let through. */
const EVERYTHING = { count: 2, text: "intruder", patch: FINISHED, release: { dueAt: null } };

const STATE: RowState = {
  ...{ status: "failed", holdsKey: false, inboxOpen: false, strikes: 3, waits: "open", waitNames: ["b", "a"] },
  ...{ note: "noted", logStart: 1, inboxStart: 2, inboxTaken: 4, finishedAt: INSTANT_MAX },
};

export const committing: Cases = {
  async "it appends a chunk and leaves the lease as it is"(s) {
    const { row } = await s.hold("r");
    await s.append("r", "e");
    await s.pass(5);
    const { now, inboxLength } = await s.commit("r", { count: 3, text: "second" });
    s.assertNow(now, row.updatedAt + 5);
    assert.equal(inboxLength, 1);
    assertSame(await s.row("r"), { ...row, logLength: 4, inboxLength: 1, updatedAt: now });
    assertSame((await s.store.read({ runId: "r", logFrom: 1 })).log, [{ start: 1, count: 3, text: "second" }]);
  },

  async "with no events it changes the row and appends nothing"(s) {
    await s.hold("r");
    await s.commit("r", { patch: { note: "one" } });
    await s.commit("r", { patch: { note: "two" } });
    assertHas(await s.row("r"), { note: "two", logLength: 1 });
    assertSame(await s.texts("r"), ["first"]);
  },

  async "a patch sets each field, and leaves those that are absent or undefined"(s) {
    await s.create("r", { key: "k" });
    await s.claim("r");
    await s.commit("r", { patch: STATE });
    assertHas(await s.row("r"), STATE);
    await s.commit("r", { patch: Object.fromEntries(Object.keys(STATE).map((field) => [field, undefined])) });
    await s.commit("r", { patch: {} });
    assertHas(await s.row("r"), STATE);
  },

  async "a patch sets null, zero and empty values"(s) {
    await s.hold("r");
    await s.commit("r", { patch: STATE });
    const patch = { finishedAt: null, strikes: 0, waits: "", waitNames: [], note: "", inboxTaken: 0, inboxOpen: true };
    await s.commit("r", { patch });
    assertHas(await s.row("r"), { ...STATE, ...patch });
  },

  async "every status is kept and counted"(s) {
    await s.hold("r");
    for (const status of RUN_STATUSES) {
      await s.commit("r", { patch: { status } });
      assertHas(await s.row("r"), { status });
      assertSame(
        Object.entries(await s.store.count({})).filter(([, count]) => count !== 0),
        [[status, 1]],
      );
    }
  },

  async "a release clears the claim and sets when the run is due"(s) {
    await s.create("r");
    for (const dueAt of [null, 0, INSTANT_MAX, "now"] as const) {
      await s.claim("r");
      const { now } = await s.commit("r", { release: { dueAt } });
      assertHas(await s.row("r"), { token: null, owner: null, dueAt: dueAt === "now" ? now : dueAt, strikes: 0 });
    }
    assertSame(await s.dueIds(), ["r"]);
  },

  async "a missing run, an unclaimed one and another token are fenced"(s) {
    assertSame(await s.tryCommit("r", EVERYTHING), FENCED);
    await s.create("r");
    assertSame(await s.unchanged("r", () => s.tryCommit("r", EVERYTHING)), FENCED);
    await s.claim("r");
    assertSame(await s.unchanged("r", () => s.tryCommit("r", { ...EVERYTHING, token: "T1" })), FENCED);
  },

  async "an ended lease still commits, until it is taken over"(s) {
    await s.hold("r", { leaseMs: SHORT_MS });
    await s.pass(SHORT_MS + 1);
    const commit = { count: 1, text: "second" };
    await s.commit("r", commit);
    await s.claim("r", { token: "t2" });
    assertSame(await s.unchanged("r", () => s.tryCommit("r", { ...EVERYTHING, position: 2 })), FENCED);
    assertSame(await s.tryCommit("r", commit), FENCED);
  },

  async "a repeat is committed with no change, whatever the inbox did meanwhile"(s) {
    await s.hold("r");
    const commit = { count: 2, text: "second", ifInboxLength: 0, patch: { note: "by the commit" } };
    await s.commit("r", commit);
    await s.append("r", "e", { patch: { note: "by the append" } });
    assertHas(await s.unchanged("r", () => s.commit("r", commit)), { inboxLength: 1 });
  },

  async "a repeat of a commit that released is fenced"(s) {
    await s.hold("r");
    await s.commit("r", EVERYTHING);
    assertSame(await s.unchanged("r", () => s.tryCommit("r", EVERYTHING)), FENCED);
  },

  async "any other position is fenced, before the inbox is looked at"(s) {
    await s.hold("r");
    await s.commit("r", { count: 3, text: "second" });
    for (const at of [{ position: 5 }, { position: 3 }, { position: 0 }, { position: 1, count: 0 }]) {
      assertSame(await s.unchanged("r", () => s.tryCommit("r", { ...EVERYTHING, ...at, ifInboxLength: 7 })), FENCED);
    }
  },

  async "a commit conditional on the inbox changes nothing once it grew"(s) {
    const { now } = await s.hold("r");
    await s.append("r", "e");
    const result = await s.unchanged("r", () => s.tryCommit("r", { ...EVERYTHING, ifInboxLength: 0 }));
    assert.ok(result.outcome === "inbox-grew", `the commit was answered "${result.outcome}"`);
    assert.equal(result.inboxLength, 1);
    s.assertNow(result.now, now);
    await s.commit("r", { ...EVERYTHING, ifInboxLength: 1 });
    assertHas(await s.row("r"), { logLength: 3, status: "completed", token: null });
  },
};
