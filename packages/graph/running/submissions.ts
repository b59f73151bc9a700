import { isRecord } from "../../approvals/wire.ts";
import { ApprovalRequest, type InterruptRequest } from "../authoring/requests.ts";
import { show } from "../errors.ts";
import { TOOL_RESULTS } from "../storing/wire.ts";

// Translators for `submitInputs`. They refuse, before anything is stored, what the node would have to ask again for.

export type ActionAnswer = "approve" | "reject" | readonly ["reject", string] | readonly ["edit", unknown];
export type ToolAnswer = { readonly result: unknown } | { readonly error: string };

function checkEntries(given: unknown, ids: readonly unknown[], isValid: (answer: unknown) => boolean, form: string) {
  if (!isRecord(given) || Object.keys(given).length === 0) throw new Error(`Pass ${form}.`);
  for (const [id, answer] of Object.entries(given)) {
    if (!ids.includes(id)) throw new Error(`${show(id)} is not asked about. Use ${ids.map(show).join(", ")}.`);
    if (!isValid(answer)) throw new Error(`The answer for ${show(id)} is ${show(answer)}. Pass ${form}.`);
  }
  return given;
}

function isActionAnswer(answer: unknown): boolean {
  if (!Array.isArray(answer)) return answer === "approve" || answer === "reject";
  const [verb, detail] = answer as unknown[];
  return (
    answer.length === 2 && (verb === "edit" ? detail !== undefined : verb === "reject" && typeof detail === "string")
  );
}

export function approvalDecisions(decisions: unknown, request: InterruptRequest): unknown {
  if (!(request instanceof ApprovalRequest)) throw new Error("The run does not wait for an approval.");
  const form = '{ [action.id]: "approve", "reject", ["reject", reason] or ["edit", input] }';
  const ids = request.actions.map(({ id }) => id);
  return checkEntries(decisions, ids, isActionAnswer, form);
}

export const isToolAnswer = (answer: unknown): answer is ToolAnswer =>
  isRecord(answer) &&
  Object.keys(answer).length === 1 &&
  (answer.result !== undefined || typeof answer.error === "string");

export function toolResults(results: unknown, request: InterruptRequest): unknown {
  const { eventName, calls } = request.toJSON();
  if (eventName !== TOOL_RESULTS || !Array.isArray(calls)) throw new Error("The run does not wait for tools' results.");
  const ids = (calls as { id: string }[]).map(({ id }) => id);
  return checkEntries(results, ids, isToolAnswer, "{ [call.id]: { result } or { error } }");
}
