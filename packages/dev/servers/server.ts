import type { ChildProcess } from "node:child_process";
import { randomInt } from "node:crypto";
import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { execute } from "./admin.ts";
import { copyFromPrimary, prepareHome } from "./data-folder.ts";
import { exited, handOver, killFamily, launch, logs, readLog, startWatchdog } from "./processes.ts";
import { requireProgram } from "./programs.ts";
import { recipes, type ServerKind } from "./recipes.ts";

export interface ServerOptions {
  /** Whether a commit waits for the disk. Default true. Either way it survives `crash()`. */
  durable?: boolean;
  /** More command-line arguments, such as `["--shared_buffers=1GB"]`. */
  args?: string[];
  /** Put into its data folder before it starts, for its own user alone. `args` may name them as they are named here. */
  files?: Readonly<Record<string, string>>;
  /** For PgBouncer, the URL of the Postgres behind it. By default it gets a private one. */
  upstream?: string;
}

export interface Server {
  /** An empty database. The URL stays the same across restarts. */
  url: string;
  port: number;
  /** Kills the server's processes with SIGKILL and keeps its data. */
  crash(): Promise<void>;
  /** Starts it again on the same port and data, after crashing it if it still runs. */
  restart(): Promise<void>;
  /** Postgres only. Throws its data away, and starts it again on the same port as a standby of `primary`. */
  follow(primary: Server): Promise<void>;
  /** Ends it and deletes its data. This also happens when the process that started it ends. */
  stop(): Promise<void>;
}

const startAttempts = 5;

/** Below the range used for outgoing connections, so that no client takes the port while the server is down. */
const randomPort = (): number => randomInt(10_000, 32_000);

async function startProcess(kind: ServerKind, options: ServerOptions): Promise<Server> {
  const recipe = recipes[kind];
  const executable = requireProgram(kind);
  const home = await mkdtemp(join(tmpdir(), `dacapo-${kind}-`));
  const watchdog = startWatchdog(home, recipe.quit);
  const settings = { home, port: 0, durable: options.durable ?? true, upstream: options.upstream };
  let child: ChildProcess | undefined;

  async function crash(): Promise<void> {
    if (child) await killFamily(child);
  }

  // A start can lose a race: for its port, or with the dying children of a crashed server.
  async function start(choosePort: () => number): Promise<void> {
    for (let attempt = 0; attempt < startAttempts; attempt++) {
      await crash();
      settings.port = choosePort();
      child = await launch([executable, ...recipe.args(settings), ...(options.args ?? [])], home);
      watchdog.watch(child);
      if (await logs(child, home, recipe.ready)) return;
    }
    throw new Error(`${kind} did not start:\n${readLog(home)}`);
  }

  async function follow(primary: Server): Promise<void> {
    await crash();
    await copyFromPrimary(primary.url, home);
    await start(() => port);
  }

  async function stop(): Promise<void> {
    child?.kill(recipe.quit);
    if (child) await exited(child);
    await rm(home, { recursive: true, force: true, maxRetries: 5 });
    watchdog.dismiss();
  }

  try {
    await prepareHome(recipe, executable, home);
    for (const [name, text] of Object.entries(options.files ?? {})) {
      await writeFile(join(home, "data", name), text, { mode: 0o600 });
    }
    if (options.files) handOver(home, executable);
    await start(randomPort);
    if (kind === "mysql")
      await execute(kind, new URL("/", recipe.url(settings)).href, "create database if not exists test");
  } catch (error) {
    await stop();
    throw error;
  }
  const { port } = settings;
  return { url: recipe.url(settings), port, crash, restart: () => start(() => port), follow, stop };
}

/** Starts a private server on loopback. PgBouncer runs in transaction mode. */
export async function startServer(kind: ServerKind, options: ServerOptions = {}): Promise<Server> {
  if (kind !== "pgbouncer" || options.upstream !== undefined) return startProcess(kind, options);
  const postgres = await startProcess("postgres", { durable: options.durable });
  const pooler = await startProcess(kind, { ...options, upstream: postgres.url });
  return { ...pooler, stop: () => pooler.stop().finally(() => postgres.stop()) };
}
