import assert from "node:assert/strict";
import { randomInt } from "node:crypto";
import type { ClaimDueRequest, RunRow } from "../../../core/store/contract.ts";
import {
  assertSame,
  type Cases,
  FINISHED,
  LONG_MS,
  range,
  restored,
  type Session,
  SHORT_MS,
  tally,
} from "../session.ts";
import { flowOf, inTurns, queue, takeTurns } from "./flow.ts";

const groupOf = (runId: string) => runId.replace(/\d+$/, "");

/** Between two turns of one taker, every other that still had a run to come has had one. */
function assertFair(takers: readonly string[]): void {
  for (const [from, taker] of takers.entries()) {
    const to = takers.indexOf(taker, from + 1);
    if (to === -1) continue;
    const passedOver = takers.slice(to).find((other) => !takers.slice(from, to).includes(other));
    assert.equal(passedOver, undefined, `${passedOver} missed a turn in ${takers.join(" ")}`);
  }
}

async function drain(s: Session, fields: Partial<ClaimDueRequest>): Promise<string[]> {
  const order: string[] = [];
  for (;;) {
    const ids = await takeTurns(s, { ...fields, token: `call${order.length}` });
    if (ids.length === 0) return order;
    order.push(...ids);
  }
}

const inCallsOf = (limit: number): Cases => ({
  async [`groups take turns, each with its longest due run, in calls of ${limit}`](s) {
    await Promise.all([
      queue(s, "a", 7),
      queue(s, "b", 2),
      queue(s, "c", 4),
      queue(s, "none", 4, { group: undefined }),
    ]);
    const order = await drain(s, { limit });
    assert.equal(order.length, 17);
    assertFair(order.map(groupOf));
    for (const name of ["a", "b", "c", "none"]) {
      const ofGroup = order.filter((id) => groupOf(id) === name);
      assertSame(ofGroup, ofGroup.toSorted());
    }
  },

  async [`workflows take turns, however many groups each has, in calls of ${limit}`](s) {
    await Promise.all(["wa", "wb", "wc"].map((name) => queue(s, name, 3)));
    await Promise.all([queue(s, "x", 5, { workflow: "x" }), queue(s, "y", 3, { workflow: "y", group: undefined })]);
    await queue(s, "z", 1, { workflow: "z" });
    const order = await drain(s, { limit, workflows: ["w", "x", "y"] });
    assert.equal(order.length, 17);
    assertFair(order.map((id) => id.charAt(0)));
    assertFair(order.filter((id) => id.startsWith("w")).map(groupOf));
  },

  async [`a higher priority goes first, across groups and workflows, in calls of ${limit}`](s) {
    const priorities = [2 ** 31 - 1, 10, 9, 0, -1, -10, -(2 ** 31)];
    for (const [n, priority] of priorities.entries()) {
      const fields = { priority, group: n % 3 === 0 ? "g" : undefined, workflow: n % 2 === 0 ? "w" : "x" };
      await s.create(`r${n}`, restored(`r${n}`, { dueAt: 2000 - n }, fields));
    }
    assertSame(
      await drain(s, { limit, workflows: ["w", "x"] }),
      priorities.map((_, n) => `r${n}`),
    );
  },
});

