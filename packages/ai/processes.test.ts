import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, expect, it } from "vitest";
import { run } from "../dev/run.ts";

const cwd = mkdtempSync(join(tmpdir(), "dacapo-ai-"));
afterAll(() => rmSync(cwd, { recursive: true }));

const node = (script: string, ...args: string[]) =>
  run([process.execPath, join(import.meta.dirname, "fixtures", script), ...args], { cwd });

it("after SIGKILL repeats only the tool that was running, with the same key", async () => {
  expect((await node("dying-worker.ts", "die")).output).toContain("SIGKILL");
  expect((await node("dying-worker.ts")).stdout).toBe("completed\n");
  const effects = readFileSync(join(cwd, "effects.log"), "utf8").trim().split("\n");
  const second = effects.find((line) => line.startsWith("second "));
  expect(effects.toSorted()).toEqual([expect.stringMatching(/^first /), second, second, "turn 0", "turn 1"]);
});

it("loads without the ai package, and names the command that installs it", async () => {
  expect((await node("without-sdk.ts")).output).toContain("dacapo/ai needs the package ai. Install it: npm install ai");
});
