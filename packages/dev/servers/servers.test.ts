import { spawn } from "node:child_process";
import { once } from "node:events";
import { connect } from "node:net";
import { Redis } from "ioredis";
import { expect, it, onTestFinished, vi } from "vitest";
import { execute } from "./admin.ts";
import { describeWith, freshDatabase, startServer } from "./index.ts";

async function accepts(port: number): Promise<boolean> {
  const socket = connect(port, "127.0.0.1");
  return once(socket, "connect")
    .then(
      () => true,
      () => false,
    )
    .finally(() => socket.destroy());
}

async function onRedis<T>(url: string, use: (client: Redis) => Promise<T>): Promise<T> {
  const client = new Redis(url);
  return use(client).finally(() => client.disconnect());
}

const createTable = "create table marks (id int)";

for (const kind of ["postgres", "mysql", "pgbouncer"] as const) {
  describeWith(kind, `a private ${kind}`, () => {
    it("is gone after a crash and has its data after a restart", async () => {
      const server = await startServer(kind);
      onTestFinished(() => server.stop());
      const dialect = kind === "mysql" ? kind : "postgres";
      await execute(dialect, server.url, createTable);
      await server.crash();
      expect(await accepts(server.port)).toBe(false);
      await server.restart();
      await expect(execute(dialect, server.url, createTable)).rejects.toThrow(/already exists/);
    });
  });
}

describeWith("redis", "throwaway Redis", () => {
  it("gives each caller a database of its own", async () => {
    const [first, second] = await Promise.all([freshDatabase("redis"), freshDatabase("redis")]);
    await onRedis(first.url, (client) => client.set("mark", 1));
    expect(await onRedis(second.url, (client) => client.dbsize())).toBe(0);
  });

  it("does not outlive a process that is killed", async () => {
    const script = `
      const { startServer } = await import(${JSON.stringify(new URL("./server.ts", import.meta.url))});
      process.stdout.write(String((await startServer("redis")).port));
      process.stdin.resume();`;
    const owner = spawn(process.execPath, ["--input-type=module", "-e", script]);
    const port = Number(await once(owner.stdout, "data"));
    expect(await accepts(port)).toBe(true);
    owner.kill("SIGKILL");
    await vi.waitUntil(async () => !(await accepts(port)), { timeout: 30_000 });
  });
});
