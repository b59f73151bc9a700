import type { WorkflowDefinition } from "../core/definition.ts";
import { corruptLog, decoder } from "../core/log/decode.ts";
import { type CursorEvent, EXTERNAL_SEQ_BASE, type ExternalEvent, type History } from "../core/log/events.ts";
import { isRecord } from "../core/values/json.ts";
import { fromVersion1, isVersion1 } from "./version-1.ts";

const seqOf = (event: unknown): number => (isRecord(event) && typeof event.seq === "number" ? event.seq : 0);

/** Checks events that came from outside a store. They may begin at a later generation, as `getHistory`'s do. */
export function decodeGiven(
  runId: string,
  given: readonly unknown[],
  workflows?: ReadonlyMap<string, WorkflowDefinition>,
): History {
  const events = isVersion1(given)
    ? fromVersion1(runId, given, workflows)
    : given.toSorted((a, b) => seqOf(a) - seqOf(b));
  const cursor: CursorEvent[] = [];
  const inbox: ExternalEvent[] = [];
  for (const event of events) {
    const seq = seqOf(event);
    if (seq < EXTERNAL_SEQ_BASE)
      cursor.push(decoder.event(runId, event, seqOf(events[0]) + cursor.length) as CursorEvent);
    else if (seq === inbox.at(-1)?.seq) throw corruptLog(runId, `it has two events at seq ${seq}`);
    else inbox.push(decoder.event(runId, event, seq) as ExternalEvent);
  }
  if (cursor[0]?.type !== "run-started") throw corruptLog(runId, "it does not begin with run-started");
  return { runId, cursor, inbox };
}

/** The last generation, with the inbox entries that it can see. */
export function currentGeneration({ runId, cursor, inbox }: History): History {
  const at = cursor.findLastIndex(({ type }) => type === "run-started");
  const start = cursor[at];
  if (start?.type !== "run-started" || !start.data.inbox) return { runId, cursor, inbox };
  const { from, carried } = start.data.inbox;
  const isSeen = (index: number) => index >= from || carried.some(([first, end]) => index >= first && index < end);
  return { runId, cursor: cursor.slice(at), inbox: inbox.filter(({ seq }) => isSeen(seq - EXTERNAL_SEQ_BASE)) };
}
