import type { OpenWait, RunRecord } from "../../runtime/types.ts";
import { isApproval } from "../story/explain.ts";
import { fieldsOf, itemsOf, textOf, textsOf } from "../story/unknown-json.ts";
import type { Span } from "../story/span.ts";
import type { Approval, ApprovalItem } from "./views.ts";

/** `buffered` are the deliveries that no worker has read yet. */
export function approvalsOf(run: RunRecord, buffered: readonly Span[]): Approval[] {
  return run.waits.filter(isApproval).map((wait) => {
    const answers = buffered.filter(({ name }) => name === wait.name).map(({ value }) => value);
    const where = { runId: run.runId, workflow: run.workflow, event: wait.name, waitId: wait.id, until: wait.until };
    return { ...where, ...(fieldsOf(wait.meta).source === "agent" ? ofAgent : ofGraph)(wait, answers) };
  });
}

type Request = Pick<Approval, "source" | "asker" | "message" | "refused" | "items" | "isAnswered">;

function ofAgent({ meta }: OpenWait, answers: readonly unknown[]): Request {
  const { agent, calls, refused } = fieldsOf(meta);
  const decided = new Set(answers.flatMap(itemsOf).map((decision) => fieldsOf(decision).toolCallId));
  const items = itemsOf(calls)
    .map(fieldsOf)
    .map(
      (call): ApprovalItem => ({
        id: textOf(call.toolCallId) ?? "",
        name: textOf(call.toolName) ?? "",
        description: textOf(call.requestReason),
        input: call.input,
        editable: call.rawInput ?? call.input,
        refused: textOf(call.refused),
        isAnswered: decided.has(call.toolCallId),
      }),
    );
  const isAnswered = items.every((item) => item.isAnswered);
  return { source: "agent", asker: textOf(agent) ?? "", message: null, refused: textOf(refused), items, isAnswered };
}

function ofGraph({ meta }: OpenWait, answers: readonly unknown[]): Request {
  const { node, request } = fieldsOf(meta);
  const { message, actions } = fieldsOf(request);
  const isAnswered = answers.length > 0;
  const items = itemsOf(actions)
    .map(fieldsOf)
    .map((action): ApprovalItem => {
      const input = Object.keys(fieldsOf(action.inputs)).length > 0 ? action.inputs : undefined;
      return {
        id: textOf(action.id) ?? "",
        name: textOf(action.name) ?? "",
        description: textsOf([action.reason, action.description]).join(" · "),
        input,
        editable: input,
        refused: textOf(action.feedback),
        isAnswered,
      };
    });
  return { source: "graph", asker: textOf(node) ?? "", message: textOf(message) ?? null, items, isAnswered };
}
