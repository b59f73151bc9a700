import { expect, it } from "vitest";
import { requestApproval } from "../../packages/approvals/index.ts";
import { compression, encryption, withCodecs } from "../../packages/codecs/index.ts";
import { countRuns, executeRun, setSchedule, startRun, workflow } from "../../packages/dacapo/index.ts";
import { describeWith } from "../../packages/dev/servers/index.ts";
import { expectText, expectTexts, PATIENCE, press, submit, useBrowser } from "./fixtures/browser.ts";
import { createFleet } from "./fixtures/fleet.ts";

const charge = workflow(
  "charge",
  (ctx, status: number) =>
    ctx.step("pay", () => {
      if (status !== 200) throw new Error(`The gateway answered ${status} for ${ctx.runId}`);
    }),
  { tags: (status) => ({ customer: status === 503 ? "c-7" : "c-8" }) },
);

describeWith("chromium", "the dashboard, with many runs", () => {
  const open = useBrowser();

  it("groups failures by cause, leads to their runs and retries them; filters by tag and cancels", async () => {
    const { store, run } = createFleet();
    const statuses = [200, 200, 402, ...Array<number>(52).fill(503)];
    await Promise.all(statuses.map((status, n) => run(charge, `order-${n}`, status)));
    await startRun({ store, workflow: charge, runId: "queued", input: 200 });
    await setSchedule(store, "nightly", { workflow: charge, every: "1d", input: 200 });
    const page = await open({ store }, "/overview");
    await expectTexts(page, ".workflow h2", ["charge"]);
    await expectTexts(page, ".backlog strong, .chart .status", ["1", "2 completed", "53 failed"]);
    await expectTexts(page, ".failure :is(strong, a)", [
      "52",
      'Step "pay" failed: The gateway answered 503 for …',
      "1",
      'Step "pay" failed: The gateway answered 402 for …',
    ]);
    await page.getByRole("link", { name: "answered 503" }).click();
    await page.getByRole("link", { name: "Older" }).click();
    await expect.poll(() => page.locator(".run-id").count(), PATIENCE).toBe(2);
    await press(page, "Retry all");
    await submit(page, "Retry 52 runs");
    await expectText(page, ".toast", "52 runs retried.");
    expect(await countRuns(store)).toMatchObject({ pending: 53, failed: 1 });

    await page.keyboard.press("1");
    await press(page, "More filters");
    await page.getByLabel("Tags").fill(" customer = c-8 ");
    await submit(page, "Apply");
    await expectTexts(page, ".counts .has-runs", ["all 4", "failed 1", "pending 1", "completed 2"]);
    await press(page, "Cancel all");
    await submit(page, "Cancel 1 run");
    await expectTexts(page, "tr:has(.is-cancelling) .run-id", ["queued"]);
  });

  it("shows why a run is held, its state and its stream as it grows, and forks it from a step", async () => {
    const more = Promise.withResolvers<void>();
    const load = workflow(
      "load",
      async (ctx) => {
        await ctx.step("open", () => 1);
        ctx.setState({ phase: "reading" });
        await ctx.step("read", async ({ write }) => {
          await write("row 1");
          await more.promise;
          await write({ row: 2 });
        });
      },
      { group: () => "acme", concurrency: { perGroup: 1 } },
    );
    const { store, startWorker } = createFleet(load);
    await startRun({ store, workflow: load, runId: "first" });
    startWorker();
    const page = await open({ store }, "/runs/first");
    await expectTexts(page, ".stream pre", ["row 1"]);
    await expectText(page, "[aria-label=State]", '"phase": "reading"');

    await page.getByRole("option", { name: "read" }).click();
    await press(page, "Fork from here");
    await page.getByLabel("Id of the new run").fill("second");
    await submit(page, "Fork the run");
    await expectText(page, ".facts", "Forked fromfirst");
    await expectText(page, ".story", 'Held by the concurrency limit of "load", in the group "acme".');
    await page.getByRole("link", { name: "first" }).click();
    await expectTexts(page, ".stream pre", ["row 1"]);
    more.resolve();
    await expectTexts(page, ".stream pre", ["row 1", '{"row":2}']);
  });

  it("pauses, resumes and triggers a schedule", async () => {
    const { store } = createFleet();
    await setSchedule(store, "nightly", { workflow: charge, cron: "0 3 * * *", input: 200 });
    const page = await open({ store }, "/schedules");
    await expectText(page, ".schedule", "0 3 * * * (UTC)");
    await press(page, "Pause");
    await expectTexts(page, ".schedule .status", ["paused"]);
    await press(page, "Resume");
    await expectText(page, ".schedule", "Nextin ");
    await press(page, "Run now");
    await submit(page, "Start a run");
    await page.getByRole("link", { name: "triggered" }).click();
    await expectText(page, ".story", "Queued");
  });

  it("lists sealed runs without their key, and says that they are sealed", async () => {
    const { store } = createFleet();
    const sealed = withCodecs(store, [compression(), encryption({ keys: { k: Buffer.alloc(32) }, current: "k" })]);
    const secret = workflow(
      "secret",
      (ctx) => (ctx.setState("SECRET"), requestApproval(ctx, "pay", { title: "SECRET" })),
    );
    await executeRun({ store: sealed, workflow: secret, runId: "r" });
    const page = await open({ store }, "/runs");
    await expectTexts(page, "td.sentence", ['Waiting for "approval:pay". Its content is sealed.']);
    await page.locator(".run-id").click();
    await expectText(page, "main > [role=alert]", "is sealed");
    await expectText(page, "[aria-label=State]", "It is sealed.");
    await page.keyboard.press("2");
    await expectText(page, "main > [role=alert]", "Some runs wait for approval");
  });
});
