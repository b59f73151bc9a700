import { expect, it } from "vitest";
import { z } from "zod";
import { decideApproval, listApprovals, requestApproval } from "../../packages/approvals/index.ts";
import { waitForRun, workflow } from "../../packages/dacapo/index.ts";
import { describeWith } from "../../packages/dev/servers/index.ts";
import { expectText, expectTexts, PATIENCE, press, submit, useBrowser } from "./fixtures/browser.ts";
import { createFleet } from "./fixtures/fleet.ts";

const schema = z.object({ cents: z.number().refine((cents) => cents % 100 === 0, "Pay whole euros"), to: z.string() });
const payout = workflow("payout", (ctx, to: string) =>
  requestApproval(ctx, "pay", { title: `Pay ${to}`, input: { cents: 100, to }, schema }),
);

describeWith("chromium", "the dashboard's approvals", () => {
  const open = useBrowser();

  it("keep an edit through a reload and a worker's refusal, and record who decided, once", async () => {
    const { store, run, startWorker } = createFleet(payout);
    await run(payout, "r", "Ada");
    const page = await open({ store }, "/approvals");
    const edit = page.getByLabel("Input, as JSON");
    await press(page, "Edit");
    await edit.fill('{ "cents": 250, "to": "Ada" }');
    await page.reload();
    expect(await edit.inputValue()).toBe('{ "cents": 250, "to": "Ada" }');
    await press(page, "Approve the edit");
    expect(await page.locator("dialog input:invalid").count()).toBe(1);

    await page.getByLabel("Your name").fill("ann");
    await page.route("**/decision", (route) => route.fetch().then(() => route.abort()), { times: 1 });
    await press(page, "Approve the edit");
    await expectText(page, "dialog [role=alert]", "safe to send it again");
    await submit(page, "Approve the edit");
    await expectText(page, ".toast", "by your earlier try");

    startWorker();
    await expectText(page, ".approval [role=alert]", "Pay whole euros");
    await press(page, "Edit");
    await edit.fill((await edit.inputValue()).replace("250", "300"));
    await submit(page, "Approve the edit");
    expect((await waitForRun(store, "r")).output).toMatchObject({ approved: true, by: "ann", input: { cents: 300 } });
  });

  it("tell the loser of two reviewers who won, after the card has gone, and hide no character", async () => {
    const { store, run } = createFleet(payout);
    await run(payout, "r", "A\u202e\u200d\u3164\ufe0f\u00a0a");
    const page = await open({ store }, "/runs/r");
    await press(page, "Approve");
    const shown = "A\\u202e\\u200d\\u3164\\ufe0f\\u00a0a";
    for (const part of [".approval h2", ".approval .json", "dialog h2", "dialog .json", ".story"])
      await expectText(page, part, shown);

    const [{ id } = { id: "" }] = (await listApprovals(store)).approvals;
    await decideApproval(store, id, { approved: false, by: "bob" });
    await expectTexts(page, ".approval", []);
    await page.getByLabel("Your name").fill("ann");
    await press(page.getByRole("dialog"), "Approve");
    await expectText(page, "dialog [role=alert]", 'already decided by "bob"');
  });

  it("are counted and paged by the question, and signing out reaches every tab", async () => {
    const many = workflow("many", (ctx) =>
      Promise.all(Array.from({ length: 13 }, (_, n) => requestApproval(ctx, `a${n}`, { title: "Ok?" }))),
    );
    const { store, run } = createFleet();
    await Promise.all([run(many, "r1"), run(many, "r2")]);
    const page = await open({ store, token: "sesame" }, "/approvals");
    await page.getByLabel("Token").fill("sesame");
    await press(page, "Sign in");
    await expectTexts(page, ".top .count", ["26"]);
    await expect.poll(() => page.locator(".approval").count(), PATIENCE).toBe(25);
    await page.getByRole("link", { name: "Older" }).click();
    await expectTexts(page, ".approval h2", ["Ok?"]);
    await expectTexts(page, ".pager a", ["Newest"]);

    const other = await page.context().newPage();
    await other.goto(page.url());
    await press(other, "Sign out");
    await page.getByLabel("Token").waitFor(PATIENCE);
  });
});
