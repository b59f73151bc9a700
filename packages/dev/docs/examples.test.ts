import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, expect, it } from "vitest";
import { checkout, listFiles, readFile } from "../repository.ts";
import { outputOf, run } from "../run.ts";
import { type DatabaseKind, describeWith, freshDatabase } from "../servers/index.ts";
import { exampleOf } from "./markdown.ts";

/** An example that reads one of these variables is given an empty database. */
const databaseVariables: [string, DatabaseKind][] = [
  ["DATABASE_URL", "postgres"],
  ["POSTGRES_URL", "postgres"],
  ["MYSQL_URL", "mysql"],
  ["REDIS_URL", "redis"],
];

const examples = listFiles(/^(README|docs\/.*)\.md$/)
  .map((page) => ({ page, code: exampleOf(readFile(page)) }))
  .filter(({ code }) => code.trim() !== "");

// Inside the checkout, "dacapo" names the built package and the development dependencies resolve.
let scratch: string;

beforeAll(() => {
  mkdirSync(join(checkout, ".dacapo"), { recursive: true });
  scratch = mkdtempSync(join(checkout, ".dacapo", "docs-"));
  for (const { page, code } of examples) {
    mkdirSync(join(scratch, page), { recursive: true });
    writeFileSync(join(scratch, page, "example.ts"), code);
  }
});

afterAll(() => rmSync(scratch, { recursive: true }));

it("the examples type-check", async () => {
  const config = { extends: join(checkout, "tsconfig.base.json"), compilerOptions: { noEmit: true } };
  writeFileSync(join(scratch, "tsconfig.json"), JSON.stringify(config));
  const { output } = await run([join(checkout, "node_modules/.bin/tsc")], { cwd: scratch });
  expect(output).toBe("");
});

for (const { page, code } of examples) {
  const databases = databaseVariables.filter(([variable]) => code.includes(`process.env.${variable}`));
  const servers = databases.map(([, kind]) => kind);
  describeWith(servers, page, () => {
    it("runs", async () => {
      const env: NodeJS.ProcessEnv = {};
      for (const [variable, kind] of databases) env[variable] = (await freshDatabase(kind)).url;
      await outputOf([process.execPath, "example.ts"], { cwd: join(scratch, page), env });
    });
  });
}
