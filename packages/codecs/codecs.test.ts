import { randomBytes } from "node:crypto";
import { deflateRawSync } from "node:zlib";
import * as fc from "fast-check";
import { describe, expect, it } from "vitest";
import { envelopeText } from "../core/store/envelope.ts";
import {
  cancelRun,
  deliverEvent,
  type EventStore,
  executeRun,
  getHistory,
  getRun,
  listRuns,
  MemoryEventStore,
  Scheduler,
  startRun,
  workflow,
} from "../dacapo/index.ts";
import { seeded } from "../dev/seed.ts";
import { type Codec, compression, type EncryptionOptions, encryption, withCodecs } from "./index.ts";
import { keysInUse } from "./keys-in-use.ts";

const [old, young] = [randomBytes(32), randomBytes(32).toString("base64")];
const sealedBy = (store: EventStore, keys: EncryptionOptions["keys"], more?: Partial<EncryptionOptions>) =>
  withCodecs(store, [encryption({ keys, current: Object.keys(keys).at(-1) as string, ...more })]);

const order = workflow("order", async (ctx, name: string) => {
  const greeting = await ctx.step("greet", () => `Hello, ${name}`);
  ctx.setState({ greeting });
  return [greeting, await ctx.waitForEvent("first", { meta: { name } }), await ctx.waitForEvent("second")];
});
const parent = workflow("parent", (ctx) =>
  ctx.child(order, "Ana", { runId: "o" }).catch((error: Error) => error.message),
);

const start = (store: EventStore, runId = "o") => executeRun({ workflow: order, runId, store, input: "Ana" });
const tick = (store: EventStore) => new Scheduler({ store, workflows: [order, parent], onError() {} }).tick();
const storedIn = (store: EventStore, runId = "o") => store.read({ runId, logFrom: 0, inboxFrom: 0 });

/** The store, with what is read of it changed. */
function changing(
  store: EventStore,
  change: (read: Awaited<ReturnType<typeof storedIn>>) => Partial<typeof read>,
): EventStore {
  const read: EventStore["read"] = async (request) => {
    const result = await store.read(request);
    return { ...result, ...change(result) };
  };
  const claim: EventStore["claim"] = async (request) => ({ ...(await store.claim(request)), whole: undefined });
  return new Proxy(store, {
    get(target, name) {
      const member: unknown = name === "read" ? read : name === "claim" ? claim : Reflect.get(target, name);
      return typeof member === "function" ? member.bind(target) : member;
    },
  });
}

