import { setTimeout as pause } from "node:timers/promises";
import { isDeepStrictEqual } from "node:util";
import { checkOptions } from "../core/definition.ts";
import { isProblem, quote, refusal, show, type WorkflowError } from "../core/errors.ts";
import { deliveryInboxId } from "../core/ids.ts";
import { checkId } from "../core/limits.ts";
import { inboxText } from "../core/log/encode.ts";
import { type CursorEvent, type History, isExternal } from "../core/log/events.ts";
import type { AppendOutcome, EventStore, RowGuard, RunRow } from "../core/store/contract.ts";
import { toIso } from "../core/time.ts";
import { encodeJson } from "../core/values/json.ts";
import { retryTransient } from "../runtime/process/retry-transient.ts";
import { loadHistory, readInbox } from "../runtime/reading/load.ts";
import { accessTo } from "../runtime/verbs/access.ts";
import type { Delivery } from "../runtime/verbs/deliver.ts";
import { getHistory } from "../runtime/verbs/inspect.ts";
import { checkStore } from "../runtime/verbs/store.ts";
import { type Asking, lastAsking, openDuringEditCheck, recordedCall } from "./history.ts";
import { parseApprovalId } from "./ids.ts";
import { checkAgainstJsonSchema } from "./json-schema.ts";
import { type Delivered, isDelivery, type OpenQuestion, openQuestions } from "./open.ts";
import { type Decision, decisionIn } from "./questions.ts";
import { findReceipt, keepReceipt } from "./receipts.ts";
import { fieldsOf } from "./wire.ts";

// A decision is one append. Its inbox id comes from the question's, so the store takes at most one for each question,
// and its guard holds only while the question is still as it was read.

function checkDecision(store: EventStore, decision: Decision): Decision {
  checkOptions(decision, ["approved", "by", "input", "reason"], "a decision");
  const { approved, by, input, reason } = decision;
  if (typeof approved !== "boolean") throw refusal("bad-request", `approved is ${show(approved)}. Pass true or false.`);
  if (checkId(by, "name of who decides (by)").trim() === "") {
    throw refusal("bad-request", "The name of who decides (by) is blank. Pass their name or id.");
  }
  if (reason != null && typeof reason !== "string") {
    throw refusal("bad-request", `The reason is ${show(reason)}. Pass text.`);
  }
  const isEdit = approved && input !== undefined;
  const edit: unknown = isEdit ? JSON.parse(encodeJson(input, () => "edited input", store.limits)) : undefined;
  return { approved, by, input: edit, reason: reason ?? undefined };
}

const conflict = (detail: string): WorkflowError => refusal("conflict", `${detail} Nothing was changed.`);

function decidedBy({ at, data }: { readonly at: string; readonly data: Pick<Delivered["data"], "by"> }): WorkflowError {
  const who = data.by === undefined ? "someone who gave no name" : quote(data.by);
  return conflict(`The approval was already decided by ${who}, at ${at}.`);
}

/** One reading of a run, and what follows from it for one decision. */
class Attempt {
  readonly #store: EventStore;
  readonly #row: RunRow;
  readonly #id: string;
  readonly #decision: Decision;
  #history: Promise<History> | undefined;

  constructor(store: EventStore, row: RunRow, id: string, decision: Decision) {
    this.#store = store;
    this.#row = row;
    this.#id = id;
    this.#decision = decision;
  }

