import { randomUUID } from "node:crypto";
import {
  checkOptions,
  checkWorkflow,
  type EventDefinition,
  resolveEvent,
  type WorkflowDefinition,
} from "../../core/definition.ts";
import { quote, refusal, show, type WorkflowError } from "../../core/errors.ts";
import { checkOwnId, deliveryInboxId, uniqueInboxId } from "../../core/ids.ts";
import { checkId } from "../../core/limits.ts";
import { inboxText } from "../../core/log/encode.ts";
import type { RunTerms } from "../../core/row/terms.ts";
import { answerBefore } from "../../core/row/waits.ts";
import type { AppendOutcome, EventStore, SqlClient } from "../../core/store/contract.ts";
import { encodeValue } from "../../core/values/codec.ts";
import { unknownRun } from "../reading/load.ts";
import { deliverOrStart, deliverToKey, type Parcel } from "../successors/deliver.ts";
import { SUCCESSOR_MARK, type SuccessorTerms } from "../successors/send.ts";
import { prepareTerms } from "./arguments.ts";
import { accessTo } from "./access.ts";
import { answer } from "./answer.ts";
import { inboxFull, weighed } from "./inbox-limits.ts";
import { alreadyFinished, checkStore } from "./store.ts";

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

export interface DeliverOrStartOptions<Input = unknown> extends DeliverOptions {
  /** Starts a run of this workflow if there is none to take the event, or if that run ends without consuming it. */
  readonly start?: { readonly workflow: WorkflowDefinition<Input>; readonly input?: NoInfer<Input> };
}

export interface Delivery {
  readonly status: "accepted" | "duplicate";
  /** The run that got the event, if it was sent by key or with `start`. */
  readonly runId?: string;
}

/** A run's id, or the key that it holds. */
export type Recipient = string | { readonly key: string };

/** Adds an event to a run's inbox and marks the run due. An event that comes before its wait is kept for it. */
export function deliverEvent<Sent, Input = unknown>(
  store: EventStore,
  run: Recipient,
  event: EventDefinition<unknown, Sent>,
  ...rest: undefined extends Sent
    ? [payload?: NoInfer<Sent>, options?: DeliverOrStartOptions<Input>]
    : [payload: NoInfer<Sent>, options?: DeliverOrStartOptions<Input>]
): Promise<Delivery>;
export function deliverEvent<Input = unknown>(
  store: EventStore,
  run: Recipient,
  name: string,
  payload?: unknown,
  options?: DeliverOrStartOptions<Input>,
): Promise<Delivery>;
export function deliverEvent(
  store: EventStore,
  run: Recipient,
  event: string | EventDefinition,
  payload?: unknown,
  options?: AnyOptions,
): Promise<Delivery> {
  return deliver(store, run, event, payload, options);
}

type AnyOptions = DeliverOptions & {
  readonly start?: { readonly workflow: WorkflowDefinition; readonly input?: unknown };
};

async function termsFor(store: EventStore, { start, wait }: AnyOptions): Promise<RunTerms | undefined> {
  if (start === undefined) return undefined;
  checkOptions(start, ["workflow", "input"], "deliverEvent's start");
  const definition = checkWorkflow(start.workflow);
  if (wait) throw refusal("bad-request", "A run that has yet to start has no open wait. Pass wait or start, not both.");
  const option = (["holdKey", "debounce"] as const).find((name) => definition.options[name]);
  if (!option) return prepareTerms(definition, { store, input: start.input });
  throw refusal(
    "bad-request",
    `The workflow ${quote(definition.name)} has ${option}, so its runs cannot pass a key on. Leave ${option} or start out.`,
  );
}

