import assert from "node:assert/strict";
import { assertHas, assertSame, type Cases, FINISHED, LONG_MS, newRun, restored, SHORT_MS } from "./session.ts";

const RIVAL = { token: "t2", owner: "two" };

export const claiming: Cases = {
  async "an unknown run is missing"(s) {
    assertSame(await s.tryClaim("r"), { outcome: "missing" });
    assert.equal(await s.store.renew("r", "t1", LONG_MS), false);
  },

  async "a claim sets the token, owner, lease and status"(s) {
    const before = await s.create("r");
    await s.pass(5);
    const { row, now, dueSince, created } = await s.claim("r");
    s.assertNow(now, before.createdAt + 5);
    assertSame({ dueSince, created }, { dueSince: before.dueAt, created: false });
    assertSame(row, { ...before, token: "t1", owner: "one", dueAt: now + LONG_MS, status: "running", updatedAt: now });
    assertSame(await s.row("r"), row);
  },

  async "what comes with a claim, if anything, is the whole log and inbox"(s) {
    await s.hold("r");
    await s.commit("r", { release: { dueAt: "now" } });
    await s.append("r", "a");
    const stored = await s.store.read({ runId: "r", logFrom: 0, inboxFrom: 0 });
    const claims = [...(await s.claimDue()), await s.claim("r", { ...RIVAL, steal: true })];
    assertSame(
      claims.map(({ whole }) => whole ?? stored),
      [stored, stored],
    );
  },

  async "an unfinished run is claimed even if it is not due"(s) {
    await s.create("r");
    await s.park("r", { status: "waiting" });
    const { row, dueSince } = await s.claim("r", RIVAL);
    assert.equal(dueSince, null);
    assertHas(row, { status: "running", strikes: 0 });
  },

  async "a blocked run stays blocked"(s) {
    await s.create("r");
    await s.park("r", { status: "blocked" });
    assertHas((await s.claim("r", RIVAL)).row, { status: "blocked", token: "t2" });
  },

  async "another workflow is refused, even with steal"(s) {
    const row = await s.create("r");
    const result = await s.unchanged("r", () => s.tryClaim("r", { workflow: "W", steal: true }));
    assertSame(result, { outcome: "refused", row });
  },

  async "a live lease refuses another token, of the same owner too"(s) {
    const { row } = await s.hold("r");
    assertSame(await s.unchanged("r", () => s.tryClaim("r", { token: "T1" })), { outcome: "refused", row });
  },

  async "steal takes a live lease, with a strike"(s) {
    await s.hold("r");
    assertHas((await s.claim("r", { ...RIVAL, steal: true })).row, { ...RIVAL, strikes: 1 });
  },

  async "a lease is taken over from the moment it ends, with a strike each time"(s) {
    const first = await s.hold("r", { leaseMs: SHORT_MS });
    await s.pass(SHORT_MS - 1);
    if (s.exact) assert.equal((await s.tryClaim("r", RIVAL)).outcome, "refused");
    await s.pass(1);
    assertSame(await s.row("r"), first.row);
    const second = await s.claim("r", { ...RIVAL, leaseMs: SHORT_MS });
    assertHas(second.row, { ...RIVAL, strikes: 1 });
    assert.equal(second.dueSince, first.row.dueAt);
    await s.pass(SHORT_MS);
    assertHas((await s.claim("r", { token: "t3" })).row, { strikes: 2 });
  },

  async "a claim that is sent again succeeds with no strike"(s) {
    await s.hold("r");
    await s.claim("r", { leaseMs: SHORT_MS });
    await s.pass(SHORT_MS);
    const { row, now } = await s.claim("r");
    assertHas(row, { token: "t1", strikes: 0, dueAt: now + LONG_MS });
  },

  async "a finished run is claimed only while it is due, and stays finished"(s) {
    const { createdAt } = await s.create("never");
    await Promise.all([s.create("later"), s.create("due")]);
    await s.park("never", FINISHED);
    await s.park("later", FINISHED, createdAt + LONG_MS);
    await s.park("due", FINISHED, "now");
    for (const runId of ["never", "later"]) {
      assert.equal((await s.unchanged(runId, () => s.tryClaim(runId, { ...RIVAL, steal: true }))).outcome, "refused");
    }
    assertHas((await s.claim("due", RIVAL)).row, { status: "completed", finishedAt: 5000, token: "t2" });
    await s.claim("due", RIVAL);
  },

  async "a claim creates a missing run, once"(s) {
    const first = await s.claim("r", { create: newRun("r", { key: "k" }) });
    assert.equal(first.created, true);
    assertHas(first.row, { status: "running", token: "t1", strikes: 0, holdsKey: true, dueAt: first.now + LONG_MS });
    assert.equal(first.dueSince, first.row.createdAt);
    assertSame(await s.store.getByKey("k"), first.row);
    assertSame(await s.dueIds(), []);

    const create = newRun("r", { key: "k", nonce: "nonce-2" });
    assertSame(await s.tryClaim("r", { ...RIVAL, create }), { outcome: "refused", row: first.row });
    const again = await s.claim("r", { create });
    assertSame([again.created, again.row.nonce, await s.texts("r")], [false, "nonce-1", ["first"]]);
  },

  async "a claim that would create is refused with the holder of its key"(s) {
    const row = await s.create("holder", { key: "k" });
    const result = await s.unchanged("holder", () => s.tryClaim("r", { create: newRun("r", { key: "k" }) }));
    assertSame(result, { outcome: "refused", row });
    assert.equal(await s.store.get("r"), null);
  },

  async "renew moves the lease's end and nothing else, even after it passed"(s) {
    const { row, now } = await s.hold("r", { leaseMs: SHORT_MS });
    await s.pass(SHORT_MS + 1);
    assert.equal(await s.store.renew("r", "t1", LONG_MS), true);
    const renewed = await s.row("r");
    s.assertNow(Number(renewed.dueAt) - LONG_MS, now + SHORT_MS);
    assertSame({ ...renewed, dueAt: row.dueAt }, row);
    assertSame(await s.dueIds(), []);
    assert.equal(await s.store.renew("r", "t1", LONG_MS), true, "a renewal that changes nothing still succeeds");
    assert.equal(await s.store.renew("r", "t1", SHORT_MS), true);
    await s.pass(SHORT_MS);
    assertSame(await s.dueIds(), ["r"]);
  },

  async "renew is refused after a takeover or a release"(s) {
    await s.hold("r");
    await s.claim("r", { ...RIVAL, steal: true });
    assert.equal(await s.unchanged("r", () => s.store.renew("r", "t1", LONG_MS)), false);
    await s.commit("r", { token: "t2", release: { dueAt: null } });
    assert.equal(await s.unchanged("r", () => s.store.renew("r", "t2", LONG_MS)), false);
  },
};

