import { expect, it } from "vitest";
import { outputOf } from "../../packages/dev/run.ts";

it("a breaking change is caught, shipped anyway, rolled back, patched and rolled out", {
  timeout: 180_000,
}, async () => {
  const output = await outputOf([process.execPath, "story.ts"], { cwd: import.meta.dirname, timeout: 170_000 });
  expect(output).toContain("Nobody was charged twice");
});
