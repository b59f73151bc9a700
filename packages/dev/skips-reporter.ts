import type { Reporter, TestModule } from "vitest/node";

/** Names every skipped test, and fails the run for one under CI. */
export const skipsReporter: Reporter = {
  onTestRunEnd(modules: readonly TestModule[]) {
    // A filter on test names marks the others as skipped, as was asked for.
    if (modules.some((module) => module.project.config.testNamePattern)) return;
    const skipped = modules.flatMap((module) =>
      [...module.children.allTests("skipped")].map((test) => `${module.relativeModuleId} > ${test.fullName}`),
    );
    for (const name of skipped) console.error(`Skipped: ${name}`);
    if (skipped.length === 0 || !process.env.CI) return;
    console.error("Under CI a skipped test is a failure.");
    process.exitCode = 1;
  },
};
