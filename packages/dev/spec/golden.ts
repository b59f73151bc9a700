import { createHash } from "node:crypto";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import type { Clock, RunOutcome, WorkflowDefinition, WorkflowEvent } from "../../dacapo/index.ts";
import { checkout } from "../repository.ts";

export const goldenFolder: string = join(checkout, "spec/golden");

export interface Derived {
  readonly generation: number;
  readonly kind: "step" | "compensation" | "child";
  readonly name: string;
  readonly n: number;
  /** An idempotency key, or a child's nonce. */
  readonly uuid: string;
}

/** spec/README.md describes the members. */
export interface Golden {
  readonly runId: string;
  readonly outcome: RunOutcome;
  readonly exactFrom: number;
  readonly derived: readonly Derived[];
  readonly events: readonly WorkflowEvent[];
}

export type Program = Record<string, WorkflowDefinition<unknown>> & {
  readonly default: (clock: Clock) => WorkflowDefinition<unknown>;
};

export const goldenFiles = (): string[] =>
  readdirSync(goldenFolder)
    .filter((file) => /\.(json|ts)$/.test(file))
    .sort();

export const goldenNames = (): string[] => goldenFiles().flatMap((file) => /^(.*)\.json$/.exec(file)?.[1] ?? []);

export const readGolden = (name: string): Golden =>
  JSON.parse(readFileSync(join(goldenFolder, `${name}.json`), "utf8"));

/** Programs import the package by name, so they need a build. */
export const loadProgram = (name: string): Promise<Program> =>
  import(pathToFileURL(join(goldenFolder, `${name}.ts`)).href);

const sha256 = (data: string | Buffer) => createHash("sha256").update(data).digest("hex");

/** A line as `sha256sum` prints it. */
export const checksumLine = (file: string): string => `${sha256(readFileSync(join(goldenFolder, file)))}  ${file}`;

const KIND_STARTED: Record<string, Derived["kind"]> = {
  "step-started": "step",
  "compensation-started": "compensation",
  "child-started": "child",
};

/** Follows FRAMEWORK_CONTRACT.md and shares no code with the engine, so each checks the other. */
export function derivedIn(events: readonly WorkflowEvent[]): Derived[] {
  const derived = new Map<string, Derived>();
  let start = { nonce: "", generation: 0 };
  for (const event of events) {
    if (event.type === "run-started") start = event.data;
    const kind = KIND_STARTED[event.type];
    if (kind === undefined) continue;
    const { name, data } = event as { name: string; data: { n: number } };
    const parts = [kind === "child" ? "child" : "idempotency", start.nonce, start.generation, kind, name, data.n];
    const uuid = sha256(JSON.stringify(parts)).replace(/^(.{8})(.{4}).(.{3}).(.{3})(.{12}).*/, "$1-$2-8$3-8$4-$5");
    derived.set(uuid, { generation: start.generation, kind, name, n: data.n, uuid });
  }
  return [...derived.values()];
}
