import type { SqlRow, SqlValue } from "../sql/columns.ts";
import { type ListDialect, listRuns } from "../sql/listing.ts";
import type { Reader } from "../sql/store.ts";
import type { Program } from "./program.ts";
import * as queries from "./queries.ts";

/** Runs a program that only reads. It may be started more than once. */
export type RunRead = <Result>(program: () => Program<Result>) => Promise<Result>;

export function sqliteReader(run: RunRead): Reader {
  const dialect: ListDialect = {
    runs: (index) => `dacapo_runs r indexed by dacapo_runs_${index}`,
    waits: "dacapo_waits w",
    joinRun: "cross join dacapo_runs r indexed by dacapo_runs_id on r.run_id = c.run_id",
    isWorkflow: (workflow, bind) => `r.workflow = ${bind(workflow)}`,
    isWait: (name, bind) => `w.name = ${bind(name)}`,
    isBefore: (table, createdAt, runId) => `(${table}.created_at, ${table}.run_id) < (${createdAt}, ${runId})`,
    select: (build) =>
      run(function* (): Program<readonly SqlRow[]> {
        const values: SqlValue[] = [];
        const params: SqlValue[] = [];
        // Not every Node binds numbered placeholders by position, so they become plain ones in the order of the text.
        const text = build((value) => `?${values.push(value) - 1}`).replace(/\?(\d+)/g, (_, index) => {
          params.push(values[Number(index)] ?? null);
          return "?";
        });
        return yield [text, params];
      }),
  };
  return {
    get: (runId) => run(() => queries.get(runId)),
    getByKey: (key) => run(() => queries.getByKey(key)),
    read: (request) => run(() => queries.read(request)),
    list: (query) => listRuns(dialect, query),
    count: ({ workflow }) => run(() => queries.count(workflow)),
  };
}
