import { type WorkflowDefinition, workflow } from "../../core/definition.ts";
import { beginIfQuiet } from "../debounce/begin.ts";
import { isDebouncing } from "../debounce/period.ts";
import { endIfRepeat, mayBeRepeat } from "../receipts/once.ts";
import type { RunOutcome } from "../types.ts";
import type { Claim } from "./claim.ts";

/** Resolves to an outcome if it has released the claim, and to `undefined` if the pass is to go on. */
type Gate = (claim: Claim) => Promise<RunOutcome | undefined>;

const handlers = new WeakMap<WorkflowDefinition, Gate>();

/** An internal workflow with no code to replay: `handle` is the whole of each pass. */
export function handledBy(name: string, handle: (claim: Claim) => Promise<RunOutcome>): WorkflowDefinition {
  const definition = { ...workflow("internal", () => Promise.reject(new Error(`${name} has no code.`))), name };
  handlers.set(definition, handle);
  return definition;
}

/** What must be done under a claim before the run's log is replayed. For most runs, nothing. */
export function gateOf(claim: Claim, definition: WorkflowDefinition): Gate | undefined {
  const handler = handlers.get(definition);
  if (handler || claim.row.finishedAt !== null) return handler;
  if (isDebouncing(claim.row)) return beginIfQuiet;
  return mayBeRepeat(claim.note) ? endIfRepeat : undefined;
}
