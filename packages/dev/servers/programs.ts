import { spawnSync } from "node:child_process";
import { accessSync, constants, existsSync, readdirSync, statSync } from "node:fs";
import { delimiter, join } from "node:path";
import { checkout } from "../repository.ts";

const executables = {
  postgres: ["postgres"],
  pg_basebackup: ["pg_basebackup"],
  mysql: ["mariadbd", "mysqld"],
  redis: ["redis-server", "valkey-server"],
  pgbouncer: ["pgbouncer"],
  chromium: ["chromium", "chromium-browser", "google-chrome", "Google Chrome"],
  openssl: ["openssl"],
  node20: ["node"],
};

export type Program = keyof typeof executables;

export const programs = Object.keys(executables) as Program[];

function* searchFolders(program: Program): Generator<string> {
  yield* (process.env.PATH ?? "").split(delimiter).filter(Boolean);
  const suite = program === "pg_basebackup" ? "postgres" : program;
  yield join(checkout, ".toolchain", suite, "bin");
  yield* ["/usr/sbin", "/usr/local/sbin", "/Applications/Google Chrome.app/Contents/MacOS"];
  if (suite !== "postgres") return;
  const configured = spawnSync("pg_config", ["--bindir"], { encoding: "utf8" });
  if (configured.status === 0) yield configured.stdout.trim();
  const debian = "/usr/lib/postgresql";
  const versions = existsSync(debian) ? readdirSync(debian) : [];
  yield* versions.sort((a, b) => Number(b) - Number(a)).map((version) => join(debian, version, "bin"));
}

function isExecutable(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}

const isNode20 = (node: string): boolean => String(spawnSync(node, ["--version"]).stdout).startsWith("v20.");

/** The path of a program's executable, or `undefined` where it is not installed. */
export function findProgram(program: Program): string | undefined {
  for (const folder of searchFolders(program)) {
    const found = executables[program].map((name) => join(folder, name)).find(isExecutable);
    if (found !== undefined && (program !== "node20" || isNode20(found))) return found;
  }
  return undefined;
}

export function requireProgram(program: Program): string {
  const path = findProgram(program);
  if (path === undefined) throw new Error(`${program} is not installed. Put it on PATH, or let ./do test fetch it.`);
  return path;
}

/** The server named by `DACAPO_TEST_POSTGRES_URL`, `DACAPO_TEST_MYSQL_URL` or `DACAPO_TEST_REDIS_URL`. */
export function urlFromEnvironment(program: Program): string | undefined {
  return process.env[`DACAPO_TEST_${program.toUpperCase()}_URL`] || undefined;
}
