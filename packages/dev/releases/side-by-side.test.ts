import { expect, it, onTestFinished } from "vitest";
import type { EventStore } from "../../dacapo/index.ts";
import { asOnly, onEveryDurableStore, present, previous, type Release } from "./fixtures/releases.ts";

const eventually = { timeout: 40_000, interval: 25 };
const range = (length: number) => Array.from({ length }, (_, n) => n);

/** The same code, as each release's worker has it. `done` gets a line for each body that ran. */
function shopOf({ workflow }: Release, done: string[]) {
  const pack = workflow("pack", async (ctx, order: string) => {
    await ctx.step("box", () => void done.push(`${order} box`));
    return "packed";
  });
  const order = workflow("order", async (ctx, round: number) => {
    const note = (what: string) => void done.push(`${ctx.runId} ${what}`);
    if (round === 0) {
      await ctx.step("reserve", () => note("reserve"));
      await ctx.waitForEvent("confirmed");
      return ctx.continueAsNew(1);
    }
    await ctx.step("charge", () => note("charge"), { compensate: () => note("refund") });
    const packed = await ctx.child(pack, ctx.runId, { runId: `${ctx.runId}/pack` });
    const { key, value } = await ctx.race({ shipped: ctx.waitForEvent("shipped"), late: ctx.sleep("30d") });
    return [ctx.patched("receipt"), packed, key, value];
  });
  return { order, pack, workflows: [order, pack] };
}

onEveryDurableStore((prepare, name) => {
  it.each([
    ["the previous release", [previous, present]],
    ["the present one", [present, previous]],
  ])("hands runs back and forth at every pause, in a store that %s set up", async (_, releases) => {
    const open = await prepare();
    const done: string[] = [];
    let turn = 0;
    const next = <Result>(
      work: (release: Release, store: EventStore, shop: ReturnType<typeof shopOf>) => Promise<Result>,
    ) => {
      const release = releases[turn++ % 2] as Release;
      return asOnly(open, release, (store) => work(release, store, shopOf(release, done)));
    };
    const both = <Result>(work: (runId: string) => Promise<Result>) => Promise.all(["kept", "undone"].map(work));
    const resume = () =>
      next(({ executeRun }, store, { order }) =>
        both((runId) => executeRun({ workflow: order, runId, store, create: false })),
      );

    await next(({ startRun }, store, { order }) =>
      both((runId) => startRun({ workflow: order, runId, store, input: 0, key: runId })),
    );
    expect(await resume()).toMatchObject([{ eventName: "confirmed" }, { eventName: "confirmed" }]);
    await next(({ deliverEvent }, store) =>
      both((runId) => deliverEvent(store, runId, "confirmed", null, { id: "c", wait: true })),
    );
    expect(await resume()).toMatchObject([{ eventName: "child:pack" }, { eventName: "child:pack" }]);
    await next(({ Scheduler }, store, { pack }) => new Scheduler({ store, workflows: [pack] }).tick());
    expect(await resume()).toMatchObject([{ eventName: "shipped" }, { eventName: "shipped" }]);
    await next(async ({ cancelRun, deliverEvent }, store) => {
      await deliverEvent(store, "kept", "shipped", "1Z", { wait: true });
      await cancelRun(store, "undone", "changed my mind");
    });
    const outcomes = [
      { status: "completed", output: [true, "packed", "shipped", "1Z"] },
      { status: "cancelled", reason: "changed my mind" },
    ];
    expect([await resume(), await resume()]).toEqual([outcomes, outcomes]);

    const steps = ["reserve", "charge", "box"];
    expect(done.sort()).toEqual(
      [...steps.flatMap((step) => [`kept ${step}`, `undone ${step}`]), "undone refund"].sort(),
    );
    const contents = () =>
      next(async ({ deliverEvent, getHistory, listRuns }, store) => [
        await store.count({}),
        (await listRuns(store)).runs.map(({ runId, status, parent }) => [runId, status, parent]),
        await getHistory(store, "kept", { generations: "all" }),
        await deliverEvent(store, "kept", "confirmed", null, { id: "c" }),
      ]);
    const seen = await contents();
    expect(seen).toMatchObject([
      { completed: 3, cancelled: 1 },
      { length: 4 },
      expect.any(Array),
      { status: "duplicate" },
    ]);
    expect(await contents()).toEqual(seen);
  });

  it("lets new code check the previous release's runs, before any worker of its own has started", async () => {
    const open = await prepare();
    await asOnly(open, previous, (store) =>
      previous.executeRun({ workflow: shopOf(previous, []).order, runId: "o", store, input: 0 }),
    );
    const store = open(present);
    expect(await present.checkDeploy({ store, workflows: shopOf(present, []).workflows })).toMatchObject({
      ok: true,
      checked: 1,
    });
    expect(await present.listRuns(store.readOnly())).toMatchObject({ runs: [{ runId: "o", status: "waiting" }] });
  });

  if (name === "files") return;

  it("runs both releases' workers at once, the present one joining under load and leaving again", async () => {
    const open = await prepare();
    const [done, errors] = [[] as string[], [] as unknown[]];
    const workerOf = (release: Release) => {
      const [store, passes] = [open(release), [] as string[]];
      const { order, workflows } = shopOf(release, done);
      const onError = (_: string, error: unknown) => errors.push(error);
      const onRunStart = (runId: string) => passes.push(runId);
      const scheduler = new release.Scheduler({
        store,
        workflows,
        concurrency: 2,
        intervalMs: 20,
        onError,
        onRunStart,
      });
      onTestFinished(() => scheduler.stop());
      const place = async (runId: string) => {
        await release.startRun({ workflow: order, runId, store, input: 0 });
        await release.deliverEvent(store, runId, "confirmed");
      };
      return { store, scheduler: scheduler.start(), passes, place };
    };
    const ids: string[] = [];
    const placeThrough = (worker: ReturnType<typeof workerOf>, count: number) =>
      Promise.all(range(count).map(() => worker.place((ids[ids.length] = `o${ids.length}`))));

    const old = workerOf(previous);
    await placeThrough(old, 10);
    const young = workerOf(present);
    await Promise.all([placeThrough(old, 10), placeThrough(young, 10)]);
    // Either may be the quicker for a while, so work is added until both have had some.
    await expect
      .poll(async () => young.passes.length > 5 || void (await placeThrough(young, 2)), eventually)
      .toBe(true);
    await young.scheduler.stop();
    for (const runId of ids) await previous.deliverEvent(old.store, runId, "shipped", runId);

    const results = await Promise.all(ids.map((runId) => present.waitForRun(young.store, runId)));
    expect(results).toEqual(ids.map((runId) => ({ status: "completed", output: [true, "packed", "shipped", runId] })));
    expect(done.sort()).toEqual(
      ids.flatMap((runId) => ["reserve", "charge", "box"].map((step) => `${runId} ${step}`)).sort(),
    );
    for (const { store } of [old, young]) expect(await store.count({})).toMatchObject({ completed: 2 * ids.length });
    expect(errors).toEqual([]);
  });
});
