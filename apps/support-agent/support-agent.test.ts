import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import { afterAll, expect, it } from "vitest";
import { outputOf } from "../../packages/dev/run.ts";
import { Shop } from "./shop.ts";

const cwd = mkdtempSync(join(tmpdir(), "support-agent-"));
afterAll(() => rmSync(cwd, { recursive: true }));

const main = (args: string[], env: NodeJS.ProcessEnv = { OPENAI_API_KEY: "" }) =>
  outputOf([process.execPath, join(import.meta.dirname, "main.ts"), ...args], { cwd, env });

it("gives its tour", async () => {
  expect(await main([])).toMatch(/refunded \$35\.00.*ticket-2 waits for approval.*refunded \$100\.00/s);
});

it("asks in one process, and is approved in another", async () => {
  await main(["ask", "t1", "Refund order 1002, please."]);
  expect(await main(["inbox"])).toContain('t1 waits for approval: refund {"orderId":"1002","cents":42000}');
  expect(await main(["approve", "t1", "9000"])).toBe("t1: I have refunded $90.00 for order 1002.\n");
  expect(new Shop(join(cwd, ".dacapo/shop.db")).order("1002").refundedCents).toBe(9000);
});

it("uses the provider when it has a key", async ({ onTestFinished }) => {
  const requests: unknown[] = [];
  const server = createServer(async (request, response) => {
    requests.push([request.headers.authorization, await json(request)]);
    const content = [{ type: "output_text", text: "Hello.", annotations: [] }];
    const output = [{ type: "message", role: "assistant", id: "msg_1", content }];
    response.end(JSON.stringify({ id: "resp_1", output, usage: { input_tokens: 1, output_tokens: 1 } }));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close());
  const OPENAI_BASE_URL = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  expect(await main(["ask", "t2", "Hi"], { OPENAI_API_KEY: "test-key", OPENAI_BASE_URL })).toBe("t2: Hello.\n");
  expect(requests).toMatchObject([["Bearer test-key", { tools: [{ name: "lookUpOrder" }, { name: "refund" }] }]]);
});

it("pays once for a key, and never more than was paid", () => {
  const shop = new Shop(":memory:");
  shop.refund("first", "1001", 3000);
  shop.refund("first", "1001", 3000);
  expect(() => shop.refund("second", "1001", 501)).toThrow(/more than is left/);
  expect(shop.order("1001").refundedCents).toBe(3000);
});
