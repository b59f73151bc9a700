import { once } from "node:events";
import { createServer, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import { createOpenAI } from "@ai-sdk/openai";
import { expect, it } from "vitest";
import { agentRun, approve, deny, shop } from "../fixtures/run.ts";

// The real OpenAI provider package, against a loopback server that speaks the Chat Completions protocol.

const refund = (index: number, amount: number) => ({
  index,
  id: `call_${index}`,
  type: "function",
  function: { name: "refund", arguments: JSON.stringify({ amount }) },
});

function reply(response: ServerResponse, isStreamed: boolean, message: object, finish_reason: string): void {
  const head = { id: "chatcmpl-1", created: 1, model: "gpt-test" };
  const usage = { prompt_tokens: 11, completion_tokens: 4, total_tokens: 15 };
  const said = { role: "assistant", ...message };
  response.setHeader("content-type", isStreamed ? "text/event-stream" : "application/json");
  if (!isStreamed) {
    return void response.end(JSON.stringify({ ...head, usage, choices: [{ index: 0, message: said, finish_reason }] }));
  }
  const chunks = [
    { choices: [{ index: 0, delta: said }] },
    { choices: [{ index: 0, delta: {}, finish_reason }] },
    { choices: [], usage },
  ];
  for (const chunk of chunks) response.write(`data: ${JSON.stringify({ ...head, ...chunk })}\n\n`);
  response.end("data: [DONE]\n\n");
}

it.for([false, true])("works through @ai-sdk/openai (streamed: %s)", async (isStreamed, { onTestFinished }) => {
  const bodies: string[] = [];
  const script: ((response: ServerResponse) => unknown)[] = [
    (response) => reply(response, isStreamed, { tool_calls: [refund(0, 30), refund(1, 900)] }, "tool_calls"),
    (response) => response.writeHead(429, { "retry-after": "120" }).end('{"error":{"message":"Slow down."}}'),
    (response) => response.writeHead(200, { "content-length": 999 }).write("data: ", () => response.destroy()),
    (response) => reply(response, isStreamed, { content: "I refunded 20." }, "stop"),
  ];
  const server = createServer(async (request, response) => {
    bodies.push(await text(request));
    script.shift()?.(response);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close().closeAllConnections());
  const baseURL = `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`;

  const { ran, tools } = shop();
  let streamed = "";
  const run = agentRun({
    model: createOpenAI({ baseURL, apiKey: "test-key" }).chat("gpt-test"),
    prompt: "Refund me.",
    tools,
    onText: isStreamed ? (chunk) => (streamed += chunk.text) : undefined,
  });
  expect((await run.pass()).status).toBe("waiting");
  const limited = await run.decide([deny("call_1", "Too much."), approve("call_0", { input: { amount: 20 } })]);
  expect(limited).toEqual({ status: "retrying", wakeAt: "2030-01-01T00:02:00.000Z" });
  run.clock.ms += 120_000;
  expect(await run.pass()).toEqual({ status: "retrying", wakeAt: "2030-01-01T00:02:04.000Z" });
  run.clock.ms += 4000;
  expect((await run.pass()).output).toMatchObject({ text: "I refunded 20.", usage: { totalTokens: 30 } });

  expect([ran, streamed]).toEqual([["refund 20"], isStreamed ? "I refunded 20." : ""]);
  expect(bodies.slice(2)).toEqual([bodies[1], bodies[1]]);
  expect(JSON.parse(bodies[1] as string).messages).toMatchObject([
    { role: "user", content: "Refund me." },
    { tool_calls: [{ id: "call_0", function: { arguments: '{"amount":20}' } }, { id: "call_1" }] },
    { role: "tool", tool_call_id: "call_0", content: "Refunded 20." },
    { role: "tool", tool_call_id: "call_1", content: "Too much." },
  ]);
  expect(JSON.stringify(await run.history())).not.toContain("test-key");
});
