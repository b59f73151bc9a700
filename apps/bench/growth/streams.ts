import assert from "node:assert/strict";
import { randomUUID } from "node:crypto";
import { readStream, startRun } from "dacapo";
import { median } from "../measuring.ts";
import { rounded } from "../report.ts";
import { preciseNow, ticker } from "./flows.ts";
import { count, type Row, type Trial, withWorkers } from "./trial.ts";

export const streams: Trial = (store, url, size) =>
  withWorkers(url, 1, async (worker) => {
    await worker.ask("start");
    const values = size(500);
    async function watch(runs: number): Promise<Row> {
      const delays: number[] = [];
      const read = async (runId = randomUUID()) => {
        await startRun({ workflow: ticker, runId, store, input: values });
        for await (const { value } of readStream(store, runId)) delays.push(preciseNow() - (value as number));
      };
      await Promise.all(Array.from({ length: runs }, () => read()));
      assert.equal(delays.length, runs * values);
      const last = median(delays.slice(-runs));
      const slow = delays.toSorted((a, b) => a - b)[Math.floor(delays.length * 0.99)] as number;
      const what = `${count(runs)} ${runs === 1 ? "run writes" : "runs write"} 50 values a second`;
      const figures = [median(delays), slow, last].map((ms) => `${rounded(ms)} ms`).join(", ");
      return [`${what}: to a reader in another process, median, 99th percentile and at the end`, figures];
    }
    return [await watch(1), await watch(size(200))];
  });
