import { expect, it, vi } from "vitest";
import type { EventStore, StreamsFeature } from "../core/store/contract.ts";
import * as dacapo from "../dacapo/index.ts";
import { onEveryStore } from "../stores/fixtures/every-store.ts";
import { exportLines } from "./export.ts";
import { runsIn } from "./history-file.ts";
import { importInto, toNewRun } from "./import.ts";

const job = dacapo.workflow(
  "job",
  async (ctx, waits: boolean) => {
    await ctx.step("a", async ({ write }) => write(1));
    await ctx.step("b", async ({ write }) => write(2));
    ctx.setState({ done: 2 });
    ctx.setTags({ stage: "late" });
    if (waits) await ctx.waitForEvent("more");
    await ctx.step("c", async ({ write }) => write(3));
  },
  { group: () => "acme", priority: 3, tags: () => ({ customer: "c-7" }) },
);

async function all<Item>(items: AsyncIterable<Item>): Promise<Item[]> {
  const list: Item[] = [];
  for await (const item of items) list.push(item);
  return list;
}

async function move(from: EventStore, to: EventStore) {
  const lines = await all(exportLines(from, {}, (error) => expect.fail(error.message)));
  async function* runs() {
    for await (const run of runsIn([Buffer.from(lines.join("\n"))], "the file")) yield await toNewRun(run);
  }
  return importInto(to, runs());
}

async function setUp() {
  const clock = { ms: 0, now: () => clock.ms };
  const [from, to] = [new dacapo.MemoryEventStore({ clock }), new dacapo.MemoryEventStore({ clock })];
  await dacapo.executeRun({ store: from, workflow: job, runId: "waits", input: true });
  await dacapo.executeRun({ store: from, workflow: job, runId: "done", input: false });
  return { clock, from, to };
}

const valuesOf = async (store: EventStore, runId: string) =>
  (await all(dacapo.readStream(store, runId))).map(({ value }) => value);

it("moves groups, priorities, tags, state, streams, start times and schedules, and counts only runs", async () => {
  const { clock, from, to } = await setUp();
  await dacapo.startRun({ store: from, workflow: job, runId: "later", input: false, startAt: 30_000 });
  await dacapo.setSchedule(from, "minutely", { workflow: job, every: "1m", input: false });
  expect(await move(from, to)).toEqual({ imported: 3, present: 0, conflicts: [] });
  expect(await move(from, to)).toEqual({ imported: 0, present: 3, conflicts: [] });
  expect(await dacapo.listRuns(to)).toEqual(await dacapo.listRuns(from));
  expect(await dacapo.listSchedules(to)).toEqual(await dacapo.listSchedules(from));
  expect((await dacapo.listRuns(to, { tags: { stage: "late" } })).runs).toMatchObject(
    Array(2).fill({ group: "acme", priority: 3, state: { done: 2 } }),
  );

  clock.ms = 60_000;
  await dacapo.deliverEvent(to, "waits", "more");
  const scheduler = new dacapo.Scheduler({ store: to, workflows: [job] });
  await expect.poll(async () => (await scheduler.tick(), (await dacapo.countRuns(to)).completed)).toBe(4);
  expect([await valuesOf(to, "waits"), await valuesOf(to, "done")]).toEqual([
    [1, 2, 3],
    [1, 2, 3],
  ]);
});

it("completes a stream that an interrupted import left short", async () => {
  const { from, to } = await setUp();
  const streams = to.features?.streams as StreamsFeature;
  const append = streams.append.bind(streams);
  const failing = vi
    .spyOn(streams, "append")
    .mockImplementation(async (request) => (request.chunk.start > 0 ? "fenced" : append(request)));
  await expect(move(from, to)).rejects.toThrow("changed while it was imported");
  failing.mockRestore();
  expect((await move(from, to)).imported).toBe(2);
  expect(await valuesOf(to, "done")).toEqual([1, 2, 3]);
  expect(await dacapo.listRuns(to)).toEqual(await dacapo.listRuns(from));
});

onEveryStore("An imported inbox", (prepare) => {
  it("weighs against inboxBytes as it did, until the run consumes it", async () => {
    const limits = { payloadBytes: 2000, inboxBytes: 2500 };
    const [from, to] = [new dacapo.MemoryEventStore({ limits }), (await prepare({ limits }))()];
    const reader = dacapo.workflow("reader", async (ctx) => {
      for (const name of ["item", "go", "item", "end"]) await ctx.waitForEvent(name);
    });
    const run = (store: EventStore) => dacapo.executeRun({ store, workflow: reader, runId: "r" });
    const send = (store: EventStore) => dacapo.deliverEvent(store, "r", "item", "x".repeat(1000));
    await run(from);
    await send(from);
    await run(from);
    await Promise.all([send(from), send(from)]);
    await move(from, to);
    if (!to.features?.inboxBytes) return void expect(await to.get("r")).not.toHaveProperty("untakenBytes");
    expect((await to.get("r"))?.untakenBytes).toBe((await from.get("r"))?.untakenBytes);
    await expect(send(to)).rejects.toMatchObject({ problem: { status: 413 } });
    await dacapo.deliverEvent(to, "r", "go");
    await run(to);
    expect(await send(to)).toEqual({ status: "accepted" });
  });
});
