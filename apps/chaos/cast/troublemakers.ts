import { existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { workflow } from "dacapo";
import { brief, note } from "./role.ts";
import { stepsOf } from "./steps.ts";

const BLOCK_MS_MAX = 90_000;

const markOf = (runId: string, mark: string) => join(brief.evidence, `${runId}.${mark}`);
const letPass = (runId: string) => writeFileSync(markOf(runId, "passed"), "");

/** Stops the first process that comes here, as a long pause for garbage collection would, until another has got past. */
function blockOnce(runId: string): void {
  if (existsSync(markOf(runId, "entered"))) return;
  writeFileSync(markOf(runId, "entered"), "");
  for (const until = Date.now() + BLOCK_MS_MAX; !existsSync(markOf(runId, "passed")); ) {
    if (Date.now() > until) return note({ type: "stalled", detail: `nobody got past the frozen holder of ${runId}` });
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 20);
  }
}

/** Makes sure of a stale commit in every trial. */
const stuck = workflow("stuck", async (ctx) => {
  const steps = stepsOf(ctx);
  await steps.busy("compute", () => blockOnce(ctx.runId));
  await steps.busy("report", () => letPass(ctx.runId));
  return [];
});

/** Its successor needs the lock that it holds. */
const frozen = workflow("frozen", async (ctx) => {
  const steps = stepsOf(ctx);
  await steps.posting("post", (tx) => tx.query("update till set n = n + 1").then(() => blockOnce(ctx.runId)));
  await steps.busy("report", () => letPass(ctx.runId));
  return [];
});

/** One branch makes progress under every claim, which must not excuse the other. */
const poison = workflow("poison", async (ctx) => {
  async function poll(): Promise<void> {
    for (let n = 0; ; n++) await stepsOf(ctx).step(`poll ${n}`);
  }
  await Promise.all([poll(), ctx.step("explode", () => sleep(100).then(() => process.kill(process.pid, "SIGKILL")))]);
});

const hung = workflow("hung", (ctx) => ctx.step("ignore the signal", () => new Promise(() => {})), { timeout: "2s" });

/** That may stop the run, but not the process. */
const careless = workflow("careless", async (ctx) => {
  await sleep(10);
  const price = sleep(50).then(() => Promise.reject(new Error("The price service is down, as planned.")));
  await ctx.step("wait", () => {});
  return price;
});

const hoard = workflow("hoard", (ctx) => ctx.sleep("30d"));

export const troublemakers = { stuck, frozen, poison, hung, careless, hoard };
