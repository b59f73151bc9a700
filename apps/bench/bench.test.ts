import { expect, it } from "vitest";
import { outputOf } from "../../packages/dev/run.ts";
import { describeWith } from "../../packages/dev/servers/index.ts";

describeWith("postgres", "the benchmark", () => {
  it("runs and verifies dacapo's part at a small scale", async () => {
    const names = ["dacapo", "scheduler", "encrypted", "previous", "limit", "dacapo-sqlite", "growth"];
    const output = await outputOf([process.execPath, "main.ts", ...names, "--rounds=1", "--scale=0.005"], {
      cwd: import.meta.dirname,
      timeout: 170_000,
    });
    expect(output).toContain("fsync on");
    expect(output.match(/^\| .* \| [\d.,]+ /gm)).toHaveLength(38);
  }, 180_000);
});
