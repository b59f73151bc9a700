import { cpSync, existsSync, mkdirSync, readdirSync, statSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { build } from "esbuild";
import { beforeAll, describe, expect, it } from "vitest";
import { checkout, readFile } from "../repository.ts";
import { outputOf, run } from "../run.ts";
import { describeWith, freshDatabase } from "../servers/index.ts";
import { requireProgram } from "../servers/programs.ts";
import { createProject, installTimeoutMs, npmInstall, pack, scratchFolder } from "./project.ts";

type Manifest = { version: string } & Record<"exports" | "dependencies" | "peerDependencies", object>;

const manifest = JSON.parse(readFile("package.json")) as Manifest;
const subpaths = Object.keys(manifest.exports)
  .filter((subpath) => !subpath.endsWith(".json"))
  .map((subpath) => subpath.replace(".", "dacapo"));
const optionalPeers: Record<string, string> = {
  "dacapo/ai": "ai",
  "dacapo/effect": "effect",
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
  await outputOf([...npmInstall, await pack(scratch)], { cwd: createProject(cwd), timeout: installTimeoutMs });

  const typed = subpaths.filter((subpath) => subpath !== "dacapo/ai" && subpath !== "dacapo/effect");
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

  it("takes under 30 MB with all that it depends on", () => {
    const files = readdirSync(join(cwd, "node_modules"), { recursive: true, withFileTypes: true });
    const sizes = files.filter((file) => file.isFile()).map((file) => statSync(join(file.parentPath, file.name)).size);
    expect(sizes.reduce((sum, size) => sum + size)).toBeLessThan(30e6);
  });

  it("type-checks and runs in a CommonJS project, as one copy with the ES modules", async () => {
    const program = `import { WorkflowError } from "dacapo";\n${importsOf(subpaths.filter((each) => !optionalPeers[each]))}
      void import("dacapo").then((imported) => console.log(imported.WorkflowError === (WorkflowError as unknown)));`;
    writeFileSync(join(cwd, "common.cts"), program);
    await outputOf([tsc, "common.cts", "--ignoreConfig", "--module", "node16", "--strict", "--types", "node"], { cwd });
    expect(await outputOf([process.execPath, "common.cjs"], { cwd })).toBe("true\n");
    await outputOf([process.execPath, "--no-experimental-require-module", "common.cjs"], { cwd });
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
    for (const name of Object.keys({ ...manifest.dependencies, ...manifest.peerDependencies })) {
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

describeWith("postgres", "the installed package in a single bundle, as on Lambda", () => {
  it.each(["cjs", "esm"] as const)("runs on Postgres and SQLite with no other file, as %s", async (format) => {
    const outfile = join(scratch, format, format === "cjs" ? "index.cjs" : "index.mjs");
    // What any ES module bundle needs if a library in it is CommonJS, as pg is.
    const js =
      'import { createRequire as requireFor } from "node:module"; const require = requireFor(import.meta.url);';
    const options = { bundle: true, minify: true, platform: "node", format, outfile, logLevel: "silent" } as const;
    await build({ ...options, entryPoints: [join(cwd, "lambda.js")], banner: format === "esm" ? { js } : {} });
    const env = { DATABASE_URL: (await freshDatabase("postgres")).url };
    expect(await outputOf([process.execPath, outfile], { cwd: dirname(outfile), env })).toBe("42 42\n");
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
