import type {
  AppendOutcome,
  Chunk,
  Claimed,
  InboxEntry,
  NewRun,
  ReadResult,
  RunRow,
} from "../../core/store/contract.ts";
import { claimedRow, newRow } from "../../core/store/rules.ts";
import { columnsOf, runRowOf, type SqlRow, toRunRow } from "../sql/columns.ts";
import { LOCKED } from "../sql/locked.ts";
import { type Answer, type Kind, runToCreate, type Write } from "../../core/store/writes.ts";
import type { CommitAnswer } from "../shared/backend.ts";

// What the routines are given, and what their answers mean.

export interface Routine {
  readonly name: string;
  encode(write: Write): unknown;
  decode(answer: never, writes: readonly Write[]): (Answer | typeof LOCKED)[];
}

type Verdict = "committed" | "repeated" | "inbox-grew" | "fenced" | "locked";

const commit: Routine = {
  name: "dacapo_commit",
  encode: (write) => write.request,
  decode([now, ordinals, verdicts, inboxLengths]: [number, number[], Verdict[], number[]]) {
    const answers: (CommitAnswer | typeof LOCKED)[] = ordinals.map(() => LOCKED);
    ordinals.forEach((ordinal, n) => {
      answers[ordinal - 1] = toCommitAnswer(verdicts[n] as Verdict, inboxLengths[n] as number, now);
    });
    return answers;
  },
};

function toCommitAnswer(verdict: Verdict, inboxLength: number, now: number): CommitAnswer | typeof LOCKED {
  if (verdict === "locked") return LOCKED;
  if (verdict === "fenced") return { outcome: verdict };
  if (verdict === "repeated") return { outcome: "committed", inboxLength, now, repeated: true };
  return { outcome: verdict, inboxLength, now };
}

export interface Started<Row = SqlRow> {
  readonly row: Row;
  readonly created?: boolean;
  readonly claimed?: boolean;
  readonly isFull?: boolean;
  readonly dueSince?: number | null;
  readonly whole?:
    | [log: [number, number, string | null][], inbox: [number, number, string, string | null][] | null]
    | null;
}

/** Undefined if a text was too long, or if the statement's snapshot is older than the row that it locked. */
function toWhole({ whole }: Started<unknown>, row: RunRow): ReadResult | undefined {
  if (!whole) return undefined;
  const [log, inbox]: [Chunk[], InboxEntry[]] = [[], []];
  let logLength = 0;
  for (const [start, count, text] of whole[0]) {
    if (text === null) return undefined;
    log.push({ start, count, text });
    logLength += count;
  }
  for (const [index, at, id, body] of whole[1] ?? []) if (body !== null) inbox.push({ index, at, id, body });
  if (logLength !== row.logLength || inbox.length !== row.inboxLength) return undefined;
  return { log: log.sort((a, b) => a.start - b.start), inbox: inbox.sort((a, b) => a.index - b.index) };
}

export function toClaimed(started: Started<SqlRow | unknown[]>): Claimed {
  const row = Array.isArray(started.row) ? runRowOf(started.row) : toRunRow(started.row);
  const [now, dueSince, whole] = [row.updatedAt, started.dueSince ?? null, toWhole(started, row)];
  return whole ? { row, now, dueSince, whole } : { row, now, dueSince };
}

/** The server sets the times, unless the run is restored, which it tells by `inbox`. */
function inFull(run: NewRun): object {
  return { row: columnsOf(newRow(run, 0)), log: run.log, inbox: run.restore?.inbox };
}

/** Most runs differ in few columns, and are inserted together. So is one that only starts later. */
export function isFresh({ log, restore }: NewRun): boolean {
  if (log.length !== 1) return false;
  if (!restore) return true;
  return (
    restore.dueAt !== null &&
    restore.inbox.length === 0 &&
    Object.keys(restore.state).every((field) => field === "status")
  );
}

function creation(run: NewRun): object {
  if (!isFresh(run)) return inFull(run);
  const { runId, log, restore, ...fields } = run;
  const [{ count, text }] = log as [Chunk];
  return {
    fresh: {
      ...fields,
      count,
      text,
      status: restore?.state.status,
      createdAt: restore?.createdAt,
      dueAt: restore?.dueAt,
    },
  };
}

