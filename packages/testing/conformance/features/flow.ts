import assert from "node:assert/strict";
import type { ClaimDueRequest, ConcurrencyLimit, FlowReader, NewRun } from "../../../core/store/contract.ts";
import { idsOf, range, restored, type Session } from "../session.ts";

export function flowOf(s: Session): FlowReader {
  assert.ok(s.store.features?.flow);
  return s.store.features.flow;
}

/** Creates `name0`, `name1` and so on in the group `name`, each due for a little less long than the one before. */
export async function queue(s: Session, name: string, count: number, fields: Partial<NewRun> = {}): Promise<void> {
  const run = (n: number) => restored(`${name}${n}`, { dueAt: 1000 + n }, { group: name, ...fields });
  await Promise.all(range(count).map((n) => s.create(`${name}${n}`, run(n))));
}

/** The part of a `claimDue` that asks for turns, with this limit on the workflow `w`. */
export const inTurns = (limit?: ConcurrencyLimit): Pick<ClaimDueRequest, "inTurns"> => ({
  inTurns: { concurrency: new Map(limit ? [["w", limit]] : []) },
});

/** In the order of the turns. */
export async function takeTurns(s: Session, fields: Partial<ClaimDueRequest> = {}): Promise<string[]> {
  return idsOf((await s.claimDue({ ...inTurns(), ...fields })).map(({ row }) => row));
}
