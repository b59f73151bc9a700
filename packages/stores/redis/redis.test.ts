import { inspect } from "node:util";
import { Redis } from "ioredis";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { INTERNAL_PREFIX, type StoreNotice } from "../../core/store/contract.ts";
import { describeWith, freshDatabase, startServer } from "../../dev/servers/index.ts";
import { queue } from "../../testing/conformance/features/flow.ts";
import { featureConformance, storeConformance } from "../../testing/conformance/index.ts";
import { FINISHED, newRun, Session } from "../../testing/conformance/session.ts";
import { RedisEventStore, type RedisStoreOptions } from "./index.ts";

const quiet = { onWarning() {} };
const problem = (kind: string, detail: RegExp) => ({
  problem: { type: `urn:dacapo:error:${kind}`, detail: expect.stringMatching(detail) },
});

function open(url: string, options: RedisStoreOptions = {}): Session {
  const store = new RedisEventStore(url, { ...quiet, ...options });
  onTestFinished(() => store.close());
  return new Session(store, undefined);
}

function admin(url: string): Redis {
  const client = new Redis(url).on("error", () => {});
  onTestFinished(() => client.disconnect());
  return client;
}

async function privateServer(...args: string[]) {
  const server = await startServer("redis", { args });
  onTestFinished(() => server.stop());
  return server;
}

describe("RedisEventStore's arguments", () => {
  it("are checked at once", () => {
    expect(() => new RedisEventStore("postgres://127.0.0.1/x")).toThrow(/not a redis URL/);
    expect(() => new RedisEventStore("redis://127.0.0.1/runs")).toThrow(/not a database/);
    expect(() => new RedisEventStore("redis://127.0.0.1", { prefix: "" })).toThrow(/prefix is empty/);
    expect(() => new RedisEventStore("redis://127.0.0.1", { keyPrefix: "a" } as object)).toThrow(/no option/);
  });

  it("warn of a misspelt parameter in the URL", () => {
    const onWarning = vi.fn();
    open("redis://127.0.0.1?prefix=a&family=6&replica=1", { onWarning });
    expect(onWarning.mock.calls).toEqual([[expect.stringContaining('"replica"')]]);
  });
});