  /** `changed` means that the run moved meanwhile, and `unlisted` that a worker has its wait off the row for now. */
  async run(): Promise<Delivery["status"] | "changed" | "unlisted" | "gone"> {
    const { nonce, waits, logLength, inboxLength, token } = this.#row;
    let open = (await openQuestions(this.#store, this.#row)).find(({ id }) => id === this.#id);
    let outcome = open && (await this.#write(open, { nonce, waits, inboxLength }));
    if (!open) {
      const asking = await this.#asking();
      if (asking && asking.seq >= logLength) return "changed";
      open = asking && openDuringEditCheck(this.#row, await this.#loadHistory(), asking);
      outcome = open && (await this.#write(open, { nonce, logLength, inboxLength }));
    }
    if (outcome === "accepted") return outcome;
    if (outcome === "changed" || outcome === "missing") return "changed";
    if (await this.#isRepeat()) return "duplicate";

    const asking = await this.#asking();
    const rival = asking?.deliveries.find(({ data }) => asking.question.isSettledBy(data.payload));
    if (rival) throw decidedBy(rival);
    const until = outcome === "late" ? open?.closesAt : asking?.question.wait.until;
    if (until !== undefined && (outcome === "late" || asking?.end?.type === "event-timed-out")) {
      throw conflict(`The approval expired at ${toIso(until)}.`);
    }
    if (asking && !asking.end && !outcome && token !== null) return "unlisted";
    return "gone";
  }

  #loadHistory(): Promise<History> {
    return (this.#history ??= retryTransient(() => loadHistory(this.#store, this.#row)));
  }

  async #asking(): Promise<Asking | undefined> {
    return lastAsking(this.#row, await this.#loadHistory(), this.#id);
  }

  async #write(question: OpenQuestion, guard: RowGuard): Promise<AppendOutcome> {
    const { runId, deliveryId } = parseApprovalId(this.#id);
    const isEdit = this.#decision.input !== undefined && !isDeepStrictEqual(this.#decision.input, question.shown.input);
    if (isEdit) await this.#checkEdit(question);
    const decision = isEdit ? this.#decision : { ...this.#decision, input: undefined };
    const payload = { text: encodeJson(question.payloadOf(decision), () => "decision", this.#store.limits) };
    const data = { payload, id: deliveryId, by: decision.by, wait: question.answerAt };
    const body = inboxText("event-received", question.wait.name, data);
    const append = { runId, id: deliveryInboxId(deliveryId), body, guard, before: question.closesAt };
    const outcome = await accessTo(this.#store).append(append);
    if (outcome !== "accepted") return outcome;
    const asShown = { ...decision, input: decision.approved ? question.shown.input : undefined };
    await keepReceipt(this.#store, this.#id, isEdit ? [decision] : [decision, asShown]);
    return outcome;
  }

  async #checkEdit({ schema = {}, shown }: OpenQuestion): Promise<void> {
    const asking = shown.source === "agent" ? await this.#asking() : undefined;
    const call = asking && recordedCall(await this.#loadHistory(), asking);
    if (!shown.isEditable || call?.approvalId !== undefined) {
      throw refusal("validation", `${quote(shown.title)} takes no edit. Approve it as it is, or deny it.`);
    }
    const verdict = await checkAgainstJsonSchema(call ? fieldsOf(call.inputSchema) : schema, this.#decision.input);
    if (!("problem" in verdict)) return;
    throw refusal("validation", `The edit of ${quote(shown.title)} fails its schema: ${verdict.problem}. Correct it.`);
  }

  /** Whether this very decision was recorded before. Throws if another was. */
  async #isRepeat(): Promise<boolean> {
    const { runId, deliveryId } = parseApprovalId(this.#id);
    const inbox = await retryTransient(() => readInbox(this.#store, runId, 0, 0));
    const first = inbox.filter(isDelivery).find(({ data }) => data.id === deliveryId);
    if (!first) return false;
    const { approved, by, input, reason } = this.#decision;
    const recorded = decisionIn(first.data.payload);
    // A graph's action keeps no reason for an approval.
    const isSameReason = recorded.reason === reason || (approved && recorded.reason === undefined);
    if (first.data.by !== by || recorded.approved !== approved || !isSameReason) throw decidedBy(first);
    if (isDeepStrictEqual(recorded.input, input)) return true;
    if (recorded.input !== undefined) throw decidedBy(first);
    const events = await getHistory(this.#store, runId, { generations: "all" });
    const history = { runId, cursor: events.filter((event): event is CursorEvent => !isExternal(event)), inbox };
    if (isDeepStrictEqual(lastAsking(this.#row, history, this.#id)?.question.shown.input, input)) return true;
    throw decidedBy(first);
  }
}

const UNLISTED_PAUSE_MS = 25;
const UNLISTED_PAUSES_MAX = 40;

/**
 * Records one person's decision, for a worker to act on. Of several decisions on one approval exactly one is
 * accepted, and none after its deadline. The same decision by the same person is a `duplicate`.
 */
export async function decideApproval(store: EventStore, id: string, given: Decision): Promise<Delivery> {
  checkStore(store);
  const { runId } = parseApprovalId(id);
  const decision = checkDecision(store, given);
  const getRow = () => retryTransient(() => store.get(runId));
  for (let pauses = 0; pauses < UNLISTED_PAUSES_MAX; ) {
    const row = await getRow();
    if (!row) break;
    const status = await new Attempt(store, row, id, decision).run().catch(async (error: unknown) => {
      // A run that is deleted between two reads looks damaged.
      if (isProblem(error, "conflict") || (await getRow())?.nonce === row.nonce) throw error;
      return "changed" as const;
    });
    if (status === "accepted" || status === "duplicate") return { status };
    if (status === "gone") break;
    if (status === "changed") continue;
    pauses++;
    await pause(UNLISTED_PAUSE_MS);
  }
  const receipt = await findReceipt(store, id, decision);
  if (receipt?.isSame) return { status: "duplicate" };
  if (receipt) throw decidedBy({ at: receipt.at, data: receipt });
  throw conflict(`The approval is no longer asked by run ${quote(runId)}. listApprovals shows what is open now.`);
}
