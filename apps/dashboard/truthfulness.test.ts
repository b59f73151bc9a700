import { expect, it, vi } from "vitest";
import { z } from "zod";
import {
  defineEvent,
  deliverEvent,
  executeRun,
  getHistory,
  MemoryEventStore,
  startRun,
  waitForRun,
  workflow,
} from "../../packages/dacapo/index.ts";
import { describeWith } from "../../packages/dev/servers/index.ts";
import { expectText, expectTexts, PATIENCE, press, submit, useBrowser } from "./fixtures/browser.ts";
import { createFleet } from "./fixtures/fleet.ts";

const PHONE = { viewport: { width: 375, height: 667 } };
const fail = (message: string) => Promise.reject(new Error(message));

describeWith("chromium", "the dashboard says only what is so", () => {
  const open = useBrowser();

  it.each(["with", "without"])("of a payload, %s the event's definition", async (knowledge) => {
    const booked = defineEvent("booked", z.object({ at: z.date(), seats: z.number() }));
    const booking = workflow("booking", async (ctx) => (await ctx.waitForEvent(booked)).at.getUTCFullYear());
    const { store, run, startWorker } = createFleet(booking);
    await run(booking, "r");
    startWorker();
    const page = await open({ store, events: knowledge === "with" ? [booked] : [] }, "/runs/r");
    const type = (seats: string) =>
      page.getByLabel("Payload").fill(`{ "at": "2031-05-06T10:00:00Z", "seats": ${seats} }`);
    await press(page, "Send event");
    for (const [seats, cause] of [
      ["1e999", "1e999 is out of range"],
      ['"two"', "at $.seats"],
    ] as const) {
      await type(seats);
      await press(page, "Send");
      await expectText(page, "dialog [role=alert]", cause);
    }
    if (knowledge === "without") await expectText(page, ".story", 'The last "booked" was rejected.');
    await type("2");
    await submit(page, "Send");
    await expectText(page, ".toast", "Delivered booked.");
    expect((await waitForRun(store, "r")).output).toBe(2031);
  });

  it("of a saga that is cancelled, and of a compensation that is retried", async () => {
    let refund: () => Promise<unknown> = () => fail("The bank is closed");
    const parcel = workflow("parcel", (ctx) => ctx.waitForEvent("packed"));
    const saga = workflow("saga", async (ctx) => {
      await ctx.step("charge", () => 1, { compensate: () => refund() });
      await Promise.all([ctx.child(parcel), ctx.waitForEvent("paid")]);
    });
    const { store, run, startWorker } = createFleet(saga, parcel);
    await run(saga, "r");
    const page = await open({ store }, "/runs/r");
    await press(page, "Cancel run");
    await submit(page, "Cancel the run");
    await expectTexts(page, ".title .status", ["cancelling"]);
    await expectTexts(page, ".heading .actions button", ["Force the cancel"]);
    await page.getByRole("link", { name: "Runs", exact: true }).click();
    await expectText(page, "tr:has(.is-cancelling)", "It is being cancelled.");
    await page.goBack();

    startWorker();
    await expectTexts(page, ".title .status", ["cancelled"]);
    await expectTexts(page, ".row.kind-child .state", ["cancelled"]);
    const refunded = Promise.withResolvers<void>();
    refund = () => refunded.promise;
    await press(page, "Retry");
    await submit(page, "Retry the run");
    await expectTexts(page, ".story .sentence", ['Undoing "charge" again.']);
    await expectTexts(page, ".row.kind-compensation .state", ["running"]);
    await expectTexts(page, ".heading .actions button", []);
    refunded.resolve();
    await expectTexts(page, ".title .status", ["cancelled"]);
    await expectTexts(page, ".row.is-completed.kind-compensation .name", ["undo charge"]);
  });

  it("of code that threw, and of a run that cannot be retried", async () => {
    const before = workflow("order", (ctx) => ctx.waitForEvent("paid"));
    const after = workflow("order", () => fail("config.url is undefined"));
    const undone = workflow("undone", async (ctx) => {
      await ctx.step("charge", () => 1, { compensate: () => null });
      throw new Error("Out of stock");
    });
    const { store, run, startWorker } = createFleet(after);
    await run(before, "blocked");
    await deliverEvent(store, "blocked", "paid");
    startWorker();
    await run(undone, "undone");
    const page = await open({ store }, "/runs/blocked");
    await expectText(page, ".story .sentence", 'the code threw "config.url is undefined"');
    await expectText(page, ".mismatch", 'But the code threw"config.url is undefined"');
    await page.evaluate(() => (location.hash = "/runs/undone"));
    await expectText(page, ".story", "Out of stock.Its steps have been undone.");
    expect(await page.getByRole("button", { name: "Retry" }).count()).toBe(0);
  });

  it("on a time axis, where a long sleep would make later times read alike", async () => {
    const clock = { ms: 0, now: () => clock.ms };
    const store = new MemoryEventStore({ clock });
    const reminder = workflow("reminder", async (ctx) => {
      await ctx.sleep("3d");
      await ctx.step("remind", () => (clock.ms += 1000));
    });
    for (const ms of [0, 3 * 86_400_000]) {
      clock.ms = ms;
      await executeRun({ store, workflow: reminder, runId: "r" });
    }
    await expectTexts(await open({ store }, "/runs/r"), ".axis .tick", ["0", "3d", "3d 400ms", "3d 700ms", "3d 1s"]);
  });

  it("of a server that hangs", async () => {
    const { store, run } = createFleet();
    await run(
      workflow("order", async () => {}),
      "r",
    );
    const page = await open({ store }, "/runs/r", PHONE);
    await expectText(page, ".story", "Completed");
    const { promise, resolve } = Promise.withResolvers<void>();
    const get = store.get.bind(store);
    vi.spyOn(store, "get").mockImplementation((runId) => promise.then(() => get(runId)));
    await page.getByText("Stale since").waitFor(PATIENCE);
    resolve();
    await expectTexts(page, ".live", ["Live"]);
  });

  it("of the store's workflows, and comes back to the same place in the list", async () => {
    const clock = { ms: 0, now: () => ++clock.ms };
    const store = new MemoryEventStore({ clock });
    await startRun({ store, workflow: workflow("rare", async () => {}), runId: "old" });
    for (let n = 0; n < 60; n++)
      await startRun({ store, workflow: workflow("common", async () => {}), runId: `r${n}` });
    const page = await open({ store }, "/runs?status=pending");
    await expectTexts(page, "[aria-label=Workflow] option", ["All workflows", "common", "rare"]);
    const link = page.getByRole("link", { name: "r15", exact: true });
    await link.scrollIntoViewIfNeeded();
    const place = await page.evaluate(() => scrollY);
    expect(place).toBeGreaterThan(500);
    for (const goBack of [() => page.goBack(), () => page.getByRole("link", { name: "Runs", exact: true }).click()]) {
      await link.click();
      await expectTexts(page, "h1", ["r15"]);
      await goBack();
      await expect.poll(() => page.evaluate(() => scrollY), PATIENCE).toBe(place);
      expect(page.url()).toContain("status=pending");
    }
  });

  it("on a phone, where a link opens on its step and no name is cut", async () => {
    const name = "reserve the stock in the warehouse of Rotterdam";
    const runId = `order-${"0123456789abcdef".repeat(4)}`;
    const { store, run } = createFleet();
    await run(
      workflow("order", (ctx) => ctx.step(name, () => 1)),
      runId,
    );
    const step = (await getHistory(store, runId)).find(({ type }) => type === "step-started");
    const page = await open({ store }, `/runs/${runId}?row=${step?.seq}`, PHONE);
    const isWhole = (selector: string) =>
      page.locator(selector).evaluate((element) => {
        const isCut = element.scrollWidth > element.clientWidth || element.scrollHeight > element.clientHeight + 1;
        return !isCut && document.documentElement.scrollWidth <= innerWidth;
      });
    const heading = page.locator(".inspector h2", { hasText: name });
    await expect
      .poll(() => heading.evaluate((h2) => h2.getBoundingClientRect().bottom < innerHeight), PATIENCE)
      .toBe(true);
    expect(await Promise.all([".inspector h2", ".row .name", "h1"].map(isWhole))).toEqual([true, true, true]);
    await page.getByRole("link", { name: "Runs", exact: true }).click();
    expect(await isWhole("td:has(.run-id)")).toBe(true);
  });
});
