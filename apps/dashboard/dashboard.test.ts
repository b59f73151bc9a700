import { expect, it, vi } from "vitest";
import {
  deliverEvent,
  executeRun,
  getHistory,
  getRun,
  MemoryEventStore,
  startRun,
  workflow,
} from "../../packages/dacapo/index.ts";
import { describeWith } from "../../packages/dev/servers/index.ts";
import { refusal } from "../../packages/core/errors.ts";
import { expectText, expectTexts, PATIENCE, press, submit, useBrowser } from "./fixtures/browser.ts";
import { openShop, type Shop } from "./fixtures/shop.ts";

const deliveriesTo = async ({ store }: Shop, runId: string) =>
  (await getHistory(store, runId)).flatMap((event) => (event.type === "event-received" ? [event.data] : []));

describeWith("chromium", "the dashboard", () => {
  const open = useBrowser();
  async function visit(link: string) {
    const shop = await openShop();
    return { shop, page: await open({ store: shop.store, workflows: shop.workflows }, link) };
  }

  it("counts, filters and searches runs, by keyboard too, with links that can be shared", async () => {
    const { page } = await visit("/");
    await expectTexts(page, ".counts .has-runs", [
      "all 12",
      "blocked 1",
      "failed 1",
      "waiting 4",
      "sleeping 1",
      "completed 4",
      "cancelled 1",
    ]);
    await expectTexts(page, ".tone-trouble .run-id", ["order-1060", "renewal-2207"]);
    await page.getByRole("link", { name: "completed 4" }).click();
    await page.getByLabel("Workflow").selectOption("order");
    await expectTexts(page, ".run-id", ["order-1038"]);
    await page.reload();
    await expectTexts(page, ".run-id", ["order-1038"]);

    await page.keyboard.press("1");
    await expectText(page, ".run-id", "ticket-5531");
    await page.keyboard.type("/cart-774");
    await expectTexts(page, ".run-id", ["order-1061", "order-1060"]);
    for (const key of ["Enter", "j", "Enter"]) await page.keyboard.press(key);
    await expectTexts(page, "h1", ["order-1060"]);
    await page.goBack();
    await expectTexts(page, ".run-id", ["order-1061", "order-1060"]);
  });

  it("shows a run's attempts, values and children", async () => {
    const { page } = await visit("/runs/order-1042");
    await expectText(page, "[aria-label=Input]", '"sku": "sencha"');
    await page.getByRole("option", { name: "charge card" }).click();
    await page.reload();
    await expectTexts(page, ".attempts li", [
      "1The gateway answered 503340ms",
      "2The gateway answered 503340ms",
      "3Finished560ms",
    ]);
    await expectText(page, "[aria-label=Result]", "ch_3Nf8Qa");
    expect(await page.locator("[aria-selected=true] .bar.is-failed").count()).toBe(2);

    await page.keyboard.type("jj");
    await expectText(page, ".inspector", "Sent bywarehouse");
    await page.keyboard.press("ArrowDown");
    await expectText(page, "[aria-label=Output]", "DHL");
    await page.keyboard.press("Enter");
    await expectTexts(page, ".row .name", ["pick", "print label"]);
    await expectText(page, ".facts", "Parentorder-1042");
  });

  it("sends an event, refuses a payload that is not JSON, and follows the run live", async () => {
    const { page, shop } = await visit("/runs/order-1061");
    await expectText(page, ".story", 'Waiting for the event "packed", and times out in 6d 23h.');
    await page.keyboard.press("s");
    await page.getByLabel("Payload").fill("{ boxes: 1 }");
    await press(page, "Send");
    await expectText(page, "dialog [role=alert]", "The payload must be JSON");
    await page.getByLabel("Payload").fill('{ "boxes": 1 }');
    await submit(page, "Send");
    expect(await deliveriesTo(shop, "order-1061")).toMatchObject([
      { payload: { boxes: 1 }, by: "dashboard", wait: "packed#0" },
    ]);
    await expectTexts(page, ".row.is-buffered .name", ["packed"]);
    await shop.work();
    await expectText(page, ".story", "Asleep, and wakes in 2d.");
    await expectTexts(page, ".row:not(.is-completed) .name", ["sleep"]);
  });

  it("retries a failed run", async () => {
    const { page, shop } = await visit("/runs/order-1060");
    await expectText(page, ".inspector .cause", "The gateway answered 503");
    shop.gateway.isRepaired = true;
    await press(page, "Retry");
    await submit(page, "Retry the run");
    await shop.work();
    await expectText(page, ".story", 'Waiting for the event "packed"');
    await expectTexts(page, ".row .tag", ["attempt 4"]);
  });

  it("shows why a run is blocked, and cancels it by force", async () => {
    const { page, shop } = await visit("/runs/renewal-2207");
    await expectTexts(page, ".mismatch code", ["load plan", "charge card", "apply discount"]);
    await press(page, "Cancel run");
    await page.getByLabel("Reason").fill("Charged by hand");
    await page.getByLabel("Force").check();
    await submit(page, "Cancel the run");
    await expectText(page, ".story", "Charged by hand");
    expect((await getRun(shop.store, "renewal-2207"))?.status).toBe("cancelled");
  });

  it("decides an agent's tool calls one at a time, and keeps open one whose edit is refused", async () => {
    const { page, shop } = await visit("/approvals");
    const refund = page.getByRole("group", { name: "refund" });
    const edit = async (cents: number) => {
      await press(refund, "Edit");
      expect(JSON.parse(await page.getByLabel("Input").inputValue())).toEqual({ order: "order-1038", cents: 4200 });
      await page.getByLabel("Input").fill(JSON.stringify({ order: "order-1038", cents }));
      await press(page, "Approve the edit");
    };
    await press(page.getByRole("group", { name: "closeAccount" }), "Reject");
    await page.getByLabel("Reason").fill("They asked only for a refund");
    await page.getByLabel("Your name").fill("on-call");
    await submit(page, "Reject");
    await edit(99_999);
    await expectText(page, "dialog [role=alert]", "fails its schema");
    await press(page, "Close");
    await shop.work();
    expect(shop.effects).toEqual([]);

    await edit(2100);
    await expectText(page, ".toast", "Approved with your edit");
    await shop.work();
    expect(shop.effects).toEqual([{ refund: { order: "order-1038", cents: 2100 } }]);
    expect((await deliveriesTo(shop, "ticket-5531"))[0]).toMatchObject({
      by: "on-call",
      payload: [{ toolCallId: "call-2", approved: false, reason: "They asked only for a refund" }],
    });
    await expectTexts(page, ".approval h2", ["Publish the post", "Send the newsletter"]);
  });

  it("draws a graph with the path taken, and gives its node the decisions together", async () => {
    const { page, shop } = await visit("/runs/post-spring-teas");
    await expectTexts(page, ".node:not(.is-completed) title", [
      "review: waiting",
      "publish: unvisited",
      "stop: unvisited",
    ]);
    await press(page.getByRole("group", { name: "Publish the post" }), "Approve");
    await page.getByLabel("Your name").fill("editor");
    await submit(page, "Approve");
    await shop.work();
    expect(shop.effects).toEqual([]);
    await press(page.getByRole("group", { name: "Send the newsletter" }), "Reject");
    await page.getByLabel("Reason").fill("Not yet");
    await submit(page, "Reject");
    await shop.work();
    expect(shop.effects).toEqual([{ answer: { publish: "approve", mail: ["reject", "Not yet"] } }]);
    await expectTexts(page, ".node:not(.is-completed)", []);
    await expectTexts(page, ".edge.idle title", ["stop: not taken"]);
    await press(page, "judge: completed");
    await expectText(page, "[aria-label=Result]", '"name": "ready"');
  });

  it("edits a call of an agent in a graph, approves a request with no actions, and sees the run deleted", async () => {
    const shop = await openShop();
    await shop.start(0, shop.desk, "desk-1");
    const page = await open({ store: shop.store }, "/runs/desk-1");
    await press(page.getByRole("group", { name: "refund" }), "Edit");
    await page.getByLabel("Input, as JSON").fill('{ "order": "order-1038", "cents": 100 }');
    await page.getByLabel("Your name").fill("on-call");
    await submit(page, "Approve the edit");
    await press(page.getByRole("group", { name: "closeAccount" }), "Approve");
    await submit(page, "Approve");
    await shop.work();
    await expectTexts(page, ".approval h2", ["Close the ticket?"]);
    await press(page, "Approve");
    await submit(page, "Approve");
    await shop.work();
    expect(shop.effects).toEqual([
      { refund: { order: "order-1038", cents: 100 } },
      { closeAccount: { customer: "cus_8Hq2" } },
      { answer: { approved: true } },
    ]);
    await expectTexts(page, ".empty h2", ["This run has just been deleted"]);
  });

  it("shows markup in ids, names, values and errors as text", async () => {
    const markup = '<b id="bold">a/b?c#d %41</b>';
    const store = new MemoryEventStore();
    const calls = [{ toolCallId: markup, toolName: markup, input: `${markup}\u202e`, requestReason: markup }];
    const definition = workflow(markup, async (ctx) => {
      await ctx.step(markup, () => Promise.reject(new Error(markup))).catch(() => {});
      await ctx.waitForEvent(markup, { meta: { kind: "approval", source: "agent", agent: markup, calls } });
    });
    await executeRun({ store, workflow: definition, runId: markup, key: markup, input: { [markup]: markup } });
    const page = await open({ store }, "/runs");
    await expectTexts(page, ".run-id", [markup]);
    await page.locator(".run-id").click();
    await expectTexts(page, "h1", [markup]);
    await expectTexts(page, ".approval .json", [JSON.stringify(markup).replace(/"$/, '\\u202e"')]);
    await expectTexts(page, ".inspector .json", [JSON.stringify({ [markup]: markup }, null, 2)]);
    await page.keyboard.press("j");
    await expectTexts(page, ".error p", [`Error ${markup}`]);
    expect(await page.locator("b").count()).toBe(0);
  });

  it("asks for the token once and keeps the link, follows the system's theme, and outlasts an outage", async () => {
    const store = new MemoryEventStore();
    await startRun({ store, workflow: workflow("order", async () => {}), runId: "r" });
    const page = await open({ store, token: "sesame" }, "/runs/r", { colorScheme: "dark" });
    await page.getByLabel("Token").fill("barley");
    await press(page, "Sign in");
    await expectText(page, "[role=alert]", "The token is wrong");
    await page.getByLabel("Token").fill("sesame");
    await press(page, "Sign in");
    await expectText(page, ".story", "Queued");

    const background = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
    expect(await background()).toBe("rgb(14, 16, 21)");
    await page.keyboard.press("t");
    await page.reload();
    await expectText(page, ".story", "Queued");
    expect(await background()).toBe("rgb(246, 247, 249)");

    const get = vi.spyOn(store, "get").mockRejectedValue(refusal("store-refused", "The disk is full."));
    await expectText(page, "main > [role=alert]", "The disk is full.");
    get.mockRestore();
    await deliverEvent(store, "r", "back");
    await expectTexts(page, ".row .name", ["back"]);
    await expectTexts(page, "[role=alert]", []);
  });

  it("draws only what is in view of many runs, and of a run of 10,000 steps", async () => {
    const store = new MemoryEventStore();
    const batch = workflow("batch", async (ctx) => {
      for (let row = 1; row <= 10_000; row++) await ctx.step(`row ${row}`, () => row);
      await ctx.waitForEvent("more");
    });
    await executeRun({ store, workflow: batch, runId: "a-long-one" });
    for (let run = 0; run < 60; run++) await startRun({ store, workflow: batch, runId: `queued-${run}` });
    const page = await open({ store }, "/runs");
    await expect.poll(() => page.locator(".run-id").count(), PATIENCE).toBe(50);
    await page.getByRole("link", { name: "Older" }).click();
    await page.getByRole("link", { name: "a-long-one" }).click();

    await expectTexts(page, ".row.is-waiting .name", ["more"]);
    expect(await page.locator(".row").count()).toBeLessThan(60);
    await page.getByRole("listbox").press("Home");
    await expectTexts(page, "[aria-selected=true] .name", ["row 1"]);
    await page.keyboard.type("/row 7777");
    await page.keyboard.press("Enter");
    await expectTexts(page, "[aria-label=Result] .json", ["7777"]);
  });
});
