import * as fc from "fast-check";
import { describe, expect, it } from "vitest";
import { indexWorkflows } from "../core/definition.ts";
import type { EventStore } from "../core/store/contract.ts";
import {
  checkDeploy,
  deliverEvent,
  executeRun,
  getHistory,
  getRun,
  MemoryEventStore,
  retryRun,
  Scheduler,
  startRun,
  WorkflowError,
  workflow,
} from "../dacapo/index.ts";
import { seeded } from "../dev/seed.ts";
import { exportLines } from "./export.ts";
import { runsIn } from "./history-file.ts";
import { importInto, toNewRun } from "./import.ts";

async function exported(store: EventStore): Promise<string> {
  let text = "";
  for await (const line of exportLines(store.readOnly(), {}, (error) => expect.fail(error.message)))
    text += `${line}\n`;
  return text;
}

function load(store: EventStore, text: string, workflows?: Parameters<typeof toNewRun>[1]) {
  async function* runs() {
    for await (const run of runsIn([Buffer.from(text)], "the file", "unnamed")) yield await toNewRun(run, workflows);
  }
  return importInto(store, runs());
}

async function moved(store: EventStore): Promise<EventStore> {
  const target = new MemoryEventStore({ clock: store.clock });
  expect((await load(target, await exported(store))).conflicts).toEqual([]);
  return target;
}

describe("moving runs", () => {
  it("at any point changes nothing that they do", () =>
    fc.assert(
      fc.asyncProperty(
        fc.array(fc.constantFrom("send", "repeat", "tick", "wait", "move"), { maxLength: 25 }),
        async (acts) => {
          const play = async (mayMove: boolean) => {
            let now = 1_000_000;
            const effects: string[] = [];
            const child = workflow("child", async (ctx, word: string) => {
              await ctx.sleep("1h");
              return ctx.step("shout", () => (effects.push(`shout ${word}`), word.toUpperCase()));
            });
            const parent = workflow("parent", async (ctx, heard: string[]): Promise<string[]> => {
              const word = (await ctx.waitForEvent<string>("word", { timeout: "90m" })) ?? "silence";
              const all = [...heard, await ctx.child(child, word)];
              return all.length < 3 ? ctx.continueAsNew(all) : all;
            });
            let store: EventStore = new MemoryEventStore({ clock: { now: () => now } });
            await startRun({ workflow: parent, runId: "p", key: "k", store, input: [] });
            const answers: unknown[] = [];
            let sent = 0;
            for (const act of [...acts, ...Array<string[]>(8).fill(["wait", "tick", "tick", "tick"]).flat()]) {
              now += act === "wait" ? 3_600_000 : 1;
              if (act === "move" && mayMove) store = await moved(store);
              if (act === "tick") await new Scheduler({ workflows: [parent, child], store, concurrency: 1 }).tick();
              if (act !== "send" && act !== "repeat") continue;
              const id = `w${act === "send" ? ++sent : sent}`;
              answers.push(await deliverEvent(store, "p", "word", id, { id }).catch((error: Error) => error.message));
            }
            return { effects, answers, outcome: await executeRun({ workflow: parent, runId: "p", store }) };
          };
          expect(await play(true)).toEqual(await play(false));
        },
      ),
      seeded({ numRuns: 40 }),
    ));

  const flaky = (works: boolean, keys: string[] = []) =>
    workflow("flaky", async (ctx) => {
      await ctx.step("odd", () => "\0 \ud800 \u2028");
      await ctx.step("charge", ({ idempotencyKey }) => {
        keys.push(idempotencyKey);
        if (!works) throw new Error("declined");
      });
      return ctx.waitForEvent("go", { meta: { kind: "approval" } });
    });

  it("keeps their records, keys, histories and idempotency keys", async () => {
    const store = new MemoryEventStore({ clock: { now: () => 5000 } });
    const keys: string[] = [];
    await executeRun({ workflow: flaky(false, keys), runId: "failed", key: "held", store });
    await executeRun({ workflow: flaky(true), runId: "waiting", store });
    const target = await moved(store);
    for (const runId of ["failed", "waiting"]) {
      expect(await getRun(target, runId)).toEqual(await getRun(store, runId));
      expect(await getHistory(target, runId)).toEqual(await getHistory(store, runId));
    }
    expect(await startRun({ workflow: flaky(true), runId: "new", key: "held", store: target })).toMatchObject({
      created: false,
    });
    await retryRun(target, "failed");
    await executeRun({ workflow: flaky(true, keys), runId: "failed", store: target });
    expect(keys).toEqual([keys[0], keys[0]]);
  });

  it("takes what getHistory returns, which has no row", async () => {
    const [store, target] = [new MemoryEventStore(), new MemoryEventStore()];
    await executeRun({ workflow: flaky(true), runId: "waiting", store });
    await executeRun({ workflow: flaky(false), runId: "failed", store });
    for (const runId of ["waiting", "failed"]) {
      await load(target, JSON.stringify({ runId, events: await getHistory(store, runId) }));
    }
    await new Scheduler({ workflows: [flaky(true)], store: target }).tick();
    expect(await getRun(target, "waiting")).toMatchObject({ status: "waiting", waits: [{ name: "go" }] });
    expect(await getRun(target, "failed")).toMatchObject({
      status: "failed",
      error: (await getRun(store, "failed"))?.error,
    });
  });

  it("reports a copy that is behind the file, and a key that another run holds", async () => {
    const store = new MemoryEventStore();
    await executeRun({ workflow: flaky(true), runId: "a", key: "k", store });
    const stale = await moved(store);
    await deliverEvent(store, "a", "go");
    expect((await load(stale, await exported(store))).conflicts).toMatchObject([
      { message: expect.stringContaining("older copy") },
    ]);

    const holding = new MemoryEventStore();
    await startRun({ workflow: flaky(true), runId: "b", key: "k", store: holding });
    expect((await load(holding, await exported(store))).conflicts).toMatchObject([
      { message: expect.stringContaining('"b"') },
    ]);
  });

  it("a damaged line is a typed error, or a run that can be read", async () => {
    const store = new MemoryEventStore();
    await executeRun({ workflow: flaky(true), runId: "a", store });
    await deliverEvent(store, "a", "go");
    const line = await exported(store);
    const places = [...line.matchAll(/"(?:[^"\\]|\\.)*"|\d+|true|null/g)];
    const junk = fc.constantFrom("null", '""', "-1", "7", "1e99", "[]", "{}", '"x"', '"\\u0000"');
    await fc.assert(
      fc.asyncProperty(fc.constantFrom(...places), junk, async ({ index, 0: token }, value) => {
        const target = new MemoryEventStore();
        const error = await load(target, line.slice(0, index) + value + line.slice(index + token.length)).then(
          () => undefined,
          (thrown: unknown) => thrown,
        );
        if (error) return void expect(error).toBeInstanceOf(WorkflowError);
        const [row] = await target.list({ limit: 1 });
        expect(await getRun(target, row?.runId as string)).not.toBeNull();
        expect(await getHistory(target, row?.runId as string)).not.toEqual([]);
      }),
      seeded({ numRuns: 300 }),
    );
  });
});