describe("encryption", () => {
  it("is turned on over a live plain run, has its key rotated, and says which keys are in use", async () => {
    const store = new MemoryEventStore();
    await start(store);
    await deliverEvent(sealedBy(store, { old }), "o", "first", 1, { wait: true });
    await tick(sealedBy(store, { old }));
    const rotated = sealedBy(store, { old, young });
    await deliverEvent(rotated, "o", "second", 2, { wait: true });
    expect((await start(rotated)).output).toEqual(["Hello, Ana", 1, 2]);
    await start(rotated, "new");
    expect(await keysInUse(store)).toEqual([
      { keyId: null, runs: 1, unfinished: 0 },
      { keyId: "old", runs: 1, unfinished: 0 },
      { keyId: "young", runs: 2, unfinished: 1 },
    ]);
    expect(await keysInUse(rotated.readOnly())).toEqual(await keysInUse(store));
  });

  it.each([
    [
      "is missing",
      (store: EventStore) => sealedBy(store, { young }),
      /sealed with the key "old", which this process lacks/,
    ],
    ["is another", (store: EventStore) => sealedBy(store, { old: young }), /does not open with the key "old"/],
    ["has no codec at all", (store: EventStore) => store, /sealed \("aes-256-gcm:old"\)/],
  ])("blocks a run, untouched, where its key %s", async (_, open, message) => {
    const store = new MemoryEventStore();
    const sealed = sealedBy(store, { old });
    await start(sealed);
    for (const name of ["first", "second"]) await deliverEvent(sealed, "o", name, name);
    const before = await storedIn(store);
    await tick(open(store));
    expect(await listRuns(open(store))).toMatchObject({
      runs: [{ status: "blocked", blocked: { message: expect.stringMatching(message) } }],
    });
    await expect(getHistory(open(store), "o")).rejects.toThrow(message);
    expect(await storedIn(store)).toEqual(before);
    await tick(sealed);
    expect(await getRun(sealed, "o")).toMatchObject({ status: "completed", state: { greeting: "Hello, Ana" } });
  });

  it("tells a sender with no key that the waits are sealed", async () => {
    const store = new MemoryEventStore();
    await start(sealedBy(store, { old }));
    await expect(deliverEvent(store, "o", "first", 1, { wait: true })).rejects.toThrow(/sealed \("aes-256-gcm:old"\)/);
  });

  it("never opens content with a changed character", async () => {
    const store = new MemoryEventStore();
    await start(sealedBy(store, { old }));
    const refuses = fc.asyncProperty(
      fc.nat(),
      fc.nat(),
      fc.constantFrom(...'Aa0+="{ é'.split("")),
      async (chunk, at, char) => {
        const damaged = changing(store, ({ log }) => ({
          log: log.map((each, n) => {
            const index = at % each.text.length;
            const other = each.text[index] === char ? "B" : char;
            return n === chunk % log.length
              ? { ...each, text: each.text.slice(0, index) + other + each.text.slice(index + 1) }
              : each;
          }),
        }));
        await expect(getHistory(sealedBy(damaged, { old }, { plain: "refuse" }), "o")).rejects.toMatchObject({
          name: "WorkflowError",
        });
      },
    );
    await fc.assert(refuses, { ...seeded(), numRuns: 500 });
  });

  it("refuses content that was moved from another run, position or entry", async () => {
    const store = new MemoryEventStore();
    const sealed = sealedBy(store, { old });
    for (const runId of ["o", "other"]) await start(sealed, runId);
    for (const id of ["a", "b"]) await deliverEvent(sealed, "o", "first", id, { id });
    const other = await storedIn(store, "other");
    const moves: Parameters<typeof changing>[1][] = [
      () => ({ log: other.log }),
      ({ log }) => ({ log: log.map((chunk, n) => ({ ...chunk, text: log.at(-1 - n)?.text ?? "" })) }),
      ({ inbox }) => ({ inbox: inbox.map((entry, n) => ({ ...entry, body: inbox[1 - n]?.body ?? "" })) }),
    ];
    for (const move of moves) {
      await expect(start(sealedBy(changing(store, move), { old }))).rejects.toThrow(/key "old".*changed or moved/);
    }
  });

  it("refuses plain content once it is told to", async () => {
    const store = new MemoryEventStore();
    const strict = sealedBy(store, { old }, { plain: "refuse" });
    await start(strict);
    await deliverEvent(store, "o", "first", "forged");
    await tick(strict);
    expect((await getRun(strict, "o"))?.blocked?.message).toMatch(
      /inbox of run "o" has content that "aes-256-gcm" did not seal/,
    );
  });

  it("lets a process with no key end a child by force, and its parent hears of it", async () => {
    const store = new MemoryEventStore();
    const sealed = sealedBy(store, { old });
    await startRun({ workflow: parent, runId: "p", store: sealed });
    await tick(sealed);
    await cancelRun(store, "o", "stuck", { force: true });
    expect((await executeRun({ workflow: parent, runId: "p", store: sealed })).output).toMatch(/cancelled: stuck/);
  });

  it.each([
    [{ keys: { k: "correct horse" }, current: "k" }, /key "k" is text of 13 characters.*openssl/],
    [{ keys: { k: old.toString("hex") }, current: "k" }, /text of 64 characters/],
    [{ keys: { k: new Uint8Array(16) }, current: "k" }, /is 16 bytes/],
    [{ keys: { k: undefined }, current: "k" }, /key "k" is undefined/],
    [{ keys: { k: old }, current: young }, /^current is no id in keys. Pass one of these: "k".$/],
    [{ key: old }, /no option "key"/],
    [{ keys: { k: old }, current: "k", plain: "deny" }, /"accept" or "refuse"/],
  ])("refuses the options %#", (options, message) => {
    expect(() => encryption(options as never)).toThrow(message);
  });

  it("takes a key as a file or a variable has it, with a line's end", async () => {
    const store = new MemoryEventStore();
    await start(sealedBy(store, { young: `${young}\r\n` }));
    expect(await getHistory(sealedBy(store, { young: Buffer.from(young, "base64") }), "o")).not.toEqual([]);
  });
});

