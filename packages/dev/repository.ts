import { execFileSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

export const checkout: string = fileURLToPath(new URL("../../", import.meta.url));

/** The files that git does not ignore, committed or not, as paths from the repository's root. */
export function listFiles(matching: RegExp): string[] {
  const args = ["ls-files", "-z", "--cached", "--others", "--exclude-standard"];
  return execFileSync("git", args, { cwd: checkout, encoding: "utf8" })
    .split("\0")
    .filter((file) => file !== "" && matching.test(file) && existsSync(join(checkout, file)));
}

export const readFile = (file: string): string => readFileSync(join(checkout, file), "utf8");
