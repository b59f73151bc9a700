import { execFileSync } from "node:child_process";
import { existsSync, realpathSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";

export type ServerKind = "postgres" | "mysql" | "redis" | "pgbouncer";

export type Command = [executable: string, ...args: string[]];

export interface Launch {
  /** The server's own scratch folder; its data lives in `data` below it. */
  home: string;
  port: number;
  durable: boolean;
  upstream: string | undefined;
}

/** What differs between one kind of server and another. */
export interface Recipe {
  /** The command that makes an empty data folder, for servers that need one. */
  initialise?(executable: string, data: string): Command;
  args(launch: Launch): string[];
  url(launch: Launch): string;
  /** The line of its log that says it takes connections. */
  ready: RegExp;
  /** Ends it at once. Postgres gets the chance to free its shared memory. */
  quit: "SIGQUIT" | "SIGKILL";
}

const postgres: Recipe = {
  initialise: (executable, data) => [
    join(dirname(realpathSync(executable)), "initdb"),
    ...["-D", data, "-U", "postgres", "--auth=trust", "--encoding=UTF8", "--locale=C", "--no-sync"],
  ],
  args: ({ home, port, durable }) => [
    ...["-D", join(home, "data"), "-h", "127.0.0.1", "-p", String(port), "-k", "", "-N", "300"],
    ...(durable ? [] : ["--fsync=off", "--full_page_writes=off"]),
  ],
  url: ({ port }) => `postgres://postgres@127.0.0.1:${port}/postgres`,
  ready: /database system is ready to accept (read.only )?connections/,
  quit: "SIGQUIT",
};

function initialiseMysql(executable: string, data: string): Command {
  const common = ["--no-defaults", `--datadir=${data}`];
  if (!execFileSync(executable, ["--version"], { encoding: "utf8" }).includes("MariaDB")) {
    return [executable, ...common, "--initialize-insecure"];
  }
  const prefix = dirname(dirname(realpathSync(executable)));
  const installer = ["bin", "scripts"].map((folder) => join(prefix, folder, "mariadb-install-db")).find(existsSync);
  if (installer === undefined) throw new Error(`${basename(executable)} has no mariadb-install-db under ${prefix}.`);
  return [installer, ...common, "--auth-root-authentication-method=normal", "--innodb-log-file-size=16M"];
}

const mysql: Recipe = {
  initialise: initialiseMysql,
  args: ({ home, port, durable }) => [
    ...["--no-defaults", `--datadir=${join(home, "data")}`, `--socket=${join(home, "socket")}`, `--tmpdir=${home}`],
    ...["--bind-address=127.0.0.1", `--port=${port}`, "--max-connections=300", "--max-allowed-packet=64M"],
    ...["--character-set-server=utf8mb4", "--skip-log-bin", "--loose-mysqlx=OFF"],
    ...(durable ? [] : ["--innodb-flush-log-at-trx-commit=2", "--loose-innodb-log-file-size=16M"]),
  ],
  url: ({ port }) => `mysql://root@127.0.0.1:${port}/test`,
  ready: /ready for connections/,
  quit: "SIGKILL",
};

const redis: Recipe = {
  args: ({ home, port, durable }) => [
    ...["--bind", "127.0.0.1", "--port", String(port), "--dir", home, "--databases", "1024", "--save", ""],
    ...["--appendonly", "yes", "--appendfsync", durable ? "always" : "no"],
  ],
  url: ({ port }) => `redis://127.0.0.1:${port}`,
  ready: /Ready to accept connections/,
  quit: "SIGKILL",
};

const pgbouncer: Recipe = {
  args({ home, port, upstream }) {
    const target = new URL(upstream ?? "");
    const password = target.password === "" ? "" : ` password='${decodeURIComponent(target.password)}'`;
    const settings = [
      "[databases]",
      `* = host=${target.hostname} port=${target.port || 5432} user=${target.username}${password}`,
      "[pgbouncer]",
      "listen_addr = 127.0.0.1",
      `listen_port = ${port}`,
      "unix_socket_dir =",
      "auth_type = any",
      "pool_mode = transaction",
      // Few enough that clients really do change server connections between transactions.
      "default_pool_size = 4",
      "max_client_conn = 300",
    ];
    const file = join(home, "pgbouncer.ini");
    writeFileSync(file, `${settings.join("\n")}\n`);
    return [file];
  },
  url: ({ port, upstream }) => Object.assign(new URL(upstream ?? ""), { host: `127.0.0.1:${port}` }).href,
  ready: /process up/,
  quit: "SIGKILL",
};

export const recipes: Record<ServerKind, Recipe> = { postgres, mysql, redis, pgbouncer };
