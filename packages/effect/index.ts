export {
  InvalidRequest,
  Nondeterminism,
  RunConflict,
  type RunError,
  RunNotFound,
  StoreError,
  WaitTimedOut,
} from "./errors.ts";
export { Store, schedulerLayer, storeLayer } from "./layers.ts";
export { stepBody } from "./step.ts";
export * from "./verbs.ts";
