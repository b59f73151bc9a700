import * as S from "effect/Schema";
import { describe, expect, it } from "vitest";
import * as z from "zod";
import type { WorkflowContext } from "../core/context.ts";
import type { WorkflowDefinition, WorkflowOptions } from "../core/definition.ts";
import type { EventStore, StoreReader } from "../core/store/contract.ts";
import {
  cancelRun,
  checkDeploy,
  defineEvent,
  deliverEvent,
  executeRun,
  getHistory,
  MemoryEventStore,
  retryRun,
  startRun,
  workflow,
} from "../dacapo/index.ts";
import { readFile } from "../dev/repository.ts";
import type { SourceLine } from "./report.ts";

type Code = (ctx: WorkflowContext, input: never) => Promise<unknown>;

const order = (code: Code, options?: WorkflowOptions) =>
  workflow("order", code as (ctx: WorkflowContext, input: unknown) => Promise<unknown>, options);

/** Steps by name; `?name` is a wait. */
async function play(ctx: WorkflowContext, script: string): Promise<void> {
  for (const name of script.split(" ").filter(Boolean)) {
    await (name.startsWith("?") ? ctx.waitForEvent(name.slice(1)) : ctx.step(name, () => ({ of: name })));
  }
}
const scripted = (script: string) => order((ctx) => play(ctx, script));

async function storeWith(definition: WorkflowDefinition<unknown>, ...inputs: unknown[]): Promise<EventStore> {
  const store = new MemoryEventStore();
  for (const [index, input] of (inputs.length > 0 ? inputs : [null]).entries()) {
    await executeRun({ workflow: definition, runId: `run-${index}`, store, input });
  }
  return store;
}

const lines = readFile("packages/check/check.test.ts").split("\n");
const lineAt = (site: SourceLine | null | undefined) =>
  site?.file === import.meta.filename ? lines[site.line - 1] : `${site?.file}`;

async function causeOf(store: EventStore, changed: WorkflowDefinition) {
  const report = await checkDeploy({ workflows: [changed], store });
  expect(report.ok).toBe(false);
  expect(report.causes).toHaveLength(1);
  return report.causes[0] as (typeof report.causes)[number];
}

describe("what passes", () => {
  it.each([
    ["the same code", "charge ?paid ship"],
    ["a change beyond where the runs are", "charge ?paid pack post"],
  ])("%s", async (_, script) => {
    const report = await checkDeploy({
      workflows: [scripted(script)],
      store: await storeWith(scripted("charge ?paid ship")),
    });
    expect(report).toMatchObject({ ok: true, checked: 1, problems: [], causes: [], warnings: [] });
    expect(report.notChecked).toEqual(["paths that no run has taken", "the inside of step and node bodies"]);
  });

  it("finished runs, unless they are asked for", async () => {
    const options = { workflows: [scripted("bill")], store: await storeWith(scripted("charge")) };
    expect(await checkDeploy(options)).toMatchObject({ ok: true, checked: 0 });
    expect(await checkDeploy({ ...options, finished: true })).toMatchObject({ ok: false, checked: 1 });
    expect(await checkDeploy({ ...options, workflows: [scripted("charge")], finished: true })).toMatchObject({
      ok: true,
    });
    expect(await checkDeploy({ ...options, workflows: [], finished: true })).toMatchObject({ ok: true, checked: 0 });
  });

  it("runs no body, and reaches the store only through its read-only view", async () => {
    const store = await storeWith(scripted("charge ?paid"));
    await startRun({ workflow: scripted(""), runId: "pending", store });
    const before = [await store.list({ limit: 9 }), await getHistory(store, "pending")];
    let bodies = 0;
    const changed = order(async (ctx) => {
      await ctx.step("fraud", () => bodies++, { compensate: () => bodies++ });
      await ctx.step("charge", () => bodies++);
    });
    const viewOnly = storeOf(store.readOnly());
    expect(await checkDeploy({ workflows: [changed], store: viewOnly })).toMatchObject({ ok: false, checked: 2 });
    expect(bodies).toBe(0);
    expect([await store.list({ limit: 9 }), await getHistory(store, "pending")]).toEqual(before);
  });
});

