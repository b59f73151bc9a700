import { watch } from "node:fs";
import { createRequire, registerHooks } from "node:module";
import { dirname, join, sep } from "node:path";
import { fileURLToPath } from "node:url";
import { isCode } from "./modules.ts";

const QUIET_MS = 100;
/** Where the package is linked and not installed, its own files are outside node_modules. They must stay loaded. */
const OUR_FOLDERS = ["dist", "packages"].map((name) =>
  join(createRequire(import.meta.url).resolve("dacapo/package.json"), "..", name, sep),
);

const isUsers = (file: string) =>
  !file.includes(`${sep}node_modules${sep}`) && !OUR_FOLDERS.some((folder) => file.startsWith(folder));

/** Loads the user's code again and again in one process, and notices when it changes. */
export class Reloader {
  readonly #cache = createRequire(import.meta.url).cache;
  /** Every file that a load has reached, and not those that were loaded before, such as the store's module. */
  readonly #files = new Set<string>();
  readonly #folders = new Map<string, { close(): void }>();
  readonly #onChange: () => void;
  #loads = 0;
  #quiet: NodeJS.Timeout | undefined;

  constructor(onChange: () => void) {
    this.#onChange = onChange;
  }

  /** `load` sees the user's files as they are now. They are watched from then on, whether or not it succeeds. */
  async fresh<Loaded>(roots: readonly string[], load: () => Promise<Loaded>): Promise<Loaded> {
    for (const file of this.#files) delete this.#cache[file];
    const before = new Set(Object.keys(this.#cache));
    const edition = `?edition=${++this.#loads}`;
    // Node keeps an ES module for good, under its URL.
    const hooks = registerHooks({
      resolve: (specifier, context, next) => {
        const found = next(specifier, context);
        const file = found.url.startsWith("file:") ? fileURLToPath(found.url) : undefined;
        if (file === undefined || !isUsers(file) || before.has(file)) return found;
        this.#files.add(file);
        return [...context.conditions].includes("import")
          ? { ...found, url: found.url.split("?")[0] + edition }
          : found;
      },
    });
    try {
      return await load();
    } finally {
      hooks.deregister();
      for (const file of Object.keys(this.#cache)) if (!before.has(file) && isUsers(file)) this.#files.add(file);
      for (const folder of [...roots, ...[...this.#files].map(dirname)]) this.#watch(folder);
    }
  }

  close(): void {
    clearTimeout(this.#quiet);
    for (const watcher of this.#folders.values()) watcher.close();
  }

  /** Folders and not files, since editors save by replacing the file, and a new file may hold a new workflow. */
  #watch(folder: string): void {
    if (this.#folders.has(folder)) return;
    try {
      const watcher = watch(folder, (_, name) => {
        if (name === null || !(isCode(name) || this.#files.has(join(folder, name)))) return;
        clearTimeout(this.#quiet);
        this.#quiet = setTimeout(this.#onChange, QUIET_MS);
      });
      this.#folders.set(
        folder,
        watcher.on("error", () => this.#folders.delete(folder)),
      );
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== "ENOENT") throw error;
    }
  }
}