describe("compression", () => {
  it("shrinks long content, and leaves short content readable to all", async () => {
    const store = new MemoryEventStore();
    const compressed = withCodecs(store, [compression()]);
    const input = "Ana ".repeat(20_000);
    await executeRun({ workflow: order, runId: "long", store: compressed, input });
    expect(JSON.stringify(await storedIn(store, "long")).length).toBeLessThan(input.length / 10);
    expect((await getHistory(compressed, "long"))[0]?.data).toMatchObject({ input });
    await startRun({ workflow: order, runId: "short", store: compressed, input: "Ana" });
    expect(await getHistory(store, "short")).toEqual(await getHistory(compressed, "short"));
  });

  it("unpacks no further than the store's limits", async () => {
    const store = new MemoryEventStore({ limits: { payloadBytes: 1000 } });
    await start(store);
    const bytes = deflateRawSync(Buffer.alloc(50_000_000)).toString("base64");
    await store.append({ runId: "o", id: "bomb", body: envelopeText({ by: ["deflate"], bytes }) });
    await expect(start(withCodecs(store, [compression()]))).rejects.toThrow(/unpacks to over 4000 bytes/);
  });
});

describe("a codec of one's own", () => {
  it("may be asynchronous, and its outage fails no run", async () => {
    const blobs = new Map<string, Uint8Array>();
    let calls = 0;
    const reach = async () => {
      await new Promise(setImmediate);
      if (++calls % 7 === 0) throw new Error("ECONNRESET");
    };
    const inBlobs: Codec = {
      name: "blobs",
      async encode(bytes) {
        await reach();
        blobs.set(String(blobs.size), bytes);
        return { bytes: Buffer.from(String(blobs.size - 1)) };
      },
      decode: ({ bytes }) => reach().then(() => blobs.get(String(bytes)) as Uint8Array),
    };
    const store = new MemoryEventStore();
    const wrapped = withCodecs(store, [inBlobs]);
    await start(wrapped);
    for (const name of ["first", "second"]) await deliverEvent(wrapped, "o", name, name);
    expect(JSON.stringify(await storedIn(store))).not.toContain("Ana");
    let outcome = await start(wrapped);
    while (outcome.status === "running") outcome = await start(wrapped);
    expect([outcome.output, calls > 7]).toEqual([["Hello, Ana", "first", "second"], true]);
  });

  it.each([
    [compression(), /Pass an array/],
    [[compression], /Call it/],
    [[compression(), compression()], /a name of its own/],
    [[{ ...compression(), name: "a:b" }], /named "a:b"/],
  ])("is refused if it is none: %#", (codecs, message) => {
    expect(() => withCodecs(new MemoryEventStore(), codecs as never)).toThrow(message);
  });
});

it("never seals two messages with one nonce, within a round of the event loop or across rounds", async () => {
  const codec = encryption({ keys: { k: new Uint8Array(32) }, current: "k" });
  const nonces = new Set<string>();
  for (let round = 0; round < 3; round++) {
    const sealed = Array.from({ length: 200 }, async () =>
      codec.encode(new Uint8Array(1), { runId: "r", place: "p", bytesMax: 9 }),
    );
    for (const output of await Promise.all(sealed))
      nonces.add(Buffer.from(output?.bytes ?? []).toString("hex", 16, 28));
    await new Promise(setImmediate);
  }
  expect(nonces.size).toBe(600);
});
