import { appendFileSync, existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { executeRun, getHistory, parseDuration } from "../../dacapo/index.ts";
import { SqliteEventStore } from "../../stores/sqlite/index.ts";
import { checkout } from "../repository.ts";
import { checksText } from "./checks.ts";
import { drive, manualClock, type Stimulus } from "./drive.ts";
import { checksumLine, derivedIn, type Golden, goldenFiles, goldenFolder, loadProgram } from "./golden.ts";
import { type Scenario, scenarios } from "./scenarios.ts";
import { schemaText } from "./schema.ts";

// Regenerates the JSON Schema and the checks, and records each scenario that has no checksum yet, changing none that
// has one. A scenario that uses a new event needs a second run, which reads with the new checks.

// Stack frames would put this checkout's paths into the logs.
Error.stackTraceLimit = 0;

async function record(name: string, { input, key, before, later = {} }: Scenario): Promise<Golden> {
  const clock = manualClock(Date.parse("2030-01-01T00:00:00Z"));
  const store = new SqliteEventStore(":memory:", { clock });
  const program = await loadProgram(name);
  const stage = { store, program, runId: `${name}-1`, definition: program.default(clock), now: clock.now };
  const { runId, definition } = stage;
  const stimuli = Object.entries(later).map(([at, act]): Stimulus => [clock.ms + parseDuration(at), () => act(stage)]);

  await before?.(stage);
  const outcome = await drive(clock, stimuli, () => executeRun({ workflow: definition, runId, store, input, key }));
  const events = (await getHistory(store, runId, { generations: "all" })).toSorted((a, b) => a.seq - b.seq);
  await store.close();
  const exactFrom =
    Math.max(
      0,
      events.findLastIndex(({ type }) => type === "random" || type === "uuid"),
    ) + 1;
  return { runId, outcome, exactFrom, derived: derivedIn(events), events };
}

/** One event a line. */
function textOf(golden: Golden): string {
  const member = (value: unknown) =>
    Array.isArray(value) && value.length > 0
      ? `[\n${value.map((item) => `    ${JSON.stringify(item)}`).join(",\n")}\n  ]`
      : JSON.stringify(value);
  const members = Object.entries(golden).map(([key, value]) => `  "${key}": ${member(value)}`);
  return `{\n${members.join(",\n")}\n}\n`;
}

writeFileSync(join(checkout, "spec/log.schema.json"), schemaText());
writeFileSync(join(checkout, "packages/core/log/wire-checks.ts"), checksText(schemaText()));

const sumsPath = join(goldenFolder, "SHA256SUMS");
const sums = existsSync(sumsPath) ? readFileSync(sumsPath, "utf8") : "";
const isSealed = (file: string) => sums.includes(`  ${file}\n`);
for (const [name, scenario] of Object.entries(scenarios)) {
  if (isSealed(`${name}.json`)) continue;
  writeFileSync(join(goldenFolder, `${name}.json`), textOf(await record(name, scenario)));
  console.log(`Recorded ${name}.json`);
}
for (const file of goldenFiles()) if (!isSealed(file)) appendFileSync(sumsPath, `${checksumLine(file)}\n`);
