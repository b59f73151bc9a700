import { useCell } from "../cell.ts";
import { operator, post, type Refusal } from "../server.ts";
import { type Approval, revealInvisible } from "../shared.ts";
import { FormDialog, parseField } from "../ui/dialog.tsx";
import { announce } from "../ui/toast.tsx";
import { formatJson } from "../ui/value.tsx";
import { type Draft, draft, sentEdits, subjectOf, type Verb } from "./draft.ts";
import { Question } from "./question.tsx";

const WORDS = {
  approve: { title: "Approve", submit: "Approve", done: "Approved" },
  edit: { title: "Edit", submit: "Approve the edit", done: "Approved with your edit" },
  reject: { title: "Reject", submit: "Reject", done: "Rejected" },
};

export function beginDecision(approval: Approval, verb: Verb): void {
  const edit = (approval.refused && sentEdits.get(subjectOf(approval))) || formatJson(approval.input);
  draft.set({ approval, verb, text: verb === "edit" ? edit : "" });
}

async function decide({ approval, verb, text }: Draft, by: string): Promise<void> {
  const input = verb === "edit" ? parseField(text, "input") : undefined;
  const reason = (verb === "reject" && text.trim()) || undefined;
  const decision = { approved: verb !== "reject", by, input, reason };
  const { status } = await post(["approvals", approval.id, "decision"], decision).catch((error: Refusal) => {
    if (error.status !== 0 && error.status < 500) throw error;
    throw new Error(`${error.message} The decision may have been recorded. It is safe to send it again.`);
  });
  if (verb === "edit") sentEdits.set(subjectOf(approval), text);
  announce(
    `${WORDS[verb].done}${status === "duplicate" ? ", by your earlier try" : ""}: ${revealInvisible(approval.title)}`,
  );
}

/**
 * Even a plain approval is confirmed: the inbox is live, so another card may have moved under the pointer. The dialog
 * belongs to no card, so that it can still say why a decision was refused once that card is gone.
 */
export function DecisionDialog() {
  const name = useCell(operator);
  const current = useCell(draft);
  if (!current) return null;
  const { approval, verb, text } = current;
  const typing = {
    value: text,
    onInput: (event: Event) => draft.set({ ...current, text: (event.target as HTMLInputElement).value }),
  };
  return (
    <FormDialog
      key={`${approval.id} ${verb}`}
      title={`${WORDS[verb].title} ${revealInvisible(approval.title)}`}
      submit={WORDS[verb].submit}
      isDangerous={verb === "reject"}
      onSubmit={() => decide(current, name.trim())}
      onClose={() => draft.set(null)}
    >
      <p class="hint">
        Run <code>{revealInvisible(approval.runId)}</code>
      </p>
      <Question approval={approval} showsInput={verb !== "edit"} />
      {verb === "edit" && (
        <label>
          Input, as JSON
          <textarea rows={9} spellcheck={false} autofocus {...typing} />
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
            placeholder={approval.source === "agent" ? "Optional. The model is told." : "Optional"}
            autofocus
            {...typing}
          />
        </label>
      )}
      <label>
        Your name, for the log
        <input
          value={name}
          required
          maxLength={200}
          autofocus={verb === "approve"}
          onInput={(event) => operator.set(event.currentTarget.value)}
        />
      </label>
    </FormDialog>
  );
}
