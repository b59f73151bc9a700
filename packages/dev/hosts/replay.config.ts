import { join } from "node:path";
import { defineConfig } from "vitest/config";
import { checkout } from "../repository.ts";

// The golden logs and the replay properties, for another host to run against the package installed in INSTALLED.
const dist = join(process.env.INSTALLED as string, "dist");

export default defineConfig({
  root: checkout,
  resolve: { alias: [{ find: /^(dacapo|(\.\.\/)+dacapo\/index\.ts)$/, replacement: join(dist, "dacapo/index.js") }] },
  test: {
    include: [
      "packages/dev/spec/golden.test.ts",
      "packages/runtime/properties/{results,soundness,warm-and-cold}.test.ts",
    ],
    testTimeout: 500_000,
    maxWorkers: 1,
  },
});
