import type { ClaimDueRequest, ClaimDueResult, Claimed } from "../../core/store/contract.ts";
import type { SqlRow } from "../sql/columns.ts";
import { type Ask, type Started, toClaimed } from "./calls.ts";

interface Answer {
  readonly claimed: readonly Started<SqlRow | unknown[]>[];
  readonly nextDueInMs: number | null;
  readonly isFull?: boolean;
}

export interface ClaimsContext {
  readonly schema: string;
  readonly ask: Ask;
  readonly givenNow: () => number | null;
  readonly hasIndexes: () => boolean;
}

/** The server keeps the turns of a workflow's groups. Those of workflows are kept here, so that they cost no write. */
export function postgresClaimDue(context: ClaimsContext): (request: ClaimDueRequest) => Promise<ClaimDueResult> {
  const { schema, ask, givenNow, hasIndexes } = context;
  const lastTurnOf = new Map<string, number>();
  let turns = 0;

  // At random for one not yet served, or processes that claim once and end would all favour the same.
  const lastTurn = (workflow: string) =>
    lastTurnOf.get(workflow) ?? (lastTurnOf.set(workflow, -Math.random()).get(workflow) as number);

  /** The server gives each workflow's share in one piece. */
  function interleave(claimed: readonly Claimed[]): Claimed[] {
    const rounds = new Map<string, number>();
    const placed = claimed.map((each) => {
      const { workflow, priority = 0 } = each.row;
      const round = rounds.get(`${priority} ${workflow}`) ?? 0;
      rounds.set(`${priority} ${workflow}`, round + 1);
      return { each, priority, round };
    });
    const inTurns = placed.sort((a, b) => b.priority - a.priority || a.round - b.round).map(({ each }) => each);
    for (const { row } of inTurns) lastTurnOf.set(row.workflow, ++turns);
    return inTurns;
  }

  return async ({ inTurns, ...request }) => {
    // Until a large table has its indexes, only a limit is worth the slow way round.
    const takesTurns = inTurns !== undefined && (inTurns.concurrency.size > 0 || hasIndexes());
    const asked = takesTurns && {
      workflows: request.workflows.toSorted((a, b) => lastTurn(a) - lastTurn(b)),
      concurrency: Object.fromEntries(inTurns.concurrency),
    };
    const routine = takesTurns ? "dacapo_claim_in_turns" : "dacapo_claim_due";
    const text = `select ${schema}.${routine}($1::text::jsonb, $2::bigint)::text`;
    const answer = JSON.parse(
      (await ask(text, [JSON.stringify({ ...request, ...asked }), givenNow()])) as string,
    ) as Answer;
    const claimed = answer.claimed.map(toClaimed);
    return {
      claimed: takesTurns ? interleave(claimed) : claimed.sort((a, b) => Number(a.dueSince) - Number(b.dueSince)),
      ...(answer.nextDueInMs !== null && { nextDueInMs: answer.nextDueInMs }),
      ...(answer.isFull && { isFull: true }),
    };
  };
}