describeWith("redis", "Redis", () => {
  const fresh = async () => ({ ...quiet, ...(await freshDatabase("redis")) });
  storeConformance("RedisEventStore", async ({ clock }) => new RedisEventStore({ ...(await fresh()), clock }));
  storeConformance("RedisEventStore on the server's clock", async () => new RedisEventStore(await fresh()));
  featureConformance("RedisEventStore", async ({ clock }) => {
    const options = { ...(await fresh()), clock };
    return [1, 2, 3].map(() => new RedisEventStore(options));
  });

  it("lists and counts the users' runs without reading through dacapo's own", async () => {
    const { url } = await privateServer();
    const [{ store }, redis] = [open(url), admin(url)];
    const reads = async () => Number(/cmdstat_hmget:calls=(\d+)/.exec(await redis.info("commandstats"))?.[1] ?? 0);
    const run = (runId: string, workflow: string) => store.create({ ...newRun(runId), workflow });
    await Promise.all(Array.from({ length: 300 }, (_, n) => run(`own-${n}`, `${INTERNAL_PREFIX}w`)));
    expect(await store.list({ withoutInternal: true, limit: 5 })).toEqual([]);
    await run("a", "w");
    const before = await reads();
    expect(await store.list({ withoutInternal: true, limit: 5 })).toMatchObject([{ runId: "a" }]);
    expect(await store.features?.search?.count({ withoutInternal: true, createdFrom: 1 })).toMatchObject([
      { count: 1 },
    ]);
    expect((await reads()) - before).toBeLessThan(10);
  });

  it("keeps every key under its prefix, with no expiry, and leaves only its format behind", async () => {
    const { url } = await fresh();
    const [s, redis] = [open(`${url}?prefix=shop:`), admin(url)];
    await s.create("r", { key: "k" });
    await s.append("r", "e");
    await s.park("r", { ...FINISHED, waitNames: ["paid"] }, "now");
    const keys = await redis.keys("*");
    expect(keys.filter((key) => !key.startsWith("shop:"))).toEqual([]);
    expect(new Set(await Promise.all(keys.map((key) => redis.ttl(key))))).toEqual(new Set([-1]));
    await s.store.remove("r", {});
    expect(await redis.keys("*")).toEqual(["shop:format"]);
  });

  it("keeps two prefixes apart", async () => {
    const { url } = await fresh();
    await open(url, { prefix: "a:" }).create("r", { key: "k" });
    const other = open(url, { prefix: "b:" });
    expect(await other.dueIds()).toEqual([]);
    await other.create("r", { key: "k" });
  });

  it("keeps the last instant of the year 9999 exactly", async () => {
    const s = open((await fresh()).url);
    await s.create("r");
    expect((await s.park("r", {}, 253_402_300_799_999)).dueAt).toBe(253_402_300_799_999);
    expect(await s.dueIds({ dueBy: 253_402_300_799_998 })).toEqual([]);
    expect(await s.dueIds({ dueBy: 253_402_300_799_999 })).toEqual(["r"]);
  });

  it("refuses a newer format, even one that appears while it is connected", async () => {
    const { url } = await fresh();
    const s = open(url);
    await s.hold("r");
    await admin(url).set("dacapo:format", "2");
    await expect(s.tryCommit("r")).rejects.toMatchObject(problem("unsupported", /format "2".*Upgrade dacapo/));
    await expect(s.store.readOnly().get("r")).rejects.toMatchObject(problem("unsupported", /format "2"/));
  });

  it("carries a field that it does not know through its writes", async () => {
    const { url } = await fresh();
    const [s, redis] = [open(url), admin(url)];
    await s.create("r");
    await redis.hset("dacapo:run:r", "ofALaterRelease", "kept");
    await s.append("r", "e");
    await s.park("r", FINISHED);
    expect(await redis.hget("dacapo:run:r", "ofALaterRelease")).toBe("kept");
  });

  it("takes an error that it does not know for permanent", async () => {
    const s = open((await fresh()).url.replace("redis:", "rediss:"), { driverOptions: { tls: { key: "no key" } } });
    await expect(s.store.get("r")).rejects.toMatchObject(problem("store-refused", /cannot be used/));
  });

  it("passes over a full group in as many commands, however many runs it has", async () => {
    const { url } = await privateServer("--appendfsync", "no");
    const [s, redis] = [open(url), admin(url)];
    const processed = async () => Number(/total_commands_processed:(\d+)/.exec(await redis.info("stats"))?.[1]);
    const commands: number[] = [];
    for (const size of [2, 10, 1000]) {
      const workflow = `w${size}`;
      await Promise.all([
        queue(s, `big${size}-`, size, { workflow }),
        s.create(workflow, { workflow, group: "small" }),
      ]);
      await s.claim(`big${size}-0`, { workflow, concurrency: { perGroup: 1 } });
      const before = await processed();
      const inTurns = { concurrency: new Map([[workflow, { perGroup: 1 }]]) };
      expect(await s.dueIds({ workflows: [workflow], inTurns })).toEqual([workflow]);
      commands.push((await processed()) - before);
    }
    // The first has also loaded the scripts.
    expect(commands[2]).toBe(commands[1]);
  });

  it("writes nothing through a read-only view", async () => {
    const { url } = await fresh();
    await expect(open(url).store.readOnly().count({})).rejects.toMatchObject(problem("not-found", /no dacapo store/));
    expect(await admin(url).dbsize()).toBe(0);
  });

  it("goes on with other runs when a row has been evicted", async () => {
    const { url } = await fresh();
    const s = open(url);
    await s.create("evicted", { key: "k" });
    await s.create("kept");
    await admin(url).del("dacapo:run:evicted");
    expect([await s.dueIds(), (await s.store.list({ limit: 5 })).length]).toEqual([["kept"], 1]);
    await s.create("evicted", { key: "k" });
    expect(await s.texts("evicted")).toEqual(["first"]);
  });

  it.each([
    [[], []],
    [["--maxmemory-policy", "volatile-lru"], []],
    [["--maxmemory-policy", "allkeys-lru"], [/allkeys-lru.*noeviction/]],
    [["--appendonly", "no"], [/appendonly is off/]],
    [["--appendfsync", "everysec"], [/appendfsync is everysec/]],
    [["--no-appendfsync-on-rewrite", "yes"], [/during a rewrite/]],
    [["--rename-command", "CONFIG", ""], [/cannot be read/]],
  ])("warns once of what could lose runs: %j", async (args, expected) => {
    const warnings: string[] = [];
    const s = open((await privateServer(...args)).url, { onWarning: (message) => warnings.push(message) });
    await Promise.all([s.create("a"), s.create("b")]);
    expect(warnings).toEqual(expected.map((pattern) => expect.stringMatching(pattern)));
  });

  it("refuses writes whole when memory is full, and takes them again afterwards", async () => {
    const { url } = await privateServer();
    const [s, redis] = [open(url), admin(url)];
    await s.hold("r");
    await redis.config("SET", "maxmemory", "1");
    const full = problem("store-unavailable", /out of memory/);
    await s.unchanged("r", async () => {
      await expect(s.tryCommit("r", { count: 1, text: "second" })).rejects.toMatchObject(full);
      await expect(s.append("r", "e")).rejects.toMatchObject(full);
      await expect(s.store.create(newRun("other", { key: "k" }))).rejects.toMatchObject(full);
    });
    await redis.config("SET", "maxmemory", "0");
    expect(await s.append("r", "e")).toBe("accepted");
    await s.create("another", { key: "k" });
  });

  it("names a wrong password without showing it, and a database that does not exist", async () => {
    const { port } = await privateServer("--requirepass", "right");
    const wrong = await open(`redis://:hunter2@127.0.0.1:${port}`)
      .store.get("r")
      .catch((error: unknown) => error);
    expect(wrong).toMatchObject(problem("store-refused", /denied access/));
    expect(inspect(wrong, { depth: 9 })).not.toContain("hunter2");
    const attempt = (rest: string) => open(`redis://${rest}`).store.get("r");
    await expect(attempt(`127.0.0.1:${port}`)).rejects.toMatchObject(problem("store-refused", /denied access/));
    await expect(attempt(`:right@127.0.0.1:${port}/5000`)).rejects.toMatchObject(problem("store-refused", /range/));
    expect(await attempt(`:right@127.0.0.1:${port}/1`)).toBeNull();
  });

  it("is unavailable while the server is down, then has its runs and notices back", async () => {
    const server = await privateServer();
    const s = open(server.url);
    const heard: StoreNotice[] = [];
    s.store.subscribe?.((notice) => heard.push(notice));
    await s.hold("r");
    await server.crash();
    await expect(s.tryCommit("r")).rejects.toMatchObject(problem("store-unavailable", /not available/));
    heard.length = 0;
    await server.restart();
    await vi.waitFor(() => expect(heard).toContainEqual({ kind: "due" }), 30_000);
    await s.commit("r", { count: 1, text: "second", release: { dueAt: "now" } });
    await vi.waitFor(() => expect(heard).toContainEqual({ kind: "due", runId: "r" }), 30_000);
    expect(await s.texts("r")).toEqual(["first", "second"]);
  });
});
