import { randomInt } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { Redis } from "ioredis";
import { type Server, type ServerOptions, startServer } from "./server.ts";

const SLOTS = 16_384;
/** Redis gives an orderly failover up after five seconds without a word, and it must then be asked for again. */
const FAILOVER_MS = 6000;
const SETTLE_MS_MAX = 60_000;

export interface ClusterOptions extends Pick<ServerOptions, "durable" | "args"> {
  /** Default 3. */
  primaries?: number;
  /** For each primary. Default 0. */
  replicas?: number;
  /** How long a node is silent before it is taken for dead. Default 5,000. */
  nodeTimeoutMs?: number;
}

export interface ClusterNode extends Server {
  id: string;
  busPort: number;
  /** Sends one command to this node, and rejects if it is down. */
  call<Reply = string>(command: string, ...args: (string | number | Buffer)[]): Promise<Reply>;
}

export async function until(what: string, isSo: () => Promise<boolean>): Promise<void> {
  const giveUpAt = performance.now() + SETTLE_MS_MAX;
  while (!(await isSo().catch(() => false))) {
    if (performance.now() > giveUpAt) throw new Error(`The cluster did not get to where ${what}.`);
    await sleep(50);
  }
}

async function startNode({ durable, args = [], nodeTimeoutMs = 5000 }: ClusterOptions): Promise<ClusterNode> {
  const busPort = randomInt(2000, 10_000);
  const settings = {
    "cluster-enabled": "yes",
    "cluster-port": busPort,
    "cluster-node-timeout": nodeTimeoutMs,
    "cluster-require-full-coverage": "no",
    "cluster-allow-replica-migration": "no",
    "cluster-replica-validity-factor": 0,
    "repl-diskless-sync-delay": 0,
    databases: 1,
  };
  const flags = Object.entries(settings).flatMap(([name, value]) => [`--${name}`, String(value)]);
  const server = await startServer("redis", { durable, args: [...flags, ...args] });
  let client: Redis | undefined;
  const call = async <Reply>(command: string, ...rest: (string | number | Buffer)[]) => {
    if (!client || client.status === "end") {
      client = new Redis(server.url, { retryStrategy: () => null, enableReadyCheck: false }).on("error", () => {});
    }
    return (await client.call(command, rest)) as Reply;
  };
  const stop = () => (client?.disconnect(), server.stop());
  return { ...server, stop, busPort, call, id: await call<string>("cluster", "myid") };
}

/** The port of a node's bus is chosen blindly, and may be taken. */
const startNodeSomewhere = (options: ClusterOptions) => startNode(options).catch(() => startNode(options));

const infoOf = async (node: ClusterNode, name: string) =>
  new RegExp(`^${name}:(\\S+)`, "m").exec(await node.call("info", "replication"))?.[1];

/** A Redis or Valkey Cluster on loopback. Its nodes end with the process that started them. */
export class Cluster {
  readonly nodes: ClusterNode[];
  /** `redis+cluster://…`, with the first nodes. */
  readonly url: string;
  readonly #options: ClusterOptions;

  constructor(nodes: ClusterNode[], options: ClusterOptions) {
    this.nodes = nodes;
    this.url = `redis+cluster://${nodes.map(({ port }) => `127.0.0.1:${port}`).join(",")}`;
    this.#options = options;
  }

  /** The nodes that are up and take themselves for primaries. */
  async primaries(): Promise<ClusterNode[]> {
    const roles = await Promise.all(this.nodes.map((node) => infoOf(node, "role").catch(() => undefined)));
    return this.nodes.filter((_, index) => roles[index] === "master");
  }

  /** Those that are up and in step with it. */
  async replicasOf(primary: ClusterNode): Promise<ClusterNode[]> {
    const follows = async (node: ClusterNode) =>
      (await infoOf(node, "master_port")) === String(primary.port) &&
      (await infoOf(node, "master_link_status")) === "up";
    const answers = await Promise.all(this.nodes.map((node) => follows(node).catch(() => false)));
    return this.nodes.filter((_, index) => answers[index]);
  }

  /** Waits until every node is up, knows the others, agrees on the map, and is a primary or in step with one. */
  settled(): Promise<void> {
    return until("its nodes agree", async () => {
      const maps = await Promise.all(
        this.nodes.map(async (node) => {
          const info = await node.call("cluster", "info");
          const slots = await node.call<[number, number, [string, number]][]>("cluster", "slots");
          const isReady = ["state:ok", `slots_ok:${SLOTS}`, `known_nodes:${this.nodes.length}\r`].every((line) =>
            info.includes(line),
          );
          const isInStep = (await infoOf(node, "master_link_status")) !== "down";
          const hasMetAll = !(await node.call("cluster", "nodes")).includes("handshake");
          return (
            isReady &&
            isInStep &&
            hasMetAll &&
            slots
              .map(([from, to, [, port]]) => `${from}-${to}:${port}`)
              .sort()
              .join()
          );
        }),
      );
      return maps.every((map) => map && map === maps[0]);
    });
  }