/** `admit` is called before a run that was found by key, or is to be started, is written to. It throws to refuse. */
export async function deliver(
  store: EventStore,
  run: Recipient,
  event: string | EventDefinition,
  sent: unknown,
  options: AnyOptions = {},
  admit?: Parcel["admit"],
): Promise<Delivery> {
  checkStore(store);
  checkOptions(options, ["id", "by", "wait", "tx", "start"], "deliverEvent");
  const isKey = typeof run === "object" && run !== null;
  const address = (options.start ? checkOwnId : checkId)(isKey ? run.key : run, isKey ? "key" : "run id");
  const { name, schema } = resolveEvent(event);
  const { id, by, wait = false, tx } = options;
  if (id !== undefined) checkId(id, "delivery id");
  if (by !== undefined) checkId(by, "sender (by)");
  if (typeof wait !== "boolean" && typeof wait !== "string") {
    throw refusal("bad-request", `wait is ${show(wait)}. Pass true, or the id of a wait from getRun.`);
  }
  const access = accessTo(store, tx);
  const [payload, terms] = await Promise.all([
    encodeValue(sent, schema, () => `payload of ${quote(name)}`, store.limits),
    termsFor(store, options),
  ]);
  // Every append has an id, so that it can be sent again when its answer is lost.
  const inboxId = id === undefined ? uniqueInboxId(randomUUID()) : deliveryInboxId(id);
  const start: SuccessorTerms | undefined = terms && { terms };
  const bodyFor = (waitId?: string) => inboxText("event-received", name, { payload, id, by, wait: waitId, start });

  const append = async ({ runId, nonce }: { readonly runId: string; readonly nonce?: string }) => {
    if (wait !== false) {
      return answer(access, runId, inboxId, (listing) =>
        listing.waits
          .filter((open) => open.name === name && (wait === true || open.id === wait))
          .map((open) => ({
            entry: () => weighed(store, bodyFor(open.id)),
            until: answerBefore(listing, open),
          })),
      );
    }
    const to = nonce === undefined ? { runId } : { runId, guard: { nonce } };
    if (start) await access.append({ ...to, ...SUCCESSOR_MARK });
    return access.append({
      ...to,
      id: inboxId,
      ...weighed(store, bodyFor()),
      untakenMax: store.limits.unconsumedDeliveries,
    });
  };
  const statusOf = (outcome: AppendOutcome, runId: string): Delivery["status"] => {
    if (outcome === "accepted" || outcome === "duplicate") return id === undefined ? "accepted" : outcome;
    throw outcome === "full" ? inboxFull(store, runId) : notDelivered(outcome, runId, name, wait);
  };
  if (!isKey && !terms) return { status: statusOf(await append({ runId: address }), address) };

  const parcel = { entry: { id: inboxId, body: bodyFor() }, isRepeatable: id !== undefined, terms, append, admit };
  const result = await (terms && !isKey
    ? deliverOrStart(access, address, { ...parcel, terms })
    : deliverToKey(access, address, parcel));
  if (result.outcome !== "no-holder") return { status: statusOf(result.outcome, result.runId), runId: result.runId };
  throw refusal(
    "not-found",
    `No run holds the key ${quote(address)}. Start one first, or pass start to have it started.`,
  );
}

function notDelivered(outcome: AppendOutcome, runId: string, name: string, wait: boolean | string): WorkflowError {
  if (outcome === "missing") return unknownRun(runId);
  if (outcome === "closed") return alreadyFinished(runId, `The event ${quote(name)} was not delivered.`);
  return refusal(
    "conflict",
    `Run ${quote(runId)} has no open wait ${wait === true ? "" : `${show(wait)} `}for ${quote(name)}: ` +
      "it was answered, is past its deadline, or has not begun. getRun shows the open waits.",
  );
}

/** Ends the sleep that is due soonest. */
export async function completeSleep(store: EventStore, runId: string): Promise<void> {
  const access = accessTo(checkStore(store));
  const outcome = await answer(access, checkId(runId, "run id"), uniqueInboxId(randomUUID()), ({ sleeps }) =>
    sleeps
      .toSorted((a, b) => a.until - b.until)
      .map(({ id }) => ({ entry: () => ({ body: inboxText("sleep-completed", "", { sleep: id }) }), until: Infinity })),
  );
  if (outcome === "accepted" || outcome === "duplicate") return;
  if (outcome === "missing") throw unknownRun(runId);
  if (outcome === "closed") throw alreadyFinished(runId, "It has no pending sleep.");
  throw refusal("conflict", `Run ${quote(runId)} has no pending sleep. getRun shows what it is waiting for.`);
}
