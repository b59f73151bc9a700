import { expect, it } from "vitest";
import { outputOf } from "../../packages/dev/run.ts";

it("survives SIGKILL, takes a webhook and repeats only the step that was cut short", async () => {
  const output = await outputOf([process.execPath, "main.ts"], { cwd: import.meta.dirname, env: { FORCE_COLOR: "0" } });
  const story = ["step-completed +charge", "SIGKILL", "worker 2 starts", "event-received +delivered", "run-completed"];
  expect(output).toMatch(new RegExp(story.join(".*"), "s"));
  expect(output.match(/^ {2}\w+ +\d {2}[\w ,]+\d/gm)).toEqual([
    "  reserve  1  worker 1",
    "  charge   1  worker 1",
    "  ship     2  worker 1, then worker 2",
    "  receipt  1  worker 2",
  ]);
  expect(output).toContain("No finished step ran twice.");
});
