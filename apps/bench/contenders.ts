import type { OpenEngine } from "./engine.ts";
import type { WorkloadName } from "./workloads.ts";

export interface Contender {
  readonly title: string;
  readonly database: "postgres" | "sqlite";
  readonly module: string;
  readonly exported: string;
  readonly only?: readonly WorkloadName[];
  /** Runs before each measurement, in place of `analyze`. */
  readonly tidy?: string;
}

const dacapo = { title: "dacapo", module: "./engines/dacapo.ts", exported: "direct" };
const previous = { module: "./engines/previous.ts", database: "postgres" } as const;
const queue = { module: "./peers/queues.mjs", database: "postgres", only: ["drain", "start"] } as const;
const openworkflow = { title: "OpenWorkflow", module: "./peers/openworkflow.mjs", exported: "openworkflow" };

export const CONTENDERS = {
  dacapo: { ...dacapo, database: "postgres" },
  scheduler: {
    ...dacapo,
    title: "dacapo, scheduler",
    exported: "scheduled",
    database: "postgres",
    only: ["throughput", "wake", "drain", "start"],
  },
  encrypted: {
    ...dacapo,
    title: "dacapo, encrypted",
    exported: "encrypted",
    database: "postgres",
    only: ["sequential", "pipelined", "throughput", "parallel"],
  },
  previous: { ...previous, title: "Previous release", exported: "direct" },
  "previous-scheduler": {
    ...previous,
    title: "Previous, scheduler",
    exported: "scheduled",
    only: ["throughput", "wake"],
  },
  dbos: { title: "DBOS", module: "./peers/dbos.mjs", exported: "dbos", database: "postgres" },
  openworkflow: { ...openworkflow, database: "postgres" },
  // It deletes its jobs, so its table is empty and full of dead rows. Statistics taken then would mislead its plans.
  graphile: {
    ...queue,
    title: "Graphile Worker",
    exported: "graphile",
    tidy: "truncate graphile_worker._private_jobs",
  },
  "pg-boss": { ...queue, title: "pg-boss", exported: "pgBoss" },
  bullmq: { ...queue, title: "BullMQ", exported: "bullmq" },
  limit: { title: "Database limit", module: "./engines/limit.ts", exported: "limit", database: "postgres" },
  "dacapo-sqlite": { ...dacapo, database: "sqlite" },
  "openworkflow-sqlite": { ...openworkflow, database: "sqlite" },
} satisfies Record<string, Contender>;

export type ContenderName = keyof typeof CONTENDERS;

export async function loadEngine({ module, exported }: Contender): Promise<OpenEngine> {
  return ((await import(module)) as Record<string, OpenEngine>)[exported] as OpenEngine;
}
