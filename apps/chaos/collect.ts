import type { EventStore, RunStatus } from "dacapo";
import { GROUPS, LIMITS } from "./plan.ts";
import { type Event, INBOX_SEQ_BASE, type StoredRun } from "./checker/facts.ts";

type Reader = ReturnType<EventStore["readOnly"]>;
type Row = Awaited<ReturnType<Reader["list"]>>[number];

const UNFINISHED = ["pending", "running", "sleeping", "retrying", "waiting"] as const;

async function* pagesOf(reader: Reader, statuses?: readonly RunStatus[]): AsyncIterable<readonly Row[]> {
  for (let page = await reader.list({ statuses, limit: 200 }); page.length > 0; ) {
    // The runs that dacapo makes for its own ends, such as a schedule's, go on for ever.
    yield page.filter(({ workflow }) => !workflow.startsWith("$dacapo:"));
    const { createdAt, runId } = page.at(-1) as Row;
    page = await reader.list({ statuses, limit: 200, after: { createdAt, runId } });
  }
}

/** A run that is blocked by its own code is tried again now and then, in case a deploy has mended it. */
const isPending = ({ dueAt, token, workflow, status }: Row) =>
  (dueAt !== null || token !== null) && !(workflow === "careless" && status === "blocked");

/** Whether no run has anything left to do. */
export async function isQuiet(reader: Reader): Promise<boolean> {
  for (const statuses of [UNFINISHED, undefined]) {
    for await (const page of pagesOf(reader, statuses))
      if (statuses ? page.length > 0 : page.some(isPending)) return false;
  }
  return true;
}

const withoutBulk = (_: string, value: unknown) => (typeof value === "string" ? value.slice(0, 1000) : value);

/** The stored text of every run, parsed as plain JSON. The engine's decoder has no part in it. */
export async function collectRuns(reader: Reader): Promise<StoredRun[]> {
  const collect = async (row: Row): Promise<StoredRun> => {
    const { runId, workflow, status, createdAt } = row;
    const { log, inbox } = await reader.read({ runId, logFrom: 0, inboxFrom: 0 });
    return {
      runId,
      workflow,
      status,
      createdAt,
      pending: isPending(row),
      log: log.flatMap(({ text }) => JSON.parse(text) as Event[]),
      inbox: inbox.map(({ index, at, body }) => ({
        ...(JSON.parse(body, withoutBulk) as Event),
        bytes: Buffer.byteLength(body),
        seq: INBOX_SEQ_BASE + index,
        at: new Date(at).toISOString(),
      })),
    };
  };
  const runs: StoredRun[] = [];
  for await (const page of pagesOf(reader)) runs.push(...(await Promise.all(page.map(collect))));
  return runs;
}

/** How many slots of the limited workflow can be had. Once all is quiet, that must be all of them. */
export async function countFreeSlots(store: EventStore): Promise<number> {
  let free = 0;
  for (let n = 0; n < LIMITS.total; n++) {
    const run = { runId: `probe-${n}`, workflow: "limited" };
    const log = [{ start: 0, count: 1, text: "[]" }];
    const create = { ...run, nonce: "n", key: null, note: "", log, group: `tenant ${n % GROUPS}` };
    const lease = { token: run.runId, owner: "checker", leaseMs: 600_000 };
    if ((await store.claim({ ...run, ...lease, create, concurrency: LIMITS })).outcome === "claimed") free++;
  }
  return free;
}
