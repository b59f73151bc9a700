import * as fs from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, it, onTestFinished } from "vitest";
import type { StoreOptions } from "../../core/store/contract.ts";
import { closedLater, hold, LEASE, newRun, problem, range, second } from "../sql/fixtures/harness.ts";
import { testTurns } from "../sql/fixtures/turns.ts";
import { FileEventStore } from "./index.ts";
import { encodeRecord, fileNameOf } from "./lines.ts";

async function fresh() {
  const directory = fs.mkdtempSync(join(tmpdir(), "dacapo-file-"));
  onTestFinished(() => fs.rmSync(directory, { recursive: true, force: true }));
  return { directory, open: (options?: StoreOptions) => closedLater(new FileEventStore(directory, options)) };
}

testTurns({ fresh });

it("has a row's new fields back after reopening, and none that was taken out", async () => {
  const { open } = await fresh();
  const store = open();
  const create = { ...newRun("r"), group: "g", priority: -2, endsAt: 8e15, tags: { a: "b" } };
  await store.claim({ ...LEASE, runId: "r", create, concurrency: { total: 1 } });
  await store.append({ runId: "r", id: "e", body: "", weight: { bytes: 7, untakenBytesMax: 9 } });
  await store.commit({ ...second("r"), patch: { tags: {}, endsAt: null }, release: { dueAt: 5 } });
  const row = await store.get("r");
  await store.close();
  expect(row).toMatchObject({ group: "g", priority: -2, untakenBytes: 7 });
  expect(await open().get("r")).toStrictEqual(row);
});

it("carries the fields of a later release through a write", async () => {
  const { directory, open } = await fresh();
  const first = open();
  await hold(first, "r");
  await first.close();
  const later = '"row":{"inRow":1},"more":{"inMore":[2]},"beside":3';
  fs.appendFileSync(join(directory, "runs", fileNameOf("r")), encodeRecord(2, later));
  const store = open();
  await store.commit(second("r"));
  await store.close();
  expect(await open().get("r")).toMatchObject({ logLength: 2, inRow: 1, inMore: [2] });
});

it("keeps rates across a restart, and no space for idle ones", async () => {
  const { directory, open } = await fresh();
  let now = 1000;
  const clock = { now: () => now };
  const rate = (name: string) => ({ name, intervalMs: 100.5, toleranceMs: 0, aheadMs: 1000 });
  const first = open({ clock });
  await Promise.all(range(500).map(async (n) => first.features?.rates?.reserve(rate(`rate ${n}`))));
  await first.close();
  const { features } = open({ clock });
  expect(await features?.rates?.reserve(rate("rate 7"))).toEqual({ isReserved: true, at: 1100.5, now });
  now = 2000;
  await features?.sweep?.();
  expect(JSON.parse(fs.readFileSync(join(directory, "rates.jsonl"), "utf8")).counters).toEqual([]);
});

it("drops a stream's torn end, names other damage, and removes the file with the run", async () => {
  const { directory, open } = await fresh();
  const stream = { runId: "r", nonce: "n" };
  const append = async (store: FileEventStore, start: number, text: string) =>
    store.features?.streams?.append({ ...stream, token: LEASE.token, chunk: { start, count: 1, text } });
  const read = async (store: Pick<FileEventStore, "readOnly">) =>
    store.readOnly().features?.streams?.read({ ...stream, from: 0, limit: 5 });
  const first = open();
  await hold(first, "r");
  for (const [start, text] of ["kept", "torn"].entries()) await append(first, start, text);
  await first.close();
  const path = join(directory, "streams", ...fs.readdirSync(join(directory, "streams")));
  fs.truncateSync(path, fs.statSync(path).size - 9);

  const store = open();
  await append(store, 1, "again");
  expect(await read(store)).toMatchObject([{ text: "kept" }, { text: "again" }]);
  fs.writeFileSync(path, fs.readFileSync(path, "utf8").replace("kept", "k3pt!"));
  await expect(read(store)).rejects.toMatchObject(problem("corrupt-log", /Line 1 of .*streams.* give the stream up/));
  await store.commit({ ...second("r"), patch: { finishedAt: 1 } });
  await store.remove("r", {});
  expect(fs.existsSync(path)).toBe(false);
});
