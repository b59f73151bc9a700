import * as fc from "fast-check";
import { Redis } from "ioredis";
import { expect, it, onTestFinished } from "vitest";
import { present, previous, type Release } from "../../dev/releases/fixtures/releases.ts";
import { seeded } from "../../dev/seed.ts";
import { describeWith, freshDatabase } from "../../dev/servers/index.ts";
import { inTurns, takeTurns } from "../../testing/conformance/features/flow.ts";
import { FINISHED, idsOf, range, restored, Session } from "../../testing/conformance/session.ts";

describeWith("redis", "Redis, with the previous release's scripts on the same keys", () => {
  async function both(prefix = "dacapo:", given?: string) {
    const url = given ?? (await freshDatabase("redis")).url;
    const clock = { ms: 10_000, now: () => clock.ms };
    const open = ({ RedisEventStore }: Release) => {
      const store = new RedisEventStore({ url, prefix, clock, onWarning() {} });
      onTestFinished(() => store.close());
      return new Session(store, clock);
    };
    return { url, clock, old: open(previous), s: open(present) };
  }

  it("claims exactly the due runs, and counts them all, after any mix of both releases' writes", async () => {
    const { url } = await freshDatabase("redis");
    const move = fc.record({
      isOld: fc.boolean(),
      id: fc.constantFrom("a", "b", "c", "d"),
      kind: fc.constantFrom("create", "claim", "release", "sleep", "park", "append", "remove", "pass", "turn"),
    });
    let stores = 0;
    const holds = async (moves: readonly { isOld: boolean; id: string; kind: string }[]) => {
      const { old, s, clock } = await both(`${stores++}:`, url);
      for (const [n, { isOld, id, kind }] of moves.entries()) {
        const by = isOld ? old : s;
        const row = await s.store.get(id);
        const workflow = row?.workflow ?? (id < "c" ? "w" : "x");
        const release = (dueAt: number | null, patch = {}) =>
          by.tryCommit(id, { token: row?.token ?? "", patch, release: { dueAt } });
        if (!row)
          await by.create(id, isOld ? { workflow } : { workflow, group: id, priority: n % 2, tags: { t: "1" } });
        else if (kind === "claim") await by.tryClaim(id, { workflow, token: `t${n}`, leaseMs: 100, steal: true });
        else if (kind === "release" || kind === "sleep") await release(clock.ms + (kind === "sleep" ? 100 : -5));
        else if (kind === "park") await release(null, n % 2 === 0 ? FINISHED : {});
        else if (kind === "append") await by.append(id, `e${n}`);
        else if (kind === "remove") await by.store.remove(id, {});
        else if (kind === "pass") clock.ms += 100;
        else await takeTurns(s, { token: `t${n}`, limit: 1, leaseMs: 100 });
      }
      const rows = await old.store.list({ limit: 9 });
      const counts = (await s.store.readOnly().features?.search?.count({})) ?? [];
      expect(
        counts.flatMap(({ workflow, status, count }) => Array<string>(count).fill(`${workflow} ${status}`)).sort(),
      ).toEqual(rows.map(({ workflow, status }) => `${workflow} ${status}`).sort());
      const all = await s.store.list({ limit: 9 });
      expect(await s.store.list({ tags: { t: "1" }, limit: 9 })).toEqual(all.filter(({ tags }) => tags));
      const due = idsOf(rows.filter(({ dueAt }) => dueAt !== null && dueAt <= clock.ms));
      expect((await takeTurns(s, { workflows: ["w", "x"] })).sort()).toEqual(due.sort());
      await Promise.all([old.store.close(), s.store.close()]);
    };
    await fc.assert(fc.asyncProperty(fc.array(move, { minLength: 10, maxLength: 40, size: "max" }), holds), {
      ...seeded(),
      numRuns: Number(process.env.RUNS ?? 1) * 30,
    });
  });

  it("works through a long backlog that the previous release left, within a limit", async () => {
    const { old, s } = await both();
    await Promise.all(range(1000).map((n) => old.create(`r${n}`, restored(`r${n}`, { dueAt: n }))));
    const claimed = new Set<string>();
    for (let call = 0; call < 10; call++) {
      for (const id of await takeTurns(s, { token: `t${call}`, limit: 200, ...inTurns({ total: 900 }) }))
        claimed.add(id);
    }
    expect(claimed.size).toBe(900);
  });

  it("sweeps the tags and the stream of a run that the previous release removed", async () => {
    const { url, old, s } = await both();
    const stream = { runId: "r", nonce: "nonce-1" };
    await s.create("r", { tags: { t: "1" } });
    await s.claim("r");
    await s.store.features?.streams?.append({ ...stream, token: "t1", chunk: { start: 0, count: 1, text: "x" } });
    await s.commit("r", { patch: FINISHED, release: { dueAt: null } });
    await old.store.remove("r", {});
    await old.create("r");
    expect([await s.store.features?.streams?.last(stream), await s.store.list({ tags: { t: "1" }, limit: 5 })]).toEqual(
      [null, []],
    );
    await s.store.features?.sweep?.();
    const redis = new Redis(url);
    onTestFinished(() => redis.disconnect());
    expect(await redis.exists("dacapo:listings", "dacapo:streams", "dacapo:stream:r")).toBe(0);
  });
});
