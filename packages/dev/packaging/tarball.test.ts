import { cpSync, existsSync, mkdirSync, readdirSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { beforeAll, describe, expect, it } from "vitest";
import { checkout, readFile } from "../repository.ts";
import { outputOf, run } from "../run.ts";
import { describeWith, freshDatabase } from "../servers/index.ts";
import { requireProgram } from "../servers/programs.ts";
import { copySources, createProject, installTimeoutMs, npmInstall, scratchFolder } from "./project.ts";

type Manifest = { version: string } & Record<"exports" | "dependencies" | "peerDependencies", object>;

const manifest = JSON.parse(readFile("package.json")) as Manifest;
const subpaths = Object.keys(manifest.exports)
  .filter((subpath) => !subpath.endsWith(".json"))
  .map((subpath) => subpath.replace(".", "dacapo"));
const optionalPeers: Record<string, string> = {
  "dacapo/ai": "ai",
  "dacapo/mysql": "mysql2",
  "dacapo/redis": "ioredis",
};

const importsOf = (names: string[]) => names.map((name, n) => `export * as m${n} from "${name}";`).join("\n");
const tsc = join(checkout, "node_modules/.bin/tsc");

const scratch = scratchFolder();
const cwd = join(scratch, "shop");
const installed = join(cwd, "node_modules", "dacapo");
let compilerOutput: string;

beforeAll(async () => {
  const sources = join(scratch, "sources");
  copySources(sources);
  symlinkSync(join(checkout, "node_modules"), join(sources, "node_modules"));
  await outputOf(["npm", "pack"], { cwd: sources, timeout: installTimeoutMs });
  createProject(cwd);
  await outputOf([...npmInstall, join(sources, `dacapo-${manifest.version}.tgz`)], { cwd, timeout: installTimeoutMs });

  const typed = subpaths.filter((subpath) => subpath !== "dacapo/ai");
  writeFileSync(join(cwd, "subpaths.ts"), importsOf(typed));
  const compilerOptions = { module: "nodenext", target: "es2022", strict: true, types: ["node"] };
  writeFileSync(join(cwd, "tsconfig.json"), JSON.stringify({ compilerOptions }));
  compilerOutput = (await run([tsc], { cwd })).output;
}, installTimeoutMs);

describe("the packed tarball, installed outside the checkout", () => {
  it("holds no tests or test support", () => {
    const files = readdirSync(installed, { recursive: true, encoding: "utf8" });
    expect(files.filter((file) => /\.test(-d)?\.|fixtures|^dist\/dev/.test(file))).toEqual([]);
  });

  it("has types that a strict project accepts, with no optional peer installed", () => {
    expect(compilerOutput).toBe("");
  });

  it("runs a program written for Neutron's workflow package", async () => {
    await outputOf([process.execPath, "dataset.js"], { cwd });
  });

  it("runs on SQLite", async () => {
    expect(await outputOf([process.execPath, "sqlite.js"], { cwd })).toBe("completed\n");
  });

  it("installs the command", async () => {
    expect(await outputOf([join(cwd, "node_modules/.bin/dacapo"), "--version"], { cwd })).toContain(manifest.version);
  });

  it.each(subpaths)("imports %s, or names the optional peer that it lacks", async (subpath) => {
    const script = `import("${subpath}").then(() => console.log("imported"), (error) => console.log(error.message))`;
    const peer = optionalPeers[subpath];
    const expected = peer === undefined ? /^imported\n$/ : new RegExp(`^imported\n$|(package '|install )${peer}\\b`);
    expect(await outputOf([process.execPath, "-e", script], { cwd })).toMatch(expected);
    expect(peer !== undefined && existsSync(join(cwd, "node_modules", peer))).toBe(false);
  });

  it("loads and type-checks every subpath once the optional peers are there", async () => {
    const full = join(scratch, "with-peers");
    cpSync(join(cwd, "node_modules/dacapo"), join(full, "node_modules/dacapo"), { recursive: true });
    for (const name of [...Object.keys({ ...manifest.dependencies, ...manifest.peerDependencies }), "@types/node"]) {
      mkdirSync(dirname(join(full, "node_modules", name)), { recursive: true });
      symlinkSync(join(checkout, "node_modules", name), join(full, "node_modules", name));
    }
    writeFileSync(join(full, "subpaths.mts"), importsOf(subpaths));
    // The AI SDK's declarations need types that it does not depend on, so only errors in ours count.
    const { output } = await run([tsc, "subpaths.mts", "--module", "nodenext", "--types", "node"], { cwd: full });
    expect(output.split("\n").filter((line) => /^(error|subpaths|node_modules\/dacapo)/.test(line))).toEqual([]);
    await outputOf([process.execPath, "subpaths.mjs"], { cwd: full });
  });

  it("recognises the errors, definitions and stores of a second copy", async () => {
    cpSync(installed, `${installed}-copy`, { recursive: true });
    await outputOf([process.execPath, "two-copies.js"], { cwd });
  });
});

describeWith(["node20", "postgres"], "the installed package on Node 20", () => {
  it("runs in memory", async () => {
    await outputOf([requireProgram("node20"), "dataset.js"], { cwd });
  });

  it("runs on Postgres", async () => {
    const env = { DATABASE_URL: (await freshDatabase("postgres")).url };
    await outputOf([requireProgram("node20"), "postgres.js"], { cwd, env });
  });

  it("says which Node SQLite needs", async () => {
    const { ok, output } = await run([requireProgram("node20"), "sqlite.js"], { cwd });
    expect(ok).toBe(false);
    expect(output).toMatch(/Node(\.js)? 22/);
  });
});
