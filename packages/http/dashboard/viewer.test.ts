import * as fc from "fast-check";
import { expect, it } from "vitest";
import { cancelRun, deliverEvent, retryRun, type WorkflowError, workflow } from "../../dacapo/index.ts";
import { seeded } from "../../dev/seed.ts";
import { createWorld } from "../fixtures/world.ts";
import { isOpen, labelOf } from "../story/index.ts";
import { Viewer } from "./viewer.ts";
import type { Row } from "./views.ts";

const CALLS = ["step", "flaky", "caught", "undoable", "sleep", "wait", "race", "child", "now"] as const;
const MOVES = ["deliver", "tick", "repair", "retry", "tick", "deliver", "retry", "cancel"] as const;

const branches = fc.array(fc.array(fc.constantFrom(...CALLS), { maxLength: 4 }), { minLength: 1, maxLength: 3 });
const moves = fc.array(fc.constantFrom(...MOVES), { maxLength: 12, size: "max" });

const byId = (rows: Iterable<Row>) => [...rows].sort((a, b) => a.id - b.id);

it("agrees with the run's row, and a page that follows a run sees what a new page sees", async () => {
  const property = fc.asyncProperty(branches, moves, async (program, script) => {
    let isBroken = true;
    const flaky = () => (isBroken ? Promise.reject(new Error("broken")) : null);
    const child = workflow("child", (ctx) => ctx.sleep("1s").then(() => ctx.step("work", flaky)));
    const parent = workflow("parent", (ctx) => {
      const calls = {
        step: () => ctx.step("step", () => 1),
        flaky: () => ctx.step("flaky", flaky, { retries: 1, retryDelay: "1s" }),
        caught: () => ctx.step("caught", flaky).catch(() => {}),
        undoable: () => ctx.step("undoable", () => 1, { compensate: flaky }),
        sleep: () => ctx.sleep("2s"),
        wait: () => ctx.waitForEvent("go", { timeout: "3s" }),
        race: () => ctx.race({ go: ctx.waitForEvent("go"), late: ctx.sleep("1s") }),
        child: () => ctx.child(child),
        now: () => ctx.now(),
      };
      return Promise.all(
        program.map(async (branch) => {
          for (const call of branch) await calls[call]();
        }),
      );
    });
    const world = createWorld(parent, child);
    const { store } = world;
    const act = {
      deliver: () => deliverEvent(store, "r", "go"),
      tick: async () => (world.clock.ms += 1000),
      repair: async () => (isBroken = false),
      retry: () => retryRun(store, "r"),
      cancel: () => cancelRun(store, "r"),
    };
    await world.start(parent);

    const following = new Viewer(store, []);
    const seen = new Map<number, Row>();
    let cursor: string | undefined;
    for (const move of script) {
      await act[move]().catch((error: unknown) => expect((error as WorkflowError).problem.status).toBe(409));
      await world.work();
      const news = await following.run("r", cursor);
      cursor = news.cursor;
      for (const row of news.rows) seen.set(row.id, row);
      for (const id of news.removed) seen.delete(id);

      const { rows, run } = await new Viewer(store, []).run("r", undefined);
      expect(byId(seen.values())).toEqual(byId(rows));
      const operations = rows.filter(({ kind }) => kind !== "mark" && kind !== "delivery").map(labelOf);
      expect(new Set(operations).size).toBe(operations.length);
      const open = (await world.timeline()).open;
      expect(open.flatMap(({ waitId }) => waitId ?? []).sort()).toEqual(run.waits.map(({ id }) => id).sort());
      expect(rows.some(isOpen)).toBe(run.finishedAt === null);
      expect(rows.filter(({ state }) => state === "running")).toEqual([]);
    }
  });
  await fc.assert(property, { ...seeded(), numRuns: 60 });
});
