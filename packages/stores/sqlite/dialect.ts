import type { SqlRow, SqlValue } from "../sql/columns.ts";
import type { Dialect, Query, Trips } from "../sql/dialect.ts";
import type { Program, Statement } from "./program.ts";

export const DIALECT: Dialect = {
  runs: (index) => `dacapo_runs r indexed by dacapo_runs_${index}`,
  runsToUpdate: "dacapo_runs indexed by dacapo_runs_id",
  waits: "dacapo_waits w",
  tags: "dacapo_tags t",
  joinRun: "cross join dacapo_runs r indexed by dacapo_runs_id on r.run_id = c.run_id",
  isWorkflow: (workflow, bind) => `r.workflow = ${bind(workflow)}`,
  isWait: (name, bind) => `w.name = ${bind(name)}`,
  isTag: (name, value, bind) => `t.name = ${bind(name)} and t.value = ${bind(value)}`,
  isBefore: (table, createdAt, runId) => `(${table}.created_at, ${table}.run_id) < (${createdAt}, ${runId})`,
  column: (name) => `json_extract(more, '$.${name}')`,
  list: (ids, bind) => `(select value from json_each(${bind(JSON.stringify(ids))}))`,
  isInLaneIndex: "and due_at is not null",
  skippingLocked: "",
  lanesAfter: (workflow, after, count) => [
    (bind) => {
      const next = (lane: string) => `(select r.lane from dacapo_runs r indexed by dacapo_runs_lane
        where r.workflow = ${bind(workflow)} and r.lane > ${lane} and r.due_at is not null order by r.lane limit 1)`;
      return `with recursive lanes (lane) as (
          select ${next(bind(after))} union all select ${next("lanes.lane")} from lanes where lane is not null limit ${bind(count)}
        ) select lane from lanes`;
    },
  ],
};

export function statementOf(query: Query): Statement {
  const values: SqlValue[] = [];
  const params: SqlValue[] = [];
  // Not every Node binds numbered placeholders by position, so they become plain ones in the order of the text.
  const text = query((value) => `?${values.push(value) - 1}`).replace(/\?(\d+)/g, (_, index) => {
    params.push(values[Number(index)] ?? null);
    return "?";
  });
  return [text, params];
}

export function* programOf<Result>(trips: Trips<Result>): Program<Result> {
  let step = trips.next();
  while (!step.done) {
    const results: (readonly SqlRow[])[] = [];
    for (const query of step.value) results.push(yield statementOf(query));
    step = trips.next(results);
  }
  return step.value;
}
