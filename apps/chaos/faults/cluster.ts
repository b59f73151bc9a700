import { type ClusterNode, startCluster, until } from "../../../packages/dev/servers/cluster.ts";
import type { Random } from "../random.ts";
import type { Database } from "./database.ts";

const SLOTS_A_MOVE = 2;

/** Three primaries with a replica each. A write waits for `replicas` of them. */
export async function startRedisCluster(replicas: number, random: Random): Promise<Database> {
  const cluster = await startCluster({ replicas: 1, nodeTimeoutMs: 3000 });
  /** A primary and its replica, which join under load. */
  const newcomers: ClusterNode[] = [];

  /** One that has keys, and that has a replica in step. */
  async function busyPrimary(but: readonly ClusterNode[] = []): Promise<ClusterNode> {
    await cluster.settled();
    const primaries = (await cluster.primaries()).filter((node) => !but.includes(node));
    const sizes = await Promise.all(primaries.map((node) => node.call<number>("dbsize")));
    return random.pick(primaries.filter((_, n) => sizes[n]));
  }

  async function killPrimary(): Promise<void> {
    const primary = await busyPrimary();
    const heirs = await cluster.replicasOf(primary);
    await primary.crash();
    await until("a replica has taken over", async () =>
      (await cluster.primaries()).some((node) => heirs.includes(node)),
    );
    await primary.restart();
    await until("the old primary follows", async () => !(await cluster.primaries()).includes(primary));
    await cluster.settled();
  }

  async function failOver(): Promise<void> {
    await cluster.failOver(await busyPrimary());
    await cluster.settled();
  }

  async function moveSlots(): Promise<void> {
    if (newcomers.length === 0) {
      const primary = await cluster.addNode();
      newcomers.push(primary, await cluster.addNode(primary));
    }
    const from = await busyPrimary(newcomers);
    const to = (await cluster.primaries()).find((node) => newcomers.includes(node)) as ClusterNode;
    for (const slot of random.shuffled(await cluster.occupiedSlots(from)).slice(0, SLOTS_A_MOVE)) {
      await cluster.moveSlot(slot, from, to);
    }
    await cluster.settled();
  }

  const address = replicas > 0 ? `${cluster.url}?replicas=${replicas}` : cluster.url;
  return {
    direct: address,
    address,
    upheavals: { "primaries killed": killPrimary, "orderly failovers": failOver, "moves of slots": moveSlots },
    stop: () => cluster.stop(),
  };
}
