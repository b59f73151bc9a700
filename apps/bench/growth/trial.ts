import type { EventStore } from "dacapo";
import { type Child, type Size, spawnChild } from "../measuring.ts";
import { rounded } from "../report.ts";

export type Row = [what: string, figure: string];

/** On an empty database. */
export type Trial = (store: EventStore, url: string, size: Size) => Promise<Row[]>;

export const count = (n: number): string => n.toLocaleString("en-US");
export const pair = (early: number, late: number): string => `${rounded(early)} ms, ${rounded(late)} ms`;

export async function withWorkers<Result>(
  url: string,
  workers: number,
  work: (...children: Child[]) => Promise<Result>,
): Promise<Result> {
  const children = Array.from({ length: workers }, () =>
    spawnChild(new URL("worker-process.ts", import.meta.url), [url]),
  );
  return work(...children).finally(() => Promise.all(children.map((child) => child.end())));
}
