import { randomUUID } from "node:crypto";
import { checkOptions, type EventDefinition, resolveEvent } from "../../core/definition.ts";
import { quote, refusal } from "../../core/errors.ts";
import { deliveryInboxId, uniqueInboxId } from "../../core/ids.ts";
import { checkId } from "../../core/limits.ts";
import { inboxText } from "../../core/log/encode.ts";
import type { EventStore, RunRow, Tags } from "../../core/store/contract.ts";
import { encodeValue } from "../../core/values/codec.ts";
import { accessTo } from "./access.ts";
import type { Admit } from "./bulk.ts";
import { selectionOf } from "./filters.ts";
import { inboxFull, weighed } from "./inbox-limits.ts";
import { selectRuns } from "./select.ts";
import { checkStore } from "./store.ts";

export interface PublishOptions {
  /** A run gets the event once for each id, so a call that was cut short can be made again. */
  readonly id?: string;
  /** Only runs of this workflow. */
  readonly workflow?: string;
  /** Only runs that have all of these tags. */
  readonly tags?: Tags;
}

export interface Publication {
  /** How many runs this call reached. */
  readonly delivered: number;
}

/** The store's client holds a copy of the event for each append under way. */
const CHARS_AT_ONCE = 2 ** 24;
const RUNS_AT_ONCE = 200;

/** Delivers an event to each run that is waiting for it. */
export function publishEvent<Sent>(
  store: EventStore,
  event: EventDefinition<unknown, Sent>,
  ...rest: undefined extends Sent
    ? [payload?: NoInfer<Sent>, options?: PublishOptions]
    : [payload: NoInfer<Sent>, options?: PublishOptions]
): Promise<Publication>;
export function publishEvent(
  store: EventStore,
  name: string,
  payload?: unknown,
  options?: PublishOptions,
): Promise<Publication>;
export function publishEvent(
  store: EventStore,
  event: string | EventDefinition,
  payload?: unknown,
  options?: PublishOptions,
): Promise<Publication> {
  return publish(store, event, payload, options);
}

export async function publish(
  store: EventStore,
  event: string | EventDefinition,
  sent: unknown,
  options: PublishOptions = {},
  { by, admit }: { readonly by?: string | undefined; readonly admit?: Admit | undefined } = {},
): Promise<Publication> {
  checkStore(store);
  checkOptions(options, ["id", "workflow", "tags"], "publishEvent");
  const { name, schema } = resolveEvent(event);
  const { id, workflow, tags } = options;
  const inboxId = id === undefined ? uniqueInboxId(randomUUID()) : deliveryInboxId(checkId(id, "event's id"));
  const selection = selectionOf(store, { waitingFor: name, workflow, tags });
  const payload = await encodeValue(sent, schema, () => `payload of ${quote(name)}`, store.limits);
  const entry = weighed(store, inboxText("event-received", name, { payload, id, by }));
  const access = accessTo(store);
  const untakenMax = store.limits.unconsumedDeliveries;

  let delivered = 0;
  const full: string[] = [];
  const send = async ({ runId, nonce }: RunRow) => {
    if (admit && !(await admit(runId))) return;
    const outcome = await access.append({ runId, id: inboxId, ...entry, untakenMax, guard: { nonce } });
    // With no id of the caller's, a duplicate is our own append, whose answer was lost.
    if (outcome === "accepted" || (outcome === "duplicate" && id === undefined)) delivered++;
    if (outcome === "full") full.push(runId);
  };
  const atOnce = Math.min(Math.ceil(CHARS_AT_ONCE / entry.body.length), RUNS_AT_ONCE);
  for await (const rows of selectRuns(store, selection)) {
    for (let from = 0; from < rows.length; from += atOnce) await Promise.all(rows.slice(from, from + atOnce).map(send));
  }
  if (full[0] === undefined) return { delivered };
  const tally = `The event ${quote(name)} reached ${delivered} of ${delivered + full.length} waiting runs.`;
  throw refusal("too-large", `${tally} ${inboxFull(store, full[0]).message}`);
}