export function toFresh(write: Write, now: number): Answer {
  const row = newRow(runToCreate(write) as NewRun, now);
  if (write.kind !== "claim") return { created: true, row };
  return { outcome: "claimed", created: true, row: claimedRow(row, write.request, now), now, dueSince: row.dueAt };
}

const start: Routine = {
  name: "dacapo_start",
  encode(write) {
    if (write.kind !== "claim") return { runId: write.request.runId, ...creation(write.request as NewRun) };
    const { runId, create, ...lease } = write.request;
    return { runId, lease, ...(create && (lease.concurrency || create.restore ? inFull(create) : creation(create))) };
  },
  decode: (answers: (Started | number | "locked" | "missing")[], writes) =>
    answers.map((answer, n) => {
      if (answer === "locked") return LOCKED;
      if (typeof answer === "number") return toFresh(writes[n] as Write, answer);
      if (answer === "missing") return { outcome: answer };
      const created = answer.created === true;
      if (answer.claimed) return { outcome: "claimed", created, ...toClaimed(answer) };
      const row = toRunRow(answer.row);
      if (writes[n]?.kind === "create") return { created, row };
      return { outcome: "refused", row, ...(answer.isFull && { isFull: true }) };
    }),
};

const amend: Routine = {
  name: "dacapo_amend",
  encode: ({ kind, request }) => ({ ...request, kind }),
  decode: (answers: (AppendOutcome | "locked")[], writes) =>
    answers.map((answer, n) => {
      if (answer === "locked") return LOCKED;
      return writes[n]?.kind === "append" ? answer : answer === "accepted";
    }),
};

export const ROUTINE_OF: Readonly<Record<Kind, Routine>> = {
  commit,
  create: start,
  claim: start,
  append: amend,
  renew: amend,
  remove: amend,
};

/** Sends a statement that selects one text value, and gives that value. */
export type Ask = (text: string, params: unknown[]) => Promise<unknown>;

const callOf = (schema: string, { name }: Routine, calls: string) =>
  `${schema}.${name}(${calls}::text::jsonb, $2::bigint, $3::integer)`;

const encoded = (routine: Routine, writes: readonly Write[]) => JSON.stringify(writes.map(routine.encode));

/** `writes` are for one routine, or are appends and the claims behind them. The template `writer` explains `lockMs`. */
export async function sendWrites(
  ask: Ask,
  schema: string,
  writes: readonly Write[],
  now: number | null,
  lockMs: number | null,
): Promise<(Answer | typeof LOCKED)[]> {
  const routine = ROUTINE_OF[(writes[0] as Write).kind];
  if (writes.every(({ kind }) => ROUTINE_OF[kind] === routine)) {
    const text = `select ${callOf(schema, routine, "$1")}::text as answer`;
    return routine.decode(
      JSON.parse((await ask(text, [encoded(routine, writes), now, lockMs])) as string) as never,
      writes,
    );
  }
  const [appends, claims] = [amend, start].map((of) => writes.filter(({ kind }) => ROUTINE_OF[kind] === of)) as [
    Write[],
    Write[],
  ];
  // The offset has the appends made first.
  const text = `select '[' || appended || ',' || ${callOf(schema, start, "$4")} || ']'
    from (select ${callOf(schema, amend, "$1")}::text as appended offset 0) first`;
  const answer = await ask(text, [encoded(amend, appends), now, lockMs, encoded(start, claims)]);
  const [appended, claimed] = JSON.parse(answer as string) as [never, never];
  const answers = { append: amend.decode(appended, appends).values(), claim: start.decode(claimed, claims).values() };
  return writes.map(({ kind }) => answers[kind as keyof typeof answers].next().value as Answer);
}

export type ReadRow = readonly [n: number, seq: number, figure: number, id: string | null, body: string];

export function toReadResults(requests: number, rows: readonly ReadRow[]): ReadResult[] {
  const results = Array.from({ length: requests }, () => ({ log: [] as Chunk[], inbox: [] as InboxEntry[] }));
  for (const [n, seq, figure, id, body] of rows) {
    if (id === null) results[n - 1]?.log.push({ start: seq, count: figure, text: body });
    else results[n - 1]?.inbox.push({ index: seq, at: figure, id, body });
  }
  return results;
}
