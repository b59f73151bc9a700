import { moveFocus, useKeys } from "../keys.ts";
import { approvalsLink } from "../route.ts";
import { type Query, useLoaded, view } from "../server.ts";
import type { ApprovalsView } from "../shared.ts";
import { Empty, Pager, Problem } from "../ui/elements.tsx";
import { ApprovalCard } from "./card.tsx";

export function ApprovalsPage({ query: { after } }: { readonly query: Query }) {
  const { data, error } = useLoaded(after ?? "", (signal) => view<ApprovalsView>("approvals", { after }, signal), 2000);
  useKeys({ j: () => moveFocus(".approval", 1), k: () => moveFocus(".approval", -1) });
  return (
    <>
      <h1>Approvals</h1>
      <Problem error={error ?? data?.notice} />
      {data?.approvals.map((approval) => (
        <ApprovalCard key={approval.id} approval={approval} showsRun />
      ))}
      {data?.approvals.length === 0 && data.notice === null && (
        <div class="card">
          <Empty title={after ? "Nothing older waits for approval" : "Nothing waits for approval"}>
            What workflows, agents and graphs ask to have approved appears here.
          </Empty>
        </div>
      )}
      <Pager first={after && approvalsLink()} next={data?.next ? approvalsLink({ after: data.next }) : undefined} />
    </>
  );
}
