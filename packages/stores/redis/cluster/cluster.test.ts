import { randomUUID } from "node:crypto";
import { afterAll, beforeAll, describe, expect, it, onTestFinished, vi } from "vitest";
import type { StoreNotice } from "../../../core/store/contract.ts";
import { type Cluster, type ClusterNode, startCluster } from "../../../dev/servers/cluster.ts";
import { describeWith, freshDatabase } from "../../../dev/servers/index.ts";
import { inTurns, queue, takeTurns } from "../../../testing/conformance/features/flow.ts";
import { FINISHED, idsOf, LONG_MS, newRun, range, restored, Session } from "../../../testing/conformance/session.ts";
import { Connection } from "../connection.ts";
import { RedisEventStore, type RedisStoreOptions } from "../index.ts";
import { partitionsOf, slotOf } from "./slots.ts";

const PATIENT = { timeout: 60_000 };
const problem = (kind: string, detail: RegExp) => ({
  problem: { type: `urn:dacapo:error:${kind}`, detail: expect.stringMatching(detail) },
});

function open(options: RedisStoreOptions): Session {
  const store = new RedisEventStore({ onWarning() {}, ...options });
  onTestFinished(() => store.close());
  return new Session(store, undefined);
}

/** Counts the scripts that this process sends. After `crashAfter` of them, the rest fail as if it had died. */
function watchScripts(crashAfter = Infinity) {
  const { evaluate } = Connection.prototype;
  const seen = { scripts: 0, restore: () => spy.mockRestore() };
  const spy = vi.spyOn(Connection.prototype, "evaluate").mockImplementation(function (this: Connection, ...args) {
    return ++seen.scripts > crashAfter
      ? Promise.reject(new Error("Connection is closed."))
      : evaluate.apply(this, args);
  });
  onTestFinished(seen.restore);
  return seen;
}

describe("a cluster's options", () => {
  it.each([
    [{ cluster: [] }, /at least one node/],
    [{ cluster: "redis://a" as never }, /Pass a list/],
    [{ cluster: ["redis://a"], url: "redis://b" }, /both url and cluster/],
    [{ cluster: ["a:6379"] }, /not a redis URL/],
    [{ url: "redis+cluster://a:1,,b:2" }, /no host/],
    [{ url: "redis+cluster://a:1,b:2/3" }, /only database 0/],
    [{ url: "redis+cluster://a:1?prefix={x}" }, /has a brace/],
    [{ url: "redis+cluster://a:1?replicas=one" }, /replicas is "one"/],
    [{ url: "redis+cluster://a:1", partitions: 5000 }, /4096 at most/],
    [{ url: "redis://a", partitions: 4 }, /Only a cluster/],
  ])("are refused at once: %j", (options, message) => {
    expect(() => new RedisEventStore(options)).toThrow(message);
  });

  it("give partitions the tags that stored keys have, spread evenly over the slots", () => {
    expect(slotOf("123456789")).toBe(0x31c3);
    expect(partitionsOf("p:", 3).map(({ prefix }) => prefix)).toEqual(["p:{3}", "p:{1}", "p:{0}"]);
    expect(partitionsOf("", 128).map(({ slot }) => slot >> 7)).toEqual(range(128));
  });
});

