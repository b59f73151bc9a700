import { RUN_STATUSES } from "../../core/store/contract.ts";
import { isRecord } from "../../core/values/json.ts";
import { FEATURE_FIELDS, type FieldKind, ROW_FIELDS } from "../shared/fields.ts";
import type { Change, RunState } from "./ledger.ts";

const isText = (value: unknown) => typeof value === "string";

const CHECKS: Record<FieldKind, (value: unknown) => boolean> = {
  text: isText,
  status: (value) => RUN_STATUSES.some((status) => status === value),
  whole: Number.isInteger,
  flag: (value) => typeof value === "boolean",
  names: (value) => Array.isArray(value) && value.every(isText),
  tags: (value) => isRecord(value) && Object.values(value).every(isText),
};

/** Text that is JSON is stored as JSON, for people and `jq`, wherever it would be written back the same. */
export function embed(text: string): string {
  try {
    if (JSON.stringify(JSON.parse(text)) === text) return `"json":${text}`;
  } catch {
    // Then it is stored as a string.
  }
  return `"text":${JSON.stringify(text)}`;
}

/** The first release takes a `row` with a field that it does not know for damage, but passes over other members. */
function rowMembers(row: Change["row"]): string {
  const names = FEATURE_FIELDS.filter(({ name }) => name in row).map(({ name }) => name);
  if (names.length === 0) return `"row":${JSON.stringify(row)}`;
  const known = { ...row, ...Object.fromEntries(names.map((name) => [name, undefined])) };
  const more = Object.fromEntries(names.map((name) => [name, row[name]]));
  return `"row":${JSON.stringify(known)},"more":${JSON.stringify(more)}`;
}

/** The members of a JSON object, on one line and without the braces. */
export function changeMembers({ row, log = [], inbox = [] }: Change): string {
  const chunks = log.map(({ start, count, text }) => `{"start":${start},"count":${count},${embed(text)}}`);
  const entries = inbox.map(
    ({ index, at, id, body }) => `{"index":${index},"at":${at},"id":${JSON.stringify(id)},${embed(body)}}`,
  );
  const listed = (name: string, items: string[]) => (items.length === 0 ? "" : `,"${name}":[${items.join(",")}]`);
  return `${rowMembers(row)}${listed("log", chunks)}${listed("inbox", entries)}`;
}

function demand(condition: unknown, otherwise: string): asserts condition {
  if (!condition) throw new Error(otherwise);
}

export function itemsOf(list: unknown = []): (Record<string, unknown> & { text: string })[] {
  demand(Array.isArray(list) && list.every(isRecord), "its log or inbox is not a list of objects");
  return list.map((item) => {
    const text = "json" in item ? JSON.stringify(item.json) : item.text;
    demand(typeof text === "string", "an item of its log or inbox has no content");
    return { ...item, text };
  });
}

/** Reads a change that must follow on from `run`. What it throws is a clause that says what is wrong. */
export function parseChange(record: Record<string, unknown>, run: RunState | undefined): Change {
  const { more = {} } = record;
  demand(isRecord(record.row) && isRecord(more), "it has no row");
  // The first release changes a claim without a word of its slot.
  const slot = "token" in record.row && run?.row.holdsSlot ? { holdsSlot: null } : {};
  const row: Record<string, unknown> = { ...slot, ...more, ...record.row };
  for (const { name, kind } of FEATURE_FIELDS) {
    demand((row[name] ?? null) === null || CHECKS[kind](row[name]), `its row has no valid ${name}`);
  }
  // A field that is not known is a later release's, and is carried along.
  for (const { name, kind, mayBeNull } of ROW_FIELDS) {
    const isValid = name in row ? CHECKS[kind](row[name]) || (mayBeNull && row[name] === null) : run;
    demand(isValid, `its row has no valid ${name}`);
  }
  demand(!run || !("runId" in row), "it starts the run a second time");

  let logLength = run?.row.logLength ?? 0;
  const log = itemsOf(record.log).map(({ start, count, text }) => {
    demand(
      start === logLength && typeof count === "number" && Number.isInteger(count) && count > 0,
      "its log has a gap",
    );
    logLength += count;
    return { start: logLength - count, count, text };
  });
  let inboxLength = run?.row.inboxLength ?? 0;
  const inbox = itemsOf(record.inbox).map(({ index, at, id, text }) => {
    demand(index === inboxLength && typeof at === "number" && typeof id === "string", "its inbox has a gap");
    return { index: inboxLength++, at, id, body: text };
  });
  const after = { ...run?.row, ...row };
  demand(after.logLength === logLength && after.inboxLength === inboxLength, "its row miscounts the log or inbox");
  return { row, log, inbox };
}
