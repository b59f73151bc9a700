import { RUN_STATUSES, type RunRow } from "../../core/store/contract.ts";
import { isRecord } from "../../core/values/json.ts";
import type { Change, RunState } from "./ledger.ts";

type Check = (value: unknown) => boolean;

const isText: Check = (value) => typeof value === "string";
const isFlag: Check = (value) => typeof value === "boolean";
const isWhole: Check = Number.isInteger;
const orNull =
  (check: Check): Check =>
  (value) =>
    value === null || check(value);

const ROW_CHECKS: Partial<Record<keyof RunRow, Check>> = {
  runId: isText,
  workflow: isText,
  nonce: isText,
  key: orNull(isText),
  holdsKey: isFlag,
  status: (value) => RUN_STATUSES.some((status) => status === value),
  dueAt: orNull(isWhole),
  token: orNull(isText),
  owner: orNull(isText),
  strikes: isWhole,
  inboxOpen: isFlag,
  waits: isText,
  waitNames: (value) => Array.isArray(value) && value.every(isText),
  note: isText,
  logStart: isWhole,
  logLength: isWhole,
  inboxStart: isWhole,
  inboxLength: isWhole,
  inboxTaken: isWhole,
  createdAt: isWhole,
  updatedAt: isWhole,
  finishedAt: orNull(isWhole),
};

/** Text that is JSON is stored as JSON, for people and `jq`, wherever it would be written back the same. */
function embed(text: string): string {
  try {
    if (JSON.stringify(JSON.parse(text)) === text) return `"json":${text}`;
  } catch {
    // Then it is stored as a string.
  }
  return `"text":${JSON.stringify(text)}`;
}

/** The members of a JSON object, on one line and without the braces. */
export function changeMembers({ row, log = [], inbox = [] }: Change): string {
  const chunks = log.map(({ start, count, text }) => `{"start":${start},"count":${count},${embed(text)}}`);
  const entries = inbox.map(
    ({ index, at, id, body }) => `{"index":${index},"at":${at},"id":${JSON.stringify(id)},${embed(body)}}`,
  );
  const listed = (name: string, items: string[]) => (items.length === 0 ? "" : `,"${name}":[${items.join(",")}]`);
  return `"row":${JSON.stringify(row)}${listed("log", chunks)}${listed("inbox", entries)}`;
}

function demand(condition: unknown, otherwise: string): asserts condition {
  if (!condition) throw new Error(otherwise);
}

function itemsOf(list: unknown = []): (Record<string, unknown> & { text: string })[] {
  demand(Array.isArray(list) && list.every(isRecord), "its log or inbox is not a list of objects");
  return list.map((item) => {
    const text = "json" in item ? JSON.stringify(item.json) : item.text;
    demand(typeof text === "string", "an item of its log or inbox has no content");
    return { ...item, text };
  });
}

/** Reads a change that must follow on from `run`. What it throws is a clause that says what is wrong. */
export function parseChange(record: Record<string, unknown>, run: RunState | undefined): Change {
  const { row } = record;
  demand(isRecord(row), "it has no row");
  demand(
    Object.keys(row).every((field) => Object.hasOwn(ROW_CHECKS, field)),
    "its row has an unknown field",
  );
  for (const [field, check] of Object.entries(ROW_CHECKS)) {
    demand(field in row ? check(row[field]) : run, `its row has no valid ${field}`);
  }
  demand(!run || !("runId" in row), "it starts the run a second time");

  let logLength = run?.row.logLength ?? 0;
  const log = itemsOf(record.log).map(({ start, count, text }) => {
    demand(start === logLength && typeof count === "number" && isWhole(count) && count > 0, "its log has a gap");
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
