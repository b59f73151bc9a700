import { AsyncLocalStorage } from "node:async_hooks";
import { expect, it, vi } from "vitest";
import {
  deliverEvent,
  executeRun,
  MemoryEventStore,
  Scheduler,
  startRun,
  waitForRun,
  workflow,
} from "../../dacapo/index.ts";
import type { WorkflowContext } from "../../dacapo/index.ts";
import { fail } from "../fixtures/world.ts";
import { serve } from "../scheduler/fixtures/fleet.ts";
import type { WrapStep } from "./wrap-step.ts";

const tenant = new AsyncLocalStorage<string>();
const peek = () => tenant.getStore() ?? null;

it.each([false, true])("gives steps and logs the context of their own caller (warm: %s)", async (warm) => {
  const store = new MemoryEventStore();
  const logged: unknown[] = [];
  const logger = { ...console, info: () => void logged.push(peek()) };
  const flow = workflow("flow", async (ctx) => {
    const first = await ctx.step("first", peek);
    await ctx.waitForEvent("go");
    const inCode = peek();
    ctx.log("resumed");
    return [first, await ctx.step("second", peek), inCode === "a"];
  });
  const execute = () => executeRun({ workflow: flow, runId: "r", store, warm, logger });
  await tenant.run("a", execute);
  await deliverEvent(store, "r", "go");
  expect([(await tenant.run("b", execute)).output, logged]).toEqual([["a", "b", false], ["b"]]);
});

it.each([false, true])("adds what the code set around a call to the caller's context (warm: %s)", async (warm) => {
  const store = new MemoryEventStore();
  const request = new AsyncLocalStorage<string>();
  const both = () => `${peek()} ${request.getStore()}`;
  const undone: string[] = [];
  const bill = (ctx: WorkflowContext) => ctx.step("bill", both, { compensate: () => void undone.push(both()) });
  const flow = workflow("flow", async (ctx) => {
    await ctx.waitForEvent("go");
    fail(String(await Promise.all([tenant.run("north", bill, ctx), ctx.step("plain", both)])));
  });
  const execute = (id: string) =>
    tenant.run("operator", () => request.run(id, executeRun, { workflow: flow, runId: "r", store, warm }));
  await execute("first");
  await deliverEvent(store, "r", "go");
  const { error } = await execute("second");
  expect([error?.detail, undone]).toEqual([expect.stringContaining("north second,operator second"), ["north second"]]);
});

it("lets nothing leak from one step to the next, or to the caller", async () => {
  const enter = (name: string) => () => [peek(), tenant.enterWith(name)][0];
  const flow = workflow("flow", async (ctx) => [
    ...(await Promise.all([ctx.step("a", enter("a")), ctx.step("b", enter("b"))])),
    await ctx.step("c", enter("c")),
  ]);
  const seen = await tenant.run("caller", async () => {
    const { output } = await executeRun({ workflow: flow, runId: "r", store: new MemoryEventStore() });
    return [...(output ?? []), peek()];
  });
  expect(seen).toEqual(["caller", "caller", "caller", "caller"]);
});

it.each(["start", "tick"])("gives a scheduler's runs no context of the request that calls %s", async (how) => {
  const store = new MemoryEventStore();
  const flow = workflow("flow", async (ctx) => [peek(), await ctx.step("peek", peek)]);
  await startRun({ workflow: flow, runId: "r", store });
  const options = { workflows: [flow], store };
  await tenant.run("secret", async () => (how === "start" ? serve(options) : new Scheduler(options).tick()));
  expect((await waitForRun(store, "r")).output).toEqual([null, null]);
});

it("keeps no context of a request during which it was loaded", async () => {
  vi.resetModules();
  const { outsideRequests } = await tenant.run("secret", () => import("../process/async-context.ts"));
  expect(outsideRequests(peek)).toBeNull();
});

it("wraps each attempt and each compensation", async () => {
  const seen: unknown[] = [];
  const wrapStep: WrapStep = (info, run) => tenant.run(JSON.stringify(info), run);
  const flow = workflow("flow", (ctx) =>
    ctx.step("charge", () => fail(String(seen.push(peek()))), {
      retries: 1,
      retryDelay: 0,
      compensate: () => void seen.push(peek()),
    }),
  );
  await executeRun({ workflow: flow, runId: "r", store: new MemoryEventStore(), wrapStep, tags: { customer: "c-7" } });
  const info = { runId: "r", workflow: "flow", step: "charge", tags: { customer: "c-7" } };
  expect(seen.map((text) => JSON.parse(String(text)))).toEqual([1, 2, 1].map((attempt) => ({ ...info, attempt })));
});

it.each<[string, WrapStep, () => unknown, object]>([
  ["forgets to return the result", async (_, run) => void (await run()), () => 7, { output: 7 }],
  ["calls run twice", (_, run) => run().then(run), vi.fn().mockReturnValueOnce(7), { output: 7 }],
  [
    "swallows the error",
    (_, run) => run().catch(() => 7),
    () => fail("declined"),
    { error: { detail: expect.stringMatching(/declined/) } },
  ],
  ["throws", () => fail("no tenant"), () => 7, { error: { detail: expect.stringMatching(/no tenant/) } }],
  ["never calls run", () => 7, () => 7, { error: { detail: expect.stringMatching(/Have it return run\(\)/) } }],
])("records the truth when wrapStep %s", async (_, wrapStep, body, outcome) => {
  const flow = workflow("flow", (ctx) => ctx.step("work", body));
  expect(await executeRun({ workflow: flow, runId: "r", store: new MemoryEventStore(), wrapStep })).toMatchObject(
    outcome,
  );
});
