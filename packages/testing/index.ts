export { type MakeStore, storeConformance, type TestRunner } from "./conformance/index.ts";
export {
  type SimulatedEvent,
  type SimulatedRun,
  type SimulateOptions,
  type SimulationReport,
  simulate,
} from "./simulate.ts";
export { SimulationError } from "./simulation-error.ts";
export { createTestRuntime, type StepMock, type TestRuntime, type TestRuntimeOptions } from "./test-runtime.ts";
