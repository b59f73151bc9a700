import { homedir } from "node:os";
import { resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { isProblem, quote, refusal } from "../core/errors.ts";
import type { EventStore } from "../core/store/contract.ts";
import { redactUrl } from "../stores/shared/url.ts";
import type { Invocation } from "./invocation.ts";

const DEFAULT_STORE = "sqlite:.dacapo/runs.db";
const FORMS = "Write sqlite:PATH, postgres://…, mysql://…, redis://… or file:DIR.";

/** The store as it may be printed. */
export function storeLabel({ store = DEFAULT_STORE }: Invocation): string {
  return /^(sqlite|file):/i.test(store.trim()) ? store.trim() : redactUrl(store.trim());
}

function pathOf(scheme: string, rest: string, cwd: string): string {
  if (scheme === "file" && rest.startsWith("///")) return fileURLToPath(`file:${rest}`);
  const path = rest.replace(/^\/\//, "");
  if (path === "") throw refusal("bad-request", `The store "${scheme}:" has no path. ${FORMS}`);
  // The shell expands a tilde only at the start of a word.
  return path === ":memory:" ? path : resolve(cwd, path.replace(/^~(?=[\\/])/, homedir));
}

async function construct({ store = DEFAULT_STORE, shell }: Invocation): Promise<EventStore> {
  const url = store.trim();
  const [, given = "", rest = ""] = /^([a-z][a-z\d+]+):(.*)$/is.exec(url) ?? [];
  const scheme = given.toLowerCase();
  switch (scheme) {
    case "sqlite":
      return new (await import("../stores/sqlite/index.ts")).SqliteEventStore(pathOf(scheme, rest, shell.cwd));
    case "file":
      return new (await import("../stores/file/index.ts")).FileEventStore(pathOf(scheme, rest, shell.cwd));
    case "postgres":
    case "postgresql":
      return new (await import("../stores/postgres/index.ts")).PostgresEventStore(url);
    case "mysql":
    case "mariadb":
      return new (await import("../stores/mysql/index.ts")).MysqlEventStore(url);
    case "redis":
    case "rediss":
      return new (await import("../stores/redis/index.ts")).RedisEventStore(url);
    default: {
      // As from an unset shell variable. Falling back on the default would check the wrong store.
      if (url === "") throw refusal("bad-request", `--store is empty. ${FORMS}`);
      const what = rest.startsWith("//") ? `no kind of store called ${quote(scheme)}` : "no kind of store in --store";
      throw refusal("bad-request", `There is ${what}. ${FORMS}`);
    }
  }
}

/**
 * Opens the store for `use`, and closes it. Only a command that starts or loads runs may `create` one, so a mistyped
 * path is an error. The first call is made here, where a store that cannot be reached fails at once.
 */
export async function withStore<Result>(
  invocation: Invocation,
  access: "create" | "existing",
  use: (store: EventStore) => Promise<Result>,
): Promise<Result> {
  const store = await construct(invocation);
  try {
    await (access === "create" ? store : store.readOnly()).get("-").catch((error: unknown) => {
      if (!isProblem(error, "not-found") || access === "create") throw error;
      const remedy = invocation.store === undefined ? "Pass --store URL or set DACAPO_STORE" : "Check --store";
      throw refusal("not-found", `There is no store at ${storeLabel(invocation)}. ${remedy}.`, error);
    });
    return await use(store);
  } finally {
    await store.close();
  }
}
