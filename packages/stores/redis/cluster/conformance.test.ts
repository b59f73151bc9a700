import { randomUUID } from "node:crypto";
import { afterAll, beforeAll } from "vitest";
import { type Cluster, startCluster } from "../../../dev/servers/cluster.ts";
import { describeWith } from "../../../dev/servers/index.ts";
import { featureConformance, storeConformance } from "../../../testing/conformance/index.ts";
import { RedisEventStore } from "../index.ts";

// The nodes are the first redis-server or valkey-server on PATH. To try Valkey, put its folder in front:
// PATH=/path/to/valkey/bin:$PATH pnpm test packages/stores/redis/cluster

describeWith("redis", "A cluster of three primaries", () => {
  let cluster: Cluster;
  beforeAll(async () => void (cluster = await startCluster({ durable: false })), 120_000);
  afterAll(() => cluster.stop());

  // Few partitions keep the suite quick. `PARTITIONS=128` tries the default.
  const fresh = () => ({
    url: cluster.url,
    prefix: `${randomUUID()}:`,
    partitions: Number(process.env.PARTITIONS ?? 9),
    onWarning() {},
  });
  storeConformance("RedisEventStore", ({ clock }) => new RedisEventStore({ ...fresh(), clock }));
  featureConformance("RedisEventStore on the servers' clocks", async () => {
    const options = fresh();
    return [1, 2, 3].map(() => new RedisEventStore(options));
  });
});
