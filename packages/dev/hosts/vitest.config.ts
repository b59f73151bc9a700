import { defineConfig } from "vitest/config";
import { checkout } from "../repository.ts";

// A command of its own, because the hosts are several hundred megabytes to fetch.
export default defineConfig({
  root: checkout,
  test: { include: ["packages/dev/hosts/*.trial.ts"], testTimeout: 600_000, hookTimeout: 900_000 },
});
