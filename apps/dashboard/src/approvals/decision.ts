import type { Approval } from "../shared.ts";

export type Decision =
  | { readonly verb: "approve" }
  | { readonly verb: "edit"; readonly input: unknown }
  | { readonly verb: "reject"; readonly reason: string | undefined };

export type Decisions = readonly (readonly [id: string, decision: Decision])[];

function plainly(decision: Decision) {
  if (decision.verb === "reject") return { approved: false, reason: decision.reason };
  return decision.verb === "edit" ? { approved: true, input: decision.input } : { approved: true };
}

function asAction(decision: Decision) {
  if (decision.verb === "edit") return ["edit", decision.input];
  return decision.verb === "reject" && decision.reason ? ["reject", decision.reason] : decision.verb;
}

/**
 * An agent takes decisions one at a time, by the call's id, so they are not tied to a wait. A graph takes one answer,
 * and all of its requests share an event name, so the answer is tied to the wait that the operator saw.
 */
export function deliveryOf({ source, event: name, waitId: wait, items }: Approval, decisions: Decisions) {
  if (source === "agent") {
    return { name, payload: decisions.map(([toolCallId, decision]) => ({ toolCallId, ...plainly(decision) })) };
  }
  const [only] = decisions;
  if (items.length === 0 && only) return { name, wait, payload: plainly(only[1]) };
  return { name, wait, payload: Object.fromEntries(decisions.map(([id, decision]) => [id, asAction(decision)])) };
}
