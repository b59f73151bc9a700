import type { TestProjectConfiguration } from "vitest/config";

const timeouts = { testTimeout: 60_000, hookTimeout: 60_000 };

const projects: TestProjectConfiguration[] = [
  { test: { name: "packages", include: ["packages/**/*.test.ts"], ...timeouts } },
  { test: { name: "apps", include: ["apps/**/*.test.ts"], ...timeouts } },
];

export default projects;
