import type { Chunk, Claimed, InboxEntry, NewRun, RunRow, RunStatus, Tags } from "../../core/store/contract.ts";
import { newRow } from "../../core/store/rules.ts";

/** A hash as Redis sends it: names and values in turn. */
export type Fields = readonly string[];

export type ClaimReply = readonly [row: Fields, now: number, dueSince: string | null];

/** Fields of a row as the scripts take them: text, or false for null. */
export function encodeFields(fields: object = {}): Record<string, string | false> {
  const encoded: Record<string, string | false> = {};
  for (const [name, value] of Object.entries(fields)) {
    if (value === undefined) continue;
    encoded[name] = value !== null && (typeof value === "string" ? value : JSON.stringify(value));
  }
  return encoded;
}

const numberOrNull = (text: string | null | undefined) => (text == null ? null : Number(text));

export function decodeRow(fields: Fields): RunRow {
  const hash: Partial<Record<string, string>> = {};
  for (let index = 0; index < fields.length; index += 2) hash[fields[index] as string] = fields[index + 1];
  return {
    runId: hash.runId ?? "",
    workflow: hash.workflow ?? "",
    nonce: hash.nonce ?? "",
    key: hash.key ?? null,
    holdsKey: hash.holdsKey === "true",
    status: hash.status as RunStatus,
    dueAt: numberOrNull(hash.dueAt),
    token: hash.token ?? null,
    owner: hash.owner ?? null,
    strikes: Number(hash.strikes),
    inboxOpen: hash.inboxOpen === "true",
    waits: hash.waits ?? "",
    waitNames: JSON.parse(hash.waitNames ?? "[]") as string[],
    note: hash.note ?? "",
    logStart: Number(hash.logStart),
    logLength: Number(hash.logLength),
    inboxStart: Number(hash.inboxStart),
    inboxLength: Number(hash.inboxLength),
    inboxTaken: Number(hash.inboxTaken),
    createdAt: Number(hash.createdAt),
    updatedAt: Number(hash.updatedAt),
    finishedAt: numberOrNull(hash.finishedAt),
    ...(hash.group !== undefined && { group: hash.group }),
    ...(hash.priority !== undefined && { priority: Number(hash.priority) }),
    ...(hash.endsAt !== undefined && { endsAt: Number(hash.endsAt) }),
    ...(hash.token !== undefined && hash.slotToken === hash.token && { holdsSlot: true }),
    ...(Number(hash.untakenBytes) > 0 && { untakenBytes: Number(hash.untakenBytes) }),
    ...(hash.tags !== undefined && hash.tags !== "{}" && { tags: JSON.parse(hash.tags) as Tags }),
  };
}

export const decodeRowOrNull = (fields: Fields): RunRow | null => (fields.length === 0 ? null : decodeRow(fields));

/** The order of members in a sorted set, which is not JavaScript's order of strings. */
export const byBytes = (a: string, b: string): number => Buffer.compare(Buffer.from(a), Buffer.from(b));

export function decodeClaim([row, now, dueSince]: ClaimReply): Claimed {
  return { row: decodeRow(row), now, dueSince: numberOrNull(dueSince) };
}

export const encodeChunk = ({ start, count, text }: Chunk): string => `${start} ${count} ${text}`;

export function decodeChunk(stored: string): Chunk {
  const [head = "", start, count] = /^(\d+) (\d+) /.exec(stored) ?? [];
  return { start: Number(start), count: Number(count), text: stored.slice(head.length) };
}

/** An id may hold a line break, and as JSON it does not. */
export const encodeEntryId = (id: string): string => JSON.stringify(id);

export function decodeEntry(stored: string, index: number): InboxEntry {
  const [head = "", at, id = '""'] = /^(\d+)\n([^\n]*)\n/.exec(stored) ?? [];
  return { index, at: Number(at), id: JSON.parse(id) as string, body: stored.slice(head.length) };
}

/** The script fills in the times, which come from the server's clock. */
export function encodeNewRun(run: NewRun): { readonly run: object; readonly texts: readonly string[] } {
  const inbox = run.restore?.inbox ?? [];
  return {
    run: {
      row: encodeFields(newRow(run, 0)),
      restored: run.restore !== undefined,
      chunks: run.log.length,
      entryIds: inbox.map(({ id }) => encodeEntryId(id)),
    },
    texts: [...run.log.map(encodeChunk), ...inbox.map(({ at, id, body }) => `${at}\n${encodeEntryId(id)}\n${body}`)],
  };
}
