import { expect, it, vi } from "vitest";
import { type Gate, gate } from "../fixtures/world.ts";
import { inSendWindow } from "./send-window.ts";

function burst(count: number, chars: number) {
  const [store, sent] = [{}, [] as Gate<number>[]];
  const call = () => (sent.push(gate()), sent.at(-1)?.opened ?? Promise.resolve(0));
  return { sent, answers: Array.from({ length: count }, () => inSendWindow(store, chars, call)) };
}

it.each([
  [10, 256],
  [8_000_000, 1],
])("sends calls of %i characters %i at a time, in order", async (chars, atOnce) => {
  const { sent, answers } = burst(atOnce + 2, chars);
  expect(sent).toHaveLength(atOnce);
  for (let n = 0; n < answers.length; n++) {
    sent[n]?.open(n);
    expect(await answers[n]).toBe(n);
    await new Promise(setImmediate);
  }
});

it("goes on past calls that are stuck", async () => {
  const { sent } = burst(257, 10);
  await vi.waitFor(() => expect(sent).toHaveLength(257), 30_000);
});
