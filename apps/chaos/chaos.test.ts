import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, describe, expect, it } from "vitest";
import { run } from "../../packages/dev/run.ts";
import { seeded } from "../../packages/dev/seed.ts";
import { describeWith, type Program } from "../../packages/dev/servers/index.ts";
import { check, type Evidence } from "./checker/check.ts";
import { FORGERIES } from "./fixtures/forgeries.ts";
import { describeReport } from "./report.ts";
import { hasReplicas, type StoreName } from "./stores.ts";
import { runTrial, SHORT } from "./trial.ts";

const timeout = 3 * SHORT.limitMs;
const seed = Math.abs(seeded().seed);

/** Trials spend half their time waiting for leases to end, so they overlap: at most this many at once. */
const lanes: Promise<unknown>[] = Array.from({ length: 3 }, () => Promise.resolve());

/** The stores with replicas add a fault or three to a store that has a whole trial of its own. */
const workflowsOn = (store: StoreName) => (hasReplicas(store) ? 60 : SHORT.workflows);

function trialOn(store: StoreName, fenced = true): ReturnType<typeof runTrial> {
  const start = () => runTrial({ ...SHORT, workflows: workflowsOn(store), store, seed, fenced, onlyFlow: false });
  const trial = (lanes.shift() as Promise<unknown>).then(start, start);
  lanes.push(trial);
  return trial;
}

async function expectNoViolations(store: StoreName): Promise<Evidence> {
  const { report, folder } = await trialOn(store);
  expect(report.violations.length, `${describeReport(report)}\nThe evidence is in ${folder}.`).toBe(0);
  expect(report.work).toMatchObject({ workflows: workflowsOn(store) });
  expect([report.faults["workers killed"], report.faults["workers frozen"], report.felt.takeovers]).not.toContain(0);
  const { "counted claims": claims, "attempts under a rate": attempts, "debounced starts": starts } = report.work;
  expect([claims, attempts, starts]).not.toContain(0);
  const evidence = JSON.parse(readFileSync(join(folder, "evidence.json"), "utf8")) as Evidence;
  rmSync(folder, { recursive: true });
  return evidence;
}

describe.concurrent("the short chaos trial", () => {
  const servers: [StoreName, Program[]][] = [
    ["mysql", ["mysql"]],
    ["pgbouncer", ["postgres", "pgbouncer"]],
    ["postgres", ["postgres"]],
    ["failover", ["postgres", "pg_basebackup"]],
    ["redis", ["redis"]],
    ["cluster", ["redis"]],
  ];
  for (const [store, needs] of servers) {
    describeWith(needs, store, () => void it("finds no violation", { timeout }, () => expectNoViolations(store)));
  }

  describe("sqlite finds no violation, and its evidence fails when it is forged to show", () => {
    let evidence: Evidence;
    beforeAll(async () => void (evidence = await expectNoViolations("sqlite")), timeout);
    it.for(FORGERIES)("$name", ({ forge, rule, detail }) => {
      const forged = structuredClone(evidence);
      forge(forged as never);
      expect(check(forged)).toContainEqual(expect.objectContaining({ rule, detail: expect.stringMatching(detail) }));
    });
  });

  it("fails without the fence", { timeout }, async () => {
    const { report, folder } = await trialOn("sqlite", false);
    rmSync(folder, { recursive: true });
    expect(report.violations.map(({ rule }) => rule)).toContain("recorded step run again");
  });
});

it("names a bad argument and exits with 2", async () => {
  const { output } = await run([process.execPath, "main.ts", "oracle"], { cwd: import.meta.dirname });
  expect(output).toMatch(/no store "oracle". Use postgres.*ended with 2/s);
});
