import { availableParallelism } from "node:os";
import { defineConfig } from "vitest/config";
import { skipsReporter } from "./packages/dev/skips-reporter.ts";
import projects from "./vitest.workspace.ts";

export default defineConfig({
  test: {
    // Vitest 5 ignores a workspace file unless it is passed in here.
    projects,
    // Tests spend much of their time waiting for servers, so no core is kept free.
    maxWorkers: Math.min(availableParallelism(), 8),
    reporters: ["default", skipsReporter],
  },
});
