import assert from "node:assert/strict";
import type { ClaimRequest } from "../../../core/store/contract.ts";
import {
  assertHas,
  assertSame,
  type Cases,
  FINISHED,
  LONG_MS,
  newRun,
  restored,
  type Session,
  SHORT_MS,
} from "../session.ts";
import { flowOf, inTurns, queue } from "./flow.ts";

const ONE = { concurrency: { total: 1 } };

async function assertFull(s: Session, runId: string, fields: Partial<ClaimRequest>): Promise<void> {
  const result = await s.unchanged(runId, () => s.tryClaim(runId, fields));
  assertSame(result, { outcome: "refused", row: await s.row(runId), isFull: true });
}

export const slots: Cases = {
  async "a run keeps its group and priority, and has neither unless it was given them"(s) {
    const none = { group: undefined, priority: undefined, holdsSlot: undefined };
    assertHas(await s.create("plain"), none);
    assertHas(await s.create("zero", { priority: 0 }), none);
    for (const given of [
      { group: " É'\"\\%{}:😀", priority: 2 ** 31 - 1 },
      { group: "語".repeat(512), priority: -(2 ** 31) },
    ]) {
      const id = `r${given.priority}`;
      assertHas(await s.create(id, given), given);
      assertHas((await s.claim(id, ONE)).row, given);
      await s.commit(id, { count: 1, text: "second", release: { dueAt: null } });
      await s.append(id, "e");
      assertHas((await s.store.list({ prefix: id, limit: 1 }))[0], given);
    }
  },

  async "endsAt is set by a create, a commit or an append, and cleared by null"(s) {
    assertHas(await s.create("r", { endsAt: 7000 }), { endsAt: 7000 });
    await s.append("r", "e", { patch: { endsAt: 6000 } });
    assertHas(await s.park("r", { note: "other" }), { endsAt: 6000 });
    assertHas(await s.park("r", { endsAt: 8.64e15 }), { endsAt: 8.64e15 });
    assert.equal((await s.park("r", { endsAt: null })).endsAt ?? null, null);
  },

  async "a workflow's total is kept, and a release frees a slot"(s) {
    await Promise.all([queue(s, "a", 2), queue(s, "b", 1), s.create("other", { workflow: "x" })]);
    const limit = { concurrency: { total: 2 } };
    assertHas((await s.claim("a0", limit)).row, { holdsSlot: true });
    await s.claim("b0", limit);
    await assertFull(s, "a1", limit);
    await s.claim("other", { ...ONE, workflow: "x" });
    assertSame(await flowOf(s).slotsTaken("w", "a"), { total: 2, group: 1 });
    await s.commit("b0", { count: 1, text: "second" });
    await assertFull(s, "a1", limit);
    await s.commit("b0", { position: 2, release: { dueAt: "now" } });
    assertHas(await s.row("b0"), { holdsSlot: undefined });
    await s.claim("a1", limit);
    assertSame(await s.store.readOnly().features?.flow?.slotsTaken("w", "b"), { total: 2, group: 0 });
  },

  async "each group has its own limit, groups are compared exactly, and runs with none are one group"(s) {
    const limit = { concurrency: { perGroup: 1 } };
    for (const [n, group] of [undefined, "g", "G", "g ", "é", "e", "null"].entries()) {
      await Promise.all([s.create(`first${n}`, { group }), s.create(`second${n}`, { group, priority: 1 })]);
      await s.claim(`first${n}`, limit);
      await assertFull(s, `second${n}`, limit);
      assertSame(await flowOf(s).slotsTaken("w", group), { total: n + 1, group: 1 });
    }
  },

  async "the limit is the claimer's, and a claim under none takes no slot"(s) {
    await queue(s, "a", 4);
    assertHas((await s.claim("a0")).row, { holdsSlot: undefined });
    await s.claim("a1", ONE);
    await s.claim("a2", { concurrency: { total: 2 } });
    await assertFull(s, "a3", ONE);
    assertHas((await s.claim("a1", { token: "t2", steal: true })).row, { holdsSlot: undefined });
    assertSame(await flowOf(s).slotsTaken("w", "a"), { total: 1, group: 1 });
  },

  async "a run's own slot does not count against it, and only a want of slots is called full"(s) {
    await queue(s, "a", 2);
    await s.claim("a0", ONE);
    assertHas((await s.claim("a0", ONE)).row, { holdsSlot: true, strikes: 0 });
    assertSame(await s.tryClaim("a0", { ...ONE, token: "t2" }), { outcome: "refused", row: await s.row("a0") });
    assertSame(await s.tryClaim("a1", { ...ONE, workflow: "x" }), { outcome: "refused", row: await s.row("a1") });
    assertHas((await s.claim("a0", { ...ONE, token: "t2", steal: true })).row, { holdsSlot: true });
    assertSame(await flowOf(s).slotsTaken("w", "a"), { total: 1, group: 1 });
  },

  async "a claim that creates its run leaves it unclaimed when no slot is free"(s) {
    assertHas((await s.claim("first", { ...ONE, create: newRun("first") })).row, { holdsSlot: true });
    const result = await s.tryClaim("second", { ...ONE, create: newRun("second", { key: "k" }) });
    assertSame(result, { outcome: "refused", row: await s.row("second"), isFull: true });
    assertHas(await s.store.getByKey("k"), { runId: "second", status: "pending", token: null });
    await s.commit("first", { release: { dueAt: null } });
    assertSame(await s.dueIds(inTurns(ONE.concurrency)), ["second"]);
  },

  async "a slot comes back with its lease, which can then not be renewed"(s) {
    await queue(s, "a", 2);
    await s.claim("a0", { ...ONE, leaseMs: SHORT_MS });
    await s.pass(SHORT_MS);
    assertSame(await flowOf(s).slotsTaken("w", "a"), { total: 0, group: 0 });
    assert.equal(await s.unchanged("a0", () => s.store.renew("a0", "t1", LONG_MS)), false);
    await s.claim("a1", ONE);
    await assertFull(s, "a0", { ...ONE, token: "t2" });
    assertSame(await s.dueIds(inTurns(ONE.concurrency)), []);
    await s.commit("a1", { release: { dueAt: null } });
    assertHas((await s.claimDue(inTurns(ONE.concurrency)))[0]?.row, { runId: "a0", strikes: 1, holdsSlot: true });
  },

  async "a claim that is sent again after its lease has ended needs a slot again"(s) {
    await queue(s, "a", 2);
    await s.claim("a0", { ...ONE, leaseMs: SHORT_MS });
    await s.pass(SHORT_MS);
    await s.claim("a1", ONE);
    await assertFull(s, "a0", ONE);
    await s.commit("a1", { release: { dueAt: null } });
    assertHas((await s.claim("a0", ONE)).row, { holdsSlot: true, strikes: 0 });
  },

  async "a renewed lease keeps its slot"(s) {
    await queue(s, "a", 2);
    await s.claim("a0", { ...ONE, leaseMs: s.exact ? SHORT_MS : LONG_MS });
    await s.pass(SHORT_MS - 1);
    assert.equal(await s.store.renew("a0", "t1", LONG_MS), true);
    await s.pass(SHORT_MS);
    await assertFull(s, "a1", ONE);
    await assertFull(s, "a1", { concurrency: { perGroup: 1 } });
  },

  async "a claim that only ends its run takes no slot"(s) {
    await queue(s, "a", 3);
    await s.claim("a0", ONE);
    await s.create("finished", restored("finished", { state: FINISHED, dueAt: 2000 }, { group: "a" }));
    await s.create("late", { group: "a", endsAt: 2000 });
    await s.create("early", { group: "a", endsAt: 8.64e15 });
    await s.append("a2", "cancel", { patch: { endsAt: 2000 } });
    await assertFull(s, "early", ONE);
    const ending = ["a2", "finished", "late"];
    for (const id of ending) {
      assertHas((await s.claim(id, ONE)).row, { holdsSlot: undefined });
      await s.commit(id, { release: { dueAt: "now" } });
    }
    assertSame(await s.dueIds(inTurns({ total: 1, perGroup: 1 })), ending);
    assertSame(await flowOf(s).slotsTaken("w", "a"), { total: 1, group: 1 });
  },

  async "a run in a full group is claimed once its endsAt has come"(s) {
    await queue(s, "a", 3);
    const { now } = await s.claim("a0", ONE);
    await s.append("a2", "e", { patch: { endsAt: now + SHORT_MS } });
    if (s.exact) assertSame(await s.dueIds(inTurns({ perGroup: 1 })), []);
    await s.pass(SHORT_MS);
    assertSame(await s.dueIds(inTurns({ perGroup: 1 })), ["a2"]);
  },

  async "removing a claimed run frees its slot"(s) {
    await queue(s, "a", 2);
    await s.claim("a0", ONE);
    await s.commit("a0", { patch: FINISHED });
    await s.store.remove("a0", {});
    await s.claim("a1", { concurrency: { total: 1, perGroup: 1 } });
  },

  async "the backlog is the runs that are due and unclaimed"(s) {
    assertSame(await flowOf(s).backlog(), []);
    await Promise.all([queue(s, "a", 3), queue(s, "b", 1, { workflow: "x", priority: 4 })]);
    await s.create("plain", restored("plain", { dueAt: 3000 }));
    await s.create("asleep", restored("asleep", { dueAt: 8.64e15 }, { workflow: "y" }));
    await s.claim("a0", { leaseMs: SHORT_MS });
    await s.pass(SHORT_MS);
    const [w, x] = [
      { workflow: "w", due: 3, dueSince: 1001 },
      { workflow: "x", due: 1, dueSince: 1000 },
    ];
    assertSame(
      (await flowOf(s).backlog()).toSorted((a, b) => b.due - a.due),
      [w, x],
    );
    assertSame(await s.store.readOnly().features?.flow?.backlog(["x", "y", "unknown"]), [x]);
    assertSame(await flowOf(s).backlog([]), []);
  },
};
