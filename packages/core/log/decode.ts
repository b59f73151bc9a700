import { quote, refusal, show, type WorkflowError } from "../errors.ts";
import type { Chunk, InboxEntry } from "../store/contract.ts";
import { refuseSealed } from "../store/envelope.ts";
import { INSTANT_MAX, toIso } from "../time.ts";
import { isRecord } from "../values/json.ts";
import { type CursorEvent, EXTERNAL_SEQ_BASE, type ExternalEvent, WIRE_VERSION, type WorkflowEvent } from "./events.ts";
import { isKnownFeature } from "./features.ts";
import { cursorCheckers, externalCheckers } from "./wire-checks.ts";

export function corruptLog(runId: string, what: string, cause?: unknown): WorkflowError {
  return refusal(
    "corrupt-log",
    `The log of run ${quote(runId)} is corrupt: ${what}. Nothing was changed. ` +
      "Restore the run from a backup, or end it with cancelRun and force.",
    cause,
  );
}

function tooNew(runId: string, what: string): WorkflowError {
  return refusal(
    "unsupported",
    `The log of run ${quote(runId)} has ${what}. Upgrade dacapo to the version that wrote it.`,
  );
}

/**
 * Reads stored text into checked events. An ignorable event of an unknown type keeps its place in the result,
 * although the result's type does not show it: readers must pass over types that they do not know.
 */
class LogDecoder {
  /** The events from position `from` on, which must be dense and reach `lengthMin`. */
  log(runId: string, chunks: readonly Chunk[], from: number, lengthMin: number): CursorEvent[] {
    const events: CursorEvent[] = [];
    for (const chunk of chunks) {
      const parsed = this.#parse(runId, chunk.text, "the commit at seq", chunk.start);
      if (!Array.isArray(parsed) || parsed.length !== chunk.count) {
        throw corruptLog(runId, `the commit at seq ${chunk.start} does not hold its ${chunk.count} events`);
      }
      for (let index = Math.max(0, from - chunk.start); index < parsed.length; index++) {
        events.push(this.event(runId, parsed[index], from + events.length) as CursorEvent);
      }
    }
    if (from + events.length < lengthMin) {
      throw corruptLog(runId, `it is truncated, with ${from + events.length} of its ${lengthMin} events`);
    }
    return events;
  }

  /** The entries from index `from` on, which must be dense and reach `lengthMin`. */
  inbox(runId: string, entries: readonly InboxEntry[], from: number, lengthMin: number): ExternalEvent[] {
    const events = entries.map(({ index, at, body }, offset) => {
      const parsed = this.#parse(runId, body, "inbox entry", index);
      if (!isRecord(parsed) || !(at >= 0 && at <= INSTANT_MAX))
        throw corruptLog(runId, `inbox entry ${index} is no event`);
      const { v, type, ...rest } = parsed;
      const event = { v, seq: EXTERNAL_SEQ_BASE + index, type, at: toIso(at), ...rest };
      return this.event(runId, event, EXTERNAL_SEQ_BASE + from + offset) as ExternalEvent;
    });
    if (from + events.length < lengthMin) {
      throw corruptLog(runId, `its inbox is truncated, with ${from + events.length} of its ${lengthMin} entries`);
    }
    return events;
  }

  /** One parsed event, which must have this `seq`. */
  event(runId: string, event: unknown, seq: number): WorkflowEvent {
    if (!isRecord(event) || event.v === undefined) throw corruptLog(runId, `what stands at seq ${seq} is no event`);
    if (event.v !== WIRE_VERSION) {
      const found = `an event of format version ${show(event.v)}, and this dacapo reads version ${WIRE_VERSION}`;
      if (event.v !== 1) throw tooNew(runId, found);
      throw refusal("unsupported", `The log of run ${quote(runId)} has ${found}. Convert it with "dacapo import".`);
    }
    if (event.seq !== seq) throw corruptLog(runId, `seq ${show(event.seq)} stands where seq ${seq} belongs`);
    if (typeof event.type !== "string") throw corruptLog(runId, `the event at seq ${seq} has no type`);

    const checker = (seq < EXTERNAL_SEQ_BASE ? cursorCheckers : externalCheckers).get(event.type);
    if (!checker) {
      if (cursorCheckers.has(event.type) || externalCheckers.has(event.type)) {
        throw corruptLog(runId, `the ${event.type} event at seq ${seq} is in the wrong sequence`);
      }
      if (event.ignorable === true) return event as unknown as WorkflowEvent;
      throw tooNew(runId, `an event of the unknown type ${quote(event.type)} at seq ${seq}`);
    }
    const malformed = checker(event);
    if (malformed) throw corruptLog(runId, `the ${event.type} event at seq ${seq} is malformed (at ${malformed})`);
    const { codec } = event.data as { codec?: unknown };
    if (codec !== undefined) throw tooNew(runId, `a value in the unknown codec ${show(codec)} at seq ${seq}`);
    if (event.type === "feature-required" && !isKnownFeature(event.name as string)) {
      throw tooNew(runId, `a need for the unknown feature ${show(event.name)} at seq ${seq}`);
    }
    // Only a type that is not known is passed over.
    if ("ignorable" in event && seq < EXTERNAL_SEQ_BASE) delete event.ignorable;
    return event as WorkflowEvent;
  }

  #parse(runId: string, text: string, what: string, number: number): unknown {
    refuseSealed(runId, text);
    try {
      return JSON.parse(text);
    } catch (error) {
      throw corruptLog(runId, `${what} ${number} is not JSON`, error);
    }
  }
}

export const decoder: LogDecoder = new LogDecoder();
