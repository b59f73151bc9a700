import { quote, refusal, WorkflowError } from "../../core/errors.ts";
import { firstRunRow, type SqlRow } from "../sql/columns.ts";
import type { Pool } from "../sql/pool.ts";
import { FROZEN_MS } from "../sql/server-options.ts";
import { type OpenTransaction, withoutLeadingComments } from "../sql/transactions.ts";
import { WorkingSet } from "../sql/working-set.ts";
import type { CommitAnswer } from "../sql/writes.ts";
import { explain, mayPass } from "./errors.ts";
import type { Session } from "./session.ts";
import { NOW, save, selectRun } from "./statements.ts";
import type { TxContext } from "./through-tx.ts";

const COMMITS_BY_ITSELF =
  /^(?:(?:create(?:\s+or\s+replace)?|drop)\b(?!\s+(?:or\s+replace\s+)?temporary\b)|(?:alter|rename|truncate|lock|unlock|grant|revoke|analyze|optimize|repair|check|flush|reset|xa)\b|set\s+(?:session\s+|@@(?:session\.)?)?autocommit\b)/i;

/** Runs on each connection for users' statements. With autocommit off, no statement is ever kept without a COMMIT. */
export const USER_SET_UP: readonly string[] = ["set autocommit = 0", "set @dacapo_wait_timeout = @@wait_timeout"];

export async function mysqlTransaction(pool: Pool<Session>, context: TxContext): Promise<OpenTransaction> {
  const { where, givenNow } = context;
  const [session, release] = await pool.acquire();
  const send = (statements: string[]) =>
    session.send(statements).catch((error: unknown) => Promise.reject(explain(error, where)));
  let isFirst = true;
  let committed = false;
  // A deadlock rolls everything back, and MySQL then carries on in a new transaction as if nothing had happened.
  let lost: WorkflowError | undefined;

  return {
    async query(text, params) {
      if (lost) throw lost;
      if (!isFirst && COMMITS_BY_ITSELF.test(withoutLeadingComments(text))) {
        const remedy = "Run it in a step of its own.";
        throw refusal(
          "bad-request",
          `At ${quote(text)} MySQL would commit the writes before it, unrecorded. ${remedy}`,
        );
      }
      isFirst = false;
      try {
        const result = await session.run(text, params, undefined);
        if (Array.isArray(result)) return { rows: result as SqlRow[], rowCount: result.length };
        return { rows: [], rowCount: (result as { affectedRows: number }).affectedRows };
      } catch (error) {
        if (error instanceof WorkflowError || mayPass(error)) lost = explain(error, where);
        throw lost ?? error;
      }
    },
    async apply(request) {
      if (lost) throw lost;
      const bounded = `set wait_timeout = ${FROZEN_MS / 1000}`;
      const [, rows = [], [clock] = []] = await send([bounded, `${selectRun(request.runId)} for update`, NOW]);
      const set = new WorkingSet(givenNow() ?? Number(clock?.now));
      const row = firstRunRow(rows);
      if (row) set.load(row);
      const answer = set.apply({ kind: "commit", request }) as CommitAnswer;
      await send(save(set.changes.values()));
      return answer;
    },
    async commit() {
      await send(["commit"]);
      committed = true;
    },
    async end() {
      // A statement may still be running, and the next would queue behind it.
      if (session.isBusy) session.close();
      const reset = "set wait_timeout = @dacapo_wait_timeout, autocommit = 0";
      await session.send(committed ? [reset] : ["rollback", reset]).catch(() => session.close());
      release();
    },
  };
}
