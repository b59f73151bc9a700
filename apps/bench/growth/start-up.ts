import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { deliverEvent, executeRun } from "dacapo";
import { installRelease, PREVIOUS_RELEASE } from "../../../packages/dev/releases/install.ts";
import { median } from "../measuring.ts";
import { rounded } from "../report.ts";
import { parked } from "./flows.ts";
import type { Trial } from "./trial.ts";

const PROGRAM = `const began = performance.now();
  const { executeRun, workflow } = await import("dacapo");
  const imported = performance.now() - began;
  const { PostgresEventStore } = await import("dacapo/postgres");
  const parked = workflow("parked", async (ctx, steps) => {
    for (let n = 0; n < steps; n++) await ctx.step("step " + n, () => n);
    return ctx.waitForEvent("go");
  });
  const store = new PostgresEventStore(process.argv[1]);
  const { status } = await executeRun({ workflow: parked, runId: process.argv[2], store, create: false });
  console.log(JSON.stringify([status, imported, performance.now() - began]));
  await store.close();`;

/** The two releases take turns. */
export const load: Trial = async (store, url, size) => {
  const releases = [import.meta.dirname, installRelease(PREVIOUS_RELEASE)].map((cwd) => ({
    cwd,
    imports: [] as number[],
    resumes: [] as number[],
  }));
  for (let n = 0; n < size(11); n++) {
    for (const [which, { cwd, imports, resumes }] of releases.entries()) {
      const runId = `${which}-${n}`;
      await executeRun({ workflow: parked, runId, store, input: 10 });
      await deliverEvent(store, runId, "go");
      const output = execFileSync(process.execPath, ["--input-type=module", "-e", PROGRAM, url, runId], {
        cwd,
        env: {},
      });
      const [status, imported, resumed] = JSON.parse(String(output)) as [string, number, number];
      assert.equal(status, "completed");
      imports.push(imported);
      resumes.push(resumed);
    }
  }
  const both = (of: "imports" | "resumes") =>
    releases.map((release) => `${rounded(median(release[of]))} ms`).join(", ");
  return [
    ['`import "dacapo"`, and the same of the previous release', both("imports")],
    ["A new process's imports and first resume of a run, and the same of the previous release", both("resumes")],
  ];
};
