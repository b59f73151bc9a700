import { fieldsOf, itemsOf } from "../../approvals/wire.ts";
import { internalsOf, type NodeTools } from "../../graph/authoring/node.ts";
import { Action, ApprovalRequest, ToolResultsRequest } from "../../graph/authoring/requests.ts";
import { isToolAnswer } from "../../graph/running/submissions.ts";
import { sha256 } from "../../graph/storing/wire.ts";
import type { Question } from "../host.ts";
import { isRecord, isSameJson, quote } from "../json.ts";
import type { CallRecord, ToolOutput } from "../storing/records.ts";

// An agent's calls as a graph's requests, and the answers to those as an agent's decisions.

export const questionOf = (agent: string): string => `The agent ${quote(agent)} asks for approval.`;

const writtenOf = (call: CallRecord) => ("rawInput" in call ? call.rawInput : call.input);

/** `inputs` are in the form that an edit takes, or the schema's transforms would be applied to the edit twice. */
function actionOf(id: string, call: CallRecord, feedback: string | undefined): Action {
  const written = writtenOf(call);
  const isParsedDifferent = "rawInput" in call;
  return new Action({
    id,
    name: call.toolName,
    description: isParsedDifferent ? `It runs as ${JSON.stringify(call.input)}.` : null,
    inputs: isRecord(written) ? written : { input: written },
    inputSchema: isRecord(written) ? call.inputSchema : undefined,
    parsedInputs: isParsedDifferent ? call.input : undefined,
    reason: call.requestReason,
    feedback,
  });
}

function decisionOf(call: CallRecord, entry: unknown, wasShownAsWritten: boolean): object {
  const { toolCallId } = call;
  const [verb, detail, ...extra] = Array.isArray(entry) ? (entry as unknown[]) : [entry];
  if (extra.length > 0) return { toolCallId };
  if (verb === "approve" && detail === undefined) return { toolCallId, approved: true };
  if (verb !== "edit" || detail === undefined) {
    return verb === "reject" ? { toolCallId, approved: false, reason: detail } : { toolCallId };
  }
  const written = writtenOf(call);
  const input = !isRecord(written) && isRecord(detail) && "input" in detail ? detail.input : detail;
  if (!wasShownAsWritten) return { toolCallId, approved: true, input };
  return isSameJson(input, written)
    ? { toolCallId, approved: true }
    : { toolCallId, approved: true, input, isEdit: true };
}

/** Gives each call an id that no earlier request of the run has had, so that a repeated answer decides nothing new. */
export class NodeRequests {
  readonly #context: NodeTools;
  readonly #ids = new WeakMap<CallRecord, string>();

  constructor(context: NodeTools) {
    this.#context = context;
  }

  async ask({ meta, calls, until }: Question): Promise<unknown> {
    const { shown, byId } = this.#identify(calls, "actions");
    const actions = [...byId].map(([id, call], at) => actionOf(id, call, meta.calls[at]?.refused));
    const question = [questionOf(meta.agent), meta.refused ?? []].flat().join(" ");
    const answer = await this.#context.interrupt(new ApprovalRequest(question, actions, until));
    if (!isRecord(answer)) return answer ?? undefined;
    const asWritten = new Set(shown.filter((action) => "parsedInputs" in action).map(({ id }) => id));
    return Object.entries(answer).map(([id, entry]) => {
      const call = byId.get(id);
      // An unknown id must not pass for the model's id of a call that goes by another here.
      return call ? decisionOf(call, entry, asWritten.has(id)) : { toolCallId: `${id} (no action's id)` };
    });
  }

  /** Results may come together or one at a time. */
  async askForResults(calls: readonly CallRecord[]): Promise<Map<CallRecord, ToolOutput>> {
    const outputs = new Map<CallRecord, ToolOutput>();
    for (let open = calls; open.length > 0; open = open.filter((call) => !outputs.has(call))) {
      const { byId } = this.#identify(open, "calls");
      const asked = [...byId].map(([id, { toolName, input }]) => ({ id, name: toolName, input }));
      const answers = await this.#context.interrupt(new ToolResultsRequest(asked));
      for (const [id, answer] of Object.entries(fieldsOf(answers))) {
        const call = byId.get(id);
        if (!call || !isToolAnswer(answer)) continue;
        if ("error" in answer) outputs.set(call, { type: "error-text", value: answer.error });
        else
          outputs.set(call, {
            type: typeof answer.result === "string" ? "text" : "json",
            value: answer.result as never,
          });
      }
    }
    return outputs;
  }

  /** A request that has been answered keeps the ids that it showed. */
  #identify(calls: readonly CallRecord[], list: "actions" | "calls") {
    const internals = internalsOf(this.#context);
    const shown = itemsOf(internals.answeredRequest()?.[list]).map(fieldsOf);
    const entries = calls.map((call, at) => {
      // A call's id is the model's text, which an action's id may not be able to hold.
      const wanted = /^[ -~]{1,512}$/.test(call.toolCallId) ? call.toolCallId : sha256(call.toolCallId);
      const id = (shown[at]?.id as string | undefined) ?? this.#ids.get(call) ?? internals.unusedId(wanted);
      this.#ids.set(call, id);
      return [id, call] as const;
    });
    return { shown, byId: new Map(entries) };
  }
}
