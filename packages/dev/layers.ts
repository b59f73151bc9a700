import { isBuiltin } from "node:module";
import { posix } from "node:path";

const features = ["core", "runtime", "stores", "transfer", "check", "dacapo"];
const publicApi = "dacapo/index.ts";

/** What each folder of packages/ may import besides itself. `dacapo` and `effect` are entry points. */
const allowed: Record<string, string[]> = {
  core: [],
  stores: ["core"],
  runtime: ["core"],
  transfer: ["core", "runtime"],
  check: ["core", "runtime", "transfer"],
  dacapo: ["core", "runtime", "stores", "check"],
  effect: features,
  approvals: ["core", "runtime", publicApi],
  codecs: ["core"],
  graph: [publicApi, "approvals"],
  ai: ["core", "runtime", publicApi, "approvals", "graph", "http"],
  http: [...features, "approvals"],
  testing: features,
  cli: [...features, "approvals", "codecs", "http", "testing", "graph"],
};

const ioLibraries =
  /^(@effect\/|effect\/(unstable\/)?(sql|http|socket|process|cli|FileSystem|Clock)|pg|mysql2|ioredis)/;

const isWithin = (path: string, folder: string): boolean => path === folder || path.startsWith(`${folder}/`);

export const isExempt = (file: string): boolean =>
  /\.test(-d)?\.tsx?$|\/fixtures\//.test(file) || isWithin(file, "packages/dev");

/** The modules that a formatted source file names in an import, a re-export or an `import()`. */
export function importsOf(source: string): string[] {
  const pattern = /^(?:(?:import|export)\b[^;"`=]*?\bfrom |import )"([^"]+)"|\bimport\(\s*"([^"]+)"/gm;
  return [...source.matchAll(pattern)].map((match) => match[1] ?? match[2] ?? "");
}

function libraryProblem(layer: string, name: string): string | undefined {
  if (isWithin(name, "dacapo")) return "packages import each other by relative path";
  if (name === "effect") return 'import Effect\'s modules by path, such as "effect/Effect": its barrel is slow to load';
  const doesIo = (isBuiltin(name) && name !== "node:crypto") || ioLibraries.test(name);
  return layer === "core" && doesIo ? "core does no I/O: the runtime injects what it needs" : undefined;
}

/** Why `file`, a path from the repository's root, may not import `specifier`; `undefined` if it may. */
export function importProblem(file: string, specifier: string, backends: string[]): string | undefined {
  const [top, layer = "", folder = ""] = file.split("/");
  if (!specifier.startsWith(".")) return top === "packages" ? libraryProblem(layer, specifier) : undefined;
  const target = posix.join(posix.dirname(file), specifier);
  if (top === "apps") {
    // The dashboard's page and its server are one program, and this file is what they share.
    if (layer === "dashboard" && target === "packages/http/dashboard/views.ts") return undefined;
    const reachesIn = isWithin(target, "packages") && !isWithin(target, "packages/dev");
    return reachesIn ? 'apps import the package by its name, "dacapo"' : undefined;
  }
  if (isExempt(target)) return "test support is not published";
  const otherBackend = backends.some((name) => name !== folder && target === `packages/stores/${name}/index.ts`);
  if (layer === "stores" && otherBackend) return "a store may use shared code, but not another store";
  const layers = allowed[layer];
  if (layers === undefined) return `packages/${layer} is not a known layer: add it to packages/dev/layers.ts`;
  if ([layer, ...layers].some((name) => isWithin(target, `packages/${name}`))) return undefined;
  return `${layer} may import only ${[layer, ...layers].join(", ")}`;
}
