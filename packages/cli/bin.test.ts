import { spawn } from "node:child_process";
import { once } from "node:events";
import { fileURLToPath } from "node:url";
import { expect, it, onTestFinished } from "vitest";
import { project } from "./fixtures/project.ts";

const bin = fileURLToPath(new URL("bin.ts", import.meta.url));

function launch(cwd: string, line: string) {
  const child = spawn(process.execPath, [bin, ...line.split(" ")], { cwd, env: { PATH: process.env.PATH } });
  onTestFinished(() => void child.kill("SIGKILL"));
  const printed = { stdout: "", stderr: "" };
  for (const name of ["stdout", "stderr"] as const) child[name].on("data", (chunk: Buffer) => (printed[name] += chunk));
  return { child, printed, ended: once(child, "close").then(([status]) => status as number) };
}

it("prints all its JSON and nothing else, and exits although the module keeps a timer", async () => {
  const { cwd } = project({
    "workflows.ts": `import { workflow } from "dacapo";
      console.log("connected");
      setInterval(() => {}, 1000);
      export const big = workflow("big", async (ctx) => (ctx.log("hello"), "x".repeat(1_000_000)));`,
  });
  const { printed, ended } = launch(cwd, "run big --json");
  expect(await ended).toBe(0);
  expect(JSON.parse(printed.stdout).output).toHaveLength(1_000_000);
  expect(printed.stderr).toMatch(/connected[^]*hello/);
});

it.each([
  ["exits", "process.exit(0);", "ended the process"],
  ["crashes", 'await new Promise(() => setTimeout(() => { throw new Error("no pool"); }));', "no pool"],
])("a module that %s gives a check no verdict", async (_, source, cause) => {
  const { printed, ended } = launch(project({ "workflows.ts": source }).cwd, "check");
  expect(await ended).toBe(2);
  expect(printed.stderr).toContain(cause);
});

it("a worker lets its running step finish after SIGTERM", async () => {
  const { cwd, dacapo, json, write } = project({
    "workflows.ts": `import { existsSync } from "node:fs";
      import { workflow } from "dacapo";
      export const slow = workflow("slow", async (ctx) => {
        await ctx.waitForEvent("go");
        return ctx.step("work", async () => {
          console.log("working");
          while (!existsSync("release")) await new Promise((resolve) => setTimeout(resolve, 10));
          return "finished";
        });
      });`,
  });
  await dacapo("run slow --id s-1");
  await dacapo("send s-1 go");
  const { child, printed, ended } = launch(cwd, "worker");
  await expect.poll(() => printed.stdout, { timeout: 30_000 }).toContain("working");
  child.kill("SIGTERM");
  await expect.poll(() => printed.stdout, { timeout: 30_000 }).toContain("Stopping");
  write("release", "");
  expect(await ended).toBe(0);
  const { events, owner } = await json("show s-1");
  expect(events).toContainEqual(expect.objectContaining({ type: "step-completed", name: "work" }));
  expect(owner).toBeNull();
});
