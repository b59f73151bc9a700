import { refusal, show } from "../core/errors.ts";
import type { History, WorkflowEvent } from "../core/log/events.ts";
import { isInternal } from "../core/row/internal.ts";
import { RUN_STATUSES, type ReadRequest, type ReadResult, type RunRow } from "../core/store/contract.ts";
import type { StoreReader } from "../core/store/contract.ts";
import { isRecord } from "../core/values/json.ts";
import { loadHistory } from "../runtime/reading/load.ts";
import { retryTransient } from "../runtime/process/retry-transient.ts";
import { currentGeneration, decodeGiven } from "../transfer/given-history.ts";
import { runsAtPath } from "../transfer/history-file.ts";
import { scanRuns, UNFINISHED } from "../transfer/scan.ts";
import type { Affected } from "./causes.ts";

/** What `getHistory` returns; or that with its run's id, as a line of `dacapo export` has it. */
export type GivenHistory = readonly WorkflowEvent[] | { readonly runId: string; readonly events: readonly unknown[] };

/** A string is the path of what `dacapo export` wrote, or of a folder of such files. */
export type Histories = string | Iterable<GivenHistory | readonly unknown[]> | AsyncIterable<GivenHistory>;

/** A run to check. */
export interface Subject extends Affected {
  readonly isFinished: boolean;
  /** The same history each time, in a fresh copy, since code may change the values that it is given. */
  readonly load: () => Promise<History>;
}

export interface Subjects {
  readonly subjects: AsyncIterable<Subject>;
  readonly total: number | undefined;
}

interface Scope {
  readonly only?: readonly string[] | undefined;
  readonly finished?: boolean | undefined;
}

const current = ({ logStart, inboxStart }: RunRow) => ({ logFrom: logStart, inboxFrom: inboxStart });
const keyOf = ({ logFrom, inboxFrom, inboxTo }: Omit<ReadRequest, "runId">) => `${logFrom}:${inboxFrom}:${inboxTo}`;

export async function subjectsOfStore(reader: StoreReader, { only, finished }: Scope): Promise<Subjects> {
  const workflows = only ? [...new Set(only)] : [undefined];
  const statuses = finished ? RUN_STATUSES : UNFINISHED;
  let total = 0;
  for (const workflow of workflows) {
    const counts = await retryTransient(() => reader.count({ workflow }));
    for (const status of statuses) total += counts[status] ?? 0;
  }

  async function* subjects(): AsyncGenerator<Subject> {
    for (const workflow of workflows) {
      for await (const { row, stored } of scanRuns(reader, { workflow, statuses }, current)) {
        if (isInternal(row.workflow)) continue;
        const reads = new Map<string, ReadResult>().set(keyOf(current(row)), stored);
        const read = async (request: ReadRequest) => {
          const result = reads.get(keyOf(request)) ?? (await retryTransient(() => reader.read(request)));
          reads.set(keyOf(request), result);
          return result;
        };
        yield {
          runId: row.runId,
          workflow: row.workflow,
          isBlocked: row.status === "blocked",
          isFinished: row.finishedAt !== null,
          logLength: row.logLength - row.logStart,
          load: () => loadHistory({ read }, row),
        };
      }
    }
  }
  return { subjects: subjects(), total };
}

export function subjectsOfHistories(histories: Histories, { only, finished }: Scope): Subjects {
  const source = typeof histories === "string" ? runsAtPath(histories) : histories;
  if (!(Symbol.iterator in Object(source) || Symbol.asyncIterator in Object(source))) {
    throw refusal(
      "bad-request",
      `histories is ${show(histories)}. Pass an array of histories, or the path of an export.`,
    );
  }

  async function* subjects(): AsyncGenerator<Subject> {
    let number = 0;
    for await (const given of source) {
      const named: unknown = Array.isArray(given) ? { runId: `history-${number + 1}`, events: given } : given;
      number++;
      if (!isRecord(named) || typeof named.runId !== "string" || !Array.isArray(named.events)) {
        throw refusal("bad-request", `History ${number} is not an array of events, nor { runId, events }.`);
      }
      const { runId, row } = named;
      const events = named.events as unknown[];
      const workflow = workflowOf(events);
      if (workflow === undefined) {
        throw refusal("bad-request", `The history of run ${show(runId)} has no run-started event. Export it again.`);
      }
      // An export holds whatever the store had. A history without a row was picked to be replayed.
      const isFinished = isRecord(row) ? typeof row.finishedAt === "number" : hasEnded(events);
      if ((isRecord(row) && isFinished && !finished) || (only && !only.includes(workflow))) continue;
      if (isInternal(workflow)) continue;
      const text = JSON.stringify(events);
      yield {
        runId,
        workflow,
        isBlocked: isRecord(row) && row.status === "blocked",
        isFinished,
        logLength: events.length,
        load: async () => currentGeneration(decodeGiven(runId, JSON.parse(text) as unknown[])),
      };
    }
  }
  return { subjects: subjects(), total: Array.isArray(histories) ? histories.length : undefined };
}

function workflowOf(events: readonly unknown[]): string | undefined {
  const start = events.find((event) => isRecord(event) && event.type === "run-started");
  const workflow = isRecord(start) && isRecord(start.data) ? start.data.workflow : undefined;
  return typeof workflow === "string" ? workflow : undefined;
}

function hasEnded(events: readonly unknown[]): boolean {
  const countOf = (...types: string[]) =>
    events.filter((event) => isRecord(event) && types.includes(event.type as string)).length;
  return countOf("run-completed", "run-failed", "run-cancelled") > countOf("retry-requested");
}
