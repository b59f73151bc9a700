import { expect, it, onTestFinished, vi } from "vitest";
import type { EventStore } from "../../core/store/contract.ts";
import { describeWith } from "../../dev/servers/index.ts";
import { storeConformance } from "../../testing/conformance/index.ts";
import { FINISHED, idsOf, newRun, range, Session } from "../../testing/conformance/session.ts";
import { nucleusOnRedis } from "./fixtures/on-redis.ts";
import { LeaseManager, NucleusEventStore, RunIndex, type StreamsLike } from "./index.ts";

const open = (streams: StreamsLike, onWarning = (_: string) => {}) =>
  new Session(new NucleusEventStore(streams, { onWarning }), undefined);

/** Sends each call to the next of several stores, which share nothing but the server, as processes would. */
function inRotation(stores: readonly EventStore[]): EventStore {
  let calls = 0;
  return new Proxy({} as EventStore, {
    get(_, name) {
      if (name === "subscribe" || name === "then") return undefined;
      if (name === "close") return () => Promise.all(stores.map((store) => store.close()));
      const store = stores[calls++ % stores.length] as EventStore;
      const member: unknown = Reflect.get(store, name);
      return typeof member === "function" ? member.bind(store) : member;
    },
  });
}

/** Lets `hook` hold up or fail each write. */
const intercepting = (streams: StreamsLike, hook: (stream: string) => unknown): StreamsLike => ({
  xrange: streams.xrange,
  async xadd(stream, fields) {
    await hook(stream);
    return streams.xadd(stream, fields);
  },
});

function dyingAfter(streams: StreamsLike, writes: number): StreamsLike {
  return intercepting(streams, () => writes-- <= 0 && Promise.reject(new Error("died")));
}

function pausedAt(streams: StreamsLike, name: string) {
  const [reached, resumed] = [Promise.withResolvers<void>(), Promise.withResolvers<void>()];
  const hook = (stream: string) => stream === name && (reached.resolve(), resumed.promise);
  return { streams: intercepting(streams, hook), reached: reached.promise, resume: resumed.resolve };
}

it("names a client that lacks a method", () => {
  expect(() => new NucleusEventStore(undefined as never)).toThrow(/no method xadd. Pass db.streams/);
  expect(() => new LeaseManager({} as never)).toThrow(/no method setNX. Pass db.kv/);
  expect(() => new RunIndex({} as never)).toThrow(/no method insert. Pass db.document/);
});