export const turns: Cases = {
  ...inCallsOf(1),
  ...inCallsOf(3),
  ...inCallsOf(100),

  async "a group that arrives behind a long queue waits one round at most"(s) {
    await Promise.all([queue(s, "a", 20), queue(s, "z", 20)]);
    await takeTurns(s, { limit: 3 });
    await s.create("newcomer", { group: "m" });
    assert.ok((await takeTurns(s, { limit: 3, token: "next" })).includes("newcomer"));
  },

  async "a group whose one run keeps coming back does not take the others' turns"(s) {
    await Promise.all([queue(s, "a", 1), queue(s, "b", 4), queue(s, "c", 4)]);
    const order: string[] = [];
    for (const n of range(9)) {
      const [id = ""] = await takeTurns(s, { limit: 1, token: `call${n}` });
      if (id === "a0") await s.commit(id, { token: `call${n}`, release: { dueAt: 1 } });
      order.push(groupOf(id));
    }
    assertFair(order);
  },

  async "without inTurns, the longest due goes first whatever its group and priority"(s) {
    await queue(s, "a", 2, { priority: -1 });
    await s.create("urgent", { priority: 9, group: "b" });
    assertSame(await s.dueIds({ limit: 2 }), ["a0", "a1"]);
    assertSame(await takeTurns(s, { token: "next" }), ["urgent"]);
  },

  async "full groups and workflows are passed over, and the answer says so"(s) {
    await Promise.all([queue(s, "a", 5, { priority: 1 }), queue(s, "b", 3), queue(s, "x", 3, { workflow: "x" })]);
    const ask = (token: string, limit: { perGroup?: number; total?: number }) =>
      s.store.claimDue({ workflows: ["w", "x"], limit: 100, token, owner: "o", leaseMs: LONG_MS, ...inTurns(limit) });
    const first = await ask("first", { perGroup: 2, total: 3 });
    assertSame(first.claimed.map(({ row }) => `${row.runId}${row.holdsSlot ? " slot" : ""}`).sort(), [
      "a0 slot",
      "a1 slot",
      "b0 slot",
      "x0",
      "x1",
      "x2",
    ]);
    const second = await ask("second", { perGroup: 2, total: 3 });
    assertSame([first.isFull, second.isFull, second.claimed], [true, true, []]);
    assert.ok((second.nextDueInMs ?? LONG_MS) > LONG_MS / 2, "nextDueInMs counts runs that want a slot");
    assertSame(
      (await ask("third", { perGroup: 2 })).claimed.map(({ row }) => row.runId),
      ["b1"],
    );
    await s.commit("a0", { token: "first", release: { dueAt: null } });
    assertSame(await takeTurns(s, { token: "fourth", ...inTurns({ perGroup: 2 }) }), ["a2"]);
    assertSame(await s.dueIds({ token: "fifth", ...inTurns({ perGroup: 3 }) }), ["a3", "b2"]);
  },

  async "a free group is found behind many full ones"(s) {
    const names = range(60).map((n) => `g${n}-`);
    await Promise.all(names.map((name) => queue(s, name, 2)));
    assert.equal((await takeTurns(s, inTurns({ perGroup: 1 }))).length, names.length);
    for (const group of ["a", "g3", "z"]) {
      await s.create(group, { group });
      assertSame(await takeTurns(s, { limit: 1, token: group, ...inTurns({ perGroup: 1 }) }), [group]);
    }
  },

  async "a run joins its group's turns when its time comes, or an entry wakes it"(s) {
    await Promise.all([queue(s, "a", 3), queue(s, "b", 1, { priority: 2 })]);
    const { updatedAt } = await s.park("a0", {});
    await s.park("a1", {}, updatedAt + LONG_MS);
    await s.park("b0", {}, updatedAt + 2 * LONG_MS);
    await s.park("a2", {}, updatedAt + SHORT_MS);
    if (s.exact) assertSame(await takeTurns(s), []);
    await s.pass(SHORT_MS);
    assertSame(await takeTurns(s), ["a2"]);
    assertSame(await takeTurns(s, { token: "early", dueBy: updatedAt + LONG_MS }), ["a1"]);
    await Promise.all([s.append("a0", "e"), s.append("b0", "e")]);
    assertSame(await takeTurns(s, { token: "woken" }), ["b0", "a0"]);
  },

  async "after any mix of writes, a claim takes exactly the runs that have room"(s) {
    const seed = randomInt(1, 2 ** 31 - 1);
    let state = seed;
    const pick = <Item>(items: readonly Item[]) =>
      items[(state = (state * 48_271) % (2 ** 31 - 1)) % items.length] as Item;
    const limit = { perGroup: 2, total: 5 };
    const groups = [undefined, "a", "b", "c"];
    let { createdAt: now } = await s.create("r0");

    const claimAndCheck = async (rows: readonly RunRow[], token: string) => {
      const isLive = (row: RunRow) => row.token !== null && (row.dueAt as number) > now;
      const held = rows
        .filter(isLive)
        .filter((row) => row.holdsSlot)
        .map((row) => row.group);
      const due = rows.filter((row) => row.dueAt !== null && row.dueAt <= now);
      const roomIn = (group: string | undefined) =>
        Math.min(limit.perGroup - tally(held, group), due.filter((row) => row.group === group).length);
      const room = Math.min(
        limit.total - held.length,
        groups.map(roomIn).reduce((a, b) => a + b),
      );
      const leaseMs = s.exact ? pick([SHORT_MS, LONG_MS]) : LONG_MS;
      const claimed = await s.claimDue({ token, leaseMs, ...inTurns(limit) });
      assert.equal(claimed.length, room, `seed ${seed}`);
      for (const group of groups) {
        const taken = tally([...held, ...claimed.map(({ row }) => row.group)], group);
        assert.ok(taken <= limit.perGroup, `seed ${seed}`);
        assert.equal((await flowOf(s).slotsTaken("w", group)).group, taken, `seed ${seed}`);
      }
    };

    for (const n of range(80)) {
      const rows = await s.store.list({ limit: 100 });
      if (!s.exact) now = Math.max(now, ...rows.map((row) => row.updatedAt));
      const row = pick(rows);
      const holder = pick(rows.filter((each) => each.token !== null));
      const move = pick(["create", "create", "claim", "claim", "release", "release", "finish", "append", "pass"]);
      if (move === "create") await s.create(`r${n + 1}`, { group: pick(groups), priority: pick([0, 0, 1]) });
      else if (move === "claim") await claimAndCheck(rows, `call${n}`);
      else if (move === "append") await s.append(row.runId, `e${n}`);
      else if (move === "pass" && s.exact) now += await s.pass(SHORT_MS).then(() => SHORT_MS);
      else if (holder) {
        const dueAt = move === "finish" ? null : pick([null, "now", now + (s.exact ? SHORT_MS : LONG_MS)] as const);
        const patch = move === "finish" ? FINISHED : {};
        await s.commit(holder.runId, { token: holder.token as string, patch, release: { dueAt } });
      }
    }
  },
};
