import { availableParallelism, cpus } from "node:os";
import { setTimeout as sleep } from "node:timers/promises";
import { parseArgs } from "node:util";
import { deliverEvent, Scheduler, startRun, workflow } from "dacapo";
import { RedisEventStore } from "dacapo/redis";
import { type Cluster, type ClusterNode, startCluster } from "../../packages/dev/servers/cluster.ts";

const USAGE = `Usage: node apps/bench/cluster.ts [--runs 3000] [--primaries 1,3,6]

Puts one load on clusters of each size, and prints each node's commands and CPU. Build first.`;

const { values } = parseArgs({
  options: {
    runs: { type: "string", default: "3000" },
    primaries: { type: "string", default: "1,3,6" },
    help: { type: "boolean" },
  },
});
const runs = Number(values.runs);
const sizes = values.primaries.split(",").map(Number);
if (values.help || ![runs, ...sizes].every((count) => Number.isInteger(count) && count > 0)) {
  console.error(USAGE);
  process.exit(values.help ? 0 : 2);
}

const IN_FLIGHT = 200;
const IDLE_CLAIMS = 100;

const order = workflow("order", async (ctx, input: { customer: string; cents: number }) => {
  await ctx.step("reserve", () => ({ reservation: `for ${input.customer}` }));
  await ctx.waitForEvent("paid", { timeout: "30 days" });
  return ctx.step("ship", () => "shipped");
});

interface Usage {
  /** What clients sent, and not what scripts called. */
  readonly commands: number;
  readonly cpuMs: number;
  readonly bytes: number;
}

async function usageOf(node: ClusterNode): Promise<Usage> {
  const info = await node.call("info", "everything");
  const figure = (pattern: string) => Number(new RegExp(`^${pattern}([\\d.]+)`, "m").exec(info)?.[1] ?? 0);
  return {
    commands: ["evalsha", "ping"].reduce((sum, name) => sum + figure(`cmdstat_${name}:calls=`), 0),
    cpuMs: 1000 * (figure("used_cpu_sys:") + figure("used_cpu_user:")),
    bytes: figure("used_memory:") - figure("mem_clients_normal:") - figure("mem_aof_buffer:"),
  };
}

/** What each node spent on `work`. */
async function measure({ nodes }: Cluster, work: () => Promise<unknown>): Promise<Usage[]> {
  const before = await Promise.all(nodes.map(usageOf));
  await work();
  return (await Promise.all(nodes.map(usageOf))).map((after, index) => {
    const { commands, cpuMs, bytes } = before[index] as Usage;
    return { commands: after.commands - commands, cpuMs: after.cpuMs - cpuMs, bytes: after.bytes - bytes };
  });
}

const sum = (usages: readonly Usage[], of: keyof Usage) => usages.reduce((total, usage) => total + usage[of], 0);
const open = ({ url }: Cluster, partitions?: number) =>
  new RedisEventStore({ url, partitions, prefix: `bench${partitions ?? ""}:`, onWarning() {} });

/** Makes one call for each run, and waits until `count` says that all of them have got there. */
async function forEachRun(call: (runId: string) => Promise<unknown>, count: () => Promise<number | undefined>) {
  let next = 0;
  const lane = async () => {
    while (next < runs) await call(`order-${String(next++).padStart(10, "0")}`);
  };
  await Promise.all(Array.from({ length: IN_FLIGHT }, lane));
  const giveUpAt = performance.now() + 600_000;
  while ((await count()) !== runs) {
    if (performance.now() > giveUpAt) throw new Error(`Only ${await count()} of ${runs} runs got there.`);
    await sleep(1000);
  }
}

async function underLoad(cluster: Cluster): Promise<string> {
  const [store, workersStore] = [open(cluster), open(cluster)];
  const scheduler = new Scheduler({ workflows: [order], store: workersStore }).start();
  const start = (runId: string) =>
    startRun({ workflow: order, runId, store, input: { customer: "c-1042", cents: 4200 } });
  const pay = (runId: string) => deliverEvent(store, runId, "paid");
  const park = (batch: string) =>
    forEachRun(
      (runId) => start(batch + runId),
      async () => (await store.count({})).waiting,
    );
  const usages = await measure(cluster, async () => {
    await park("");
    await forEachRun(pay, async () => (await store.count({})).completed);
  });
  // Apart, so that what a node allocates only once is not counted.
  const parking = await measure(cluster, () => park("b"));
  await scheduler.stop();
  await Promise.all([store.close(), workersStore.close()]);
  const spread = (of: keyof Usage) => {
    const figures = usages.map((usage) => Math.round(usage[of]));
    return `${Math.round(sum(usages, of) / usages.length)} (${Math.min(...figures)} to ${Math.max(...figures)})`;
  };
  const perRun = [
    (sum(usages, "commands") / runs).toFixed(1),
    (sum(usages, "cpuMs") / runs).toFixed(2),
    Math.round(sum(parking, "bytes") / runs),
  ];
  return `| ${usages.length} | ${spread("commands")} | ${spread("cpuMs")} | ${perRun.join(" | ")} |`;
}

async function whenIdle(cluster: Cluster, partitions: number): Promise<string> {
  const store = open(cluster, partitions);
  const request = {
    workflows: ["order"],
    limit: 100,
    token: "t",
    owner: "bench",
    leaseMs: 30_000,
    inTurns: { concurrency: new Map() },
  };
  const claim = async (times: number) => {
    for (let time = 0; time < times; time++) await Promise.all([store.claimDue(request), sleep(10)]);
  };
  await claim(IDLE_CLAIMS);
  const usages = await measure(cluster, () => claim(IDLE_CLAIMS));
  await store.close();
  return (sum(usages, "commands") / IDLE_CLAIMS).toFixed(2);
}

const PARTITIONS = [16, 128, 1024];
const [loaded, idle]: [string[], string[]] = [[], []];
let version = "";
for (const primaries of sizes) {
  const cluster = await startCluster({ primaries, durable: false, nodeTimeoutMs: 15_000 });
  try {
    const info = (await cluster.nodes[0]?.call("info", "server")) ?? "";
    version = (/valkey_version:\S+/.exec(info) ?? /redis_version:\S+/.exec(info))?.[0].replace("_version:", " ") ?? "";
    loaded.push(await underLoad(cluster));
    const figures: string[] = [];
    for (const partitions of PARTITIONS) figures.push(await whenIdle(cluster, partitions));
    idle.push(`| ${primaries} | ${figures.join(" | ")} |`);
  } finally {
    await cluster.stop();
  }
}

console.log(`${runs} runs of two steps and a wait, on ${version} with appendfsync no; ${availableParallelism()} cores of ${cpus()[0]?.model}.

| Primaries | Commands on each node | CPU ms on each node | Commands a run | CPU ms a run | Bytes a parked run |
|---|---|---|---|---|---|
${loaded.join("\n")}

Commands on all nodes for one poll by an idle worker:

| Primaries | ${PARTITIONS.map((count) => `${count} partitions`).join(" | ")} |
|---|---|---|---|
${idle.join("\n")}`);
