import { cpSync, mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll } from "vitest";
import { checkout, listFiles } from "../repository.ts";
import { outputOf } from "../run.ts";

export const installTimeoutMs = 300_000;

export const npmInstall = ["npm", "install", "--prefer-offline", "--no-audit", "--no-fund"] as const;

// A script's npm_* variables would carry this checkout's settings into the installs under test.
for (const name of Object.keys(process.env)) {
  if (/^npm_(package|lifecycle|command|execpath|config_(user_agent|local_prefix))/.test(name)) delete process.env[name];
}

/** A folder outside the checkout that lasts for this test file. */
export function scratchFolder(): string {
  const folder = mkdtempSync(join(tmpdir(), "dacapo-packaging-"));
  afterAll(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

/** What a clone would hold if everything were committed. Building there leaves the other tests' `dist` alone. */
export function copySources(to: string): void {
  for (const file of listFiles(/./)) cpSync(join(checkout, file), join(to, file));
}

/** Gives the path of the tarball. */
export async function pack(scratch: string): Promise<string> {
  const sources = join(scratch, "sources");
  copySources(sources);
  symlinkSync(join(checkout, "node_modules"), join(sources, "node_modules"));
  const output = await outputOf(["npm", "pack", "--silent"], { cwd: sources, timeout: installTimeoutMs });
  return join(sources, output.trim().split("\n").at(-1) as string);
}

/** A user's project with the fixture programs in it, and nothing installed. */
export function createProject(folder: string): string {
  mkdirSync(folder);
  writeFileSync(join(folder, "package.json"), JSON.stringify({ name: "shop", private: true, type: "module" }));
  cpSync(join(import.meta.dirname, "fixtures"), folder, { recursive: true });
  return folder;
}
