import { homedir } from "node:os";
import { resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { isProblem, quote, refusal } from "../core/errors.ts";
import { DEFAULT_LIMITS, type Limits } from "../core/limits.ts";
import type { EventStore } from "../core/store/contract.ts";
import { redactUrl } from "../stores/shared/url.ts";
import type { Invocation } from "./invocation.ts";

const DEFAULT_STORE = "sqlite:.dacapo/runs.db";
const FORMS = "Write sqlite:PATH, postgres://…, mysql://…, redis://…, file:DIR, or the path of a module.";
const MODULE = /^(?![a-z][a-z\d+]+:).*\.[cm]?[jt]sx?$/is;

/** The store as it may be printed. */
export function storeLabel({ store = DEFAULT_STORE }: Invocation): string {
  return /^(sqlite|file):/i.test(store.trim()) || MODULE.test(store.trim()) ? store.trim() : redactUrl(store.trim());
}

function pathOf(scheme: string, rest: string, cwd: string): string {
  if (scheme === "file" && rest.startsWith("///")) return fileURLToPath(`file:${rest}`);
  const path = rest.replace(/^\/\//, "");
  if (path === "") throw refusal("bad-request", `The store "${scheme}:" has no path. ${FORMS}`);
  // The shell expands a tilde only at the start of a word.
  return path === ":memory:" ? path : resolve(cwd, path.replace(/^~(?=[\\/])/, homedir));
}

const storesOfModules = new WeakMap<Invocation, Promise<EventStore>>();

/** The default export of the module that `--store` names, if it names one. The module is loaded once. */
export function storeOfModule(invocation: Invocation): Promise<EventStore> | undefined {
  const { store = "", shell } = invocation;
  const path = store.trim();
  if (!MODULE.test(path)) return undefined;
  const load = async () => {
    const { filesOfModule, loadModules } = await import("./modules.ts");
    const files = filesOfModule(resolve(shell.cwd, path));
    if (files.length === 0) throw refusal("not-found", `There is no module at ${quote(path)}. Check --store.`);
    // Its own logging must not get into an export.
    shell.divertConsole();
    const [module] = (await loadModules(files.slice(0, 1), shell.cwd)).exports;
    const exported = (await module?.default) as Partial<EventStore> | undefined;
    if (typeof exported?.readOnly === "function" && typeof exported.claimDue === "function")
      return exported as EventStore;
    const remedy = "Write: export default new PostgresEventStore(url).";
    throw refusal("bad-request", `The default export of ${quote(path)} is not a store. ${remedy}`);
  };
  if (!storesOfModules.has(invocation)) storesOfModules.set(invocation, load());
  return storesOfModules.get(invocation);
}

/** Only a module can set limits of its own. */
export async function storeLimits(invocation: Invocation): Promise<Limits> {
  return (await storeOfModule(invocation))?.limits ?? DEFAULT_LIMITS;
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
    case "redis+cluster":
    case "rediss+cluster":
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
  const store = await (storeOfModule(invocation) ?? construct(invocation));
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