describeWith("redis", "A cluster of three primaries with a replica each", () => {
  let cluster: Cluster;
  beforeAll(async () => {
    cluster = await startCluster({ replicas: 1, durable: false, nodeTimeoutMs: 3000 });
  }, 180_000);
  afterAll(() => cluster.stop());

  const fresh = (more: RedisStoreOptions = {}) => ({
    url: cluster.url,
    prefix: `${randomUUID()}:`,
    partitions: 6,
    ...more,
  });

  async function homeOf(
    { prefix }: { prefix: string },
    runId: string,
  ): Promise<{ primary: ClusterNode; slot: number }> {
    for (const primary of await cluster.primaries()) {
      const [key] = await primary.call<string[]>("keys", `${prefix}*run:${runId}`);
      if (key) return { primary, slot: await primary.call<number>("cluster", "keyslot", key) };
    }
    throw new Error(`No primary has the run ${runId}.`);
  }

  it("refuses a node's URL with the one to use, a lone server, and another number of partitions", async () => {
    const { port } = cluster.nodes[0] as ClusterNode;
    const { store } = open({ url: `redis://127.0.0.1:${port}/0` });
    const useThis = problem("store-refused", new RegExp(`Use the URL redis\\+cluster://127.0.0.1:${port} `));
    await expect(store.create(newRun("r"))).rejects.toMatchObject(useThis);
    await expect(store.readOnly().get("r")).rejects.toMatchObject(useThis);
    const lone = open({ cluster: [new URL("/", (await freshDatabase("redis")).url).href] });
    await expect(lone.store.get("r")).rejects.toMatchObject(problem("store-refused", /not a node of a cluster/));

    const options = fresh();
    await open(options).create("r");
    await open({ prefix: options.prefix, cluster: ["redis://127.0.0.1:1", `redis://127.0.0.1:${port}`] }).row("r");
    await expect(open({ ...options, partitions: 7 }).row("r")).rejects.toMatchObject(
      problem("store-refused", /has 6 partitions/),
    );
  });

  it("warns of each primary's settings", async () => {
    const warnings: string[] = [];
    await open(fresh({ onWarning: (message) => warnings.push(message) })).create("r");
    const expected = (await cluster.primaries()).map(({ port }) =>
      expect.stringMatching(`:${port} could lose runs: appendfsync`),
    );
    await vi.waitFor(() => expect(warnings).toEqual(expect.arrayContaining(expected)), PATIENT);
    expect(warnings).toHaveLength(3);
  });

  it("declares every key that a script touches", async () => {
    const { evaluate } = Connection.prototype;
    // The real scripts, with a check in place of Redis's own call.
    const checked = `local declared = {} for _, key in ipairs(KEYS) do declared[key] = true end
      local function call(command, ...)
        local keys = command == 'unlink' and { ... } or { (...) }
        for _, key in ipairs(keys) do assert(declared[key], 'undeclared ' .. key) end
        return redis.call(command, ...)
      end`;
    const spy = vi.spyOn(Connection.prototype, "evaluate").mockImplementation(function (
      this: Connection,
      script,
      ...rest
    ) {
      expect(script.source).toContain("local call = redis.call");
      return evaluate.call(
        this,
        { ...script, sha: "0".repeat(40), source: script.source.replace("local call = redis.call", checked) },
        ...rest,
      );
    });
    onTestFinished(() => spy.mockRestore());
    const s = open(fresh());
    const { features } = s.store;
    const stream = { runId: "r", nonce: "nonce-1" };
    await s.claim("r", { create: newRun("r", { key: "k", tags: { a: "1" }, group: "g" }), concurrency: { total: 9 } });
    await s.store.create(newRun("rival", { key: "k" }));
    await queue(s, "a", 5);
    expect([await takeTurns(s, { limit: 3, ...inTurns({ total: 9 }) }), await s.dueIds()]).toEqual([
      ["a0", "a1", "a2"],
      ["a3", "a4"],
    ]);
    await Promise.all([s.append("r", "e"), s.store.renew("r", "t1", LONG_MS), s.texts("r"), s.store.getByKey("k")]);
    await features?.streams?.append({ ...stream, token: "t1", chunk: { start: 0, count: 1, text: "x" } });
    await features?.rates?.reserve({ name: "n", intervalMs: 1, toleranceMs: 0, aheadMs: 0 });
    await Promise.all([features?.streams?.last(stream), features?.flow?.backlog(), features?.sweep?.()]);
    await s.commit("r", {
      count: 1,
      text: "end",
      patch: { ...FINISHED, waitNames: ["paid"] },
      release: { dueAt: null },
    });
    expect(idsOf(await s.store.list({ tags: { a: "1" }, workflow: "w", limit: 5 }))).toEqual(["r"]);
    expect([await s.store.remove("r", {}), await features?.flow?.slotsTaken("w", "g")]).toEqual([
      true,
      { total: 3, group: 0 },
    ]);
  });

  it("pages through 128 partitions in one order", async () => {
    const s = open(fresh({ partitions: undefined }));
    const ids = range(300).map((n) => `r${String(n).padStart(3, "0")}`);
    await Promise.all(ids.map((id, n) => s.create(id, restored(id, { createdAt: 1000 + (n >> 3) }))));
    const first = await s.store.list({ limit: 170 });
    expect(idsOf([...first, ...(await s.store.list({ limit: 170, after: first.at(-1) }))])).toEqual(ids.toReversed());
  });

  it("looks only at partitions that have due runs, and sees another process's at once", async () => {
    const options = fresh({ partitions: 64 });
    const [worker, sender] = [open(options), open(options)];
    await sender.create("first");
    const seen = watchScripts();
    const scriptsOf = async (expected: string[]) => {
      seen.scripts = 0;
      expect(await takeTurns(worker)).toEqual(expected);
      return seen.scripts;
    };
    await scriptsOf(["first"]);
    // One may be the check that is made now and then.
    await vi.waitFor(async () => expect(await scriptsOf([])).toBeLessThanOrEqual(1), PATIENT);
    for (const n of range(10)) {
      await sender.create(`r${n}`);
      expect(await scriptsOf([`r${n}`])).toBeLessThanOrEqual(4);
    }
  });

  it("leaves a full group's partitions alone, and looks at a bounded share of them when it has room", async () => {
    const s = open(fresh({ partitions: 128 }));
    await queue(s, "a", 500);
    const limit = inTurns({ perGroup: 1 });
    let [held = ""] = await takeTurns(s, limit);
    const seen = watchScripts();
    const scriptsOf = async (work: () => Promise<unknown>) => ((seen.scripts = 0), await work(), seen.scripts);
    await vi.waitFor(async () => expect(await scriptsOf(() => takeTurns(s, limit))).toBeLessThanOrEqual(2), PATIENT);
    for (const _ of range(3)) {
      await s.commit(held, { token: "due", release: { dueAt: null } });
      expect(await scriptsOf(async () => ([held = ""] = await takeTurns(s, limit)))).toBeLessThan(45);
    }
  });

  it.each(range(4))("gives a key to one run, after a start that died after %i writes", async (writes) => {
    const options = fresh();
    const [dying, other] = [open(options), open(options)];
    await dying.create("warm");
    const seen = watchScripts(writes);
    const isCreated = await dying.create("first", { key: "k" }).then(Boolean, () => false);
    seen.restore();
    const { row } = await other.store.create(newRun("second", { key: "k" }));
    expect(row.runId).toBe(isCreated ? "first" : "second");
    expect((await dying.store.create(newRun("first", { key: "k" }))).row.runId).toBe(row.runId);
    expect([idsOf(await other.store.list({ key: "k", limit: 5 })), await other.store.getByKey("k")]).toEqual([
      [row.runId],
      row,
    ]);
  });

  it("creates no run with a key that was given to another while its start was frozen", async () => {
    const options = fresh();
    const [frozen, other] = [open(options), open(options)];
    const { evaluate } = Connection.prototype;
    const spy = vi.spyOn(Connection.prototype, "evaluate").mockImplementation(async function (
      this: Connection,
      ...args
    ) {
      if (args[1].some((arg) => String(arg).includes('"keyTicket"'))) {
        spy.mockRestore();
        await other.create("second", { key: "k" });
      }
      return evaluate.apply(this, args);
    });
    expect(await frozen.store.create(newRun("first", { key: "k" }))).toMatchObject({
      created: false,
      row: { runId: "second" },
    });
    expect(await other.store.get("first")).toBeNull();
  });

  it.each(range(7))("passes no limit and leaks no slot, after a worker that died after %i writes", async (writes) => {
    const clock = { ms: 5000, now: () => clock.ms };
    const options = fresh({ clock, partitions: 1 });
    const [dying, other] = [open(options), open(options)];
    await queue(dying, "a", 3);
    const seen = watchScripts(writes);
    const work = async () => {
      const [id = ""] = await takeTurns(dying, { limit: 1, leaseMs: 100, ...inTurns({ total: 1 }) });
      await dying.commit(id, { token: "due", release: { dueAt: null } });
    };
    await work().catch(() => {});
    seen.restore();
    const held = async () =>
      (await other.store.list({ limit: 5 })).filter(({ token, dueAt }) => token && Number(dueAt) > clock.ms);
    await takeTurns(other, { token: "second", leaseMs: 100, ...inTurns({ total: 1 }) });
    expect((await held()).length).toBeLessThanOrEqual(1);
    clock.ms += 100;
    await takeTurns(other, { token: "third", ...inTurns({ total: 1 }) });
    expect(await held()).toMatchObject([{ token: "third" }]);
  });

  it("holds a partition's writes while its slot moves, serves the others, and then hears from its new node", async () => {
    const options = fresh();
    const [s, listener] = [open(options), open(options)];
    const heard: StoreNotice[] = [];
    await Promise.all(range(30).map((n) => s.create(`r${n}`)));
    listener.store.subscribe?.((notice) => heard.push(notice));
    const { primary, slot } = await homeOf(options, "r0");
    const target = (await cluster.primaries()).find((node) => node !== primary) as ClusterNode;
    const appends: Promise<string>[] = [];
    const claimed: string[] = [];
    const append = (id: string): Promise<string> => s.append("r0", id).catch(() => append(id));
    await cluster.moveSlot(slot, primary, target, async () => {
      if (appends.length === 0) claimed.push(...(await s.dueIds()));
      appends.push(append(`e${appends.length}`));
    });
    expect([claimed.length > 0, claimed.includes("r0")]).toEqual([true, false]);
    expect(new Set(await Promise.all(appends))).toEqual(new Set(["accepted"]));
    expect([(await s.inboxIds("r0")).length, (await homeOf(options, "r0")).primary]).toEqual([appends.length, target]);
    expect(new Set([...claimed, ...(await s.dueIds())]).size).toBe(30);
    await vi.waitFor(async () => {
      heard.length = 0;
      await s.append("r0", randomUUID());
      await vi.waitFor(() => expect(heard).toContainEqual({ kind: "due", runId: "r0" }));
    }, PATIENT);
  }, 120_000);

  it("answers 503 to a write and to its repeat while a replica lacks it, and keeps it through a failover", async () => {
    const options = fresh({ replicas: 1 });
    const s = open(options);
    await s.hold("r");
    const { primary } = await homeOf(options, "r");
    const [replica] = (await cluster.replicasOf(primary)) as [ClusterNode];
    await replica.crash();
    const commit = (from: Session) => from.tryCommit("r", { count: 1, text: "second" });
    const unconfirmed = problem("store-unavailable", /Only 0 of 1 replicas/);
    await expect(commit(s)).rejects.toMatchObject(unconfirmed);
    await expect(commit(open(options))).rejects.toMatchObject(unconfirmed);
    await replica.restart();
    await vi.waitFor(async () => expect(await commit(s)).toMatchObject({ outcome: "committed" }), PATIENT);

    await cluster.settled();
    await primary.crash();
    await vi.waitFor(async () => expect(await s.texts("r")).toEqual(["first", "second"]), PATIENT);
    expect((await homeOf(options, "r")).primary).toBe(replica);
  }, 180_000);
});
