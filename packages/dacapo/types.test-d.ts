import * as S from "effect/Schema";
import { expectTypeOf } from "vitest";
import { z } from "zod";
import { defineEvent, deliverEvent, executeRun, MemoryEventStore, startRun, workflow } from "./index.ts";

const store = new MemoryEventStore();
const runId = "r";
const paid = defineEvent("paid", z.object({ at: z.date() }));
const ship = workflow("ship", async (_, input: { sku: string }) => ({ sku: input.sku, at: new Date() }));

const order = workflow("order", async (ctx, input: { id: number }) => {
  expectTypeOf(await ctx.step("date", () => new Date())).toEqualTypeOf<string>();
  expectTypeOf(await ctx.step("nothing", () => {})).toEqualTypeOf<null>();
  expectTypeOf(await ctx.step("zod", () => new Date(), { schema: z.date() })).toEqualTypeOf<Date>();
  expectTypeOf(await ctx.step("effect", () => 1n, { schema: S.BigInt })).toEqualTypeOf<bigint>();
  await ctx.step("undo", () => ({ n: 1 }), {
    compensate: (result) => expectTypeOf(result).toEqualTypeOf<{ n: number } | undefined>(),
  });

  expectTypeOf(await ctx.waitForEvent(paid)).toEqualTypeOf<{ at: Date }>();
  expectTypeOf(await ctx.waitForEvent(paid, { timeout: "1h" })).toEqualTypeOf<{ at: Date } | undefined>();
  const first = await ctx.race({ paid: ctx.waitForEvent(paid), late: ctx.sleep("1h") });
  if (first.key === "paid") expectTypeOf(first.value).toEqualTypeOf<{ at: Date }>();

  expectTypeOf(await ctx.child(ship, { sku: "a" })).toEqualTypeOf<{ sku: string; at: string }>();
  // @ts-expect-error
  await ctx.child(ship, { sku: 1 });
  // @ts-expect-error
  await ctx.child(ship);
  return input.id > 0 ? { id: input.id, at: new Date() } : ctx.continueAsNew({ id: 1 });
});

const outcome = await executeRun({ workflow: order, runId, store, input: { id: 1 } });
if (outcome.status === "completed") expectTypeOf(outcome.output).toEqualTypeOf<{ id: number; at: string }>();
if (outcome.status === "sleeping") expectTypeOf(outcome.wakeAt).toEqualTypeOf<string>();
// @ts-expect-error
await executeRun({ workflow: order, runId, store, input: { id: "1" } });
// @ts-expect-error
await startRun({ workflow: order, runId, store, input: { id: "1" } });
// @ts-expect-error
await startRun({ workflow: order, runId, store });

workflow("typed by its schema", async (_, input) => expectTypeOf(input).toEqualTypeOf<{ at: Date }>(), {
  input: z.object({ at: z.date() }),
});

await deliverEvent(store, runId, paid, { at: new Date() });
// @ts-expect-error
await deliverEvent(store, runId, paid, { at: "today" });
// @ts-expect-error
await deliverEvent(store, runId, paid);

workflow("options typed by the function", async (_, input: { tenant: string }) => input, {
  group: (input) => input.tenant,
  priority: (input) => input.tenant.length,
  debounce: { by: (input) => input.tenant, period: "1s" },
  // @ts-expect-error
  tags: (input) => ({ customer: input.customer }),
  // @ts-expect-error
  schedule: { every: "1h", input: { tenant: 1 } },
  onFailure: async (_, { input }) => expectTypeOf(input).toEqualTypeOf<{ tenant: string }>(),
});
workflow("options typed by the schema", async (_, input) => input.at.getTime(), {
  input: z.object({ at: z.string().transform((text) => new Date(text)) }),
  priority: (input) => input.at.getTime(),
  schedule: { cron: "0 9 * * MON", input: { at: "2030-01-01" } },
});
workflow("options of another", async (_, input: { sku: string }) => input, ship.options);
const bySku = (input: { sku: string }) => input.sku;
workflow("options that are typed already", async (_, input: { sku: string; count: number }) => input, { group: bySku });
