import type { Redis } from "ioredis";

/** What in a server's settings could lose runs. Managed servers often hide CONFIG, so INFO comes first. */
export async function risksOf(client: Redis): Promise<string[]> {
  const info = await client.info().catch(() => "");
  const fromInfo = (name: string) => new RegExp(`^${name}:(\\S+)`, "m").exec(info)?.[1];
  const fromConfig = (name: string) =>
    client.config("GET", name).then(
      (reply) => (reply as string[])[1],
      () => undefined,
    );

  const risks: string[] = [];
  const policy = fromInfo("maxmemory_policy") ?? (await fromConfig("maxmemory-policy"));
  // The volatile policies evict only keys that expire, and ours never do.
  if (policy?.startsWith("allkeys")) {
    risks.push(`maxmemory-policy is ${policy}, so runs can be evicted. Set it to noeviction.`);
  }
  if (fromInfo("aof_enabled") === "0") {
    const remedy = "Set appendonly yes and appendfsync always.";
    return [...risks, `appendonly is off, so a restart loses everything since the last snapshot. ${remedy}`];
  }
  const fsync = await fromConfig("appendfsync");
  if (fsync === undefined) {
    risks.push("its persistence settings cannot be read. Check that appendonly is yes and appendfsync is always.");
  } else if (fsync !== "always") {
    risks.push(`appendfsync is ${fsync}, so a crash can lose the latest steps and events. Set it to always.`);
  } else if ((await fromConfig("no-appendfsync-on-rewrite")) === "yes") {
    risks.push("no-appendfsync-on-rewrite is yes, so a crash during a rewrite can lose steps. Set it to no.");
  }
  return risks;
}
