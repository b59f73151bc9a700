import { type ChildProcess, execFileSync, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { closeSync, existsSync, openSync, readFileSync } from "node:fs";
import type { Socket } from "node:net";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import type { Command, Recipe } from "./recipes.ts";

const startTimeoutMs = 120_000;
const nobody = 65_534;
const asNobody = { uid: nobody, gid: nobody };

/**
 * Database servers refuse to run as root, so root runs them as `nobody`. A program that `nobody` cannot reach, such as
 * one below /root, runs in a user namespace instead, where root's files are still its own.
 */
function accountFor(executable: string): "own" | "nobody" | "namespace" {
  if (process.getuid?.() !== 0) return "own";
  return spawnSync("test", ["-x", executable], asNobody).status === 0 ? "nobody" : "namespace";
}

export function handOver(folder: string, executable: string): void {
  if (accountFor(executable) === "nobody") execFileSync("chown", ["-R", `${nobody}:${nobody}`, folder]);
}

const isRunning = (child: ChildProcess): boolean => child.exitCode === null && child.signalCode === null;

export const readLog = (home: string): string => readFileSync(join(home, "log"), "utf8");

export async function launch(command: Command, home: string): Promise<ChildProcess> {
  const account = accountFor(command[0]);
  const [executable, ...args]: Command =
    account === "namespace" ? ["unshare", `--map-user=${nobody}`, `--map-group=${nobody}`, ...command] : command;
  const ids = account === "nobody" ? asNobody : {};
  const log = openSync(join(home, "log"), "w");
  const env = { ...process.env, HOME: home, LC_ALL: "C" };
  const child = spawn(executable, args, { ...ids, cwd: home, env, stdio: ["ignore", log, log] });
  closeSync(log);
  await once(child, "spawn");
  child.unref();
  return child;
}

export async function exited(child: ChildProcess): Promise<void> {
  child.ref();
  if (isRunning(child)) await once(child, "exit");
}

/** Whether the process logged `line` before it died or the time ran out. */
export async function logs(child: ChildProcess, home: string, line: RegExp): Promise<boolean> {
  const deadline = Date.now() + startTimeoutMs;
  while (isRunning(child) && Date.now() < deadline) {
    if (line.test(readLog(home))) return true;
    await sleep(10);
  }
  return false;
}

function childrenOf(pid: number): number[] {
  const listing = `/proc/${pid}/task/${pid}/children`;
  if (existsSync(listing)) return readFileSync(listing, "utf8").split(" ").filter(Boolean).map(Number);
  return execFileSync("ps", ["-A", "-o", "pid=", "-o", "ppid="], { encoding: "utf8" })
    .split("\n")
    .map((line) => line.trim().split(/\s+/).map(Number))
    .flatMap(([child, parent]) => (child !== undefined && parent === pid ? [child] : []));
}

/** SIGKILL for a server and its children, which in Postgres each lead a process group of their own. */
export async function killFamily(child: ChildProcess): Promise<void> {
  if (child.pid === undefined || !isRunning(child)) return;
  // A stopped parent neither forks nor reaps, so the ids below stay those of its children.
  child.kill("SIGSTOP");
  for (const pid of childrenOf(child.pid)) process.kill(pid, "SIGKILL");
  child.kill("SIGKILL");
  await exited(child);
}

export interface Watchdog {
  watch(child: ChildProcess): void;
  dismiss(): void;
}

const watchdogScript = `
  while read -r line; do pid=$line; done
  if [ -n "$pid" ]; then kill -s "$1" "$pid"; sleep 1; fi
  rm -rf "$2"`;

/** Ends the watched process and removes `home` when its input closes, which happens however this process dies. */
export function startWatchdog(home: string, signal: Recipe["quit"]): Watchdog {
  const args = ["-c", watchdogScript, "watchdog", signal.replace("SIG", ""), home];
  const shell = spawn("sh", args, { detached: true, stdio: ["pipe", "ignore", "ignore"] });
  shell.unref();
  (shell.stdin as Socket).unref();
  return {
    watch(child) {
      shell.stdin.write(`${child.pid}\n`);
      // A process id may be given to a stranger once its process is gone.
      child.once("exit", () => shell.stdin.write("\n"));
    },
    dismiss: () => shell.stdin.end(),
  };
}
