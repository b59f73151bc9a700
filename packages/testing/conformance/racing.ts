import assert from "node:assert/strict";
import { setImmediate as nextTurn } from "node:timers/promises";
import { assertHas, assertSame, type Cases, FINISHED, newRun, range, SHORT_MS, tally } from "./session.ts";

const RIVALS = range(12);
const ROUNDS = range(16);

/** Starts two calls at nearly the same time; the round decides which goes first, and by how much. */
export function race<A, B>(round: number, a: () => Promise<A>, b: () => Promise<B>): Promise<[A, B]> {
  const delayed = async <Result>(call: () => Promise<Result>) => {
    for (const _ of range(round >> 1)) await nextTurn();
    return call();
  };
  return round % 2 === 0 ? Promise.all([a(), delayed(b)]) : Promise.all([delayed(a), b()]);
}

export const racing: Cases = {
  async "of many creates with one id, one wins whole"(s) {
    const run = (n: number) =>
      newRun("r", { nonce: `n${n}`, key: `k${n}`, log: [{ start: 0, count: 1, text: `n${n}` }] });
    const results = await Promise.all(RIVALS.map((n) => s.store.create(run(n))));
    const winner = results.findIndex(({ created }) => created);
    assert.equal(results.filter(({ created }) => created).length, 1);
    for (const { row } of results) assertHas(row, { nonce: `n${winner}` });
    assertSame(await s.texts("r"), [`n${winner}`]);
    for (const n of RIVALS) assert.equal((await s.store.getByKey(`k${n}`)) !== null, n === winner);
  },

  async "of many creates and claims on one key, one wins"(s) {
    const results = await Promise.all(
      RIVALS.map(async (n) => {
        const create = newRun(`r${n}`, { key: "k" });
        if (n % 2 === 0) return s.store.create(create);
        const result = await s.tryClaim(`r${n}`, { create });
        assert.ok(result.outcome !== "missing");
        return { created: result.outcome === "claimed", row: result.row };
      }),
    );
    const [holder, ...others] = await s.store.list({ limit: 50 });
    assertSame([results.filter(({ created }) => created).length, others], [1, []]);
    for (const { row } of results) assert.equal(row.runId, holder?.runId);
  },

  async "of many claims on a new, a free or an abandoned run, one wins"(s) {
    await s.create("free");
    await s.hold("abandoned", { leaseMs: SHORT_MS });
    await s.pass(SHORT_MS);
    for (const runId of ["new", "free", "abandoned"]) {
      const claim = (n: number) => s.tryClaim(runId, { token: `rival${n}`, create: newRun(runId, { nonce: `n${n}` }) });
      const outcomes = (await Promise.all(RIVALS.map(claim))).map(({ outcome }) => outcome);
      assertSame([tally(outcomes, "claimed"), tally(outcomes, "refused")], [1, RIVALS.length - 1]);
      const token = `rival${outcomes.indexOf("claimed")}`;
      assertHas(await s.row(runId), { token, strikes: runId === "abandoned" ? 1 : 0 });
    }
  },

  async "pollers share the due runs, and none gets another's"(s) {
    const ids = range(40).map((n) => `r${n}`);
    await Promise.all(ids.map((id) => s.create(id)));
    const shares = await Promise.all(range(6).map((n) => s.dueIds({ token: `poller${n}`, limit: 5 })));
    shares.push(await s.dueIds({ token: "poller6" }));
    assertSame(shares.flat().sort(), ids.toSorted());
    for (const [n, share] of shares.entries()) {
      for (const id of share) assertHas(await s.row(id), { token: `poller${n}`, strikes: 0 });
    }
  },

  async "concurrent appends are all kept, densely, with times that never go back"(s) {
    await s.hold("r");
    const ids = range(40).map((n) => `e${n}`);
    const commits = async () => {
      for (const n of range(8))
        await s.commit("r", { position: n + 1, count: 1, text: "more", patch: { note: `${n}` } });
    };
    const [outcomes] = await Promise.all([Promise.all([...ids, ...ids].map((id) => s.append("r", id))), commits()]);
    assertSame([tally(outcomes, "accepted"), tally(outcomes, "duplicate")], [40, 40]);
    const { inbox } = await s.store.read({ runId: "r", inboxFrom: 0 });
    assertSame(inbox.map((entry) => entry.id).sort(), ids.toSorted());
    assertSame(
      inbox.map((entry) => entry.index),
      range(40),
    );
    assert.ok(inbox.every((entry, index) => entry.at >= (inbox[index - 1]?.at ?? 0)));
    assertHas(await s.row("r"), { inboxLength: 40, logLength: 9, note: "7" });
  },

  async "a guard admits one of many appends, and untakenMax its number"(s) {
    await s.create("r");
    const guarded = await Promise.all(RIVALS.map((n) => s.append("r", `g${n}`, { guard: { inboxLength: 0 } })));
    assertSame([tally(guarded, "accepted"), tally(guarded, "changed")], [1, RIVALS.length - 1]);
    const bounded = await Promise.all(RIVALS.map((n) => s.append("r", `b${n}`, { untakenMax: 4 })));
    assertSame([tally(bounded, "accepted"), tally(bounded, "full")], [3, RIVALS.length - 3]);
  },

  async "parking against an append loses no wake-up"(s) {
    for (const round of ROUNDS) {
      const id = `r${round}`;
      await s.hold(id);
      const park = () => s.tryCommit(id, { count: 1, text: "parked", ifInboxLength: 0, release: { dueAt: null } });
      const [{ outcome }, appended] = await race(round, park, () => s.append(id, "e"));
      const parked = outcome === "committed";
      assertSame([appended, parked || outcome === "inbox-grew"], ["accepted", true]);
      assertHas(await s.row(id), { inboxLength: 1, logLength: parked ? 2 : 1, token: parked ? null : "t1" });
      assertSame(await s.dueIds({ token: `due${round}` }), parked ? [id] : []);
    }
  },

  async "finishing against an append lets exactly one through"(s) {
    for (const round of ROUNDS) {
      const id = `r${round}`;
      await s.hold(id);
      const finish = () => s.tryCommit(id, { count: 1, text: "end", ifInboxLength: 0, patch: FINISHED });
      const [{ outcome }, appended] = await race(round, finish, () => s.append(id, "e"));
      assertSame([outcome, appended], outcome === "committed" ? [outcome, "closed"] : ["inbox-grew", "accepted"]);
    }
  },

  async "a takeover sees the old holder's commit, or fences it"(s) {
    for (const round of ROUNDS) {
      const id = `r${round}`;
      await s.hold(id);
      const takeOver = async () => [(await s.claim(id, { token: "t2", steal: true })).row.logLength, await s.texts(id)];
      const [{ outcome }, seen] = await race(round, () => s.tryCommit(id, { count: 1, text: "old" }), takeOver);
      const texts = outcome === "committed" ? ["first", "old"] : ["first"];
      assertSame(seen, [texts.length, texts]);
      assertHas(await s.row(id), { token: "t2", logLength: texts.length });
    }
  },

  async "a renewal against a takeover leaves one holder"(s) {
    await Promise.all(ROUNDS.map((round) => s.hold(`r${round}`, { leaseMs: SHORT_MS })));
    await s.pass(SHORT_MS);
    for (const round of ROUNDS) {
      const id = `r${round}`;
      const renew = () => s.store.renew(id, "t1", 600_000);
      const [renewed, { outcome }] = await race(round, renew, () => s.tryClaim(id, { token: "t2" }));
      assertSame([outcome, (await s.row(id)).token], renewed ? ["refused", "t1"] : ["claimed", "t2"]);
    }
  },

  async "copies of one commit in flight together append once"(s) {
    await s.hold("r");
    await Promise.all(RIVALS.map(() => s.commit("r", { count: 2, text: "second" })));
    assertSame([(await s.row("r")).logLength, await s.texts("r")], [3, ["first", "second"]]);
  },

  async "a removal against a reopening lets exactly one through"(s) {
    for (const round of ROUNDS) {
      const id = `r${round}`;
      await s.create(id);
      await s.park(id, FINISHED);
      const reopen = () => s.append(id, "retry", { evenIfClosed: true, patch: { finishedAt: null } });
      const [removed, appended] = await race(round, () => s.store.remove(id, {}), reopen);
      assertSame([appended, await s.inboxIds(id)], removed ? ["missing", []] : ["accepted", ["retry"]]);
    }
  },

  async "calls for many runs at once each get their own answer"(s) {
    const ids = range(30).map((n) => `r${n}`);
    await Promise.all(ids.map((id) => s.hold(id)));
    await Promise.all(ids.filter((_, n) => n % 3 === 1).map((id) => s.append(id, "e")));
    const commit = (id: string, n: number) =>
      s.tryCommit(id, { count: 1, text: id, ifInboxLength: 0, token: n % 3 === 2 ? "stale" : "t1" });
    for (const [n, { outcome }] of (await Promise.all(ids.map(commit))).entries()) {
      assert.equal(outcome, ["committed", "inbox-grew", "fenced"][n % 3]);
      assertSame(await s.texts(`r${n}`), n % 3 === 0 ? ["first", `r${n}`] : ["first"]);
    }
  },

  async "a read never shows a commit without the entries that came before it"(s) {
    await s.hold("r");
    const write = async () => {
      for (const n of ROUNDS) {
        await s.append("r", `e${n}`);
        await s.commit("r", { position: n + 1, count: 1, text: `took e${n}` });
      }
    };
    const read = async () => {
      for (const _ of range(3 * ROUNDS.length)) {
        const { log, inbox } = await s.store.read({ runId: "r", logFrom: 1, inboxFrom: 0 });
        assert.ok(inbox.length >= log.length, `${log.length} commits were read with ${inbox.length} entries`);
      }
    };
    await Promise.all([write(), read()]);
  },
};
