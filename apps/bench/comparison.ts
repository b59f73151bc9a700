import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { CONTENDERS, type Contender, type ContenderName } from "./contenders.ts";
import { type Child, median, spawnChild, sql } from "./measuring.ts";
import type { WorkloadName } from "./workloads.ts";

export type Figures = Partial<Record<WorkloadName, Partial<Record<ContenderName, number>>>>;

export interface Comparison {
  readonly contenders: readonly ContenderName[];
  readonly workloads: readonly WorkloadName[];
  readonly rounds: number;
  readonly scale: number;
  readonly newDatabase: (name: string) => Promise<string>;
  readonly progress: (line: string) => void;
  readonly flags?: string[];
}

/** Each contender has a process and a database of its own, and they take turns at each workload of each round. */
export async function compare(plan: Comparison): Promise<Figures> {
  const folder = mkdtempSync(join(tmpdir(), "dacapo-bench-"));
  const entrants: { name: ContenderName; contender: Contender; target: string; child: Child }[] = [];
  try {
    for (const name of plan.contenders) {
      const contender: Contender = CONTENDERS[name];
      const target = contender.database === "postgres" ? await plan.newDatabase(name) : join(folder, `${name}.db`);
      const child = spawnChild(new URL("contender-process.ts", import.meta.url), [name, target], plan.flags);
      entrants.push({ name, contender, target, child });
    }
    const samples = new Map<string, number[]>();
    const figures: Figures = {};
    // Round 0 is the warm-up.
    for (let round = 0; round <= plan.rounds; round++) {
      for (const workload of plan.workloads) {
        for (const { name, contender, target, child } of entrants) {
          if (contender.only?.includes(workload) === false) continue;
          if (round > 0 && contender.database === "postgres") await sql(target, contender.tidy ?? "analyze");
          const figure = await child.ask<number | null>(workload, plan.scale);
          if (round === 0 || figure === null) continue;
          plan.progress(`round ${round}, ${workload}, ${name}: ${figure.toPrecision(3)}`);
          const all = [...(samples.get(`${workload} ${name}`) ?? []), figure];
          samples.set(`${workload} ${name}`, all);
          (figures[workload] ??= {})[name] = median(all);
        }
      }
    }
    return figures;
  } finally {
    await Promise.all(entrants.map(({ child }) => child.end()));
    rmSync(folder, { recursive: true });
  }
}
