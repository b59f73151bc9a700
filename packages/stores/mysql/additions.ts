import { setTimeout as sleep } from "node:timers/promises";
import { textOf } from "../sql/columns.ts";
import type { Additions } from "../sql/reader.ts";
import { errnoOf, isContention } from "./errors.ts";
import { tuple } from "./literals.ts";
import type { Send, Session } from "./session.ts";

// What only adds to the schema, and so leaves the version as the first release knows it. Each statement is safe to run
// again after a crash, and none keeps others from the runs while it reads them.

export const INNODB = "engine = InnoDB row_format = dynamic";

const FEATURES = [
  `create table if not exists dacapo_additions (name varbinary(64) primary key) ${INNODB}`,
  `alter table dacapo_runs add column run_group varbinary(1536), add column priority integer, add column ends_at bigint,
    add column slot_token varbinary(64), add column untaken_bytes bigint, add column tags longblob,
    add column slotless_at bigint, add column lane varbinary(40)`,
  `alter table dacapo_runs add index by_lane (workflow_hash, lane, due_at),
    add index by_slotless (workflow_hash, slotless_at), lock = none`,
  `create table if not exists dacapo_tags (
    tag_hash binary(32),
    created_at bigint,
    run_id varbinary(1536),
    nonce varbinary(64) not null,
    primary key (tag_hash, created_at, run_id)
  ) ${INNODB}`,
  `create table if not exists dacapo_streams (
    stream_hash binary(32),
    run_id varbinary(1536) not null,
    nonce varbinary(64) not null,
    seq bigint,
    part integer,
    events integer not null,
    body mediumblob not null,
    primary key (stream_hash, seq, part)
  ) ${INNODB}`,
  `create table if not exists dacapo_rates (
    name varbinary(128) primary key,
    next_at double not null,
    index by_next (next_at)
  ) ${INNODB}`,
  "insert ignore into dacapo_additions values ('features')",
];

export const ADD_TO_TOTALS = "on duplicate key update runs = runs + values(runs)";

/** In rows of the connection's own, so that no transaction waits for another's count. */
const counted = (row: "new" | "old", runs: number) =>
  `(${row}.workflow_hash, ${row}.status, connection_id(), ${row}.workflow, ${runs})`;

const count = (...rows: string[]) => `insert into dacapo_totals values ${rows.join(", ")} ${ADD_TO_TOTALS}`;

/** Triggers, so that the first release's writes are counted too. */
const TOTALS = [
  `create table if not exists dacapo_totals (
    workflow_hash binary(32),
    status varbinary(16),
    connection bigint,
    workflow varbinary(1536) not null,
    runs bigint not null,
    primary key (workflow_hash, status, connection)
  ) ${INNODB}`,
  `create trigger dacapo_count_new after insert on dacapo_runs for each row ${count(counted("new", 1))}`,
  `create trigger dacapo_count_removed after delete on dacapo_runs for each row ${count(counted("old", -1))}`,
  `create trigger dacapo_count_changed after update on dacapo_runs for each row
    if new.status <> old.status then ${count(counted("old", -1), counted("new", 1))}; end if`,
];

/** One statement sees one moment, so writes may go on. */
const UNCOUNTED = `select workflow_hash, status, max(workflow) as workflow, sum(runs) as runs from (
    select workflow_hash, status, max(workflow) as workflow, count(*) as runs from dacapo_runs group by workflow_hash, status
    union all select workflow_hash, status, workflow, -runs from dacapo_totals
  ) sides group by workflow_hash, status`;

const NO_SUCH_TABLE = 1146;
/** Of a column, an index and a trigger. */
const EXISTS_ALREADY = [1060, 1061, 1359];
/** With a binary log, MySQL asks for SUPER as well as TRIGGER. */
const MAY_NOT = [1142, 1227, 1235, 1419];
const LOCK_TRIES_MAX = 10;

export const isComplete = ({ hasFeatures, hasTotals }: Additions): boolean => hasFeatures && hasTotals;

/** Additions that only a later release knows are no obstacle. */
export async function readAdditions(send: Send): Promise<Additions> {
  const [rows = []] = await send(["select name from dacapo_additions"]).catch((error: unknown) => {
    if (errnoOf(error) === NO_SUCH_TABLE) return [];
    throw error;
  });
  const names = rows.map((row) => textOf(row.name));
  return { hasFeatures: names.includes("features"), hasTotals: names.includes("totals") };
}

/** A dump may have been restored without them. Only a user who may create triggers sees any. */
export async function seesTriggers(send: Send): Promise<boolean> {
  const [rows = []] = await send([
    `select 1 as found from information_schema.triggers
      where event_object_schema = database() and event_object_table = 'dacapo_runs' and trigger_name like 'dacapo_count_%'`,
  ]);
  return rows.length === 3;
}

/** While a statement waits for an open transaction to let go of the table, all others wait behind it. So it gives way. */
async function alter(session: Session, statement: string): Promise<void> {
  for (let tries = 1; ; tries++) {
    try {
      return void (await session.run(statement, [], undefined));
    } catch (error) {
      if (EXISTS_ALREADY.includes(errnoOf(error))) return;
      if (!isContention(error) || tries === LOCK_TRIES_MAX) throw error;
    }
    await sleep(1000);
  }
}

/** For the holder of the migration's lock. Where triggers are not allowed, counts go on reading the runs. */
export async function add(session: Session): Promise<Additions> {
  const { hasFeatures, hasTotals } = await readAdditions(session.send);
  await session.send(["set lock_wait_timeout = 1"]);
  for (const statement of hasFeatures ? [] : FEATURES) await alter(session, statement);
  if (hasTotals && (await seesTriggers(session.send))) return { hasFeatures: true, hasTotals };
  try {
    for (const statement of TOTALS) await alter(session, statement);
  } catch (error) {
    if (MAY_NOT.includes(errnoOf(error))) return { hasFeatures: true, hasTotals };
    throw error;
  }
  const uncounted = (await session.run(UNCOUNTED, [], undefined)) as Record<string, unknown>[];
  const rows = uncounted.map((row) =>
    tuple([textOf(row.workflow_hash), textOf(row.status), 0, textOf(row.workflow), Number(row.runs)]),
  );
  await session.send([
    "begin",
    ...rows.map((row) => count(row)),
    "insert ignore into dacapo_additions values ('totals')",
    "commit",
  ]);
  return { hasFeatures: true, hasTotals: true };
}
