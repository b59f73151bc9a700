import { randomInt } from "node:crypto";
import { Redis } from "ioredis";
import { expect, it, onTestFinished } from "vitest";
import type { StoreNotice } from "../../../core/store/contract.ts";
import { Authority } from "../../../dev/servers/certificates.ts";
import { until } from "../../../dev/servers/cluster.ts";
import { describeWith, startServer } from "../../../dev/servers/index.ts";
import { newRun, range } from "../../../testing/conformance/session.ts";
import { RedisEventStore, type RedisStoreOptions } from "../index.ts";

/** A primary whose clients and bus use TLS. Its plain port serves to set it up. */
async function startNode(pems: Record<"cert" | "key" | "ca", string>, slots: [from: number, to: number]) {
  const [tlsPort, busPort] = [randomInt(2000, 6000), randomInt(6000, 10_000)];
  const settings = {
    "cluster-enabled": "yes",
    "cluster-port": busPort,
    "tls-port": tlsPort,
    "tls-cluster": "yes",
    "tls-auth-clients": "no",
    "tls-cert-file": "cert",
    "tls-key-file": "key",
    "tls-ca-cert-file": "ca",
    databases: 1,
  };
  const args = Object.entries(settings).flatMap(([name, value]) => [`--${name}`, String(value)]);
  // Redis runs one level above the data folder that other servers have.
  const files = Object.fromEntries(Object.entries(pems).map(([name, text]) => [`../${name}`, text]));
  const server = await startServer("redis", { durable: false, args, files });
  const admin = new Redis(server.url);
  onTestFinished(() => (admin.disconnect(), server.stop()));
  await admin.call("cluster", "addslotsrange", ...slots);
  return { admin, tlsPort, busPort };
}

describeWith(["redis", "openssl"], "A cluster over TLS", () => {
  it("is found from one node, written to and listened to, and refused without its authority", async () => {
    const authority = new Authority();
    const [{ cert, key }, ca] = [authority.issue("node", "IP:127.0.0.1"), authority.root.cert];
    authority.remove();
    // The ports are chosen blindly, and may be taken.
    const start = (...slots: [number, number]) =>
      startNode({ cert, key, ca }, slots).catch(() => startNode({ cert, key, ca }, slots));
    const nodes = await Promise.all([start(0, 8191), start(8192, 16_383)]);
    await nodes[0].admin.call("cluster", "meet", "127.0.0.1", nodes[1].tlsPort, nodes[1].busPort);
    for (const { admin } of nodes)
      await until("it serves every slot", async () => /state:ok/.test(String(await admin.call("cluster", "info"))));

    const open = (options?: RedisStoreOptions) => {
      const url = `rediss+cluster://127.0.0.1:${nodes[0].tlsPort}?partitions=4`;
      const store = new RedisEventStore({ url, onWarning() {}, ...options });
      onTestFinished(() => store.close());
      return store;
    };
    const trusting = { driverOptions: { tls: { ca } } };
    const [writer, listener] = [open(trusting), open(trusting)];
    await writer.create(newRun("first"));
    const heard: StoreNotice[] = [];
    onTestFinished(listener.subscribe((notice) => heard.push(notice)));
    await until("the store listens", async () => heard.length > 0);
    const runIds = range(12).map((n) => `r${n}`);
    await Promise.all(runIds.map((runId) => writer.create(newRun(runId))));
    await until("each start is heard", async () => runIds.every((id) => heard.some(({ runId }) => runId === id)));
    expect(await listener.count({})).toEqual({ pending: 13 });
    for (const { admin } of nodes) expect(await admin.keys("*run:*")).not.toEqual([]);

    await expect(open().get("first")).rejects.toMatchObject({
      problem: { type: "urn:dacapo:error:store-refused", detail: expect.stringMatching(/certificate/) },
    });
  });
});
