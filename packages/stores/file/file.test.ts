import { spawn } from "node:child_process";
import { once } from "node:events";
import * as fs from "node:fs";
import { open as openFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { featureConformance, storeConformance } from "../../testing/conformance/index.ts";
import { FINISHED, idsOf, newRun, range, Session } from "../../testing/conformance/session.ts";
import { FileEventStore } from "./index.ts";
import { fileNameOf } from "./lines.ts";

function scratch(): string {
  const directory = fs.mkdtempSync(join(tmpdir(), "dacapo-file-"));
  onTestFinished(() => fs.rmSync(directory, { recursive: true, force: true }));
  return join(directory, "store");
}

function open(directory: string, warnings: string[] = []): Session {
  const store = new FileEventStore(directory, { onWarning: (message) => warnings.push(message) });
  onTestFinished(() => store.close());
  return new Session(store, undefined);
}

const pathOf = (directory: string, runId: string) => join(directory, "runs", fileNameOf(runId));

/** A closed store with the runs "r", which has the key "k" and three lines, and "other". */
async function written(): Promise<string> {
  const directory = scratch();
  const s = open(directory);
  await s.claim("r", { create: newRun("r", { key: "k" }) });
  await s.commit("r", { count: 1, text: '[{"type":"second"}]' });
  await s.append("r", "e");
  await s.create("other");
  await s.store.close();
  return directory;
}

function startWriter(directory: string) {
  const child = spawn(process.execPath, [join(import.meta.dirname, "fixtures/writer.ts"), directory]);
  const closed = once(child, "close");
  let output = "";
  child.stdout.on("data", (data) => (output += data));
  const lastLine = () => output.trimEnd().split("\n").at(-1) ?? "";
  const kill = () => (child.kill("SIGKILL"), closed);
  onTestFinished(async () => void (await kill()));
  return { pid: child.pid, kill, lastLine, heard: () => vi.waitUntil(lastLine, { timeout: 50_000, interval: 10 }) };
}

async function handlePrototype(): Promise<fs.promises.FileHandle> {
  const handle = await openFile(import.meta.filename);
  await handle.close();
  onTestFinished(() => void vi.restoreAllMocks());
  return Object.getPrototypeOf(handle);
}

storeConformance("FileEventStore", ({ clock }) => new FileEventStore(scratch(), { clock }));
featureConformance("FileEventStore", async ({ clock }) => [new FileEventStore(scratch(), { clock })]);

describe("FileEventStore", () => {
  it("has everything back after reopening, with the old holder's lease ended", async () => {
    const s = open(await written());
    expect(await s.store.getByKey("k")).toMatchObject({ runId: "r", logLength: 2, inboxLength: 1 });
    expect([await s.texts("r"), await s.append("r", "e")]).toEqual([["first", '[{"type":"second"}]'], "duplicate"]);
    expect(await s.dueIds()).toEqual(["other", "r"]);
  });

  it("writes events as JSON that people can read", async () => {
    const lines = fs.readFileSync(pathOf(await written(), "r"), "utf8").split("\n");
    expect(JSON.parse(lines[1] ?? "").log).toEqual([{ start: 1, count: 1, json: [{ type: "second" }] }]);
  });

  it("answers only after the file, and a new or removed name, have been synced", async () => {
    const s = open(scratch());
    await s.store.get("r");
    const prototype = await handlePrototype();
    const [file, folder] = [vi.spyOn(prototype, "datasync"), vi.spyOn(prototype, "sync")];
    const synced = () =>
      [file, folder].map((spy) => spy.mock.settledResults.filter((r) => r.type === "fulfilled").length);
    await s.create("r");
    expect(synced()).toEqual([1, 1]);
    await s.park("r", FINISHED);
    expect(synced()).toEqual([3, 1]);
    await s.store.remove("r", {});
    expect(synced()).toEqual([3, 2]);
  });

  it("keeps nothing of a write that the disk refused", async () => {
    const directory = scratch();
    const s = open(directory);
    await s.hold("r");
    const full = Object.assign(new Error("no space"), { code: "ENOSPC" });
    vi.spyOn(await handlePrototype(), "datasync").mockRejectedValue(full);
    const refused = { problem: { status: 503, detail: expect.stringContaining("out of disk space") } };
    await expect(s.tryCommit("r", { count: 1, text: "refused, and long" })).rejects.toMatchObject(refused);
    await expect(s.create("a", { key: "k" })).rejects.toMatchObject(refused);
    vi.restoreAllMocks();
    await s.commit("r", { count: 1, text: "kept" });
    await s.create("b", { key: "k" });
    await s.store.close();
    const warnings: string[] = [];
    const again = open(directory, warnings);
    expect([await again.texts("r"), await again.store.get("a"), warnings]).toEqual([["first", "kept"], null, []]);
  });

  it.each([
    ["half a line", -20, [], 1],
    ["only its line break", -1, ["e"], 0],
  ])("recovers a last line that lacks %s", async (_, cut, inbox, warningCount) => {
    const directory = await written();
    const path = pathOf(directory, "r");
    fs.truncateSync(path, fs.statSync(path).size + cut);
    const warnings: string[] = [];
    const s = open(directory, warnings);
    await s.append("r", "next");
    await s.store.close();
    expect([await open(directory, warnings).inboxIds("r"), warnings.length]).toEqual([
      [...inbox, "next"],
      warningCount,
    ]);
  });

  it("forgets a run whose first line is torn", async () => {
    const directory = await written();
    fs.truncateSync(pathOf(directory, "r"), 30);
    await open(directory).create("r", { key: "k" });
  });

  it("names damage by file and line, leaves it alone, and goes on with other runs", async () => {
    const directory = await written();
    const path = pathOf(directory, "r");
    const damaged = fs.readFileSync(path, "utf8").replace("second", "sec0nd");
    fs.writeFileSync(path, damaged);
    const warnings: string[] = [];
    const s = open(directory, warnings);
    const named = new RegExp(`Line 2 of .*${fileNameOf("r")} is damaged: it does not match its checksum`);
    const calls = [
      s.row("r"),
      s.create("r"),
      s.append("r", "x"),
      s.create("b", { key: "k" }),
      s.store.readOnly().get("r"),
    ];
    await Promise.all(calls.map((call) => expect(call).rejects.toThrow(named)));
    expect([await s.dueIds(), idsOf(await s.store.list({ limit: 5 }))]).toEqual([["other"], ["other"]]);
    expect([warnings, fs.readFileSync(path, "utf8")]).toEqual([[expect.stringMatching(named)], damaged]);
  });

  it("refuses a newer format, and a path that is no folder", async () => {
    const directory = await written();
    const marker = join(directory, "dacapo.json");
    fs.writeFileSync(marker, '{"format":2}');
    await expect(open(directory).row("r")).rejects.toThrow(/has format 2.*Upgrade dacapo/);
    await expect(open(directory).store.readOnly().get("r")).rejects.toThrow(/has format 2/);
    await expect(open(marker).row("r")).rejects.toMatchObject({ problem: { title: "Store Refused" } });
    expect(() => new FileEventStore("")).toThrow(/Pass a folder's path/);
  });

  it("creates nothing through a read-only view", async () => {
    const directory = scratch();
    await expect(open(directory).store.readOnly().count({})).rejects.toThrow(/no file store/);
    expect(fs.existsSync(directory)).toBe(false);
  });

  it("is shared by the stores of one process, under any name of the folder", async () => {
    const directory = scratch();
    const first = open(directory);
    await first.hold("r");
    fs.symlinkSync(directory, `${directory}-link`);
    const second = open(`${directory}-link`);
    expect(await second.dueIds()).toEqual([]);
    await first.store.close();
    await second.commit("r", { count: 1, text: "second" });
  });

  it("refuses a second process while the first lives, and loses nothing when that is killed", async () => {
    const directory = scratch();
    for (const _ of range(2)) {
      const writer = startWriter(directory);
      await writer.heard();
      const s = open(directory);
      await expect(s.row("r")).rejects.toThrow(`in use by process ${writer.pid}`);
      expect(await s.store.readOnly().get("r")).toMatchObject({ owner: "writer" });
      await writer.kill();
      const texts = await s.texts("r");
      expect(texts.length).toBeGreaterThanOrEqual(Number(writer.lastLine()));
      expect(texts).toEqual(range(texts.length).map(String));
      await s.store.close();
    }
  });

  it("admits at most one of several processes that start together", async () => {
    const directory = scratch();
    const lines = await Promise.all(range(4).map(() => startWriter(directory).heard()));
    expect(lines.filter((line) => line.includes("one process at a time")).length).toBeGreaterThanOrEqual(3);
  });

  it("goes by the heartbeat of a holder in another container", async () => {
    const directory = await written();
    const lock = join(directory, "locks", "theirs.json");
    fs.writeFileSync(lock, JSON.stringify({ host: "another container", pid: 1 }));
    const heartbeat = setInterval(() => fs.utimesSync(lock, new Date(), new Date()), 50);
    const s = open(directory);
    await expect(s.row("r").finally(() => clearInterval(heartbeat))).rejects.toThrow(/in use by process 1,/);
    fs.utimesSync(lock, 0, 0);
    expect((await s.row("r")).logLength).toBe(2);
  });

  it("opens a copy that was made while the original was in use", async () => {
    const [original, copy] = [scratch(), scratch()];
    await open(original).create("r");
    fs.cpSync(original, copy, { recursive: true });
    for (const name of fs.readdirSync(join(copy, "locks"))) fs.utimesSync(join(copy, "locks", name), 0, 0);
    expect(await open(copy).dueIds()).toEqual(["r"]);
  });

  it("writes nothing once it has been taken for dead", async () => {
    const directory = scratch();
    const s = open(directory);
    await s.hold("r");
    fs.rmSync(join(directory, "locks"), { recursive: true });
    await expect(s.tryCommit("r", { count: 1, text: "late" })).rejects.toThrow(/lost its lock/);
    expect(await open(directory).texts("r")).toEqual(["first"]);
  });
});
