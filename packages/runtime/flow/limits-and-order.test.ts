import * as fc from "fast-check";
import { expect, it } from "vitest";
import type { ClaimDueResult, CommitResult } from "../../core/store/contract.ts";
import { deliverEvent, MemoryEventStore, Scheduler, startRun, workflow } from "../../dacapo/index.ts";
import { seeded } from "../../dev/seed.ts";
import { intercept } from "../../testing/simulation/intercept.ts";
import { type Gate, gate } from "../fixtures/world.ts";
import { Link } from "../scheduler/fixtures/fleet.ts";
import { type Limits, Model } from "./fixtures/model.ts";

const NEVER_MS = 3_600_000;
const WORKFLOWS = ["import", "email"] as const;

const limit = fc.option(fc.integer({ min: 1, max: 3 }), { nil: undefined });
const limits = fc.record({ perGroup: limit, total: limit });
const pick = fc.nat();
const start = fc.record({
  workflow: fc.constantFrom(...WORKFLOWS),
  group: fc.constantFrom("a", "a", "b", "c", undefined),
  priority: fc.constantFrom(0, 0, 0, 1, -1),
});
const command = fc.oneof(
  { arbitrary: fc.record({ start: fc.array(start, { minLength: 1, maxLength: 8 }) }), weight: 3 },
  { arbitrary: fc.record({ end: pick, parks: fc.boolean() }), weight: 6 },
  { arbitrary: fc.record({ wake: pick }), weight: 2 },
  { arbitrary: fc.record({ kill: pick }), weight: 1 },
);
type Command = typeof command extends fc.Arbitrary<infer Each> ? Each : never;

/** Real schedulers on one store, whose steps last until the test ends them. */
async function play(ofWorkflow: readonly Limits[], capacities: readonly number[], commands: readonly Command[]) {
  let now = 1000;
  const store = new MemoryEventStore({ clock: { now: () => now } });
  const model = new Model(new Map(WORKFLOWS.map((name, index) => [name, ofWorkflow[index] ?? {}])));
  const bodies = new Map<string, { readonly link: Link; readonly end: Gate<boolean> }>();
  const failures: unknown[] = [];
  let calls = 0;
  const watched = intercept(store, async (call, send) => {
    const result = await send();
    calls++;
    if (call.method === "claimDue") for (const { row } of (result as ClaimDueResult).claimed) model.claimed(row.runId);
    const isCommitted = call.method === "commit" && (result as CommitResult).outcome === "committed";
    if (isCommitted && call.request.release)
      model.released(call.request.runId, call.request.patch?.status === "waiting");
    return result;
  });
  const define = (link: Link) =>
    WORKFLOWS.map((name) => {
      const { perGroup, total } = model.limitsOf(name);
      const body = (runId: string) => (bodies.set(runId, { link, end: gate() }), bodies.get(runId)?.end.opened);
      return workflow(
        name,
        async (ctx, _: { group?: string | undefined }) => {
          while (await ctx.step("work", () => body(ctx.runId))) await ctx.waitForEvent("go");
        },
        { group: (input) => input.group, ...((perGroup ?? total) && { concurrency: { perGroup, total } }) },
      );
    });
  const hire = (concurrency: number) => {
    const link = new Link(watched);
    const onError = (_: string, error: unknown) => link.state === "up" && failures.push(error);
    const options = { workflows: define(link), store: link.store, concurrency, leaseMs: NEVER_MS, onError };
    return { link, concurrency, scheduler: new Scheduler(options) };
  };
  const workers = capacities.map(hire);
  const definitions = define(new Link(store));
  const ticks: Promise<unknown>[] = [];
  const settle = async () => {
    for (const { scheduler } of workers) ticks.push(scheduler.tick().catch(() => {}));
    for (let before = -1; before !== calls || bodies.size !== model.running.length; ) {
      before = calls;
      for (let round = 0; round < 2; round++) await new Promise(setImmediate);
      if (failures.length > 0) throw failures[0];
    }
  };

  const apply = async (each: Command) => {
    if ("start" in each) {
      for (const { workflow: name, group, priority } of each.start) {
        const runId = `r${now++}`;
        const definition = definitions[WORKFLOWS.indexOf(name)] as (typeof definitions)[number];
        model.started({ runId, workflow: name, group, priority });
        await startRun({ workflow: definition, runId, store, input: { group }, priority });
      }
    } else if ("end" in each) {
      const [runId = "", body] = [...bodies][each.end % bodies.size] ?? [];
      bodies.delete(runId);
      body?.end.open(each.parks);
    } else if ("wake" in each) {
      const runId = model.parked[each.wake % model.parked.length];
      if (runId === undefined) return;
      now++;
      model.woken(runId);
      await deliverEvent(store, runId, "go");
    } else {
      const index = each.kill % workers.length;
      const { link, scheduler, concurrency } = workers[index] as (typeof workers)[number];
      const rows = await Promise.all([...bodies].flatMap(([id, body]) => (body.link === link ? [store.get(id)] : [])));
      // A second lost claim makes a suspect, which has an order of its own.
      if (rows.some((row) => row?.strikes)) return;
      link.state = "dead";
      await scheduler.stop({ grace: 0 });
      for (const { runId, token } of rows.filter((row) => row !== null)) {
        bodies.delete(runId);
        await store.renew(runId, token ?? "", 0);
        model.abandoned(runId);
      }
      workers[index] = hire(concurrency);
    }
  };

  try {
    for (const each of commands) {
      await apply(each);
      await settle();
      model.checkAtRest(capacities.reduce((sum, capacity) => sum + capacity));
    }
    while (bodies.size > 0) {
      await apply({ end: 0, parks: false });
      await settle();
    }
    expect([model.violations, model.due]).toEqual([[], []]);
    for (const name of WORKFLOWS) expect((await store.features?.flow?.slotsTaken(name, undefined))?.total).toBe(0);
  } finally {
    await Promise.all([...workers.map(({ scheduler }) => scheduler.stop({ grace: 0 })), ...ticks]);
  }
}

it("keeps every limit, wastes no slot, and claims by priority, in turns and oldest first", async () => {
  const capacities = fc.array(fc.integer({ min: 1, max: 4 }), { minLength: 1, maxLength: 3 });
  const commands = fc.array(command, { maxLength: 40, size: "max" });
  await fc.assert(fc.asyncProperty(fc.tuple(limits, limits), capacities, commands, play), seeded({ numRuns: 60 }));
});