describeWith("redis", "Nucleus's interfaces, over Redis", () => {
  const limits = { payloadBytes: 1024 * 1024 };
  storeConformance("NucleusEventStore", async ({ clock }) => {
    return new NucleusEventStore((await nucleusOnRedis()).streams, { clock });
  });
  storeConformance("Three NucleusEventStores in turn", async ({ clock }) => {
    const { streams } = await nucleusOnRedis();
    return inRotation(range(3).map(() => new NucleusEventStore(streams, { clock, limits })));
  });

  it.each([0, 1, 2])("a creation that dies after %i writes leaves one holder of its key", async (writes) => {
    for (const pollFirst of [true, false]) {
      const { streams } = await nucleusOnRedis();
      await expect(open(dyingAfter(streams, writes)).create("a", { key: "k" })).rejects.toThrow(/not available: died/);
      const s = open(streams);
      expect(await s.store.readOnly().list({ limit: 5 })).toEqual([]);
      if (pollFirst) await s.claimDue();
      const holder = pollFirst && writes === 2 ? "a" : "b";
      expect((await s.store.create(newRun("b", { key: "k" }))).row.runId).toBe(holder);
      expect((await s.store.create(newRun("a", { key: "k" }))).row.runId).toBe(holder);
      expect(idsOf(await open(streams).store.list({ limit: 5 }))).toEqual([holder]);
    }
  });

  it("finds a delivery that lands after a poll saw it announced", async () => {
    const { streams } = await nucleusOnRedis();
    const s = open(streams);
    await s.create("r");
    await s.park("r", { status: "waiting" });
    const slow = pausedAt(streams, "wf:r");
    const delivery = open(slow.streams).append("r", "e");
    await slow.reached;
    expect(await s.dueIds()).toEqual([]);
    slow.resume();
    expect([await delivery, await s.dueIds()]).toEqual(["accepted", ["r"]]);
  });

  it("stops watching for a write that never comes, and loses nothing if it does", async () => {
    vi.useFakeTimers({ toFake: ["Date"] });
    onTestFinished(() => void vi.useRealTimers());
    const { streams } = await nucleusOnRedis();
    const xrange = vi.fn(streams.xrange);
    const s = open({ ...streams, xrange });
    const slow = pausedAt(streams, "wf:r");
    const creation = open(slow.streams).create("r");
    await slow.reached;
    await s.claimDue();
    vi.setSystemTime(Date.now() + 61_000);
    await s.claimDue();
    xrange.mockClear();
    await s.claimDue();
    expect(xrange.mock.calls.map(([stream]) => stream)).toEqual(["wf.runs"]);
    slow.resume();
    await creation;
    expect(await s.dueIds()).toEqual(["r"]);
  });

  it("skips the commit of a holder that was taken over while it wrote", async () => {
    const { streams, redis } = await nucleusOnRedis();
    const s = open(streams);
    await s.hold("r");
    const slow = pausedAt(streams, "wf:r");
    const stale = open(slow.streams).tryCommit("r", { count: 1, text: "stale" });
    await slow.reached;
    await s.claim("r", { token: "t2", steal: true });
    slow.resume();
    expect(await stale).toEqual({ outcome: "fenced" });
    expect(JSON.stringify(await redis.xrange("wf:r", "-", "+"))).toContain("stale");
    expect(await open(streams).texts("r")).toEqual(["first"]);
  });

  it("reads more entries of one millisecond than a page holds", async () => {
    const { streams, redis } = await nucleusOnRedis();
    const xadd: StreamsLike["xadd"] = async (stream, { dacapo = "" }) =>
      String(await redis.xadd(stream, "5-*", "dacapo", dacapo));
    const s = open({ ...streams, xadd });
    await Promise.all(range(1100).map((n) => s.create(`r${n}`)));
    expect(await open(streams).store.count({})).toEqual({ pending: 1100 });
  });

  it("removes by tombstone", async () => {
    const { streams, redis } = await nucleusOnRedis();
    const s = open(streams);
    await s.create("r");
    await s.park("r", FINISHED);
    await s.store.remove("r", {});
    expect([await redis.xlen("wf:r"), await open(streams).store.get("r")]).toEqual([4, null]);
  });

  it("names a trimmed stream, a newer format and a version 1 log, and goes on with other runs", async () => {
    const { streams, redis } = await nucleusOnRedis();
    const writer = open(streams);
    await Promise.all([writer.hold("trimmed"), writer.create("newer"), writer.create("sound")]);
    await redis.xtrim("wf:trimmed", "MAXLEN", 1);
    await streams.xadd("wf:newer", { dacapo: '{"format":2}' });
    await streams.xadd("wf:old", { event: '{"v":1,"seq":0,"type":"run-started"}' });
    const warnings: string[] = [];
    const s = open(streams, (message) => warnings.push(message));
    expect([await s.dueIds(), warnings.length]).toEqual([["sound"], 2]);
    await expect(s.row("trimmed")).rejects.toThrow(/"wf:trimmed" is damaged: its record 0 is missing/);
    await expect(s.row("newer")).rejects.toThrow(/has format 2.*Upgrade dacapo/);
    await expect(s.create("old")).rejects.toThrow(/version 1 log.*dacapo import/);
  });

  it("gives a lease to one owner, who can neither renew nor release it after a takeover", async () => {
    const { kv, redis } = await nucleusOnRedis();
    const leases = new LeaseManager(kv, { ttlSeconds: 600 });
    const first = await leases.acquire("r", "one");
    expect(first).toMatchObject({ key: "wf:lease:r", token: expect.stringMatching(/^one:/), ttlSeconds: 600 });
    expect([await leases.acquire("r", "two"), await first?.renew()]).toEqual([null, true]);
    await redis.pexpireat("wf:lease:r", 1);
    const second = await leases.acquire("r", "two");
    expect([await first?.renew(), await first?.release(), await second?.release()]).toEqual([false, false, true]);
  });

  it("indexes each run once, and lists those that are due", async () => {
    const { document } = await nucleusOnRedis();
    const index = new RunIndex(document);
    const [early, late] = ["2030-01-01T00:00:00.000Z", "2040-01-01T00:00:00.000Z"];
    await Promise.all([
      index.record("asleep", "w", { status: "sleeping", wakeAt: early }),
      index.record("later", "w", { status: "sleeping", wakeAt: late }),
      index.record("retry", "w", { status: "retrying", wakeAt: early }),
      index.record("woken", "w", { status: "waiting", eventName: "paid" }),
      index.record("done", "w", { status: "sleeping", wakeAt: early }),
      index.record("done", "w", { status: "completed" }),
    ]);
    for (const runId of ["woken", "done", "unknown"]) await index.markWake(runId);
    expect(await index.due(new Date(early))).toEqual([
      { runId: "asleep", sleeping: true },
      { runId: "retry", sleeping: false },
      { runId: "woken", sleeping: false },
    ]);
    expect(await document.find("wf_runs", { runId: "done" })).toMatchObject([{ status: "completed", wakeAt: null }]);
  });
});
