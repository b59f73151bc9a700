import { createRequire } from "node:module";
import { COMPLETE_STORE_TOPICS } from "./features/complete.ts";
import { type MakeStore, type MakeStores, runCase } from "./session.ts";
import { TOPICS } from "./topics.ts";

export type { MakeStore } from "./session.ts";

/** The two functions that every test runner has. */
export interface TestRunner {
  describe(name: string, body: () => void): unknown;
  it(name: string, body: () => Promise<void>): unknown;
}

const CASE_TIMEOUT_MS = 60_000;

/**
 * Registers the tests that every store passes. `makeStore` is called once for each, and returns an empty store, which
 * the test closes. A store that exposes the `clock` it was given is tested to the millisecond; any other, in real time.
 */
export function storeConformance(name: string, makeStore: MakeStore, runner: TestRunner = ambientRunner()): void {
  register(`${name} keeps the store contract`, TOPICS, async (options) => [await makeStore(options)], runner);
}

/**
 * For dacapo's own stores, beside `storeConformance`: the store has every feature, so that no topic passes for want of
 * one. Where `makeStores` gives several on one database, the features' races are run between them.
 */
export function featureConformance(name: string, makeStores: MakeStores): void {
  register(`${name} has every feature`, COMPLETE_STORE_TOPICS, makeStores, ambientRunner());
}

function register(name: string, topics: typeof TOPICS, makeStores: MakeStores, runner: TestRunner): void {
  runner.describe(name, () => {
    for (const [topic, cases] of Object.entries(topics)) {
      runner.describe(topic, () => {
        for (const [title, body] of Object.entries(cases)) {
          // Vitest, Jest and Bun take a timeout here; the others ignore it.
          Reflect.apply(runner.it, runner, [title, () => runCase(makeStores, body), CASE_TIMEOUT_MS]);
        }
      });
    }
  });
}

function ambientRunner(): TestRunner {
  // Vitest keeps its API under this name when `globals` is off. It cannot be required, and registering must not wait.
  const candidates: (Partial<TestRunner> | undefined)[] = [
    globalThis as Partial<TestRunner>,
    Reflect.get(globalThis, "__vitest_index__"),
  ];
  const found = candidates.find((each) => typeof each?.describe === "function" && typeof each.it === "function");
  return (found ?? createRequire(import.meta.url)("node:test")) as TestRunner;
}