describe("a changed sequence of calls", () => {
  it("names the record, the call, the line and the guard", async () => {
    const changed = order(async (ctx) => {
      await ctx.step("reserve", () => 1);
      await ctx.step("fraud-check", () => 1);
      await play(ctx, "charge ?paid");
    });
    const report = await checkDeploy({
      workflows: [changed],
      store: await storeWith(scripted("reserve charge ?paid"), 1, 2),
    });
    expect(report.causes).toMatchObject([
      {
        workflow: "order",
        reason: "operations",
        count: 2,
        after: { kind: "step", name: "reserve" },
        recorded: [{ kind: "step", name: "charge", n: 0 }],
        asked: [{ kind: "step", name: "fraud-check", n: 0 }],
        snippet: 'if (ctx.patched("add-fraud-check")) {\n  await ctx.step("fraud-check", …);\n}',
      },
    ]);
    expect(report.problems.map(({ runId }) => runId).sort()).toEqual(["run-0", "run-1"]);
    for (const problem of report.problems) {
      expect(problem.message).toContain('recorded step "charge", but the code asked for step "fraud-check"');
      expect(lineAt(problem.site)).toContain('ctx.step("fraud-check"');
    }
  });

  // Each change is given as what comes before it, what it is, and what follows. The snippet goes in its place.
  it.each([
    ["an added step", "a", "", "new", "b ?go", "add-new"],
    ["an added wait", "a", "", "?new", "b ?go", "add-new"],
    ["a step added before the open wait", "a", "", "new", "?go", "add-new"],
    ["a removed step", "a", "old", "", "b ?go", "remove-old"],
    ["a renamed step", "a", "old", "new", "b ?go", "replace-old"],
    ["a renamed open wait", "a", "?old", "?new", "", "replace-old"],
    ["two steps swapped", "", "a b", "b a", "?go", "move-b"],
    ["a removed last call", "a", "?old", "", "", "remove-old"],
  ])("the snippet for %s makes the check pass", async (_, head, was, is, tail, id) => {
    const store = await storeWith(scripted(`${head} ${was} ${tail}`));
    const { snippet } = await causeOf(store, scripted(`${head} ${is} ${tail}`));
    expect(snippet).toContain(`ctx.patched("${id}")`);

    const source = `export default async (ctx) => { ${snippet?.replaceAll("…", "() => 1")} }`;
    const guarded = (await import(`data:text/javascript,${encodeURIComponent(source)}`)) as { default: Code };
    const fixed = order(async (ctx) => {
      await play(ctx, head);
      await guarded.default(ctx, null as never);
      await play(ctx, tail);
    });
    expect(await checkDeploy({ workflows: [fixed], store })).toMatchObject({
      ok: true,
      patches: [{ id, oldSideRuns: 1 }],
    });
  });

  it.each<[string, (verdict: { blocked: boolean; flags: string[] }) => boolean]>([
    ["a field", (verdict) => verdict.blocked],
    ["the value", (verdict) => Boolean(verdict)],
    ["a list", (verdict) => [...verdict.flags].length > 0],
  ])("knows an added step although the code branches on %s that it returns", async (_, isRefused) => {
    const changed = order(async (ctx) => {
      if (isRefused(await ctx.step("fraud", () => ({ blocked: false, flags: [] as string[] })))) return;
      await play(ctx, "charge ?paid");
    });
    expect((await causeOf(await storeWith(scripted("charge ?paid")), changed)).snippet).toContain('"add-fraud"');
  });

  it("comes to an end on code that polls for ever", async () => {
    const changed = order(async (ctx) => {
      for (;;) await ctx.step("poll", () => false);
    });
    expect((await causeOf(await storeWith(scripted("a ?go")), changed)).asked).toMatchObject([{ name: "poll" }]);
  });

  it("does not suggest a patch id that is in use", async () => {
    const code = (script: string) => order(async (ctx) => (ctx.patched("add-new") ? play(ctx, script) : undefined));
    expect((await causeOf(await storeWith(code("?go")), code("new ?go"))).snippet).toContain('"add-new-2"');
  });

  it("knows a rollback past a patch", async () => {
    const patched = order((ctx) => play(ctx, ctx.patched("add-fraud") ? "fraud a ?go" : "a ?go"));
    expect((await causeOf(await storeWith(patched), scripted("a ?go"))).fix).toContain(
      'new side of ctx.patched("add-fraud")',
    );
  });
});

