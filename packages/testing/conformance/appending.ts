import assert from "node:assert/strict";
import type { Append, AppendOutcome } from "../../core/store/contract.ts";
import { assertHas, assertSame, type Cases, FINISHED, LONG_MS, restored, SHORT_MS } from "./session.ts";

export const appending: Cases = {
  async "entries are dense, in order of arrival, and stamped by the store"(s) {
    let { updatedAt } = await s.create("r");
    for (const [index, id] of ["z", "a", "m"].entries()) {
      await s.pass(2);
      assert.equal(await s.append("r", id), "accepted");
      const row = await s.row("r");
      s.assertNow(row.updatedAt, updatedAt + 2);
      updatedAt = row.updatedAt;
      assertHas(row, { inboxLength: index + 1, logLength: 1, status: "pending" });
      const { inbox } = await s.store.read({ runId: "r", inboxFrom: index });
      assertSame(inbox, [{ index, at: updatedAt, id, body: `body of ${id}` }]);
    }
  },

  async "an unknown run is missing, and nothing is kept for it"(s) {
    assert.equal(await s.append("r", "e", { evenIfClosed: true }), "missing");
    assertHas(await s.create("r"), { inboxLength: 0 });
    assert.equal(await s.append("r", "e"), "accepted");
  },

  async "an id is unique within its run only"(s) {
    await Promise.all([s.create("a"), s.create("b")]);
    assert.equal(await s.append("a", "e"), "accepted");
    assert.equal(await s.unchanged("a", () => s.append("a", "e", { body: "other" })), "duplicate");
    assert.equal(await s.append("b", "e"), "accepted");
  },

  async "an id from an earlier generation is still a duplicate"(s) {
    await s.create("r");
    await s.append("r", "e");
    await s.park("r", { logStart: 1, inboxStart: 1, inboxTaken: 1 });
    assert.equal(await s.append("r", "e"), "duplicate");
  },

  async "refusals come in order, change nothing, and spend no id"(s) {
    await s.create("r");
    await s.append("r", "taken");
    await s.park("r", FINISHED);
    let append: Partial<Append> = { guard: { logLength: 9 }, before: 1, untakenMax: 1, patch: { note: "patched" } };
    const remedies: [AppendOutcome, Partial<Append>][] = [
      ["duplicate", { id: "fresh" }],
      ["closed", { evenIfClosed: true }],
      ["changed", { guard: {} }],
      ["late", { before: undefined }],
      ["full", { untakenMax: 2 }],
    ];
    for (const [outcome, remedy] of remedies) {
      assert.equal(await s.unchanged("r", () => s.append("r", "taken", append)), outcome);
      append = { ...append, ...remedy };
    }
    assert.equal(await s.append("r", "taken", append), "accepted");
    assertHas(await s.row("r"), { note: "patched", inboxLength: 2, inboxOpen: false });
  },

  async "each field of the guard is compared exactly"(s) {
    await s.create("r");
    await s.append("r", "first");
    await s.park("r", { waits: "open" });
    const wrongWaits = ["", "OPEN", "open "].map((waits) => ({ waits }));
    for (const guard of [{ nonce: "NONCE-1" }, { logLength: 0 }, { inboxLength: 0 }, ...wrongWaits]) {
      assert.equal(await s.append("r", "e", { guard }), "changed", JSON.stringify(guard));
    }
    const guard = { nonce: "nonce-1", logLength: 1, inboxLength: 1, waits: "open" };
    assert.equal(await s.append("r", "e", { guard }), "accepted");
    assert.equal(await s.append("r", "f", { guard: { nonce: undefined } }), "accepted");
  },

  async "an entry is late from its deadline on"(s) {
    const { createdAt } = await s.create("r");
    assert.equal(await s.append("r", "a", { before: createdAt + (s.exact ? 1 : LONG_MS) }), "accepted");
    assert.equal(await s.append("r", "b", { before: createdAt }), "late");
    assert.equal(await s.append("r", "b", { before: 0 }), "late");
  },

  async "taken entries make room"(s) {
    await s.create("r");
    const fill = (id: string) => s.append("r", id, { untakenMax: 2 });
    assertSame([await fill("a"), await fill("b"), await fill("c")], ["accepted", "accepted", "full"]);
    await s.park("r", { inboxTaken: 1 });
    assertSame([await fill("c"), await fill("d")], ["accepted", "full"]);
  },

  async "it makes an unclaimed run due, and never later than it was"(s) {
    const { createdAt } = await s.create("overdue", restored("overdue", { dueAt: 7 }));
    const { updatedAt } = await s.create("waiting", restored("waiting", { createdAt, dueAt: null }));
    await s.create("asleep", restored("asleep", { dueAt: updatedAt + LONG_MS }));
    for (const runId of ["overdue", "waiting", "asleep"]) {
      await s.append(runId, "e");
      const row = await s.row(runId);
      assert.equal(row.dueAt, runId === "overdue" ? 7 : row.updatedAt);
    }
    assertSame(await s.dueIds(), ["asleep", "overdue", "waiting"]);
  },

  async "it leaves a claim and its lease alone, live or ended"(s) {
    for (const [runId, leaseMs] of Object.entries({ live: LONG_MS, ended: SHORT_MS })) {
      const { row } = await s.hold(runId, { leaseMs });
      await s.pass(SHORT_MS + 1);
      await s.append(runId, "e");
      assertHas(await s.row(runId), { dueAt: row.dueAt, token: "t1", owner: "one", status: "running" });
    }
    assertSame(await s.dueIds(), ["ended"]);
  },

  async "its patch can reopen a finished run"(s) {
    await s.create("r");
    await s.park("r", { ...FINISHED, status: "failed", strikes: 3, note: "failed" });
    const patch = { status: "pending", inboxOpen: true, strikes: 0, note: "", finishedAt: null } as const;
    assert.equal(await s.append("r", "retry", { evenIfClosed: true, patch }), "accepted");
    assertHas(await s.row("r"), patch);
    assertSame(await s.store.list({ statuses: ["pending"], limit: 5 }), [await s.row("r")]);
    assertSame(await s.store.list({ finishedBefore: 6000, limit: 5 }), []);
    assertSame(
      Object.entries(await s.store.count({})).filter(([, count]) => count !== 0),
      [["pending", 1]],
    );
    assert.equal(await s.store.remove("r", {}), false);
    assertHas((await s.claimDue())[0]?.row, { status: "running" });
  },
};
