import { createHash } from "node:crypto";
import { existsSync, statSync } from "node:fs";
import { chmod, cp, mkdir, rename, rm } from "node:fs/promises";
import { join } from "node:path";
import { exited, handOver, launch, readLog } from "./processes.ts";
import { checkout } from "../repository.ts";
import { requireProgram } from "./programs.ts";
import type { Recipe } from "./recipes.ts";

const cache = join(checkout, "node_modules", ".cache", "empty-databases");

async function remember(data: string, template: string): Promise<void> {
  const draft = `${template}.${process.pid}.${performance.now()}`;
  await mkdir(cache, { recursive: true });
  await cp(data, draft, { recursive: true });
  // The rename fails when another process got there first, with an equal copy.
  await rename(draft, template).catch(() => rm(draft, { recursive: true }));
}

/** Gives a server an empty data folder. Making one takes seconds, so the first is kept and later ones are copies. */
export async function prepareHome(recipe: Recipe, executable: string, home: string): Promise<void> {
  handOver(home, executable);
  if (recipe.initialise === undefined) return;
  const data = join(home, "data");
  const identity = [executable, statSync(executable).mtimeMs, ...recipe.initialise(executable, "data")];
  const template = join(cache, createHash("sha256").update(identity.join("\n")).digest("hex").slice(0, 16));
  if (existsSync(template)) {
    await cp(template, data, { recursive: true });
    await chmod(data, 0o700);
    return handOver(home, executable);
  }
  const child = await launch(recipe.initialise(executable, data), home);
  await exited(child);
  if (child.exitCode !== 0) throw new Error(`Could not make a data folder for ${executable}:\n${readLog(home)}`);
  await remember(data, template);
}

/** Replaces a Postgres's data with a base backup, from which it starts as a standby. */
export async function copyFromPrimary(url: string, home: string): Promise<void> {
  const data = join(home, "data");
  await rm(data, { recursive: true, maxRetries: 5 });
  const flags = ["--write-recovery-conf", "--checkpoint=fast", "--no-sync", "--no-manifest"];
  const child = await launch([requireProgram("pg_basebackup"), "-d", url, "-D", data, ...flags], home);
  await exited(child);
  if (child.exitCode !== 0) throw new Error(`Could not copy the primary:\n${readLog(home)}`);
}
