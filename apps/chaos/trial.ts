import { spawn } from "node:child_process";
import { once } from "node:events";
import { chmodSync, mkdtempSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { namespaceCommand } from "./faults/disk.ts";
import type { Workload } from "./plan.ts";
import type { Report } from "./report.ts";

export interface Form {
  readonly workflows: number;
  /** The time over which the senders try to start them. */
  readonly sendingMs: number;
  /** Faults go on until the senders are done, or for this long. */
  readonly stormMs: number;
  /** The mean time from one fault to the next. */
  readonly gapMs: number;
  readonly leaseMs: number;
  /** A run that has not ended by then is stranded. */
  readonly limitMs: number;
  readonly bulkChars: number;
}

export interface Trial extends Form, Workload {}

export const FULL: Form = {
  workflows: 10_000,
  sendingMs: 90_000,
  stormMs: 600_000,
  gapMs: 600,
  leaseMs: 2000,
  limitMs: 1_200_000,
  bulkChars: 8_000_000,
};
export const SHORT: Form = {
  workflows: 150,
  sendingMs: 4000,
  stormMs: 6000,
  gapMs: 240,
  leaseMs: 1000,
  limitMs: 180_000,
  bulkChars: 100_000,
};

/** For starting the database before the limit's time begins, and for checking after it. */
const OVERTIME_MS = 180_000;

/** Runs the conductor in a process of its own. `folder` holds the evidence, and is the caller's to remove. */
export async function runTrial(trial: Trial): Promise<{ readonly report: Report; readonly folder: string }> {
  const folder = mkdtempSync(join(tmpdir(), "dacapo-chaos-"));
  // Database servers may run as another user.
  chmodSync(folder, 0o755);
  const namespace = namespaceCommand();
  const brief = JSON.stringify({ ...trial, folder, canMount: namespace !== undefined });
  const script = join(import.meta.dirname, "conductor.ts");
  const [command = "", ...args] = [...(namespace ?? []), process.execPath, "--no-warnings", script, brief];
  const conductor = spawn(command, args, { stdio: ["pipe", "pipe", "inherit"], timeout: trial.limitMs + OVERTIME_MS });
  const [output, [code]] = await Promise.all([text(conductor.stdout), once(conductor, "exit")]);
  if (code !== 0) throw new Error(`The trial on ${trial.store} could not be run. What it left is in ${folder}.`);
  return { report: JSON.parse(output) as Report, folder };
}
