import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import { decideApproval, listApprovals } from "dacapo/approvals";
import { SqliteEventStore } from "dacapo/sqlite";
import { type Browser, chromium, type Page } from "playwright-core";
import { afterAll, beforeAll, expect, it, onTestFinished } from "vitest";
import { describeWith } from "../../packages/dev/servers/index.ts";
import { requireProgram } from "../../packages/dev/servers/programs.ts";
import { Shop } from "./shop.ts";

const cwd = mkdtempSync(join(tmpdir(), "support-agent-"));
afterAll(() => rmSync(cwd, { recursive: true }));

function start(command: string, env: NodeJS.ProcessEnv) {
  const child = spawn(process.execPath, [join(import.meta.dirname, "main.ts"), command], {
    cwd,
    env: { ...process.env, OPENAI_API_KEY: "", ...env },
    stdio: ["ignore", "pipe", "inherit"],
  });
  const exited = once(child, "exit");
  return { stdout: child.stdout, kill: async () => void (child.kill("SIGKILL"), await exited) };
}

function startWorker(env: NodeJS.ProcessEnv = { WORD_MS: "1" }) {
  const worker = start("worker", env);
  onTestFinished(worker.kill);
  return worker;
}

/** Writes one word, and then nothing for as long as a test lasts. */
const STALLING = { WORD_MS: "600000" };
const POLICY = expect.stringMatching(/^You may return anything(?:(?!You).)* paid with\.$/);

const shows = (page: Page, texts: unknown[]) =>
  expect.poll(() => page.locator("li").allTextContents(), { timeout: 60_000 }).toEqual(texts);
const button = (page: Page, name: string) => page.getByRole("button", { name, exact: true });

async function say(page: Page, text: string): Promise<void> {
  await page.getByLabel("Message").fill(text);
  await button(page, "Send").click();
}

describeWith("chromium", "the page, with useChat in a browser and workers in other processes", () => {
  let browser: Browser;
  let web: ReturnType<typeof start>;
  let url: string;
  beforeAll(async () => {
    web = start("web", { PORT: "0" });
    browser = await chromium.launch({ executablePath: requireProgram("chromium") });
    url = /http\S+/.exec(String(await once(web.stdout, "data")))?.[0] as string;
  });
  afterAll(() => Promise.all([browser.close(), web.kill()]));

  async function open(query: string): Promise<Page> {
    const page = await browser.newPage();
    const errors: Error[] = [];
    page.on("pageerror", (error) => errors.push(error));
    onTestFinished(async () => {
      await page.close();
      expect(errors).toEqual([]);
    });
    await page.goto(`${url}?${query}`);
    return page;
  }

  it("stops an answer, resumes the next after a reload, and shows no text twice when its worker is killed", async () => {
    const stalling = startWorker(STALLING);
    const page = await open("user=ada");
    await say(page, "Hello");
    await shows(page, ["Hello", "Which"]);
    await button(page, "Stop").click();
    await button(page, "Stop").waitFor({ state: "detached" });

    await say(page, "Your policy?");
    await shows(page, ["Hello", "Which", "Your policy?", "You"]);
    await page.reload();
    await button(page, "Stop").waitFor();
    await say(page, "Thanks");
    await expect.poll(() => page.locator("li").allTextContents()).toContain("Thanks");
    await stalling.kill();
    startWorker();
    const whole = ["Hello", "Which", "Your policy?", POLICY, "Thanks", "Which order is this about?"];
    await shows(page, whole);
    await page.reload();
    await shows(page, whole);
  }, 180_000);

  it("takes approvals from staff in the page and from a reviewer elsewhere, and from no customer", async () => {
    startWorker();
    const customer = await open("user=bob");
    await say(customer, "Refund order 1002");
    await shows(customer, ["Refund order 1002", expect.stringMatching(/"cents":42000} waits for approval$/)]);
    expect(await (await open("user=eve&chat=bob")).getByRole("alert").textContent()).toMatch(/may not read/);

    const headers = { "x-user": "bob", "content-type": "application/json" };
    const { messages } = (await (await fetch(`${url}api/chat/bob`, { headers })).json()) as { messages: unknown };
    const approved = JSON.stringify({ id: "bob", messages })
      .replace('"approval-requested"', '"approval-responded"')
      .replace('"approval":{', '"approval":{"approved":true,');
    expect((await fetch(`${url}api/chat`, { method: "POST", headers, body: approved })).status).toBe(403);

    const store = new SqliteEventStore(join(cwd, ".dacapo/runs.db"));
    onTestFinished(() => store.close());
    const [approval] = (await listApprovals(store)).approvals;
    const input = { orderId: "1002", cents: 9000 };
    await decideApproval(store, approval?.id as string, { approved: true, by: "finance", input });
    const first = [
      "Refund order 1002",
      expect.stringMatching(/"cents":9000} doneI have refunded \$90.00 for order 1002.$/),
    ];
    await shows(customer, first);

    await say(customer, "And the rest of 1002");
    await shows(customer, [...first, "And the rest of 1002", expect.stringMatching(/waits for approval$/)]);
    const staff = await open("user=staff&chat=bob");
    await button(staff, "Approve").click();
    for (const page of [staff, customer]) {
      await shows(page, [
        ...first,
        "And the rest of 1002",
        expect.stringMatching(/refunded \$330.00 for order 1002.$/),
      ]);
    }
    expect(new Shop(join(cwd, ".dacapo/shop.db")).order("1002").refundedCents).toBe(42_000);
  }, 180_000);

  it("uses the provider when it has a key", async () => {
    const requests: unknown[] = [];
    const server = createServer(async (request, response) => {
      requests.push([request.headers.authorization, await json(request)]);
      const item = { type: "message", id: "msg_1" };
      const events = [
        { type: "response.output_item.added", output_index: 0, item },
        { type: "response.output_text.delta", item_id: item.id, delta: "Hello." },
        { type: "response.output_item.done", output_index: 0, item },
        { type: "response.completed", response: { usage: { input_tokens: 1, output_tokens: 1 } } },
      ];
      response.writeHead(200, { "content-type": "text/event-stream" });
      response.end(events.map((event) => `data: ${JSON.stringify(event)}\n\n`).join(""));
    });
    await once(server.listen(0, "127.0.0.1"), "listening");
    onTestFinished(() => void server.close());
    startWorker({
      OPENAI_API_KEY: "test-key",
      OPENAI_BASE_URL: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    });
    const page = await open("user=cy");
    await say(page, "Hi");
    await shows(page, ["Hi", "Hello."]);
    expect(requests).toMatchObject([["Bearer test-key", { tools: [{ name: "lookUpOrder" }, { name: "refund" }] }]]);
  }, 180_000);
});

it("pays once for a key, and never more than was paid", () => {
  const shop = new Shop(":memory:");
  shop.refund("first", "1001", 3000);
  shop.refund("first", "1001", 3000);
  expect(() => shop.refund("second", "1001", 501)).toThrow(/more than is left/);
  expect(shop.order("1001").refundedCents).toBe(3000);
});
