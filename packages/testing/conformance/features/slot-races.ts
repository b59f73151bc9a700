import assert from "node:assert/strict";
import { race } from "../racing.ts";
import { assertSame, type Cases, LONG_MS, newRun, range, SHORT_MS, tally } from "../session.ts";
import { flowOf, inTurns, queue, takeTurns } from "./flow.ts";

export const racingForSlots: Cases = {
  async "of many claims, creating or not, only as many win as there are slots"(s) {
    for (const [round, concurrency] of [{ total: 3 }, { perGroup: 3 }, { total: 3, perGroup: 5 }].entries()) {
      const workflow = `w${round}`;
      await queue(s, `${workflow}-`, 6, { workflow, group: "g" });
      const claim = (n: number) => {
        const create = newRun(`${workflow}-${n}`, { workflow, group: "g" });
        return s.rival(n).tryClaim(create.runId, { workflow, concurrency, create, token: `rival${n}` });
      };
      const outcomes = (await Promise.all(range(12).map(claim))).map(({ outcome }) => outcome);
      assertSame([tally(outcomes, "claimed"), tally(outcomes, "refused")], [3, 9]);
      assertSame(await flowOf(s).slotsTaken(workflow, "g"), { total: 3, group: 3 });
    }
  },

  async "pollers and direct claims that churn never pass a limit, and every run gets its turn"(s) {
    const concurrency = { perGroup: 2, total: 5 };
    await Promise.all(["a", "b", "c", "d"].map((name) => queue(s, name, 10)));
    const held = new Set<string>();
    const done: string[] = [];
    const poll = async (n: number) => {
      const rival = s.rival(n);
      for (let call = 0; done.length < 40 && call < 2000; call++) {
        const token = `${n}-${call}`;
        const ids = await takeTurns(rival, { token, limit: 2, ...inTurns(concurrency) });
        for (const id of ids) held.add(id);
        const groups = [...held].map((id) => id.charAt(0));
        const isWithin = held.size <= concurrency.total && groups.every((group) => tally(groups, group) <= 2);
        assert.ok(isWithin, `${[...held].join(" ")} were held at once`);
        const extra = newRun(`${"abcd"[call % 4]}-direct-${token}`, { group: "abcd"[call % 4] });
        if (
          call < 3 &&
          (await rival.tryClaim(extra.runId, { token, concurrency, create: extra })).outcome === "claimed"
        ) {
          held.add(extra.runId);
          ids.push(extra.runId);
        }
        for (const id of ids) {
          await rival.row(id);
          held.delete(id);
          await rival.commit(id, { token, release: { dueAt: null } });
          if (!id.includes("direct")) done.push(id);
        }
        if (ids.length === 0) await s.pass(1);
      }
    };
    const failure = (await Promise.allSettled(range(6).map(poll))).find((end) => end.status === "rejected");
    if (failure) throw failure.reason;
    assertSame([done.length, new Set(done).size], [40, 40]);
    assertSame(await flowOf(s).slotsTaken("w", "a"), { total: 0, group: 0 });
  },

  async "a renewal at the end of its lease, against a claim for its slot, leaves one holder"(s) {
    for (const round of range(8)) {
      const workflow = `w${round}`;
      const limit = { workflow, concurrency: { total: 1 } };
      await queue(s, `${workflow}-`, 2, { workflow });
      await s.claim(`${workflow}-0`, { ...limit, leaseMs: SHORT_MS + 10 });
      await s.pass(SHORT_MS + (s.exact ? 6 + round : -round));
      const [isRenewed, { outcome }] = await race(
        round,
        () => s.rival(0).store.renew(`${workflow}-0`, "t1", LONG_MS),
        () => s.rival(1).tryClaim(`${workflow}-1`, limit),
      );
      assert.ok(!isRenewed || outcome === "refused", "the renewal and the claim both won");
    }
  },
};
