import { useCell } from "../cell.ts";
import { operator } from "../server.ts";
import type { Approval, ApprovalItem } from "../shared.ts";
import { FormDialog, parseField } from "../ui/dialog.tsx";
import { formatJson, Json } from "../ui/value.tsx";
import type { Decision } from "./decision.ts";

interface Props {
  readonly approval: Approval;
  readonly item: ApprovalItem;
  readonly verb: Decision["verb"];
  readonly onDecide: (decision: Decision) => Promise<void>;
  readonly onClose: () => void;
}

const SUBMIT = { approve: "Approve", edit: "Approve the edit", reject: "Reject" };
const TITLE = { approve: "Approve", edit: "Edit", reject: "Reject" };

/** Even a plain approval is confirmed: the inbox is live, so another card may have moved under the pointer. */
export function DecisionDialog({ approval, item, verb, onDecide, onClose }: Props) {
  const name = useCell(operator);
  const decide = (field: (name: string) => string) => {
    if (verb === "edit") return onDecide({ verb, input: parseField(field("input"), "input") });
    return onDecide(verb === "reject" ? { verb, reason: field("reason").trim() || undefined } : { verb });
  };
  return (
    <FormDialog
      title={`${TITLE[verb]} ${item.name || "the request"}`}
      submit={SUBMIT[verb]}
      isDangerous={verb === "reject"}
      onSubmit={decide}
      onClose={onClose}
    >
      <p class="hint">
        Run <code>{approval.runId}</code>
      </p>
      {approval.message && <p>{approval.message}</p>}
      {item.description && <p class="hint">{item.description}</p>}
      {verb !== "edit" && item.input !== undefined && <Json value={item.input} />}
      {verb === "edit" && (
        <label>
          Input, as JSON
          <textarea name="input" rows={9} spellcheck={false} defaultValue={formatJson(item.editable)} autofocus />
        </label>
      )}
      {verb === "edit" && approval.source === "graph" && (
        <p class="hint">
          The node gets <code>["edit", input]</code>. An agent's node applies it; any other must do so in its own code.
        </p>
      )}
      {verb === "reject" && (
        <label>
          Reason
          <input
            name="reason"
            placeholder={approval.source === "agent" ? "Optional. The model is told." : "Optional"}
            autofocus
          />
        </label>
      )}
      <label>
        Your name, for the log
        <input
          value={name}
          placeholder="dashboard"
          maxLength={200}
          autofocus={verb === "approve"}
          onInput={(event) => operator.set(event.currentTarget.value)}
        />
      </label>
    </FormDialog>
  );
}
