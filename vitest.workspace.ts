import type { TestProjectConfiguration } from "vitest/config";

const common = { testTimeout: 60_000, hookTimeout: 60_000, setupFiles: ["packages/dev/setup.ts"] };

const projects: TestProjectConfiguration[] = [
  { test: { name: "packages", include: ["packages/**/*.test.ts"], ...common } },
  { test: { name: "apps", include: ["apps/**/*.test.ts"], ...common } },
];

export default projects;