describe("version 1 logs", () => {
  type Old = readonly [type: string, name?: string, data?: object];
  const EXTERNAL = ["event-received", "sleep-completed", "run-cancelled"];
  const at = "2024-03-01T10:00:00.000Z";

  function logOf(events: readonly Old[], isDense = false) {
    const next = { cursor: 0, external: 2 ** 40 };
    return [["run-started", undefined, { workflow: "old", input: { id: 7 } }] as Old, ...events].map(
      ([type, name, data]) => {
        const seq = next[EXTERNAL.includes(type) && !isDense ? "external" : "cursor"]++;
        return { v: 1, seq, type, at, name, data };
      },
    );
  }
  const failure = (name: string, attempt: number): Old => [
    "step-failed",
    name,
    { error: { message: "down" }, attempt },
  ];

  const FULL: Old[] = [
    ["event-received", "vote", { payload: "early" }],
    failure("quote", 1),
    failure("quote", 2),
    ["step-completed", "quote", { result: 40 }],
    ["now", undefined, { value: 123 }],
    ["random", undefined, { value: 0.5 }],
    failure("card", 1),
    ["step-completed", "quote", { result: 41 }],
    ["sleep-started", undefined, { until: "2024-03-02T10:00:00Z" }],
    ["sleep-completed"],
    ["event-waiting", "vote"],
    ["event-waiting", "vote"],
    ["event-received", "vote", { payload: "late" }],
    ["step-completed", "ship", { result: null }],
  ];
  const OUTPUT = [7, 40, 123, 0.5, "down", 41, "early", "late"];

  const old = (ran: string[] = []) =>
    workflow("old", async (ctx, input: { id: number }) => {
      const step = (name: string, retries = 0) => ctx.step(name, () => (ran.push(name), "live"), { retries });
      const seen: unknown[] = [input.id, await step("quote", 2), await ctx.now(), await ctx.random()];
      seen.push(await step("card").catch((error: Error) => (error.cause as Error).message), await step("quote"));
      await ctx.sleep("1d");
      seen.push(await ctx.waitForEvent("vote"), await ctx.waitForEvent("vote"));
      await step("ship");
      return seen;
    });

  it.each([false, true])(
    "resume from wherever they were cut, and repeat no recorded step (dense: %s)",
    async (isDense) => {
      for (let length = 0; length <= FULL.length; length++) {
        const events = FULL.slice(0, length);
        const store = new MemoryEventStore();
        await load(store, JSON.stringify({ runId: "r", events: logOf(events, isDense) }));
        expect(await checkDeploy({ workflows: [old()], store })).toMatchObject({ ok: true, checked: 1 });

        const ran: string[] = [];
        const has = (type: string) => events.filter(([each]) => each === type).length;
        for (const payload of ["early", "late"].slice(has("event-received")))
          await deliverEvent(store, "r", "vote", payload);
        const scheduler = new Scheduler({ workflows: [old(ran)], store });
        await scheduler.tick();
        await scheduler.tick(new Date(Date.now() + 2 * 86_400_000));
        const { output } = await executeRun({ workflow: old(ran), runId: "r", store });
        expect(output?.slice(-2), `cut at ${length}`).toEqual(["early", "late"]);
        expect(ran.filter((name) => name !== "card")).toHaveLength(3 - has("step-completed"));
        if (length >= 8) expect(output).toEqual(OUTPUT);
      }
    },
  );

  const events = logOf(FULL.slice(0, 12));
  const lines = (items: unknown[]) => items.map((item) => JSON.stringify(item)).join("\n");
  it.each([
    ["an array of events", JSON.stringify(events, undefined, 2), "unnamed"],
    ["an event a line, with a repeated seq", lines([...events, { ...events[4], data: { result: 0 } }]), "unnamed"],
    [
      "rows of the Postgres table",
      lines(events.toReversed().map((event) => ({ run_id: "r", seq: `${event.seq}`, event }))),
      "r",
    ],
    ["rows whose event is text", lines(events.map((event) => ({ run_id: "r", event: JSON.stringify(event) }))), "r"],
  ])("come as %s", async (_, text, runId) => {
    const store = new MemoryEventStore();
    expect(await load(store, text)).toMatchObject({ imported: 1 });
    expect(await load(store, text)).toMatchObject({ imported: 0, present: 1 });
    await new Scheduler({ workflows: [old()], store }).tick();
    expect(await getRun(store, runId)).toMatchObject({ status: "waiting", waits: [{ name: "vote" }] });
    await deliverEvent(store, runId, "vote", "late", { wait: true });
    expect((await executeRun({ workflow: old(), runId, store })).output).toEqual(OUTPUT);
  });

  it("keep their endings, and a failed one can be retried", async () => {
    const store = new MemoryEventStore();
    const outcomeOf = async (runId: string, ...log: Old[]) => {
      await load(store, JSON.stringify({ runId, events: logOf(log) }));
      return executeRun({ workflow: old(), runId, store });
    };
    const completed: Old = ["run-completed", undefined, { output: OUTPUT }];
    const cancelled: Old = ["run-cancelled", undefined, { reason: "left" }];
    expect(await outcomeOf("a", ...FULL, cancelled, completed)).toEqual({ status: "completed", output: OUTPUT });
    expect(await outcomeOf("b", ...FULL.slice(0, 9), cancelled)).toEqual({ status: "cancelled", reason: "left" });
    const failed: Old = ["run-failed", undefined, { error: { message: "down" } }];
    expect(await outcomeOf("c", ...FULL.slice(0, -1), failure("ship", 1), failed)).toMatchObject({
      error: { detail: "down" },
    });
    await retryRun(store, "c");
    const ran: string[] = [];
    expect((await executeRun({ workflow: old(ran), runId: "c", store })).output).toEqual(OUTPUT);
    expect(ran).toEqual(["ship"]);
  });

  it("take their timeout from the workflow, if that is given", async () => {
    const store = new MemoryEventStore();
    const limited = workflow("old", old().run as () => Promise<unknown>, { timeout: "1d" });
    await load(store, JSON.stringify(events), indexWorkflows([limited]));
    await new Scheduler({ workflows: [limited], store }).tick();
    expect(await getRun(store, "unnamed")).toMatchObject({ status: "failed", error: { status: 504 } });
  });

  it("can be checked before they are imported", async () => {
    expect(await checkDeploy({ workflows: [old()], histories: [events] })).toMatchObject({ ok: true, checked: 1 });
  });

  it.each([
    ["has no event at seq 2", events.filter(({ seq }) => seq !== 2)],
    ["does not begin with run-started", events.slice(1)],
    [
      "holds the events of several runs",
      [...events, { ...events[0], at: "2024-05-01T10:00:00Z", data: { workflow: "old", input: 2 } }],
    ],
    ["unknown type", logOf([["step-skipped", "x"]])],
    [
      "which nothing ended",
      logOf([
        ["event-waiting", "x"],
        ["now", undefined, { value: 1 }],
      ]),
    ],
    ["not ISO text", logOf([["sleep-started", undefined, { until: "03/04/2024" }]])],
  ])("are refused by name: %s", async (message, log) => {
    await expect(load(new MemoryEventStore(), JSON.stringify(log))).rejects.toThrow(message);
  });
});