describe("other causes", () => {
  it("a missing workflow, unless the check is only for others", async () => {
    const store = await storeWith(scripted("?go"));
    const other = workflow("other", async () => {});
    expect(await causeOf(store, other)).toMatchObject({ reason: "missing-workflow", workflow: "order", snippet: null });
    expect(await checkDeploy({ workflows: [other], store, only: ["other"] })).toMatchObject({ ok: true, checked: 0 });
  });

  it.each([
    ["Zod", z.object({ currency: z.string() })],
    ["Effect", S.Struct({ currency: S.String })],
  ])("an input, a result or a payload that fails a changed %s schema", async (_, schema) => {
    const store = await storeWith(scripted("quote ?paid ?shipped"), { total: 4 });
    await deliverEvent(store, "run-0", "paid", { total: 4 });
    await executeRun({ workflow: scripted("quote ?paid ?shipped"), runId: "run-0", store });

    const input = await causeOf(
      store,
      order((ctx) => play(ctx, "quote ?paid ?shipped"), { input: schema }),
    );
    const result = await causeOf(
      store,
      order((ctx) => ctx.step("quote", () => ({ currency: "EUR" }), { schema })),
    );
    const payload = await causeOf(
      store,
      order(async (ctx) => {
        await play(ctx, "quote");
        await ctx.waitForEvent(defineEvent("paid", schema));
      }),
    );
    for (const cause of [input, result, payload]) {
      expect(cause).toMatchObject({ reason: "schema", snippet: null, summary: expect.stringContaining("currency") });
    }
    expect(lineAt(result.site)).toContain('ctx.step("quote"');
    expect(lineAt(payload.site)).toContain('defineEvent("paid"');
  });

  it("code that throws on an old result, at the line that throws", async () => {
    const changed = order(async (ctx) => {
      const quote = await ctx.step("quote", () => ({ price: { cents: 1 } }));
      return quote.price.cents;
    });
    const cause = await causeOf(await storeWith(scripted("quote ?go")), changed);
    expect(cause).toMatchObject({ reason: "ended", snippet: null, summary: expect.stringContaining("cents") });
    expect(lineAt(cause.site)).toContain("quote.price.cents");
  });

  it("a foreign await, and a rejection that nobody handles", async () => {
    const changed = order(async (ctx) => {
      void Promise.reject(new Error("stray"));
      await new Promise((resolve) => setTimeout(resolve, 1));
      await play(ctx, "?go");
    });
    expect(await causeOf(await storeWith(scripted("?go")), changed)).toMatchObject({ reason: "foreign-await" });
  });

  it("state outside the function, which no patch would cure", async () => {
    let calls = 0;
    const leaky = order((ctx) => play(ctx, `call-${calls++} ?go`));
    expect(await causeOf(await storeWith(leaky), leaky)).toMatchObject({ reason: "unstable", snippet: null });
  });

  it("a damaged log, beside runs that are still checked", async () => {
    const reader = (await storeWith(scripted("a ?go"), 1, 2)).readOnly();
    const read: StoreReader["read"] = async (request) => {
      const stored = await reader.read(request);
      return request.runId === "run-1" ? { ...stored, log: stored.log.slice(0, -1) } : stored;
    };
    const store = storeOf(viewOf(reader, { read }));
    expect(await checkDeploy({ workflows: [scripted("a ?go")], store })).toMatchObject({
      checked: 2,
      problems: [{ runId: "run-1", reason: "unreadable", message: expect.stringContaining("truncated") }],
    });
  });
});

/** A store with nothing that writes. */
const storeOf = (reader: StoreReader) => ({ ...viewOf(reader, {}), readOnly: () => reader }) as EventStore;

function viewOf(reader: StoreReader, changes: Partial<StoreReader>): StoreReader {
  return {
    limits: reader.limits,
    get: (runId) => reader.get(runId),
    getByKey: (key) => reader.getByKey(key),
    read: (request) => reader.read(request),
    list: (query) => reader.list(query),
    count: (query) => reader.count(query),
    ...changes,
  };
}

