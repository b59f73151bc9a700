import { createRequire } from "node:module";
import { type MakeStore, runCase } from "./session.ts";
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
  runner.describe(`${name} keeps the store contract`, () => {
    for (const [topic, cases] of Object.entries(TOPICS)) {
      runner.describe(topic, () => {
        for (const [title, body] of Object.entries(cases)) {
          // Vitest, Jest and Bun take a timeout here; the others ignore it.
          Reflect.apply(runner.it, runner, [title, () => runCase(makeStore, body), CASE_TIMEOUT_MS]);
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
