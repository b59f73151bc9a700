import { runLink } from "../route.ts";
import { type Approval, revealInvisible } from "../shared.ts";
import { Problem, Time } from "../ui/elements.tsx";
import { beginDecision } from "./dialog.tsx";
import { Question } from "./question.tsx";

const ASKERS: Readonly<Record<string, string>> = { agent: "The agent", graph: "The node" };

export function ApprovalCard({ approval, showsRun }: { readonly approval: Approval; readonly showsRun?: boolean }) {
  const { runId, workflow, source, asker, until, refused, isEditable } = approval;
  const title = revealInvisible(approval.title);
  return (
    <div class="card approval" role="group" tabIndex={-1} aria-label={title}>
      <header>
        <div>
          <h2>{title}</h2>
          <p class="hint">
            {showsRun && (
              <>
                <a href={runLink(runId)}>{revealInvisible(runId)}</a> · {workflow} ·{" "}
              </>
            )}
            {ASKERS[source] ? `${ASKERS[source]} “${revealInvisible(asker)}” asks` : revealInvisible(asker)}
          </p>
        </div>
        {until && (
          <span class="hint">
            Expires <Time at={until} />
          </span>
        )}
      </header>
      <div class="item">
        <div>
          <Question approval={approval} showsInput />
          <Problem error={refused && `The last decision did not count. ${revealInvisible(refused)}`} />
        </div>
        <div class="actions">
          <button type="button" onClick={() => beginDecision(approval, "reject")}>
            Reject
          </button>
          {isEditable && (
            <button type="button" onClick={() => beginDecision(approval, "edit")}>
              Edit
            </button>
          )}
          <button type="button" class="primary" onClick={() => beginDecision(approval, "approve")}>
            Approve
          </button>
        </div>
      </div>
    </div>
  );
}
