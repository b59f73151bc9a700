import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, mkdtempSync, renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { checkout } from "../repository.ts";

/** The release whose workers must be able to share a store with the present ones. */
export const PREVIOUS_RELEASE = "729c549";

/** Builds a release from this repository's history, once, and gives its folder. It finds this checkout's packages. */
export function installRelease(commit: string): string {
  const releases = join(checkout, ".toolchain", "releases");
  const folder = join(releases, commit);
  if (existsSync(folder)) return folder;
  mkdirSync(releases, { recursive: true });
  const draft = mkdtempSync(`${folder}-`);
  try {
    execFileSync("tar", ["-x", "-C", draft], { input: archiveOf(commit) });
    execFileSync(join(checkout, "node_modules/.bin/tsc"), ["-p", "tsconfig.build.json"], { cwd: draft });
    // So that no test runner takes the release's tests for ours.
    rmSync(join(draft, "packages"), { recursive: true });
    if (!existsSync(folder)) renameSync(draft, folder);
  } finally {
    rmSync(draft, { recursive: true, force: true });
  }
  return folder;
}

function archiveOf(commit: string): Buffer {
  const files = ["packages", "package.json", "tsconfig.base.json", "tsconfig.build.json"];
  try {
    return execFileSync("git", ["archive", commit, ...files], { cwd: checkout, maxBuffer: 2 ** 28 });
  } catch (cause) {
    throw new Error(`This clone lacks the release ${commit}. Run git fetch --unshallow.`, { cause });
  }
}
