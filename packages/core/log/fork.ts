import { quote, refusal } from "../errors.ts";
import { deriveUuid, inboxIdOf } from "../ids.ts";
import {
  beginsTurn,
  defaultChildId,
  endsOperation,
  idOfEvent,
  isStart,
  type StartEvent,
} from "../machine/operation.ts";
import { type Kept, toScript } from "../machine/script.ts";
import type { InboxEntry } from "../store/contract.ts";
import { after, toIso } from "../time.ts";
import { corruptLog } from "./decode.ts";
import {
  type CursorEvent,
  type DataOf,
  EXTERNAL_SEQ_BASE,
  type EventOf,
  type History,
  WIRE_VERSION,
} from "./events.ts";
import type { Feature } from "./features.ts";

export interface Fork {
  /** The data of its `run-started`. It has the source's input, generation and terms, but no key and no parent. */
  readonly start: DataOf<"run-started">;
  /** The text of each event, from `seq` 0. */
  readonly events: readonly string[];
  readonly inbox: readonly InboxEntry[];
}

/** What the source needed for its start or its senders, and a fork does not. */
const NOT_INHERITED: readonly string[] = [
  "fork",
  "startAt",
  "schedule",
  "debounce",
  "successor",
  "restart",
] satisfies Feature[];

/** A new run's log, with the results that were recorded before this step began. What was under way begins anew. */
export function forkLog(
  history: History,
  from: { readonly step: string; readonly n: number },
  { nonce, now }: { readonly nonce: string; readonly now: number },
): Fork {
  const { events, kept } = toScript(history.cursor);
  const cut = events.findIndex(
    (each) => each.type === "step-started" && each.name === from.step && each.data.n === from.n,
  );
  if (cut < 0) {
    const which = from.n === 0 ? quote(from.step) : `${quote(from.step)} for call ${from.n + 1} (n ${from.n})`;
    throw refusal("conflict", `Run ${quote(history.runId)} has begun no step ${which}. getHistory lists its steps.`);
  }
  // The turn that began the step is left for the fork's code to decide, since that may have been corrected.
  const before = events.slice(1, events.slice(0, cut).findLastIndex(beginsTurn) + 1);
  const ended = new Set(before.filter(endsOperation).map(idOfEvent));
  const source = events[0] as EventOf<"run-started">;
  const { generation, timeoutMs } = source.data;

  const inbox: InboxEntry[] = [];
  const entries = new Map(history.inbox.map((entry) => [entry.seq, entry]));
  const copyEntry = (seq: number) => {
    const entry = entries.get(seq);
    if (!entry) throw corruptLog(history.runId, `it uses the inbox entry ${seq}, which is missing`);
    const body = JSON.stringify({ ...entry, seq: undefined, at: undefined, data: { ...entry.data, start: undefined } });
    const index = inbox.length;
    inbox.push({ index, at: Math.min(Date.parse(entry.at), now), id: inboxIdOf(entry), body });
    return EXTERNAL_SEQ_BASE + index;
  };
  const copies = before.flatMap((event): object[] => {
    if (isStart(event)) {
      const isUnderWay = !ended.has(idOfEvent(event));
      return [{ ...event, data: isUnderWay ? begunAnew(event, nonce, generation, now) : asItEnded(event, kept) }];
    }
    if (!endsOperation(event)) return isStillTrue(event) ? [event] : [];
    const seq = "inbox" in event.data ? event.data.inbox : undefined;
    return [{ ...event, data: { ...event.data, kept: undefined, inbox: seq === undefined ? seq : copyEntry(seq) } }];
  });

  const needed = history.cursor.flatMap((event) => (event.type === "feature-required" ? [event.name] : []));
  const features = ["fork", ...new Set(needed.filter((name) => !NOT_INHERITED.includes(name)))];
  const start = {
    ...source.data,
    ...{ key: undefined, parent: undefined, inbox: undefined, startAt: undefined, debounce: undefined },
    nonce,
    scheduledAt: source.data.scheduledAt ?? source.data.startAt,
    deadline: timeoutMs === undefined ? undefined : toIso(after(now, timeoutMs)),
    forkedFrom: { runId: history.runId, seq: events[cut]?.seq ?? 0, length: 1 + features.length + copies.length },
  };
  const required = features.map((name) => ({
    v: WIRE_VERSION,
    seq: 0,
    type: "feature-required",
    at: source.at,
    name,
    data: {},
  }));
  const all = [{ ...source, data: start }, ...required, ...copies];
  return { start, events: all.map((event, seq) => JSON.stringify({ ...event, seq })), inbox };
}

/** Failed attempts, compensations and retries are the source's own. Only a shared memo can be asked for again. */
const isStillTrue = (event: CursorEvent): boolean =>
  event.type === "patch-marked" || (event.type === "memo-recorded" && event.data.scope.startsWith("key:"));

function begunAnew(start: StartEvent, nonce: string, generation: number, now: number): object {
  const { data } = start;
  if (start.type === "child-started") {
    return {
      ...data,
      runId: defaultChildId(start.name, deriveUuid("child", nonce, generation, "child", start.name, data.n)),
    };
  }
  return "ms" in data && data.ms !== undefined ? { ...data, until: toIso(after(now, data.ms)) } : data;
}

function asItEnded(start: StartEvent, { restarts }: Kept): object {
  const restart = restarts.get(idOfEvent(start));
  return restart ? { ...start.data, runId: restart.runId } : start.data;
}