  /** A new primary with no slots, or a replica of one. Every other node must be up. */
  async addNode(replicaOf?: ClusterNode): Promise<ClusterNode> {
    const node = await startNodeSomewhere(this.#options);
    for (const { port, busPort } of this.nodes) await node.call("cluster", "meet", "127.0.0.1", port, busPort);
    this.nodes.push(node);
    await this.settled();
    if (replicaOf) await this.follow(node, replicaOf);
    return node;
  }

  async follow(replica: ClusterNode, primary: ClusterNode): Promise<void> {
    await replica.call("cluster", "replicate", primary.id);
    // A replica is promoted only by primaries that know of it.
    await until("the replica is known", async () => {
      const lists = await Promise.all(this.nodes.map((node) => node.call<string[]>("cluster", "replicas", primary.id)));
      return (
        lists.every((list) => list.some((line) => line.startsWith(replica.id))) &&
        (await this.replicasOf(primary)).includes(replica)
      );
    });
  }

  /** An orderly change of places, as an operator makes it. Resolves to the new primary. */
  async failOver(primary: ClusterNode): Promise<ClusterNode> {
    const [replica] = await this.replicasOf(primary);
    if (!replica) throw new Error(`The node on port ${primary.port} has no replica that is in step.`);
    let askedAt = Number.NEGATIVE_INFINITY;
    await until("the replica is a primary", async () => {
      if ((await this.primaries()).includes(replica)) return true;
      if (performance.now() - askedAt < FAILOVER_MS) return false;
      askedAt = performance.now();
      return replica.call("cluster", "failover").then(() => false);
    });
    return replica;
  }

  /** The slots in which this primary has keys. */
  async occupiedSlots(primary: ClusterNode): Promise<number[]> {
    const ranges = await primary.call<[number, number, [string, number]][]>("cluster", "slots");
    const slots = ranges.flatMap(([from, to, [, port]]) =>
      port === primary.port ? Array.from({ length: to - from + 1 }, (_, offset) => from + offset) : [],
    );
    const counts = await Promise.all(slots.map((slot) => primary.call<number>("cluster", "countkeysinslot", slot)));
    return slots.filter((_, index) => counts[index]);
  }

  /** As `redis-cli --cluster reshard` does it. `midway` runs after each batch of keys, while the slot is split. */
  async moveSlot(slot: number, from: ClusterNode, to: ClusterNode, midway?: () => Promise<unknown>): Promise<void> {
    await to.call("cluster", "setslot", slot, "importing", from.id);
    await from.call("cluster", "setslot", slot, "migrating", to.id);
    for (;;) {
      const keys = await from.call<string[]>("cluster", "getkeysinslot", slot, midway ? 3 : 100);
      if (keys.length === 0) break;
      await from.call("migrate", "127.0.0.1", to.port, "", 0, SETTLE_MS_MAX, "replace", "keys", ...keys);
      await midway?.();
    }
    for (const node of new Set([to, from, ...(await this.primaries())]))
      await node.call("cluster", "setslot", slot, "node", to.id);
  }

  async stop(): Promise<void> {
    await Promise.all(this.nodes.map((node) => node.stop()));
  }
}

/** The primaries come first in `nodes`, and share the slots equally. */
export async function startCluster(options: ClusterOptions = {}): Promise<Cluster> {
  const { primaries = 3, replicas = 0 } = options;
  const nodes = await Promise.all(
    Array.from({ length: primaries * (1 + replicas) }, () => startNodeSomewhere(options)),
  );
  const cluster = new Cluster(nodes, options);
  try {
    for (const [index, node] of nodes.entries()) {
      const edge = (share: number) => Math.round((share * SLOTS) / primaries);
      await node.call("cluster", "set-config-epoch", index + 1);
      if (index < primaries) await node.call("cluster", "addslotsrange", edge(index), edge(index + 1) - 1);
      for (const { port, busPort } of nodes.slice(0, index))
        await node.call("cluster", "meet", "127.0.0.1", port, busPort);
    }
    await cluster.settled();
    await Promise.all(
      nodes.slice(primaries).map((node, index) => cluster.follow(node, nodes[index % primaries] as ClusterNode)),
    );
  } catch (error) {
    await cluster.stop();
    throw error;
  }
  return cluster;
}
