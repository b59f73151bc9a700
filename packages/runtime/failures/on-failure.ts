import type { StoredFailure } from "../../core/failure-handler.ts";
import { deriveUuid } from "../../core/ids.ts";
import { decoder } from "../../core/log/decode.ts";
import type { CursorEvent, EventOf } from "../../core/log/events.ts";
import { noteOf } from "../../core/row/note.ts";
import { runFrom } from "../../core/row/start.ts";
import type { EventStore, RunRow } from "../../core/store/contract.ts";
import { failureHandlerName } from "../../core/workflow-options.ts";
import { nowOf } from "../verbs/store.ts";

/** How far into a generation the mark of a workflow with `onFailure` can stand. */
const OPENING_EVENTS_MAX = 16;

const isMark = (event: CursorEvent) => event.type === "feature-required" && event.name === "onFailure";

/**
 * Starts the run of `NAME:onFailure` for a run that has failed. It is safe to repeat. A caller without the workflow's
 * code passes `ifMarked`, and then the log says whether there is a handler.
 */
export async function startFailureHandler(
  store: EventStore,
  row: RunRow,
  final: EventOf<"run-failed">,
  ifMarked = false,
): Promise<void> {
  const { runId, logStart, group, priority } = row;
  const { log } = await store.read({ runId, logFrom: logStart });
  const opening = decoder.log(runId, log.slice(0, OPENING_EVENTS_MAX), logStart, 0);
  const [start] = opening;
  // The run has been deleted, and whoever did that has been here first.
  if (start?.type !== "run-started" || start.data.nonce !== row.nonce) return;
  if (ifMarked && !opening.some(isMark)) return;

  const failure: StoredFailure = {
    runId,
    input: start.data.input,
    revive: start.data.revive,
    error: final.data.problem,
  };
  // Retrying compensations writes the final event again, but only retrying the run makes another failure.
  const nonce = deriveUuid("onFailure", row.nonce, noteOf(row).retries ?? 0);
  const terms = {
    workflow: failureHandlerName(row.workflow),
    input: { text: JSON.stringify(failure) },
    group,
    priority,
  };
  const handlerId = `${failureHandlerName(row.workflow.slice(0, 100).toWellFormed())}:${nonce}`;
  await store.create(
    runFrom(terms, { runId: handlerId, nonce, now: nowOf(store), traceparent: start.data.traceparent }),
  );
}
