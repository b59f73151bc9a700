import { spawn } from "node:child_process";
import { cpSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, describe, expect, it, onTestFinished } from "vitest";
import { pack, scratchFolder } from "../packaging/project.ts";
import { checkout } from "../repository.ts";
import { outputOf, run } from "../run.ts";
import { freshDatabase } from "../servers/index.ts";

const scratch = scratchFolder();
const cwd = join(scratch, "shop");
const bin = (name: string) => join(cwd, "node_modules/.bin", name);
const timeout = 550_000;
const QUIET = { NEXT_TELEMETRY_DISABLED: "1", DO_NOT_TRACK: "1", DENO_NO_UPDATE_CHECK: "1", NO_COLOR: "1" };
const withDatabase = async () => ({
  cwd,
  timeout,
  env: { ...QUIET, DATABASE_URL: (await freshDatabase("postgres")).url },
});

beforeAll(async () => {
  cpSync(join(import.meta.dirname, "project"), cwd, { recursive: true });
  await outputOf(["pnpm", "add", "--prefer-offline", await pack(scratch)], { cwd, timeout });
});

it("builds in Next.js, and runs in a route handler on SQLite and Postgres", async () => {
  const options = await withDatabase();
  expect((await run([bin("next"), "build"], options)).output).toMatch(/Compiled successfully[^]*\/api\/orders/);
  const start = [join(cwd, "node_modules/next/dist/bin/next"), "start", "--hostname", "127.0.0.1", "--port", "0"];
  const server = spawn(process.execPath, start, { cwd, env: { ...process.env, ...options.env } });
  onTestFinished(() => void server.kill("SIGKILL"));
  let output = "";
  for (const stream of [server.stdout, server.stderr]) stream.on("data", (text) => (output += text));
  await expect.poll(() => output, { timeout: 60_000 }).toContain("Ready");
  const url = `${/http:\/\/127\.0\.0\.1:\d+/.exec(output)?.[0]}/api/orders`;
  const post = async (body: object) => (await fetch(url, { method: "POST", body: JSON.stringify(body) })).json();
  for (const database of ["sqlite", "postgres"]) {
    expect(await post({ database }), output).toMatchObject({ status: "waiting" });
    expect(await post({ database, cents: 40 }), output).toEqual({ status: "completed", output: 42 });
  }
});

it("runs under Jest with no flag", async () => {
  const { ok, output } = await run([bin("jest"), "--testMatch", "**/*.jest.js"], await withDatabase());
  expect([ok, output]).toEqual([true, expect.stringContaining("3 passed")]);
});

it.each(["commonjs", "node16"])("compiles with TypeScript 5 and module: %s", async (module) => {
  await outputOf([bin("tsc"), "common.ts", "--module", module, "--target", "es2022", "--strict", "--types", "node"], {
    cwd,
    timeout,
  });
  expect(await outputOf([process.execPath, "common.js"], { cwd })).toBe("42\n");
});

describe.each([
  ["Bun", [bin("bun"), "--bun"]],
  ["Deno", [bin("deno"), "run", "--allow-all", "--no-lock"]],
] as [string, [string, ...string[]]][])("on %s", (_, host) => {
  it("runs on SQLite and Postgres, and lets only the application's own rejection end the process", async () => {
    const { ok, stdout, output } = await run([...host, "host.mjs"], await withDatabase());
    expect([stdout, ok, output]).toEqual(["completed\n", false, expect.stringContaining("the application's own")]);
  });

  it("replays the golden logs, and keeps the replay properties", async () => {
    const vitest = [
      join(checkout, "node_modules/vitest/vitest.mjs"),
      "run",
      "--config",
      "packages/dev/hosts/replay.config.ts",
    ];
    const env = { ...QUIET, INSTALLED: join(cwd, "node_modules/dacapo") };
    expect(await outputOf([...host, ...vitest], { cwd: checkout, env, timeout })).toMatch(/Test Files +4 passed/);
  });
});
