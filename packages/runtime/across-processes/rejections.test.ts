import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { expect, it } from "vitest";

it("logs the rejections of workflow code, and leaves the application's own to end the process", () => {
  const script = join(import.meta.dirname, "fixtures/careless.ts");
  const { status, stdout, stderr } = spawnSync(process.execPath, [script], { encoding: "utf8" });
  expect(stdout.match(/\w+ is down/g)?.toSorted()).toEqual(["Analytics is down", "Pricing is down"]);
  expect([status, stderr]).toEqual([1, expect.stringContaining("Error: The application is down.")]);
});