describe("warnings", () => {
  it("tell of a queued run that the code would fail at once", async () => {
    const store = new MemoryEventStore();
    await startRun({ workflow: scripted(""), runId: "queued", store, input: {} });
    const changed = order(async (_, input: { address: { city: string } }) => input.address.city);
    expect(await checkDeploy({ workflows: [changed], store })).toMatchObject({
      ok: true,
      warnings: [{ reason: "throws", runIds: ["queued"], summary: expect.stringContaining("city") }],
    });
  });

  it("tell of an accepted event that the wait would now reject", async () => {
    const store = await storeWith(scripted("?paid"));
    await deliverEvent(store, "run-0", "paid", "ten");
    const expecting = (schema: z.ZodType) => [order((ctx) => ctx.waitForEvent(defineEvent("paid", schema)))];
    expect((await checkDeploy({ workflows: expecting(z.number()), store })).warnings).toMatchObject([
      { reason: "rejects-delivery" },
    ]);
    expect((await checkDeploy({ workflows: expecting(z.string()), store })).warnings).toEqual([]);
  });
});

describe("grouping", () => {
  it.each([
    ["numbers", (index: number) => `${index}`],
    ["words", (index: number) => "abcdefghijklmnopqrstuvwxyz".slice(index, index + 3)],
  ])("step names made from %s are one cause", async (_, idOf) => {
    const code = (verb: string) => order((ctx, id: string) => play(ctx, `${verb}:${id} ?go`));
    const store = await storeWith(code("mail"), ...Array.from({ length: 20 }, (_, index) => idOf(index)));
    const report = await checkDeploy({ workflows: [code("send")], store });
    expect(report.causes).toMatchObject([{ count: 20 }]);
    expect(report.causes[0]?.runIds).toHaveLength(5);
    expect(report.problems.map(({ cause }) => cause)).toEqual(Array(20).fill(0));
  });

  it("separate changes are separate causes, with the most runs first", async () => {
    const code = (suffix: string) => order((ctx, name: string) => play(ctx, `${name}${suffix} ?go`));
    const store = await storeWith(code(""), "card", "wire", "wire");
    const { causes, problems } = await checkDeploy({ workflows: [code("-payment")], store });
    expect(causes.map(({ count, recorded }) => [count, recorded[0]?.name])).toEqual([
      [2, "wire"],
      [1, "card"],
    ]);
    expect(problems.find(({ runId }) => runId === "run-0")?.cause).toBe(1);
  });
});

describe("patches", () => {
  const patched = order(async (ctx) => {
    if (ctx.patched("early")) await play(ctx, "new");
    await play(ctx, "a ?go");
    if (ctx.patched("late")) await play(ctx, "newer");
  });

  it("are removable once no run needs the old side, reached or not", async () => {
    const store = await storeWith(scripted("a ?go"));
    await executeRun({ workflow: patched, runId: "new", store });
    expect((await checkDeploy({ workflows: [patched], store })).patches).toEqual([
      { id: "early", oldSideRuns: 1, runIds: ["run-0"], removable: false },
      { id: "late", oldSideRuns: 0, runIds: [], removable: true },
    ]);
    await cancelRun(store, "run-0", undefined, { force: true });
    expect((await checkDeploy({ workflows: [patched], store })).patches[0]).toMatchObject({ removable: true });
    expect(await checkDeploy({ workflows: [scripted("new a ?go newer")], store })).toMatchObject({
      ok: true,
      checked: 1,
    });
  });

  it("are not called removable while a replay breaks off before them", async () => {
    const { patches } = await checkDeploy({ workflows: [patched], store: await storeWith(scripted("other ?go")) });
    expect(patches).toMatchObject([{ removable: false }, { id: "late", removable: false }]);
  });
});

