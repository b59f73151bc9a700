import type { WorkflowDefinition } from "../core/definition.ts";
import type { EventStore } from "../core/store/contract.ts";
import type { Histories } from "./subjects.ts";

export type CheckDeployOptions = {
  /** The code that is about to be deployed. */
  readonly workflows: readonly WorkflowDefinition[];
  /** Checks the runs of these workflows alone, for a store that several services share. */
  readonly only?: readonly string[];
  /** Replays finished runs too: failed ones may be retried, and all of them cover paths that no waiting run is on. */
  readonly finished?: boolean;
  /** Patch ids to report on, besides those that a replay meets and those written in a workflow's own function. */
  readonly patches?: readonly string[];
  /** Called after each run. `total` is the store's count when the check began. */
  readonly onProgress?: (progress: { checked: number; problems: number; total: number | undefined }) => void;
} & (
  | { readonly store: EventStore; readonly histories?: undefined }
  | { readonly histories: Histories; readonly store?: undefined }
);
