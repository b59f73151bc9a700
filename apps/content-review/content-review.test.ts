import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { simulate } from "dacapo/testing";
import { expect, it, onTestFinished } from "vitest";
import { outputOf, run } from "../../packages/dev/run.ts";
import { seeded } from "../../packages/dev/seed.ts";
import { review } from "./review.ts";

const main = join(import.meta.dirname, "main.ts");

it("one process submits an article, and another edits and publishes it", async () => {
  const output = await outputOf([process.execPath, main], { cwd: import.meta.dirname });
  expect(output).toContain('launch waits for an editor: "revolutionary" is a boast; http://example.com/kettle is not');
  expect(output).toContain("launch is published (edits: 1): Our new kettle is out");
  expect(output.match(/checking the (tone|links)/g)).toHaveLength(4);
});

it("refuses an empty edit, and the article can still be withdrawn", async () => {
  const cwd = mkdtempSync(join(tmpdir(), "content-review-"));
  onTestFinished(() => rmSync(cwd, { recursive: true }));
  await outputOf([process.execPath, main, "submit", "a", "Amazing."], { cwd });
  const refused = await run([process.execPath, main, "edit", "a"], { cwd });
  expect(refused).toMatchObject({ ok: false, output: expect.stringContaining("still waiting: the text is empty") });
  expect(await outputOf([process.execPath, main, "withdraw", "a"], { cwd })).toBe(
    "a is withdrawn (edits: 0): Amazing.\n",
  );
});

it("publishes the edited text whatever crashes on the way", async () => {
  const report = await simulate({
    workflow: review.definition(),
    input: { text: "Amazing." },
    events: [{ name: "edited", payload: { text: "Good." } }],
    invariant({ outcome }) {
      if (outcome.status === "completed") {
        expect(outcome.output).toEqual({ earlier: ["Amazing."], text: "Good.", verdict: "published" });
      }
    },
    seed: seeded().seed,
    runs: 10,
  });
  expect(report.outcomes.completed).toBeGreaterThan(10);
});
