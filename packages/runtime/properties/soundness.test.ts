import * as fc from "fast-check";
import { expect, it, vi } from "vitest";
import { cursorCheckers } from "../../core/log/wire-checks.ts";
import { seeded } from "../../dev/seed.ts";
import { ANSWER_LOST, REFUSED } from "../../testing/simulation/faulty-store.ts";
import type { Plan } from "../../testing/simulation/schedule.ts";
import type { World } from "../../testing/simulation/world.ts";
import { attempt, cases, crashAtEveryWrite, expectSound, planFor, times, weathers } from "./fixtures/cases.ts";

vi.setConfig({ testTimeout: times(300_000) });

// The rules are in fixtures/*-rules.ts. Besides those, every prefix of every log is replayed.

it("keeps every rule, for any program under any schedule", async () => {
  const unseen = new Set(cursorCheckers.keys());
  const atEnd = async ({ ledger }: World) => {
    for (const { events } of ledger.runs.values()) for (const { type } of events) unseen.delete(type);
  };
  const property = fc.property(cases, weathers, async (given, weather) => {
    await expectSound((plan) => attempt(given, plan, { atEnd }), planFor(weather));
  });
  await fc.assert(property, seeded({ numRuns: times(1100) }));
  expect([...unseen], "events that no generated program wrote").toEqual([]);
});

it("keeps every rule through a crash before and after every write", async () => {
  const property = fc.property(cases, async (given) => void (await crashAtEveryWrite(given)));
  await fc.assert(property, seeded({ numRuns: times(40) }));
});

it("keeps every rule when the store fails at every write that it may", async () => {
  const property = fc.property(cases, fc.constantFrom(REFUSED, ANSWER_LOST), async (given, fault) => {
    const always: Plan = ({ options }) => options.find((option) => option === fault);
    await expectSound((plan) => attempt(given, plan, { replaysEveryPrefix: false }), always);
  });
  await fc.assert(property, seeded({ numRuns: times(600) }));
});
