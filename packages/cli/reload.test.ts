import { spawn } from "node:child_process";
import { once } from "node:events";
import { expect, it, onTestFinished } from "vitest";
import { project } from "./fixtures/project.ts";

const PATIENCE = { timeout: 60_000 };

const greet = (name: string) => `import { workflow } from "dacapo";
  import { typed } from "../lib/typed";
  import { plain } from "../lib/plain.mjs";
  export const flow = workflow("${name}", async (ctx) => ctx.step("greet", () => typed + plain));`;

it("dev reloads changed code of every kind, and keeps the old while the new is broken", async () => {
  const { cwd, write } = project({
    "workflows/greet.ts": greet("greet"),
    "lib/typed.ts": 'export const typed: string = "a";',
    "lib/plain.mjs": 'export { inner as plain } from "./inner.mjs";',
    "lib/inner.mjs": 'export const inner = "1";',
  });
  const dev = spawn(process.execPath, [`${import.meta.dirname}/bin.ts`, "dev", "--port", "0"], { cwd });
  onTestFinished(() => void dev.kill("SIGKILL"));
  let printed = "";
  for (const stream of [dev.stdout, dev.stderr]) stream.on("data", (text) => (printed += text));
  const after = async (change: () => void, line: string) => {
    const seen = printed.length;
    change();
    await expect.poll(() => printed.slice(seen), PATIENCE).toContain(line);
  };
  await after(() => {}, "Worker started");
  const runs = `${/url=(\S+)/.exec(printed)?.[1]}/api/runs`;
  const outputOf = async (workflow: string) => {
    const init = {
      method: "POST",
      headers: { "content-type": "application/json" },
      body: JSON.stringify({ workflow }),
    };
    const { runId } = (await (await fetch(runs, init)).json()) as { runId: string };
    const read = async () => ((await (await fetch(`${runs}/${runId}`)).json()) as { output?: string }).output;
    await expect.poll(read, PATIENCE).toBeDefined();
    return read();
  };

  await after(() => write("lib/typed.ts", 'export const typed: string = "b";'), "Worker started");
  expect(await outputOf("greet")).toBe("b1");
  await after(() => write("lib/inner.mjs", "export const inner = ;"), "The changed code is not in use");
  expect(await outputOf("greet")).toBe("b1");
  await after(() => write("lib/inner.mjs", 'export const inner = "2";'), "Worker started");
  await after(() => write("workflows/other.ts", greet("other")), "greet,other");
  expect(await outputOf("other")).toBe("b2");
  dev.kill("SIGTERM");
  expect(await once(dev, "exit")).toEqual([0, null]);
});
