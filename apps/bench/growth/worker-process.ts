import { setTimeout as sleep } from "node:timers/promises";
import { Scheduler } from "dacapo";
import { PostgresEventStore } from "dacapo/postgres";
import { IN_FLIGHT } from "../engine.ts";
import { answer } from "../measuring.ts";
import { alarm, fired, parked, ticker } from "./flows.ts";

const MB = 1024 * 1024;
const store = new PostgresEventStore(process.argv[2] as string);
const scheduler = new Scheduler({ workflows: [parked, alarm, ticker], store, concurrency: IN_FLIGHT });

const questions = {
  start: async () => void scheduler.start(),
  fired: async () => fired,
  residentMb: async () => process.memoryUsage.rss() / MB,
  async heapMb() {
    await sleep(100);
    globalThis.gc?.();
    return process.memoryUsage().heapUsed / MB;
  },
};

answer(
  (question: keyof typeof questions) => questions[question](),
  () => scheduler.stop().then(() => store.close()),
);