export const claimingDue: Cases = {
  async "it claims as claim does, once"(s) {
    assertSame(await s.claimDue(), []);
    const before = await s.create("r");
    await s.pass(5);
    const [claimed, ...others] = await s.claimDue();
    assert.ok(claimed);
    const { now } = claimed;
    s.assertNow(now, before.createdAt + 5);
    const row = { ...before, token: "due", owner: "poller", dueAt: now + LONG_MS, status: "running", updatedAt: now };
    assertSame([claimed.row, claimed.dueSince, others], [row, before.dueAt, []]);
    assertSame(await s.row("r"), row);
    assertSame(await s.claimDue(RIVAL), []);
  },

  async "it takes the longest due first, across the given workflows only, up to the limit"(s) {
    const runs = { c: ["w", 30], a: ["x", 10], foreign: ["W", 5], d: ["x", 40], b: ["w", 20] } as const;
    for (const [runId, [workflow, dueAt]] of Object.entries(runs)) {
      await s.create(runId, restored(runId, { dueAt }, { workflow }));
    }
    assertSame(await s.dueIds({ workflows: [] }), []);
    assertSame(await s.dueIds({ workflows: ["w", "x"], limit: 1 }), ["a"]);
    assertSame(await s.dueIds({ workflows: ["x", "w"], limit: 2, token: "t2" }), ["b", "c"]);
    assertSame(await s.dueIds({ workflows: ["w", "x", "x"], token: "t3" }), ["d"]);
  },

  async "a run falls due at its time, and never with none"(s) {
    await s.create("never");
    await s.park("never", { status: "waiting" });
    const { now } = await s.hold("soon");
    await s.commit("soon", { release: { dueAt: now + SHORT_MS } });
    await s.hold("later");
    await s.commit("later", { release: { dueAt: now + LONG_MS } });
    await s.pass(SHORT_MS - 1);
    if (s.exact) assertSame(await s.dueIds(), []);
    await s.pass(1);
    assertSame(await s.dueIds(), ["soon"]);
  },

  async "dueBy brings unclaimed runs forward, and never ends a lease"(s) {
    const { now } = await s.hold("leased");
    await s.create("asleep", restored("asleep", { dueAt: now + 2 * LONG_MS }));
    await s.create("due");
    assertSame(await s.dueIds({ dueBy: 1 }), ["due"]);
    assertSame(await s.dueIds({ dueBy: now + 2 * LONG_MS - 1, token: "t2" }), []);
    const [claimed] = await s.claimDue({ dueBy: now + 2 * LONG_MS, limit: 1, token: "t3" });
    assertHas(claimed?.row, { runId: "asleep", dueAt: Number(claimed?.now) + LONG_MS });
    s.assertNow(claimed?.now, now);
  },

  async "an ended lease is taken over with a strike"(s) {
    await s.hold("r", { leaseMs: SHORT_MS });
    await s.pass(SHORT_MS);
    assertHas((await s.claimDue())[0]?.row, { runId: "r", token: "due", strikes: 1 });
    assertSame(await s.tryCommit("r"), { outcome: "fenced" });
  },

  async "finished and blocked runs can be due, and keep their status"(s) {
    await s.create("a", restored("a", { state: FINISHED, dueAt: 10 }));
    await s.create("b", restored("b", { state: { status: "blocked" }, dueAt: 20 }));
    assertSame((await s.claimDue()).map(({ row }) => row.status).sort(), ["blocked", "completed"]);
  },

  async "countDue, where there is one, counts what claimDue would take"(s) {
    if (!s.store.countDue) return;
    await Promise.all([s.create("due"), s.create("of x", { workflow: "x" }), s.create("never", restored("never", {}))]);
    await Promise.all([s.hold("leased"), s.hold("abandoned", { leaseMs: SHORT_MS })]);
    await s.pass(SHORT_MS);
    const counts = [[], ["W"], ["w"], ["w", "x", "x"]].map(async (workflows) => s.store.countDue?.(workflows));
    assertSame(await Promise.all(counts), [0, 0, 2, 3]);
  },

  async "the hint of the next due time, if given, is not late"(s) {
    const { now } = await s.hold("r");
    await s.commit("r", { release: { dueAt: now + LONG_MS } });
    const { nextDueInMs = 0 } = await s.store.claimDue({ workflows: ["w"], limit: 5, ...RIVAL, leaseMs: LONG_MS });
    assert.ok(nextDueInMs >= 0 && nextDueInMs <= LONG_MS, `nextDueInMs is ${nextDueInMs}`);
  },
};
