import type { EventStore } from "dacapo";
import { type Event, INBOX_SEQ_BASE, type StoredRun } from "./checker/facts.ts";

type Reader = ReturnType<EventStore["readOnly"]>;
type Row = Awaited<ReturnType<Reader["list"]>>[number];

async function* pagesOf(reader: Reader): AsyncIterable<readonly Row[]> {
  for (let page = await reader.list({ limit: 200 }); page.length > 0; ) {
    yield page;
    const { createdAt, runId } = page.at(-1) as Row;
    page = await reader.list({ limit: 200, after: { createdAt, runId } });
  }
}

const isPending = ({ dueAt, token }: Row) => dueAt !== null || token !== null;

/** Whether no run has anything left to do. */
export async function isQuiet(reader: Reader): Promise<boolean> {
  const { completed, failed, cancelled, blocked, ...unfinished } = await reader.count({});
  if (Object.values(unfinished).some((count) => count > 0)) return false;
  for await (const page of pagesOf(reader)) if (page.some(isPending)) return false;
  return true;
}

/** The stored text of every run, parsed as plain JSON. The engine's decoder has no part in it. */
export async function collectRuns(reader: Reader): Promise<StoredRun[]> {
  const collect = async (row: Row): Promise<StoredRun> => {
    const { runId, status } = row;
    const { log, inbox } = await reader.read({ runId, logFrom: 0, inboxFrom: 0 });
    return {
      runId,
      status,
      pending: isPending(row),
      log: log.flatMap(({ text }) => JSON.parse(text) as Event[]),
      inbox: inbox.map(({ index, at, body }) => ({
        ...(JSON.parse(body) as Event),
        seq: INBOX_SEQ_BASE + index,
        at: new Date(at).toISOString(),
      })),
    };
  };
  const runs: StoredRun[] = [];
  for await (const page of pagesOf(reader)) runs.push(...(await Promise.all(page.map(collect))));
  return runs;
}
