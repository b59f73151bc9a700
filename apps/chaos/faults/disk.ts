import { execFileSync, spawnSync } from "node:child_process";
import { statfsSync } from "node:fs";
import { appendFile, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";

// A disk that can be filled is a tmpfs in a mount namespace of our own. No other process sees it, and it ends with us.

const ROOMY = "size=4g";
const BALLAST = Buffer.alloc(1024 * 1024);

/** The command that runs a program in such a namespace, where this machine allows one. */
export function namespaceCommand(): [string, ...string[]] | undefined {
  const flags = process.getuid?.() === 0 ? ["--mount"] : ["--mount", "--map-root-user"];
  const trial = spawnSync("unshare", [...flags, "mount", "-t", "tmpfs", "dacapo-chaos", tmpdir()]);
  return trial.status === 0 ? ["unshare", ...flags] : undefined;
}

export class SmallDisk {
  readonly #path: string;

  /** Only for a process that `namespaceCommand` started. */
  constructor(path: string) {
    this.#path = path;
    execFileSync("mount", ["-t", "tmpfs", "-o", ROOMY, "dacapo-chaos", path]);
  }

  /** Leaves not one block free while `meanwhile` runs. */
  async whileFull(meanwhile: () => Promise<unknown>): Promise<void> {
    const ballast = join(this.#path, "ballast");
    const { blocks, bfree, bsize } = statfsSync(this.#path);
    this.#resize(`size=${(blocks - bfree) * bsize + 64 * BALLAST.length}`);
    try {
      for (;;) await appendFile(ballast, BALLAST);
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== "ENOSPC") throw error;
    }
    await meanwhile();
    this.#resize(ROOMY);
    await rm(ballast);
  }

  unmount(): void {
    execFileSync("umount", ["--lazy", this.#path]);
  }

  #resize(size: string): void {
    execFileSync("mount", ["--options-mode", "ignore", "-o", `remount,${size}`, this.#path]);
  }
}
