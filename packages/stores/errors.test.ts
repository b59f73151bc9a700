import { expect, it, onTestFinished, vi } from "vitest";
import { diskError } from "./file/disk.ts";
import { MemoryEventStore } from "./memory/index.ts";
import { NucleusEventStore } from "./nucleus/index.ts";
import { SqliteEventStore } from "./sqlite/index.ts";

it.each([
  ["MemoryEventStore", (options: object) => new MemoryEventStore(options)],
  ["SqliteEventStore", (options: object) => new SqliteEventStore(":memory:", options)],
])("%s warns of a misspelt option, and works", async (name, open) => {
  await open({}).close();
  const warned = vi.spyOn(process, "emitWarning").mockImplementation(() => {});
  onTestFinished(() => warned.mockRestore());
  const store = open({ limit: { payloadBytes: 10 }, clock: Date });
  expect(warned.mock.calls).toEqual([
    [`${name} has no option "limit", and ignores it. Use limits, clock.`, "DacapoWarning"],
  ]);
  expect(await store.get("r")).toBeNull();
  await store.close();
});

const coded = (code: string, message = "failed") => Object.assign(new Error(message), { code });

it.each([
  [coded("EMFILE"), 503],
  [coded("EIO"), 503],
  [coded("ENOSPC"), 503],
  [coded("EACCES"), 500],
  [coded("EINVAL"), 500],
  [new RangeError("Invalid string length"), 500],
])("the file store answers %o with %i", (error, status) => {
  expect(diskError(error, "folder").problem.status).toBe(status);
});

it.each([
  [coded("ECONNRESET"), 503],
  [coded("57P01"), 503],
  [coded("CONNECTION_ERROR"), 503],
  [new TypeError("fetch failed"), 503],
  [new Error("no more is known"), 503],
  [coded("28P01", "wrong password"), 500],
  [Object.assign(new Error("Forbidden"), { status: 403 }), 500],
  [new TypeError("fields is not iterable"), 500],
])("the Nucleus store answers %o with %i", async (error, status) => {
  const fail = () => Promise.reject(error);
  await expect(new NucleusEventStore({ xadd: fail, xrange: fail }).get("r")).rejects.toMatchObject({
    problem: { status },
  });
});
