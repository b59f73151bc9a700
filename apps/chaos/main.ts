import { randomInt } from "node:crypto";
import { rmSync } from "node:fs";
import { parseArgs } from "node:util";
import { namespaceCommand } from "./faults/disk.ts";
import { describeReport } from "./report.ts";
import { hasFeatures, STORES, type StoreName } from "./stores.ts";
import { FULL, runTrial, SHORT } from "./trial.ts";

const USAGE = `Usage: ./do chaos [STORE...] [--short] [--flow] [--workflows N] [--seed N] [--no-fence] [--json]

Runs workflows on private databases while processes are killed and connections cut, then checks what came of them.

  STORE          ${STORES.join(", ")}
                 failover is Postgres with a synchronous standby, and nucleus is its interfaces over Redis.
                 cluster is Redis Cluster with replicas=1. async-cluster waits for no replica, and so may lose writes.
                 By default each in turn, but for async-cluster.
  --short        ${SHORT.workflows} workflows in place of ${FULL.workflows.toLocaleString("en")}
  --flow         only runs under a concurrency limit, a rate or a debounce
  --workflows N  another number of workflows
  --seed N       repeats the workload and the order of the faults; SEED does the same
  --no-fence     lets workers write after losing their claim, which the checker must find
  --json         prints one line of JSON for each store

Exit status: 0 no violations, 1 violations, 2 a trial could not be run.`;

function wholeNumber(text: string, what: string, least: number): number {
  if (/^\d{1,15}$/.test(text) && Number(text) >= least) return Number(text);
  throw new Error(`${what} is ${JSON.stringify(text)}. Pass a whole number, ${least} or more.`);
}

function storeNamed(name: string): StoreName {
  const store = STORES.find((known) => known === name);
  if (store === undefined) throw new Error(`There is no store ${JSON.stringify(name)}. Use ${STORES.join(", ")}.`);
  return store;
}

async function main(): Promise<number> {
  const [flag, text] = [{ type: "boolean" }, { type: "string" }] as const;
  const options = {
    short: flag,
    flow: flag,
    workflows: text,
    seed: text,
    "no-fence": flag,
    json: flag,
    help: { ...flag, short: "h" },
  };
  const { values, positionals } = parseArgs({ options, allowPositionals: true });
  if (values.help) return (console.log(USAGE), 0);
  const stores =
    positionals.length > 0
      ? positionals.map(storeNamed)
      : STORES.filter((store) => store !== "async-cluster" && (!values.flow || hasFeatures(store)));
  if (values.flow && !stores.every(hasFeatures)) throw new Error("nucleus has no flow control. Leave out --flow.");
  const seed = wholeNumber(values.seed ?? (process.env.SEED || String(randomInt(2 ** 31))), "The seed", 0);
  const form = values.short ? SHORT : FULL;
  const workflows = wholeNumber(values.workflows ?? String(form.workflows), "--workflows", 10);
  const scale = workflows / form.workflows;
  const sendingMs = Math.max(SHORT.sendingMs, form.sendingMs * scale);
  const stretch = Math.ceil(scale);
  const [stormMs, limitMs] = [form.stormMs * stretch, form.limitMs * stretch];
  const sized = { ...form, workflows, sendingMs, stormMs, limitMs };
  if (!namespaceCommand())
    console.error("The disk will not be filled: that needs Linux, and the right to unshare --mount.");

  let status = 0;
  for (const store of stores) {
    console.error(`Running ${workflows.toLocaleString("en")} workflows on ${store} with seed ${seed}...`);
    const { report, folder } = await runTrial({
      ...sized,
      store,
      seed,
      fenced: !values["no-fence"],
      onlyFlow: values.flow === true,
    });
    console.log(values.json ? JSON.stringify(report) : describeReport(report));
    if (report.violations.length === 0) rmSync(folder, { recursive: true });
    else {
      console.error(`The evidence is in ${folder}.`);
      status = 1;
    }
  }
  return status;
}

process.exitCode = await main().catch((error: unknown) => {
  console.error(error instanceof Error ? error.message : error);
  return 2;
});
