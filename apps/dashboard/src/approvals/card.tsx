import { useState } from "preact/hooks";
import { runLink } from "../route.ts";
import { deliver, deliveryId } from "../server.ts";
import type { Approval, ApprovalItem } from "../shared.ts";
import { Problem, Time } from "../ui/elements.tsx";
import { useAction } from "../ui/dialog.tsx";
import { announce } from "../ui/toast.tsx";
import { Json } from "../ui/value.tsx";
import { type Decision, type Decisions, deliveryOf } from "./decision.ts";
import { DecisionDialog } from "./dialog.tsx";

/** An agent's wait gets a new id after each decision, and its card should stay. A graph's new wait is a new request. */
export const keyOf = ({ runId, source, event, waitId }: Approval): string =>
  JSON.stringify([runId, source === "agent" ? event : waitId]);

const DONE = { approve: "Approved", edit: "Approved with an edit", reject: "Rejected" };

export function ApprovalCard({ approval, showsRun }: { readonly approval: Approval; readonly showsRun?: boolean }) {
  const { runId, workflow, source, asker, message, until, refused, isAnswered } = approval;
  const items = approval.items.length > 0 ? approval.items : [{ id: "", name: "", isAnswered }];
  // A graph takes one answer for all of its actions, so with several the decisions are gathered first.
  const isGathering = source === "graph" && items.length > 1;
  const [gathered, setGathered] = useState<ReadonlyMap<string, Decision>>(new Map());
  const [asking, setAsking] = useState<{ item: ApprovalItem; verb: Decision["verb"] }>();
  const sending = useAction();

  const send = async (decisions: Decisions) => {
    await deliver(runId, { ...deliveryOf(approval, decisions), id: deliveryId() });
    announce(decisions.length === 1 ? "Decision sent." : "Decisions sent.");
  };
  const decide = async (id: string, decision: Decision) =>
    isGathering ? setGathered(new Map(gathered).set(id, decision)) : send([[id, decision]]);
  const ask = (item: ApprovalItem, verb: Decision["verb"]) =>
    isGathering && verb === "approve" ? void decide(item.id, { verb }) : setAsking({ item, verb });

  return (
    <article class="card approval" tabIndex={-1} aria-label={`Approval for ${runId}`}>
      <header>
        <div>
          <h2>
            {message ?? `The agent “${asker}” asks to call ${items.length === 1 ? "a tool" : `${items.length} tools`}`}
          </h2>
          {showsRun && (
            <p class="hint">
              <a href={runLink(runId)}>{runId}</a> · {workflow}
              {source === "graph" && ` · node ${asker}`}
            </p>
          )}
        </div>
        {until && (
          <span class="hint">
            Expires <Time at={until} />
          </span>
        )}
      </header>
      <Problem error={refused} />
      {items.map((item) => (
        <Item key={item.id} item={item} chosen={gathered.get(item.id)} onAsk={(verb) => ask(item, verb)} />
      ))}
      <Problem error={sending.error} />
      {isGathering && !isAnswered && (
        <footer>
          <span class="hint">{`${gathered.size} of ${items.length} decided. They are sent together.`}</span>
          <button
            type="button"
            class="primary"
            disabled={gathered.size < items.length || sending.isBusy}
            onClick={() => sending.run(() => send([...gathered]))}
          >
            Send decisions
          </button>
        </footer>
      )}
      {asking && (
        <DecisionDialog
          {...asking}
          approval={approval}
          onDecide={(decision) => decide(asking.item.id, decision)}
          onClose={() => setAsking(undefined)}
        />
      )}
    </article>
  );
}

interface ItemProps {
  readonly item: ApprovalItem;
  readonly chosen: Decision | undefined;
  readonly onAsk: (verb: Decision["verb"]) => void;
}

function Item({ item, chosen, onAsk }: ItemProps) {
  const input = chosen?.verb === "edit" ? chosen.input : item.input;
  return (
    <div class="item" role="group" aria-label={item.name || "Decision"}>
      <div>
        {item.name && (
          <h3>
            {item.name}
            {chosen && (
              <span class={`status is-${chosen.verb === "reject" ? "failed" : "completed"}`}>{DONE[chosen.verb]}</span>
            )}
          </h3>
        )}
        {item.description && <p class="hint">{item.description}</p>}
        {input !== undefined && <Json value={input} />}
        {!item.isAnswered && <Problem error={item.refused && `The last decision did not count. ${item.refused}`} />}
      </div>
      {item.isAnswered ? (
        <p class="hint">Decided. Waiting for a worker to read it.</p>
      ) : (
        <div class="actions">
          <button type="button" onClick={() => onAsk("reject")}>
            Reject
          </button>
          {item.editable !== undefined && (
            <button type="button" onClick={() => onAsk("edit")}>
              Edit
            </button>
          )}
          <button type="button" class={chosen ? "" : "primary"} onClick={() => onAsk("approve")}>
            Approve
          </button>
        </div>
      )}
    </div>
  );
}
