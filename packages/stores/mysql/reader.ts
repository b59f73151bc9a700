import { firstRunRow, toCounts } from "../sql/columns.ts";
import { type ListDialect, listRuns } from "../sql/listing.ts";
import type { Slots } from "../sql/slots.ts";
import type { Reader } from "../sql/store.ts";
import { hashOf, literal } from "./literals.ts";
import type { Send } from "./session.ts";
import { selectRun, selectSequences, toReadResult } from "./statements.ts";

export function mysqlListing(select: (text: string) => ReturnType<ListDialect["select"]>): ListDialect {
  return {
    runs: (index) => `dacapo_runs r force index (${index === "id" ? "primary" : `by_${index}`})`,
    waits: "dacapo_waits w",
    joinRun: "straight_join dacapo_runs r force index (primary) on r.run_id = c.run_id",
    isWorkflow: (workflow) => `r.workflow_hash = ${literal(hashOf(workflow))}`,
    isWait: (name) => `w.name_hash = ${literal(hashOf(name))}`,
    isBefore: (table, createdAt, runId) =>
      `${table}.created_at <= ${createdAt} and (${table}.created_at < ${createdAt} or ${table}.run_id < ${runId})`,
    select: (build) => select(build(literal)),
  };
}

export function mysqlReader(send: Send, scans: Slots): Reader {
  const select = async (text: string) => (await send([text]))[0] ?? [];
  const listing = mysqlListing(select);
  return {
    get: (runId) => select(selectRun(runId)).then(firstRunRow),
    getByKey: (key) =>
      select(`select r.* from dacapo_keys k join dacapo_runs r using (run_id) where k.run_key = ${literal(key)}`).then(
        firstRunRow,
      ),
    read: async (request) => toReadResult(request, await send(selectSequences(request))),
    list: (query) => scans.use(() => listRuns(listing, query)),
    count({ workflow }) {
      const from =
        workflow === undefined
          ? listing.runs("status")
          : `${listing.runs("workflow")} where ${listing.isWorkflow(workflow, literal)}`;
      return scans.use(() => select(`select status, count(*) as runs from ${from} group by status`)).then(toCounts);
    },
  };
}
