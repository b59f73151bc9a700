import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join, relative, resolve, sep } from "node:path";
import { createJiti, type Jiti } from "jiti";
import { messageOf, quote, refusal } from "../core/errors.ts";
import { parseSite, siteIn } from "../check/sites.ts";
import { encodingOf } from "../core/values/text.ts";

export interface LoadedModules {
  readonly exports: readonly Readonly<Record<string, unknown>>[];
  /** The user's own files that were loaded, as far as they are known. */
  readonly files: readonly string[];
}

const EXTENSIONS = [".ts", ".mts", ".cts", ".tsx", ".js", ".mjs", ".cjs", ".jsx"];
const NOT_CODE = /\.(d|test|spec|test-d)\.[cm]?[jt]sx?$/;
export const DEFAULT_MODULES: readonly string[] = ["workflows", "src/workflows"];

export const isCode = (name: string): boolean =>
  !name.startsWith(".") && EXTENSIONS.some((extension) => name.endsWith(extension)) && !NOT_CODE.test(name);

const isFile = (path: string) => statSync(path, { throwIfNoEntry: false })?.isFile() === true;
const isFolder = (path: string) => statSync(path, { throwIfNoEntry: false })?.isDirectory() === true;
const withExtension = (path: string) => EXTENSIONS.map((extension) => path + extension).find(isFile);

/** A file, with or without its extension; and a folder's index, or else every module in it. */
export function filesOfModule(path: string): string[] {
  if (isFile(path)) return [path];
  const files = [withExtension(path) ?? []].flat();
  if (!isFolder(path)) return files;
  const index = withExtension(join(path, "index"));
  if (index) return [...files, index];
  const inside = readdirSync(path)
    .filter((name) => !name.startsWith(".") && name !== "node_modules" && !/^__\w+__$/.test(name))
    .sort()
    .flatMap((name) => {
      if (isFolder(join(path, name))) return filesOfModule(join(path, name));
      return isCode(name) ? join(path, name) : [];
    });
  return [...new Set([...files, ...inside])];
}

export function readSource(file: string): string {
  const bytes = readFileSync(file);
  return new TextDecoder(encodingOf(bytes)).decode(bytes);
}

function nearestConfig(folder: string): string | false {
  const config = ["tsconfig.json", "jsconfig.json"].map((name) => join(folder, name)).find((path) => existsSync(path));
  return config ?? (dirname(folder) !== folder && nearestConfig(dirname(folder)));
}

/** Where the command runs through npx or a global install, users' modules get this copy of the package. */
async function missingPackage(file: string): Promise<Record<string, unknown>> {
  try {
    createRequire(file).resolve("dacapo");
    return {};
  } catch {
    return {
      dacapo: await import("../dacapo/index.ts"),
      "dacapo/approvals": await import("../approvals/index.ts"),
      "dacapo/graph": await import("../graph/index.ts"),
    };
  }
}

async function loaderFor(file: string): Promise<Jiti> {
  const plain = createJiti(file, { fsCache: false });
  return createJiti(file, {
    jsx: true,
    tsconfigPaths: nearestConfig(dirname(file)),
    virtualModules: await missingPackage(file),
    // jiti reads every file as UTF-8, and Windows PowerShell writes UTF-16.
    transform: (options) => {
      const isWide = options.filename !== undefined && options.source.slice(0, 4).includes("\0");
      const source = isWide ? readSource(options.filename as string) : options.source;
      // In a .ts file, <T> is a type.
      const jsx = options.filename?.endsWith("x") === true && ({ runtime: "automatic" } as const);
      return { code: plain.transform({ ...options, source, jsx }) };
    },
  });
}

/** Loads modules as people write them: TypeScript with enums, extensionless imports and path aliases. */
export async function loadModules(entries: readonly string[], cwd: string): Promise<LoadedModules> {
  const exports: Record<string, unknown>[] = [];
  const files = new Set(entries);
  for (const file of entries) {
    try {
      const jiti = await loaderFor(file);
      const before = new Set(Object.keys(jiti.cache));
      exports.push(await jiti.import<Record<string, unknown>>(file));
      for (const loaded of Object.keys(jiti.cache)) if (!before.has(loaded)) files.add(resolve(loaded));
    } catch (error) {
      const site = parseSite(siteIn(error instanceof Error ? error.stack : undefined));
      const at = site ? ` (at ${relative(cwd, site.file)}:${site.line})` : "";
      const why = messageOf(error)
        .replace(/\s*Require stack:[^]*/, "")
        .replace(/\s*\n\s*/g, " ");
      throw refusal("bad-request", `Cannot load ${quote(relative(cwd, file))}: ${why}${at}`, error);
    }
  }
  const isOwn = (file: string) => !file.includes(`${sep}node_modules${sep}`) && isFile(file);
  return { exports, files: [...files].filter(isOwn) };
}
