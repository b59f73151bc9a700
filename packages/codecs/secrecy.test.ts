import { randomBytes } from "node:crypto";
import { mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { inspect } from "node:util";
import { metrics, trace } from "@opentelemetry/api";
import { MeterProvider, MetricReader } from "@opentelemetry/sdk-metrics";
import { InMemorySpanExporter, SimpleSpanProcessor, TracerProvider } from "@opentelemetry/sdk-trace";
import { expect, it, onTestFinished, vi } from "vitest";
import { z } from "zod";
import { decideApproval, listApprovals, requestApproval } from "../approvals/index.ts";
import * as dacapo from "../dacapo/index.ts";
import { SqliteEventStore } from "../stores/sqlite/index.ts";
import { encryption, withCodecs } from "./index.ts";

const { workflow } = dacapo;
const planted = new Set<string>();

/** A marker that says where it was put. */
function secret(place: string): string {
  planted.add(place);
  return `SECRET_${place}_`;
}

const placesIn = (text: string) =>
  [...new Set([...text.matchAll(/SECRET_([a-zA-Z]+)_/g)].map(([, place = ""]) => place))].sort();

function failure(place: string): Error {
  const error = Object.assign(new Error(secret(place), { cause: new Error(secret("cause")) }), {
    card: secret("field"),
  });
  return Object.assign(error, { stack: `Error\n    at ${secret("stack")}` });
}

const rate = dacapo.defineRate("bank", { limit: 1000, per: "1s", burst: 1000 });
const child = workflow("child", async (_, input: string) =>
  input ? secret("childOutput") : Promise.reject(failure("childError")),
);

const busy = workflow("busy", async (ctx, input: string) => {
  if (input.includes("_input_")) return ctx.continueAsNew(secret("continuation"));
  ctx.setState({ note: secret("state") });
  await ctx.step(
    "pay",
    async ({ attempt, memo, write }) => {
      await memo("quote", () => secret("memo"));
      await write(secret("stream"));
      if (attempt === 1) throw failure("attemptError");
      return secret("result");
    },
    { retries: 1, rate: rate.for(secret("rateKey")) },
  );
  await ctx.transaction("book", () => secret("transaction"));
  await ctx.child(child, secret("childInput"));
  await ctx.child(child, "").catch(() => {});
  const strict = dacapo.defineEvent(
    "answer",
    z.string().refine((text) => text.includes("payload"), secret("rejection")),
  );
  await ctx.waitForEvent(strict, { meta: { about: secret("meta") } });
  await requestApproval(ctx, "refund", { title: secret("title"), input: secret("approvalInput"), schema: z.string() });
  return secret("output");
});

const doomed = workflow(
  "doomed",
  async (ctx) => {
    await ctx.step("hold", () => 1, { compensate: () => Promise.reject(failure("compensationError")) });
    throw failure("runError");
  },
  { onFailure: async () => secret("onFailure") },
);
const idle = workflow("idle", (ctx) => ctx.waitForEvent("never"));
const bounced = workflow("bounced", async () => {}, { debounce: { by: () => secret("debounceBy"), period: "1h" } });
const changing = (schema: z.ZodType) =>
  workflow("changing", async (ctx) => [await ctx.step("read", () => 1, { schema }), await ctx.waitForEvent("go")]);

/** Puts a marker everywhere, and gives what then lies in the database's files, and what was emitted. */
async function exercise(wrap: (store: dacapo.EventStore) => dacapo.EventStore) {
  const folder = mkdtempSync(join(tmpdir(), "dacapo-secrecy-"));
  const exporter = new InMemorySpanExporter();
  const reader = new (class extends MetricReader {
    protected async onForceFlush() {}
    protected async onShutdown() {}
  })();
  trace.setGlobalTracerProvider(new TracerProvider({ spanProcessors: [new SimpleSpanProcessor({ exporter })] }));
  metrics.setGlobalMeterProvider(new MeterProvider({ readers: [reader] }));
  const lines = (["debug", "info", "warn", "error"] as const).map((level) =>
    vi.spyOn(console, level).mockImplementation(() => {}),
  );
  const store = wrap(new SqliteEventStore(join(folder, "runs.db")));
  onTestFinished(async () => {
    for (const api of [trace, metrics]) api.disable();
    vi.restoreAllMocks();
    await store.close();
    rmSync(folder, { recursive: true });
  });
  const stricter = changing(z.number().refine(() => false, secret("mismatch")));
  const tick = () => new dacapo.Scheduler({ store, workflows: [busy, child, doomed, idle, bounced, stricter] }).tick();

  await dacapo.executeRun({ workflow: changing(z.number()), runId: "changing", store });
  await dacapo.deliverEvent(store, "changing", "go");
  await dacapo.startRun({ workflow: busy, runId: "busy", store, input: secret("input") });
  await dacapo.startRuns({ workflow: doomed, store, runs: [{ runId: "doomed", input: secret("batchInput") }] });
  for (const runId of ["a", "b"])
    await dacapo.startRun({ workflow: bounced, runId, store, input: secret("debounced") });
  await dacapo.deliverEvent(store, { key: "k" }, "other", secret("unconsumed"), {
    start: { workflow: idle, input: secret("startInput") },
  });
  await dacapo.startRun({ workflow: idle, runId: "idle", store });
  await dacapo.setSchedule(store, "nightly", { workflow: idle, cron: "0 3 1 1 *", input: secret("scheduleInput") });
  await dacapo.triggerSchedule(store, "nightly");
  await tick();
  await dacapo.deliverEvent(store, "busy", "answer", secret("rejected"), { by: secret("sender") });
  await dacapo.deliverEvent(store, "busy", "answer", secret("payload"));
  await dacapo.cancelRun(store, "idle", secret("reason"));
  await tick();
  await dacapo.publishEvent(store, "never", secret("published"), { id: "p" });
  const [approval] = (await listApprovals(store)).approvals;
  await decideApproval(store, approval?.id ?? "", {
    approved: true,
    by: secret("reviewer"),
    input: secret("edit"),
    reason: secret("why"),
  });
  await tick();
  const statuses = await Promise.all(
    ["busy", "doomed", "idle", "changing"].map(async (id) => (await dacapo.getRun(store, id))?.status),
  );
  expect(statuses).toEqual(["completed", "failed", "cancelled", "blocked"]);

  const spans = exporter
    .getFinishedSpans()
    .map(({ name, attributes, events, status }) => [name, attributes, events, status]);
  const emitted = [spans, await reader.collect(), lines.map(({ mock }) => mock.calls)];
  return {
    stored: placesIn(
      readdirSync(folder)
        .map((file) => readFileSync(join(folder, file), "latin1"))
        .join(),
    ),
    emitted: placesIn(inspect(emitted, { depth: null, maxArrayLength: null, maxStringLength: null })),
  };
}

it("finds each marker in a plain store, but for those that are only ever hashed", async () => {
  const { stored, emitted } = await exercise((store) => store);
  expect([...planted].filter((place) => !stored.includes(place)).sort()).toEqual(["debounceBy", "rateKey"]);
  expect(emitted).toEqual(expect.arrayContaining(["attemptError", "mismatch", "runError", "stack"]));
});

it("finds none in any byte of an encrypted store, nor in logs, traces or metrics", async () => {
  const codecs = [encryption({ keys: { k: randomBytes(32) }, current: "k" })];
  expect(await exercise((store) => withCodecs(store, codecs))).toEqual({ stored: [], emitted: [] });
});
