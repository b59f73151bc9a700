import { randomUUID } from "node:crypto";
import { checkOptions, type EventDefinition, resolveEvent } from "../../core/definition.ts";
import { quote, refusal, show } from "../../core/errors.ts";
import { deliveryInboxId, uniqueInboxId } from "../../core/ids.ts";
import { checkId } from "../../core/limits.ts";
import { inboxText } from "../../core/log/encode.ts";
import { type Listing, listingOf, unanswered } from "../../core/row/waits.ts";
import type { Append, AppendOutcome, EventStore, RowGuard, SqlClient } from "../../core/store/contract.ts";
import { encodeValue } from "../../core/values/codec.ts";
import { pokeHolder } from "../pass/claim.ts";
import { readInbox, unknownRun } from "../reading/load.ts";
import { retryTransient } from "../process/retry-transient.ts";
import { alreadyFinished, checkStore, sqlFor } from "./store.ts";

export interface DeliverOptions {
  /** Makes the delivery idempotent: a repeat is answered `duplicate`, even after the run has finished. */
  readonly id?: string;
  /** Who sent it, for the log. */
  readonly by?: string;
  /** `true` or a wait's id: refuse with 409 unless that wait is open, unanswered and within its deadline. */
  readonly wait?: boolean | string;
  /** The application's open transaction, on the store's database. A rollback leaves no event. */
  readonly tx?: SqlClient;
}

export interface Delivery {
  readonly status: "accepted" | "duplicate";
}

interface Access extends Pick<EventStore, "get" | "read" | "append"> {
  /** Runs `work` after the calls that came before it for this run. */
  inLine<Value>(runId: string, work: () => Promise<Value>): Promise<Value>;
}

const linesByStore = new WeakMap<EventStore, Map<string, Promise<unknown>>>();

async function inLine<Value>(store: EventStore, runId: string, work: () => Promise<Value>): Promise<Value> {
  let lines = linesByStore.get(store);
  if (!lines) linesByStore.set(store, (lines = new Map()));
  const mine = (lines.get(runId) ?? Promise.resolve()).then(work, work);
  lines.set(runId, mine);
  try {
    return await mine;
  } finally {
    if (lines.get(runId) === mine) lines.delete(runId);
  }
}

function accessTo(store: EventStore, tx: SqlClient | undefined): Access {
  if (tx === undefined) {
    return {
      inLine: (runId, work) => inLine(store, runId, work),
      get: (runId) => retryTransient(() => store.get(runId)),
      read: (request) => retryTransient(() => store.read(request)),
      async append(append) {
        const outcome = await retryTransient(() => store.append(append));
        if (outcome === "accepted") pokeHolder(store, append.runId);
        return outcome;
      },
    };
  }
  // An error aborts the application's transaction, so only the application can try again.
  const sql = sqlFor(store, tx);
  return {
    // It may hold a lock that those in the line are waiting for.
    inLine: (_, work) => work(),
    get: (runId) => sql.get(runId, tx),
    read: (request) => sql.read(request, tx),
    append: (append) => sql.append(append, tx),
  };
}

/** Adds an event to a run's inbox and marks the run due. An event that comes before its wait is kept for it. */
export function deliverEvent<Sent>(
  store: EventStore,
  runId: string,
  event: EventDefinition<unknown, Sent>,
  ...rest: undefined extends Sent
    ? [payload?: NoInfer<Sent>, options?: DeliverOptions]
    : [payload: NoInfer<Sent>, options?: DeliverOptions]
): Promise<Delivery>;
export function deliverEvent(
  store: EventStore,
  runId: string,
  name: string,
  payload?: unknown,
  options?: DeliverOptions,
): Promise<Delivery>;
export function deliverEvent(
  store: EventStore,
  runId: string,
  event: string | EventDefinition,
  payload?: unknown,
  options?: DeliverOptions,
): Promise<Delivery> {
  return deliver(store, runId, event, payload, options);
}

