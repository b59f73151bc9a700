import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { closeSync, openSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import type { Brief } from "../cast/role.ts";

/** Brings a killed process back sooner. */
const COMPILE_CACHE = join(import.meta.dirname, "../../../node_modules/.cache/chaos");

const alive = new Set<ChildProcess>();

// A frozen child would not notice that its input has closed.
process.on("exit", () => alive.forEach((child) => child.kill("SIGKILL")));

/** A worker or a sender, which is started again whenever it is killed. */
export class Actor {
  /** Its script ran to the end. */
  done = false;
  /** How it ended, each time that was neither by SIGKILL nor by finishing. */
  readonly crashes: string[] = [];
  /** When it was let go on after each freeze. */
  readonly thaws: number[] = [];
  readonly #role: "worker" | "sender";
  readonly #brief: Brief;
  #child: ChildProcess | undefined;
  #dismissed = false;

  constructor(role: "worker" | "sender", brief: Brief) {
    this.#role = role;
    this.#brief = brief;
    this.#start();
  }

  kill(): boolean {
    return this.#child?.kill("SIGKILL") ?? false;
  }

  async freeze(ms: number): Promise<void> {
    const child = this.#child;
    child?.kill("SIGSTOP");
    await sleep(ms);
    this.thaws.push(Date.now());
    child?.kill("SIGCONT");
  }

  async dismiss(): Promise<void> {
    this.#dismissed = true;
    if (this.#child && this.kill()) await once(this.#child, "exit");
  }

  #start(): void {
    const { name, evidence } = this.#brief;
    const log = openSync(join(evidence, `${name}.log`), "a");
    const script = join(import.meta.dirname, "../cast", `${this.#role}.ts`);
    const env = { ...process.env, NODE_COMPILE_CACHE: COMPILE_CACHE };
    // Nucleus's store keeps every run in memory.
    const heap = this.#role === "worker" && this.#brief.store !== "nucleus" ? ["--max-old-space-size=256"] : [];
    const child = spawn(process.execPath, [...heap, script, JSON.stringify(this.#brief)], {
      env,
      stdio: ["pipe", log, log],
    });
    closeSync(log);
    alive.add((this.#child = child));
    child.once("exit", (code, signal) => {
      alive.delete(child);
      this.#child = undefined;
      this.done = code === 0 && this.#role === "sender";
      if (this.done || this.#dismissed) return;
      if (signal !== "SIGKILL") this.crashes.push(`${name} ended with ${code ?? signal}; see ${name}.log`);
      if (this.crashes.length < 10) this.#start();
    });
  }
}
