import type { EventDefinition, WorkflowDefinition } from "../core/definition.ts";
import type { EventStore } from "../core/store/contract.ts";
import type { Authorize } from "./access.ts";

// Apart from the code, so that the public declarations lead to no type of Effect's.

export interface EndpointOptions {
  readonly store: EventStore;
  /** Those that `POST /runs` may start. Runs of any workflow can be read and managed. */
  readonly workflows?: readonly WorkflowDefinition[] | undefined;
  /** Deliveries with these names are checked against their schemas. */
  readonly events?: readonly EventDefinition[] | undefined;
}

export interface ApiHandlerOptions extends EndpointOptions {
  /** Callers send it as `Authorization: Bearer TOKEN`. Give this, `authorize`, or both, in which case both must pass. */
  readonly token?: string | undefined;
  readonly authorize?: Authorize | undefined;
  /** The path that the routes are under, such as `/api`, where the server passes it on. */
  readonly basePath?: string | undefined;
  /** Gets the store's errors and unexpected ones, whose text callers never see. Default: `console.error`. */
  readonly onError?: ((error: unknown) => void) | undefined;
}
