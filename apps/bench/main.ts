import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { availableParallelism, cpus } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { PostgresEventStore } from "dacapo/postgres";
import { startServer } from "../../packages/dev/servers/server.ts";
import { compare } from "./comparison.ts";
import { CONTENDERS, type Contender, type ContenderName } from "./contenders.ts";
import { TRIALS } from "./growth/index.ts";
import { sizeAt, sql } from "./measuring.ts";
import { aimsTable, chart, comparisonTable, table } from "./report.ts";
import { WORKLOADS, type WorkloadName } from "./workloads.ts";

const USAGE = `Usage: ./do bench [NAME...] [--rounds 3] [--scale 1] [--chart FILE] [--profile]

Names narrow the run. With none, everything is measured.
  workloads    ${Object.keys(WORKLOADS).join(" ")}
  contenders   ${Object.keys(CONTENDERS).join(" ")}
  growth       ${Object.keys(TRIALS).join(" ")}, or growth for all of them

--profile writes a .cpuprofile for each contender.`;

const { values, positionals: names } = parseArgs({
  allowPositionals: true,
  options: {
    rounds: { type: "string", default: "3" },
    scale: { type: "string", default: "1" },
    chart: { type: "string" },
    profile: { type: "boolean" },
    help: { type: "boolean" },
  },
});
const [rounds, scale] = [Number(values.rounds), Number(values.scale)];
const known = ["growth", ...[WORKLOADS, CONTENDERS, TRIALS].flatMap(Object.keys)];
if (values.help || !(rounds >= 1 && scale > 0) || names.some((name) => !known.includes(name))) {
  console.error(USAGE);
  process.exit(values.help ? 0 : 2);
}

const named = <Name extends string>(all: Record<Name, unknown>) => names.filter((name): name is Name => name in all);
const namedOrAll = <Name extends string>(all: Record<Name, unknown>) =>
  named(all).length > 0 ? named(all) : (Object.keys(all) as Name[]);
const compares = names.length === 0 || named(WORKLOADS).length + named(CONTENDERS).length > 0;
const contenders = compares ? namedOrAll<ContenderName>(CONTENDERS) : [];
const trials = names.length === 0 || names.includes("growth") ? Object.keys(TRIALS) : named(TRIALS);
const of = (name: ContenderName): Contender => CONTENDERS[name];

if (contenders.some((name) => of(name).module.startsWith("./peers/"))) {
  const install = ["install", "--ignore-workspace", "--frozen-lockfile", "--ignore-scripts", "--loglevel=warn"];
  execFileSync("pnpm", install, { cwd: join(import.meta.dirname, "peers"), stdio: ["ignore", 2, 2] });
}

const server = await startServer("postgres", { durable: true });
try {
  const newDatabase = async (name: string) => {
    await sql(server.url, `create database "${name}"`);
    return new URL(name, server.url).href;
  };
  const settings = "select current_setting('server_version') as version, current_setting('fsync') as fsync";
  const [postgres] = await sql<{ version: string; fsync: string }>(server.url, settings);
  const machine = `${availableParallelism()} cores of ${cpus()[0]?.model}`;
  console.log(`${machine}, Node ${process.versions.node}, Postgres ${postgres?.version}, fsync ${postgres?.fsync}\n`);

  if (compares) {
    const workloads = namedOrAll<WorkloadName>(WORKLOADS);
    const flags = values.profile ? ["--cpu-prof"] : [];
    const figures = await compare({
      contenders,
      workloads,
      rounds,
      scale,
      newDatabase,
      flags,
      progress: console.error,
    });
    for (const database of ["postgres", "sqlite"]) {
      const columns = contenders.filter((name) => of(name).database === database);
      if (columns.length > 0) console.log(`On ${database}:\n\n${comparisonTable(figures, columns)}\n`);
    }
    const aims = aimsTable(figures);
    if (aims) console.log(`${aims}\n`);
    if (values.chart) writeFileSync(values.chart, chart(figures));
  }

  const rows: string[][] = [];
  for (const name of trials) {
    console.error(`growth: ${name}`);
    const url = await newDatabase(name);
    const store = new PostgresEventStore(url);
    rows.push(...((await TRIALS[name]?.(store, url, sizeAt(scale)).finally(() => store.close())) ?? []));
    await sql(server.url, `drop database "${name}" with (force)`);
  }
  if (rows.length > 0) console.log(table(["Growth, on Postgres", "Measured"], rows));
} finally {
  await server.stop();
}