describe("runs in every state", () => {
  const looping = (name: string) =>
    order(async (ctx, round: number) => {
      await play(ctx, `${round === 0 ? "first" : name} ?tick`);
      return ctx.continueAsNew(round + 1);
    });

  it("the current generation is what counts, with the events that it carried over", async () => {
    const store = await storeWith(looping("again"), 0);
    const code = order(async (ctx, round: number) => {
      await play(ctx, round === 0 ? "first ?tick" : "again ?tick ?tock");
      return ctx.continueAsNew(round + 1);
    });
    await deliverEvent(store, "run-0", "tick");
    await deliverEvent(store, "run-0", "tick");
    await executeRun({ workflow: code, runId: "run-0", store });
    const histories = [await getHistory(store, "run-0", { generations: "all" }), await getHistory(store, "run-0")];
    for (const source of [{ store }, { histories }]) {
      expect(await checkDeploy({ workflows: [scripted("again ?tick ?tock")], ...source })).toMatchObject({ ok: true });
      expect(await checkDeploy({ workflows: [looping("other")], ...source })).toMatchObject({ ok: false });
    }
  });

  it("a run that was told to retry is checked as its next pass will replay it", async () => {
    const failing = order(async (ctx) => {
      await play(ctx, "a");
      await ctx
        .step("b", () => Promise.reject(new Error("down")))
        .catch(async (error: unknown) => {
          await play(ctx, "alert");
          throw error;
        });
    });
    const store = await storeWith(failing);
    await retryRun(store, "run-0");
    expect(await checkDeploy({ workflows: [scripted("a b c")], store })).toMatchObject({ ok: true, checked: 1 });
    expect(await checkDeploy({ workflows: [scripted("z b c")], store })).toMatchObject({ ok: false });
  });

  it("a run that is deleted during the check is passed over", async () => {
    const reader = (await storeWith(scripted("?go"))).readOnly();
    const gone = viewOf(reader, { read: async () => ({ log: [], inbox: [] }), get: async () => null });
    const store = storeOf(gone);
    expect(await checkDeploy({ workflows: [scripted("?go")], store })).toMatchObject({ ok: true, checked: 0 });
  });

  it("every page is read, and never more than two batches ahead", async () => {
    const store = new MemoryEventStore();
    const code = scripted("?go");
    for (let index = 0; index < 1500; index++) await startRun({ workflow: code, runId: `run-${index}`, store });
    const reader = store.readOnly();
    let [reads, aheadMax] = [0, 0];
    const counting = viewOf(reader, { read: (request) => (reads++, reader.read(request)) });
    const report = await checkDeploy({
      workflows: [code],
      store: storeOf(counting),
      onProgress: ({ checked, total }) => {
        expect(total).toBe(1500);
        aheadMax = Math.max(aheadMax, reads - checked);
      },
    });
    expect([report.checked, reads]).toEqual([1500, 1500]);
    expect(aheadMax).toBeLessThanOrEqual(500);
  });
});

describe("histories", () => {
  it("may be arrays of events or name their runs, and are left as they were", async () => {
    const code = order(async (ctx) => {
      const list = await ctx.step("list", () => [1]);
      await play(ctx, `item-${list.pop()} ?go`);
    });
    const events = await getHistory(await storeWith(code), "run-0");
    const copy = structuredClone(events);
    const histories = [events, { runId: "named", events }];
    expect(await checkDeploy({ workflows: [code], histories })).toMatchObject({ ok: true, checked: 2 });
    expect(events).toEqual(copy);
    const { problems } = await checkDeploy({ workflows: [scripted("other")], histories });
    expect(problems.map(({ runId }) => runId)).toEqual(["history-1", "named"]);
  });

  it("a finished history that is passed by itself is replayed", async () => {
    const histories = [await getHistory(await storeWith(scripted("a")), "run-0")];
    expect(await checkDeploy({ workflows: [scripted("b")], histories })).toMatchObject({ ok: false, checked: 1 });
  });

  it.each([
    [{}, "either store or histories"],
    [{ histories: [], store: new MemoryEventStore() }, "either store or histories"],
    [{ histories: 7 }, "histories is 7"],
    [{ histories: [{ nothing: true }] }, "History 1 is not"],
    [{ histories: [], worklows: [] }, 'no option "worklows"'],
  ])("refuses %j", async (options, message) => {
    await expect(checkDeploy({ workflows: [], ...options } as never)).rejects.toThrow(message);
  });
});
