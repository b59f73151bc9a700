import type { Dialect, Query, Trips } from "../sql/dialect.ts";
import { hashOf, literal, tuple } from "./literals.ts";
import type { Send } from "./session.ts";

export const tagHash = (name: string, value: string): string => hashOf(`${name}\0${value}`);

const isWorkflow = (workflow: string) => `r.workflow_hash = ${literal(hashOf(workflow))}`;

export const DIALECT: Dialect = {
  runs: (index) => `dacapo_runs r force index (${index === "id" ? "primary" : `by_${index}`})`,
  // A key and an id together are too long for an index.
  newestOfKey: (where, cap) => `(select distinct created_at from (
      select r.created_at from dacapo_runs r force index (by_key) ${where} order by r.created_at desc limit ${cap}
    ) newest) times straight_join dacapo_runs r force index (by_key) on r.created_at = times.created_at`,
  runsToUpdate: "dacapo_runs force index (primary)",
  waits: "dacapo_waits w",
  tags: "dacapo_tags t",
  joinRun: "straight_join dacapo_runs r force index (primary) on r.run_id = c.run_id",
  isWorkflow,
  isWait: (name) => `w.name_hash = ${literal(hashOf(name))}`,
  isTag: (name, value) => `t.tag_hash = ${literal(tagHash(name, value))}`,
  isTagOfRun: "t.nonce = r.nonce",
  isBefore: (table, createdAt, runId) =>
    `${table}.created_at <= ${createdAt} and (${table}.created_at < ${createdAt} or ${table}.run_id < ${runId})`,
  column: (name) => name,
  list: tuple,
  isInLaneIndex: "",
  skippingLocked: "for update skip locked",
  // Through variables, since MySQL seeks in an index for a constant, and not for a value from another row.
  lanesAfter(workflow, after, count) {
    const names = Array.from({ length: count }, (_, n) => `@dacapo_lane${n}`);
    const from = `dacapo_runs r force index (by_lane) where ${isWorkflow(workflow)}`;
    const steps = names.map(
      (name, n) =>
        `set ${name} = (select lane from ${from} and lane > ${names[n - 1] ?? literal(after)} order by lane limit 1)`,
    );
    return [...steps, names.map((name) => `select ${name} as lane`).join(" union all ")].map((text) => () => text);
  },
};

export const textOfQuery = (query: Query): string => query(literal);

export async function makeTrips<Result>(send: Send, trips: Trips<Result>): Promise<Result> {
  let step = trips.next();
  while (!step.done) step = trips.next(await send(step.value.map(textOfQuery)));
  return step.value;
}
