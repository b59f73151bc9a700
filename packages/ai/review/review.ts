import { readDecision } from "./decisions.ts";
import type { AgentHost } from "../host.ts";
import { shorten } from "../json.ts";
import type { Arguments, CallRecord, PendingCall } from "../storing/records.ts";
import type { EditCheck } from "../tools/run-tool.ts";

export interface Verdict {
  readonly approved: boolean;
  readonly reason?: string | undefined;
  readonly edited?: Arguments;
}

export interface Review {
  readonly agent: string;
  readonly round: number;
  readonly calls: readonly CallRecord[];
  readonly timeoutMs: number | undefined;
  /** Why the call could not run with this code, if it could not. */
  readonly obstacleTo: (call: CallRecord) => string | undefined;
  readonly check: (call: CallRecord, edit: unknown) => Promise<EditCheck>;
  /** Called once for each call, as soon as it is decided. */
  readonly decided: (call: CallRecord, verdict: Verdict) => void;
}

const TIMED_OUT: Verdict = { approved: false, reason: "Nobody approved the call before the approval timed out." };
const REFUSAL_CHARS_MAX = 1000;
const LAST_INSTANT = Date.UTC(9999, 11, 31);

/** Asks until every call of a round is decided, or the deadline has passed. */
export async function review(
  host: AgentHost,
  { agent, round, calls, timeoutMs, obstacleTo, check, decided }: Review,
): Promise<void> {
  // One instant for all the waits of the round, so that no delivery extends it.
  const until = timeoutMs === undefined ? undefined : Math.min((await host.now(round)) + timeoutMs, LAST_INSTANT);
  const open = new Map(calls.map((call) => [call.toolCallId, call]));
  const refusals = new Map<CallRecord | undefined, string>();
  // A call whose decision was refused is asked anew, at the next wait.
  const askedAt = new Map(calls.map((call, position) => [call, { position, wait: 0 }]));
  let waits = 0;
  const refuse = (call: CallRecord | undefined, why: string) => {
    refusals.set(call, shorten(why, REFUSAL_CHARS_MAX));
    const asked = call && askedAt.get(call);
    if (asked) asked.wait = waits;
  };
  const carriedOf = (call: CallRecord) => {
    const { position = 0, wait = 0 } = askedAt.get(call) ?? {};
    return [position, waits - wait] as const;
  };
  const decide = (call: CallRecord, verdict: Verdict) => {
    open.delete(call.toolCallId);
    decided(call, verdict);
  };
  const pending = (call: CallRecord): PendingCall => {
    const { toolCallId, toolName, input, rawInput, requestReason } = call;
    return { toolCallId, toolName, input, rawInput, requestReason, refused: refusals.get(call) };
  };

  while (open.size > 0) {
    const asked = [...open.values()];
    const carried = waits === 0 ? undefined : asked.map(carriedOf);
    const shown = { agent, round, calls: asked.map(pending), carried, refused: refusals.get(undefined) };
    const meta = { kind: "approval", source: "agent", ...shown } as const;
    const delivery = await host.ask({ meta, calls: asked, until, obstacle: asked.map(obstacleTo).find(Boolean) });
    waits++;
    if (delivery === undefined) return open.forEach((call) => decide(call, TIMED_OUT));
    refusals.delete(undefined);
    const decisions: unknown[] = Array.isArray(delivery) ? delivery : [];
    if (decisions.length === 0) refuse(undefined, `The delivery held no decision. ${host.form}`);

    for (const decision of decisions) {
      const reading = readDecision(decision, open, host.form);
      if ("refused" in reading) refuse(reading.call, reading.refused);
      else if (reading.edit === undefined) decide(reading.call, reading);
      else {
        const edited = await check(reading.call, reading.edit);
        if ("refused" in edited) refuse(reading.call, edited.refused);
        else decide(reading.call, { approved: true, edited });
      }
    }
  }
}
