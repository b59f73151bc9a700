import { isToolUIPart } from "ai";
import { expect, test } from "vitest";
import { compression, encryption, withCodecs } from "../../codecs/index.ts";
import { type EventStore, MemoryEventStore } from "../../dacapo/index.ts";
import { onEveryStore } from "../../stores/fixtures/every-store.ts";
import { chatWorld, linesOf } from "../fixtures/chat.ts";

async function refundIn(stores: readonly [web: EventStore, worker: EventStore]): Promise<void> {
  const world = chatWorld({}, undefined, stores);
  const page = await world.page();
  if (!stores[0].features?.streams) {
    await page.sendMessage({ text: "one" });
    return expect(page.error?.message).toMatch(/A chat needs the store feature/);
  }
  for (const text of ["one", "refund 30"]) await page.sendMessage({ text });
  const id = page.messages.at(-1)?.parts.find(isToolUIPart)?.approval?.id as string;
  await page.addToolApprovalResponse({ id, approved: true });
  const lines = ["one", "Echo one", "refund 30", "[output-available]Handled."];
  await expect.poll(() => [linesOf(page.messages), page.status], { timeout: 30_000 }).toEqual([lines, "ready"]);
  expect([linesOf(await world.stored()), world.ran]).toEqual([lines, ["refund 30"]]);
}

onEveryStore("a chat", (prepare) => {
  test("is answered and approved across two connections, or refused by a store without streams", async () => {
    const connect = await prepare();
    await refundIn([connect(), connect()]);
  });
});

test("a chat is answered and approved on a sealed store", async () => {
  const codecs = [compression(), encryption({ keys: { k: new Uint8Array(32).fill(7) }, current: "k" })];
  const store = withCodecs(new MemoryEventStore(), codecs);
  await refundIn([store, store]);
});
