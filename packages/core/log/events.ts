import type { CursorEvent, ExternalEvent } from "./wire-checks.ts";

export type { CursorEvent, ExternalEvent, RecordedError } from "./wire-checks.ts";

export const WIRE_VERSION = 2;

/** An external event's `seq` is this plus its index in the inbox, so one number names any event of a run. */
export const EXTERNAL_SEQ_BASE: number = 2 ** 40;

/** One entry of a run's history. */
export type WorkflowEvent = CursorEvent | ExternalEvent;

export type EventOf<Type extends WorkflowEvent["type"]> = Extract<WorkflowEvent, { readonly type: Type }>;
export type DataOf<Type extends WorkflowEvent["type"]> = EventOf<Type>["data"];

export type Revivals = NonNullable<DataOf<"step-completed">["revive"]>;

export type FinalEvent = EventOf<"run-completed" | "run-failed" | "run-cancelled">;

/** One generation of a run: its cursor events from `run-started` on, and the inbox entries that it can see. */
export interface History {
  readonly runId: string;
  readonly cursor: readonly CursorEvent[];
  readonly inbox: readonly ExternalEvent[];
}

export function isFinal(event: WorkflowEvent | undefined): event is FinalEvent {
  return event?.type === "run-completed" || event?.type === "run-failed" || event?.type === "run-cancelled";
}

export function isExternal(event: WorkflowEvent): event is ExternalEvent {
  return event.seq >= EXTERNAL_SEQ_BASE;
}
