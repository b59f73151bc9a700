import { readFileSync, readlinkSync } from "node:fs";
import { hostname } from "node:os";

/** `unknown`: the process is on another host or in another container, where its pid means nothing to us. */
export type Liveness = "alive" | "dead" | "unknown";

/** All but `host` and `pid` come from /proc, and are empty where there is none. */
interface Identity {
  readonly host: string;
  readonly boot: string;
  readonly pidNamespace: string;
  readonly pid: number;
  /** Tells the process from a later one that is given the same pid. */
  readonly started: string;
}

let self: Identity | undefined;

function identity(): Identity {
  self ??= {
    host: hostname(),
    boot: orEmpty(() => readFileSync("/proc/sys/kernel/random/boot_id", "utf8").trim()),
    pidNamespace: orEmpty(() => readlinkSync("/proc/self/ns/pid")),
    pid: process.pid,
    started: statusOf(process.pid).started,
  };
  return self;
}

/** One line of JSON that names this process, for `livenessOf`. */
export function thisProcess(): string {
  return JSON.stringify(identity());
}

export function livenessOf(processName: string): Liveness {
  const here = identity();
  const other = parse(processName);
  if (other?.host !== here.host) return "unknown";
  if (other.boot !== here.boot) return other.boot && here.boot ? "dead" : "unknown";
  if (other.pidNamespace !== here.pidNamespace) return "unknown";
  try {
    process.kill(other.pid, 0);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === "ESRCH") return "dead";
  }
  const { state, started } = statusOf(other.pid);
  const isAnother = started !== "" && other.started !== "" && started !== other.started;
  return isAnother || state === "Z" ? "dead" : "alive";
}

function parse(processName: string): Identity | undefined {
  try {
    const parsed = JSON.parse(processName) as Identity;
    return Number.isSafeInteger(parsed.pid) && parsed.pid > 0 ? parsed : undefined;
  } catch {
    return undefined;
  }
}

function statusOf(pid: number): { readonly state: string; readonly started: string } {
  const stat = orEmpty(() => readFileSync(`/proc/${pid}/stat`, "utf8"));
  // The command's name comes before these fields, and may itself hold spaces and parentheses.
  const fields = stat.slice(stat.lastIndexOf(")") + 2).split(" ");
  return { state: fields[0] ?? "", started: fields[19] ?? "" };
}

function orEmpty(read: () => string): string {
  try {
    return read();
  } catch {
    return "";
  }
}
