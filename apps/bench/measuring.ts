import { fork } from "node:child_process";
import { setTimeout as sleep } from "node:timers/promises";
import pg from "pg";

/** Scales a count, for trial runs. */
export type Size = (full: number) => number;

export function sizeAt(scale: number): Size {
  return (full) => Math.max(1, Math.round(full * scale));
}

export function median(values: readonly number[]): number {
  const sorted = values.toSorted((a, b) => a - b);
  return ((sorted[(sorted.length - 1) >> 1] as number) + (sorted[sorted.length >> 1] as number)) / 2;
}

export async function timed(work: () => Promise<unknown>): Promise<number> {
  const began = performance.now();
  await work();
  return performance.now() - began;
}

export async function until(holds: () => Promise<boolean>, everyMs = 2, withinMs = 600_000): Promise<void> {
  for (const end = Date.now() + withinMs; !(await holds()); await sleep(everyMs)) {
    if (Date.now() > end) throw new Error(`Gave up waiting after ${withinMs} ms.`);
  }
}

/** Calls `work` for 0 to `count` - 1, with `width` calls in flight. */
export async function inFlight(count: number, width: number, work: (n: number) => Promise<unknown>): Promise<void> {
  let next = 0;
  const lane = async () => {
    while (next < count) await work(next++);
  };
  await Promise.all(Array.from({ length: width }, lane));
}

export async function sql<Row extends object>(url: string, text: string, values?: unknown[]): Promise<Row[]> {
  const client = new pg.Client(url);
  await client.connect();
  return client
    .query<Row>(text, values)
    .then(({ rows }) => rows)
    .finally(() => client.end());
}

export interface Child {
  /** Calls the function that the child gave to `answer`. One question at a time. */
  ask<Answer>(...question: unknown[]): Promise<Answer>;
  end(): Promise<void>;
}

/** A process of its own, so that nothing measured shares a heap or an event loop with anything else. */
export function spawnChild(module: URL, args: string[], flags: string[] = []): Child {
  const child = fork(module, args, { execArgv: ["--expose-gc", "--no-warnings", ...flags] });
  const exited = new Promise<number | null>((resolve) => child.once("exit", resolve));
  const heard = () =>
    Promise.race([
      new Promise((resolve) => child.once("message", resolve)),
      exited.then((code) => Promise.reject(new Error(`${module.pathname} ${args[0]} ended with status ${code}.`))),
    ]);
  const ready = heard();
  ready.catch(() => {});
  return {
    async ask(...question) {
      await ready;
      child.send(question);
      return ((await heard()) as [never])[0];
    },
    async end() {
      if (child.connected) child.disconnect();
      await exited;
    },
  };
}

/** The child's side. It ends with its parent. */
export function answer(reply: (...question: never[]) => Promise<unknown>, close: () => Promise<void>): void {
  process.on("message", async (question: never[]) => process.send?.([await reply(...question)]));
  process.on("disconnect", () => close().finally(() => process.exit()));
  if (!process.connected) process.exit();
  process.send?.("ready");
}