export async function deliver(
  store: EventStore,
  runId: string,
  event: string | EventDefinition,
  sent: unknown,
  options: DeliverOptions = {},
): Promise<Delivery> {
  checkStore(store);
  checkId(runId, "run id");
  checkOptions(options, ["id", "by", "wait", "tx"], "deliverEvent");
  const { name, schema } = resolveEvent(event);
  const { id, by, wait = false, tx } = options;
  if (id !== undefined) checkId(id, "delivery id");
  if (by !== undefined) checkId(by, "sender (by)");
  if (typeof wait !== "boolean" && typeof wait !== "string") {
    throw refusal("bad-request", `wait is ${show(wait)}. Pass true, or the id of a wait from getRun.`);
  }
  const access = accessTo(store, tx);
  const payload = await encodeValue(sent, schema, () => `payload of ${quote(name)}`, store.limits);
  // Every append has an id, so that it can be sent again when its answer is lost.
  const inboxId = id === undefined ? uniqueInboxId(randomUUID()) : deliveryInboxId(id);
  const body = (waitId?: string) => inboxText("event-received", name, { payload, id, by, wait: waitId });
  const untakenMax = store.limits.unconsumedDeliveries;

  const outcome =
    wait === false
      ? await access.append({ runId, id: inboxId, body: body(), untakenMax })
      : await answer(access, runId, inboxId, ({ waits, deadline = Infinity }) =>
          waits
            .filter((open) => open.name === name && (wait === true || open.id === wait))
            .map((open) => ({ body: () => body(open.id), until: Math.min(open.until ?? Infinity, deadline) })),
        );
  if (outcome === "accepted" || outcome === "duplicate") return { status: id === undefined ? "accepted" : outcome };
  if (outcome === "missing") throw unknownRun(runId);
  if (outcome === "closed") throw alreadyFinished(runId, `The event ${quote(name)} was not delivered.`);
  if (outcome === "full") {
    throw refusal(
      "too-large",
      `Run ${quote(runId)} holds ${untakenMax} deliveries that it has not consumed, which is the limit. ` +
        "Let it catch up, or raise the store's limits.unconsumedDeliveries.",
    );
  }
  throw refusal(
    "conflict",
    `Run ${quote(runId)} has no open wait ${wait === true ? "" : `${show(wait)} `}for ${quote(name)}: ` +
      "it was answered, is past its deadline, or has not begun. getRun shows the open waits.",
  );
}

/** Ends the sleep that is due soonest. */
export async function completeSleep(store: EventStore, runId: string): Promise<void> {
  const access = accessTo(checkStore(store), undefined);
  const outcome = await answer(access, checkId(runId, "run id"), uniqueInboxId(randomUUID()), ({ sleeps }) =>
    sleeps
      .toSorted((a, b) => a.until - b.until)
      .map(({ id }) => ({ body: () => inboxText("sleep-completed", "", { sleep: id }), until: Infinity })),
  );
  if (outcome === "accepted" || outcome === "duplicate") return;
  if (outcome === "missing") throw unknownRun(runId);
  if (outcome === "closed") throw alreadyFinished(runId, "It has no pending sleep.");
  throw refusal("conflict", `Run ${quote(runId)} has no pending sleep. getRun shows what it is waiting for.`);
}

interface Candidate {
  readonly body: () => string;
  readonly until: number;
}

/** No row passes it, so an append with it only tells whether its id is taken or the inbox closed. */
const IMPOSSIBLE: RowGuard = { nonce: "" };

/** Appends for the first candidate that is still open, on condition that the run has not changed since we looked. */
async function answer(
  access: Access,
  runId: string,
  id: string,
  candidatesIn: (open: Listing) => Candidate[],
): Promise<AppendOutcome> {
  let previous: RowGuard | undefined;
  let repeats = 0;
  const tryOnce = async (): Promise<AppendOutcome> => {
    const row = await access.get(runId);
    if (!row) return "missing";
    const { nonce, waits, inboxLength } = row;
    repeats = previous?.waits === waits && previous.inboxLength === inboxLength ? repeats + 1 : 0;
    const guard = (previous = { nonce, waits, inboxLength });
    const listing = listingOf(row);
    const isStale = waits !== "" && inboxLength > listing.seen;
    const since = isStale ? await readInbox(access, runId, listing.seen, 0, inboxLength) : [];

    for (const { body, until } of candidatesIn(unanswered(listing, since))) {
      const append: Append = { runId, id, body: body(), guard, before: until === Infinity ? undefined : until };
      const outcome = await access.append(append);
      if (outcome !== "late") return outcome;
    }
    return access
      .append({ runId, id, body: "{}", guard: IMPOSSIBLE })
      .then((probe) => (probe === "changed" ? "late" : probe));
  };

  let outcome = await tryOnce();
  if (outcome !== "changed") return outcome;
  // Of senders that try together only one gets through, so those of this process go on one at a time.
  return access.inLine(runId, async () => {
    // A transaction that reads from a snapshot would see the same row for ever.
    while (outcome === "changed" && repeats < 3) outcome = await tryOnce();
    return outcome;
  });
}
