import assert from "node:assert/strict";
import { deliverEvent, executeRun, workflow } from "dacapo";
import { PostgresEventStore } from "dacapo/postgres";
import { answer } from "../measuring.ts";

const WAKES = 20;

const talker = workflow("talker", async (ctx) => {
  await ctx.step("context", () => "x".repeat(200_000));
  for (let n = 0; n < WAKES; n++) await ctx.waitForEvent("message");
});

const store = new PostgresEventStore(process.argv[2] as string);

/** Wakes the runs in turn, and gives the megabytes of log that were read. */
async function wakeInTurn(runs: number): Promise<number> {
  let chars = 0;
  const read = store.read.bind(store);
  store.read = async (request) => {
    const result = await read(request);
    for (const { text } of result.log) chars += text.length;
    return result;
  };
  for (let round = 0; round <= WAKES; round++) {
    for (let n = 0; n < runs; n++) {
      const runId = `talker ${process.pid} ${n}`;
      if (round > 0) await deliverEvent(store, runId, "message");
      const { status } = await executeRun({ workflow: talker, runId, store, warm: true });
      assert.equal(status, round < WAKES ? "waiting" : "completed");
    }
  }
  return chars / 1e6;
}

answer(wakeInTurn, () => store.close());
