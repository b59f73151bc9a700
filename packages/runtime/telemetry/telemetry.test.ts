import { AsyncLocalStorage } from "node:async_hooks";
import { type Context, context, metrics, ROOT_CONTEXT, SpanStatusCode, trace } from "@opentelemetry/api";
import { MeterProvider, MetricReader } from "@opentelemetry/sdk-metrics";
import { InMemorySpanExporter, SimpleSpanProcessor, TracerProvider } from "@opentelemetry/sdk-trace";
import { afterEach, expect, it, vi } from "vitest";
import { deliverEvent, getHistory, getRun, Scheduler, startRun, workflow } from "../../dacapo/index.ts";
import { fail, gate, World } from "../fixtures/world.ts";

afterEach(() => {
  for (const api of [trace, metrics, context]) api.disable();
});

function recordSpans(): InMemorySpanExporter {
  const exporter = new InMemorySpanExporter();
  trace.setGlobalTracerProvider(new TracerProvider({ spanProcessors: [new SimpleSpanProcessor({ exporter })] }));
  const active = new AsyncLocalStorage<Context>();
  context.setGlobalContextManager({
    active: () => active.getStore() ?? ROOT_CONTEXT,
    with: (inner, work, self, ...args) => active.run(inner, () => work.apply(self, args)),
    bind: (_, target) => target,
    enable() {
      return this;
    },
    disable() {
      return this;
    },
  });
  return exporter;
}

const order = workflow("order", async (ctx) => {
  await ctx.step("charge", ({ attempt }) => attempt > 1 || fail("busy"), { retries: 1 });
  await ctx.waitForEvent("packed");
  await ctx.step("ship", () => trace.getTracer("app").startSpan("carrier").end());
});

it("makes one span for each pass and attempt, linked across the wait, and none for replay", async () => {
  const exporter = recordSpans();
  const world = new World();
  await trace.getTracer("app").startActiveSpan("checkout", async (span) => {
    await startRun({ workflow: order, runId: "r", store: world.store });
    span.end();
  });
  await world.tick(order);
  await deliverEvent(world.store, "r", "packed");
  await world.tick(order);

  const spans = exporter.getFinishedSpans();
  const indexOf = (spanId: string | undefined) => spans.findIndex((span) => span.spanContext().spanId === spanId);
  const shape = spans.map(({ name, parentSpanContext, links, attributes }) => [
    name,
    attributes["dacapo.status"],
    indexOf(parentSpanContext?.spanId),
    links.map((link) => indexOf(link.context.spanId)),
  ]);
  expect(shape).toEqual([
    ["checkout", undefined, -1, []],
    ["step charge", "failed", 3, []],
    ["step charge", "completed", 3, []],
    ["workflow order", "waiting", 0, []],
    ["carrier", undefined, 5, []],
    ["step ship", "completed", 6, []],
    ["workflow order", "completed", -1, [0, 3]],
  ]);
  expect(spans[1]?.status).toEqual({ code: SpanStatusCode.ERROR, message: "busy" });
});

it("stores nothing for tracing while it is off", async () => {
  const world = new World();
  await world.run(order);
  expect(JSON.stringify([await getHistory(world.store, "r"), await world.store.get("r")])).not.toContain("trace");
});

class Reader extends MetricReader {
  protected async onShutdown(): Promise<void> {}
  protected async onForceFlush(): Promise<void> {}
}

it("measures the due backlog, blocked runs, wake delay and commits", async () => {
  const reader = new Reader();
  metrics.setGlobalMeterProvider(new MeterProvider({ readers: [reader] }));
  const world = new World();
  const { store } = world;
  await world.run(workflow("slow", async (ctx) => ctx.sleep(1)));
  const running = gate();
  const slow = workflow("slow", async (ctx) => ctx.step("hang", () => (running.open(), gate().opened)));
  world.advance(1);
  await deliverEvent(store, "r", "wake");
  for (const runId of ["a", "b", "c"]) await startRun({ workflow: slow, runId, store });
  world.advance("2s");

  const scheduler = new Scheduler({ workflows: [slow], store, concurrency: 1, onError: () => {} }).start();
  await running.opened;
  await vi.waitFor(async () => expect((await getRun(store, "r"))?.status).toBe("blocked"));
  const collected = (await reader.collect()).resourceMetrics.scopeMetrics.flatMap((scope) => scope.metrics);
  const commits = store.commits.length;
  await scheduler.stop({ grace: 0 });
  expect(
    Object.fromEntries(collected.map(({ descriptor, dataPoints }) => [descriptor.name, dataPoints[0]?.value])),
  ).toMatchObject({
    "dacapo.runs.due": 2,
    "dacapo.runs.due.age": 2,
    "dacapo.runs.blocked": 1,
    "dacapo.wake.delay": { count: 2, sum: 4 },
    "dacapo.commits": commits,
  });
});
