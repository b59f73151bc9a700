import type { RateRequest, Reservation } from "../../core/store/contract.ts";
import { reserveRate } from "../../core/store/rules.ts";
import { textOf } from "../sql/columns.ts";
import { tuple } from "./literals.ts";
import { inTransaction } from "./locks.ts";
import type { Session } from "./session.ts";
import { NOW } from "./statements.ts";

const upsert = (counters: readonly [name: string, next: number][], value: string) =>
  `insert into dacapo_rates values ${counters.map(tuple).join(",")} on duplicate key update next_at = ${value}`;

export function reserveAll(
  session: Session,
  requests: readonly RateRequest[],
  givenNow: () => number | null,
): Promise<Reservation[]> {
  // In order, so that two batches cannot each hold what the other wants.
  const names = [...new Set(requests.map(({ name }) => name))].sort();
  return inTransaction(session, async () => {
    const [, , rows = [], [clock] = []] = await session.send([
      "begin",
      upsert(
        names.map((name) => [name, 0]),
        "next_at",
      ),
      `select name, next_at from dacapo_rates where name in ${tuple(names)}`,
      NOW,
    ]);
    const now = givenNow() ?? Number(clock?.now);
    const counters = new Map(rows.map((row) => [textOf(row.name), Number(row.next_at)]));
    const answers = requests.map((request) => {
      const { answer, next } = reserveRate(counters.get(request.name), request, now);
      if (answer.isReserved) counters.set(request.name, next);
      return answer;
    });
    await session.send([upsert([...counters], "values(next_at)"), "commit"]);
    return answers;
  });
}
