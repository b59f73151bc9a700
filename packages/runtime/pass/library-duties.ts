import type { WorkflowDefinition } from "../../core/definition.ts";
import type { EventOf, FinalEvent } from "../../core/log/events.ts";
import type { RunNote } from "../../core/row/note.ts";
import { startFailureHandler } from "../failures/on-failure.ts";
import { awaitingSchedule, wakeSchedule } from "../schedules/tick.ts";
import { handOver, mayOweSuccessor } from "../successors/hand-over.ts";
import type { Claim } from "./claim.ts";

/** Work that a finished run stays due for. It needs none of the workflow's code. */
export interface FinishDuty {
  /** Pure. There is no `definition` where a run is ended by force. */
  isOwed(final: FinalEvent, note: RunNote, definition: WorkflowDefinition | undefined): boolean;
  /** It is repeated after a crash, so it must be idempotent. */
  perform(claim: Claim, final: FinalEvent): Promise<void>;
}

export const DUTIES: readonly FinishDuty[] = [
  {
    isOwed: (final, _, definition) => final.type === "run-failed" && definition?.options.onFailure !== undefined,
    perform: (claim, final) =>
      claim.ask(() => startFailureHandler(claim.store, claim.row, final as EventOf<"run-failed">)),
  },
  { isOwed: mayOweSuccessor, perform: (claim, final) => claim.ask(() => handOver(claim.store, claim.row, final)) },
  { isOwed: (_, note) => awaitingSchedule(note) !== undefined, perform: wakeSchedule },
];
