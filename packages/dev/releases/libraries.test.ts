import { expect, it } from "vitest";
import type { WorkflowOptions } from "../../dacapo/index.ts";
import { asOnly, onEveryDurableStore, present, previous, type Release } from "./fixtures/releases.ts";

onEveryDurableStore((prepare) => {
  it("loses no debounced input, failure or handed event to the previous release's workers", async () => {
    const open = await prepare();
    const ran: string[] = [];
    const codeOf = ({ workflow }: Release, options: Record<string, WorkflowOptions> = {}) => ({
      save: workflow("save", (ctx, text) => ctx.step("save", () => ran.push(String(text))), options.save),
      charge: workflow("charge", (ctx) => ctx.step("charge", () => Promise.reject(new Error("no"))), options.charge),
      take: workflow("take", async (ctx) => {
        const item = await ctx.waitForEvent("item");
        await ctx.step("take", () => ran.push(String(item)));
      }),
    });
    const code = codeOf(present, {
      save: { debounce: { by: () => "doc", period: "1h" } },
      charge: { onFailure: (ctx, { runId }) => ctx.step("tell", () => ran.push(`${runId} failed`)) },
    });

    await asOnly(open, present, async (store) => {
      for (const input of ["draft", "final"])
        await present.startRun({ workflow: code.save, store, runId: input, input });
      await present.startRun({ workflow: code.charge, store, runId: "charge" });
      for (const item of ["a", "b"]) {
        await present.deliverEvent(store, { key: "k" }, "item", item, { start: { workflow: code.take } });
      }
    });
    await asOnly(open, previous, async (store) => {
      await new previous.Scheduler({ store, workflows: Object.values(codeOf(previous)), onError() {} }).tick();
      const { runs } = await previous.listRuns(store);
      expect([ran, runs.map(({ status }) => status)]).toEqual([[], ["blocked", "blocked", "blocked"]]);
    });
    await asOnly(open, present, async (store) => {
      await new present.Scheduler({ store, workflows: Object.values(code) }).tick(Date.now() + 7_200_000);
      expect(ran.sort()).toEqual(["a", "b", "charge failed", "final"]);
    });
  });
});
