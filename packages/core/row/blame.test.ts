import { expect, it } from "vitest";
import { isGuilty, noteOfSuspicion, suspicionOf } from "./blame.ts";
import type { RunNote } from "./note.ts";

const LEASE_MS = 30_000;

/** The deaths after which a run is blocked, if each trial has this company and its worker lasts so long. */
function deathsUntilBlocked(company: (trials: number) => string, lastsMs: number): number | undefined {
  let note: RunNote = {};
  for (let strikes = 2; strikes < 30; strikes++) {
    const suspicion = suspicionOf(strikes, note, lastsMs + LEASE_MS);
    if (isGuilty(strikes, note, suspicion)) return strikes;
    note = noteOfSuspicion(strikes, suspicion, { at: 0, leaseMs: LEASE_MS, company: company(suspicion.trials) });
  }
  return undefined;
}

it.each([
  ["alone, at once", () => "none", 0, 5],
  ["alone, after the first trial's watch", () => "none", 10_000, 5],
  ["first among suspects, then alone", (trials: number) => (trials < 2 ? "suspects" : "none"), 0, 6],
  ["among healthy runs, after an hour", (trials: number) => (trials < 2 ? "suspects" : "healthy"), 3_600_000, 8],
  ["only ever among other suspects", () => "suspects", 0, undefined],
])("weighs deaths %s", (_, company, lastsMs, deaths) => {
  expect(deathsUntilBlocked(company, lastsMs)).toBe(deaths);
});

it("forgets the evidence against a run whose strikes were cleared", () => {
  const open = { at: 0, leaseMs: LEASE_MS, company: "none" };
  const note = noteOfSuspicion(4, { trials: 2, evidence: 2, watchMs: 2000 }, open);
  expect([suspicionOf(5, note, LEASE_MS).evidence, suspicionOf(2, note, LEASE_MS).evidence]).toEqual([4, 0]);
});
