import { setTimeout as pause } from "node:timers/promises";
import type { WorkflowDefinition } from "../../core/definition.ts";
import { quote, refusal } from "../../core/errors.ts";
import { cancelInboxId, deriveUuid, internalId, uniqueInboxId } from "../../core/ids.ts";
import { chunkText, inboxText } from "../../core/log/encode.ts";
import { noteText, readableNoteOf, statusBeforeClaim } from "../../core/row/note.ts";
import { heldUntil, openingEvents } from "../../core/row/start.ts";
import { askOption, readInput } from "../../core/row/terms.ts";
import type { NewRun, RunRow } from "../../core/store/contract.ts";
import { parseDuration, toIso } from "../../core/time.ts";
import type { DebounceOptions } from "../../core/context.ts";
import { retryTransient } from "../process/retry-transient.ts";
import { recall } from "../receipts/receipts.ts";
import { type Access, probe } from "../verbs/access.ts";
import { prepareTerms, type StartArguments, startOf } from "../verbs/arguments.ts";
import { withClaim } from "../verbs/brief-claim.ts";
import { nowOf, type Started, startedAs } from "../verbs/store.ts";
import { beginIfQuiet } from "./begin.ts";
import { type Debounce, endOf, foldedReceipt, isDebouncing } from "./period.ts";

/** One start of a debounced workflow: a run that holds the key of its `by`, or an entry for the run that does. */
export interface Fold {
  readonly run: NewRun & { readonly key: string };
  readonly body: string;
  readonly debounce: Debounce;
}

/** How long we wait for a worker that holds a run whose time has come, before we take it for dead. */
const PAUSES_MAX = 40;
const PAUSE_MS = 25;

export async function prepareFold(definition: WorkflowDefinition, given: StartArguments): Promise<Fold> {
  const { by, period, max } = definition.options.debounce as DebounceOptions;
  const of = `workflow ${quote(definition.name)}`;
  for (const option of ["key", "startAt"] as const) {
    if (given[option] === undefined) continue;
    throw refusal("bad-request", `The ${of} has debounce, so a start takes no ${option}. Leave one of them out.`);
  }
  const terms = await prepareTerms(definition, given);
  const { workflow, input, group, priority, tags, concurrency } = terms;
  const subject: unknown = askOption(by, await readInput(definition, input), `debounce.by of ${of}`);
  if (typeof subject !== "string" && typeof subject !== "number") {
    throw refusal("bad-request", `debounce.by of ${of} did not return text. Correct it, or the input.`);
  }
  const debounce = { periodMs: parseDuration(period), maxMs: max === undefined ? undefined : parseDuration(max) };
  const { runId, nonce, now, traceparent } = startOf(given, given.store.clock);
  const until = endOf(debounce, now, now);
  // Without `holdKey`, so that a forced cancellation frees our key.
  const events = openingEvents(0, now, { ...terms, holdKey: undefined }, { nonce, traceparent, debounce }, [
    "debounce",
  ]);
  const run = {
    runId,
    workflow,
    nonce,
    key: internalId("debounce", workflow, String(subject)),
    log: [{ start: 0, count: events.length, text: chunkText(events) }],
    ...heldUntil(until, now, { concurrency, heldBy: "debounce" }),
    ...(group !== undefined && { group }),
    ...(priority !== undefined && { priority }),
    ...(tags && { tags }),
  };
  return { run, debounce, body: inboxText("start-folded", "", { runId, input, tags }) };
}

export async function foldOrStart(access: Access, fold: Fold): Promise<Started> {
  const { store } = access;
  let { run } = fold;
  const existing = await access.get(run.runId);
  if (existing) return startedAs(run, existing);
  const id = uniqueInboxId(`fold:${deriveUuid(run.runId)}`);

  for (let pauses = 0, changes = 0; ; ) {
    const { key } = run;
    // In this order, since a run writes its receipts before it lets go of the key.
    let holder = access.isInTransaction ? null : await retryTransient(() => store.getByKey(key));
    const absorber = await recall<string>(access, foldedReceipt(run.workflow, run.runId));
    if (absorber !== undefined) return { created: false, runId: absorber };
    holder ??= (await access.create(run)).row;
    if (holder.runId === run.runId) return startedAs(run, holder);

    const mayBeLate = access.isInTransaction || pauses >= PAUSES_MAX;
    const outcome = await append(access, holder, id, fold, mayBeLate);
    if (outcome === "folded") return { created: false, runId: holder.runId };
    // A transaction that reads from a snapshot could see the same holder for ever.
    if (outcome === "gone" && ++changes < PAUSES_MAX) continue;
    // The holder is ending, and we cannot take the key from it.
    if (mayBeLate) run = { ...run, key: internalId("debounce", key, holder.nonce) };
    else if (!(await begin(access, holder)) || pauses > 0) await pause(PAUSE_MS);
    pauses++;
  }
}

async function append(
  access: Access,
  holder: RunRow,
  id: string,
  { body, debounce }: Fold,
  mayBeLate: boolean,
): Promise<"folded" | "gone" | "over"> {
  const { runId, nonce, logLength, inboxLength, createdAt } = holder;
  if (inboxLength > 0 && (await probe(access, runId, cancelInboxId(false))) === "duplicate") {
    return (await probe(access, runId, id)) === "duplicate" ? "folded" : "over";
  }
  const note = readableNoteOf(holder);
  const wakeAt = note?.parked?.wakeAt;
  const parked = { status: "sleeping", wakeAt: toIso(endOf(debounce, createdAt, nowOf(access.store))) } as const;
  const outcome = await access.append({
    runId,
    id,
    body,
    guard: { nonce, logLength },
    before: mayBeLate || wakeAt === undefined ? undefined : Date.parse(wakeAt),
    patch: note && { note: noteText({ ...note, parked }) },
  });
  if (outcome === "accepted" || outcome === "duplicate") return "folded";
  return outcome === "late" || outcome === "closed" ? "over" : "gone";
}

/** Does what a worker would, so that the key is free even while none is running. False if one holds the run. */
async function begin({ store }: Access, { runId, workflow }: RunRow): Promise<boolean> {
  const outcome = await withClaim(store, { runId, workflow }, async (claim) => {
    if (isDebouncing(claim.row) && (await beginIfQuiet(claim))) return;
    await claim.commit({ patch: { status: statusBeforeClaim(claim.row) }, release: { dueAt: "now" } });
  });
  return outcome === "claimed";
}
