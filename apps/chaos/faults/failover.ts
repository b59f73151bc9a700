import { execute } from "../../../packages/dev/servers/admin.ts";
import { startServer } from "../../../packages/dev/servers/server.ts";
import type { Database } from "./database.ts";
import { Proxy } from "./proxy.ts";

function twoHosts(urls: readonly string[]): string {
  const hosts = urls.map((url) => new URL(url).host).join();
  return `postgres://postgres@${hosts}/postgres?target_session_attrs=read-write`;
}

/** Two Postgres servers. A commit on the primary is answered only once the standby has it. */
export async function startPrimaryAndStandby(): Promise<Database> {
  const start = () => startServer("postgres", { args: ["--synchronous_standby_names=*"] });
  let [primary, standby] = await Promise.all([start(), start()]);

  async function attachStandby(): Promise<void> {
    await standby.follow(primary);
    // This write waits until the standby has caught up.
    await execute("postgres", primary.url, "comment on database postgres is 'replicated'");
  }

  async function failOver(): Promise<void> {
    await primary.crash();
    [primary, standby] = [standby, primary];
    await execute("postgres", primary.url, "select pg_promote()");
    await attachStandby();
  }

  await attachStandby();
  const proxy = new Proxy();
  return {
    get direct() {
      return primary.url;
    },
    witness: twoHosts([primary.url, standby.url]),
    address: twoHosts([await proxy.open(primary.url), await proxy.open(standby.url)]),
    proxy,
    upheavals: { failovers: failOver },
    async stop() {
      proxy.close();
      await Promise.all([primary.stop(), standby.stop()]);
    },
  };
}
