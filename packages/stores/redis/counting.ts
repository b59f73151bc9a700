import type { Backlog, CountQuery, RunCount, RunStatus } from "../../core/store/contract.ts";
import { isCountOfTotals, totalsFor } from "../../core/store/rules.ts";
import { scan } from "./listing.ts";
import { BACKLOG, NOTE_WORKFLOW, TOTALS } from "./lua/reading.ts";
import type { Session } from "./session.ts";

type Total = [workflow: string, status: RunStatus, count: number];

function added(sums: Map<string, RunCount>, totals: readonly Total[]): Map<string, RunCount> {
  for (const [workflow, status, count] of totals) {
    const key = `${status} ${workflow}`;
    sums.set(key, { workflow, status, count: count + (sums.get(key)?.count ?? 0) });
  }
  return sums;
}

/** Counts runs by workflow and status, from the sizes of the listings where it can. */
export class Counter {
  readonly #session: Session;
  /** Workflows whose runs the first release created, and so did not note. A read-only view cannot note them either. */
  readonly #discovered = new Set<string>();

  constructor(session: Session) {
    this.#session = session;
  }

  async count(query: CountQuery): Promise<RunCount[]> {
    if (isCountOfTotals(query)) return totalsFor(await this.#totals(), query);
    const sums = new Map<string, RunCount>();
    for await (const rows of scan(this.#session, query, () => this.#totals()))
      added(
        sums,
        rows.map(({ workflow, status }) => [workflow, status, 1]),
      );
    return [...sums.values()];
  }

  async backlog(named: readonly string[] | undefined): Promise<Backlog[]> {
    const workflows = [...new Set(named ?? (await this.#totals()).map(({ workflow }) => workflow))];
    const found = await this.#session.runEverywhere<[number, number, number][]>(BACKLOG, { workflows });
    return workflows.flatMap((workflow, index) => {
      const parts = found.map((each) => each[index] as [number, number, number]).filter(([due]) => due > 0);
      const due = parts.reduce((sum, [count]) => sum + count, 0);
      return due === 0 ? [] : [{ workflow, due, dueSince: Math.min(...parts.map(([, since]) => since)) }];
    });
  }

  async countDue(workflows: readonly string[]): Promise<number> {
    const found = await this.#session.runEverywhere<[number, number, number][]>(BACKLOG, { workflows });
    return found.flat().reduce((sum, [due, , lapsed]) => sum + due + lapsed, 0);
  }

  async #totals(): Promise<RunCount[]> {
    for (;;) {
      const replies = await this.#session.runEverywhere<[Total[], RunStatus[]]>(TOTALS, {
        more: [...this.#discovered],
      });
      const totals = [
        ...added(
          new Map(),
          replies.flatMap(([some]) => some),
        ).values(),
      ];
      const unexplained = [...new Set(replies.flatMap(([, statuses]) => statuses))];
      if (unexplained.length === 0 || !(await this.#discover(unexplained, totals))) return totals;
    }
  }

  /** Looks through runs of these statuses, newest first, until it meets workflows that are not counted yet. */
  async #discover(statuses: readonly RunStatus[], totals: readonly RunCount[]): Promise<boolean> {
    const known = new Set([...this.#discovered, ...totals.map(({ workflow }) => workflow)]);
    for await (const rows of scan(this.#session, { statuses })) {
      const found = new Set(rows.map(({ workflow }) => workflow).filter((workflow) => !known.has(workflow)));
      for (const workflow of found) {
        this.#discovered.add(workflow);
        // Noting it only spares the next process this search.
        if (!this.#session.isReadOnly) await this.#session.run(workflow, NOTE_WORKFLOW, { workflow }).catch(() => {});
      }
      if (found.size > 0) return true;
    }
    return false;
  }
}
