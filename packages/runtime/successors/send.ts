import { setTimeout as pause } from "node:timers/promises";
import { quote, refusal } from "../../core/errors.ts";
import { internalId, uniqueInboxId } from "../../core/ids.ts";
import { inboxText } from "../../core/log/encode.ts";
import { runFrom } from "../../core/row/start.ts";
import type { RunTerms } from "../../core/row/terms.ts";
import type { AppendOutcome, CreateResult, InboxEntry, NewRun, RunRow } from "../../core/store/contract.ts";
import { isDebounceKey } from "../debounce/period.ts";
import { hasBegun, onlyOnce } from "../receipts/once.ts";
import { recall, remember, type Subject } from "../receipts/receipts.ts";
import type { Access } from "../verbs/access.ts";
import { nowOf } from "../verbs/store.ts";

// A key passes from run to run, and an inbox id is unique within one run only. So before each try, a sender leaves a
// receipt that names the run. A repeat follows those receipts, and finds the entries where they landed.

export type Entry = Pick<InboxEntry, "id" | "body">;

/** The `start` of a delivery. */
export interface SuccessorTerms {
  readonly terms: RunTerms;
  /** Runs in a row that were given this delivery, and ended without consuming any. */
  readonly ignoredBy?: number | undefined;
}

/** It comes before a run's first delivery with `start`, and so also tells that there may be one. */
export const SUCCESSOR_MARK: Entry = { id: uniqueInboxId("successor"), body: inboxText("successor-required", "", {}) };

/** The key of a run's successors. Never a debounce's, since whatever holds that is taken for a run that gathers starts. */
export const successorKeyOf = ({ runId, key }: Pick<RunRow, "runId" | "key">): string =>
  key === null || isDebounceKey(key) ? internalId("successor", runId) : key;

export interface Target {
  readonly runId: string;
  readonly nonce: string;
}

/** A run that is created with these deliveries in its inbox. */
export function runWith(
  access: Access,
  terms: RunTerms,
  target: Target,
  key: string | undefined,
  entries: readonly Entry[],
): NewRun {
  const now = nowOf(access.store);
  const inbox = [SUCCESSOR_MARK, ...entries].map(({ id, body }, index) => ({ index, at: now, id, body }));
  const start = { runId: target.runId, nonce: target.nonce, key, now, features: access.store.features };
  const run = runFrom(terms, { ...start, note: onlyOnce(terms, inbox.length) });
  return { ...run, restore: { inbox, state: { inboxTaken: 1 }, createdAt: now, dueAt: now } };
}

const UNWEIGHED_BYTES_MAX = 64 * 1024;

/** A store weighs appends only. Left unweighed, a backlog could outgrow `inboxBytes` from successor to successor. */
export async function createWeighed(access: Access, run: NewRun): Promise<CreateResult> {
  const result = await access.create(run);
  const { runId, nonce, restore } = run;
  const bytes = restore?.inbox.reduce((sum, { body }) => sum + Buffer.byteLength(body), 0) ?? 0;
  if (result.created && bytes > UNWEIGHED_BYTES_MAX && access.store.features?.inboxBytes) {
    const weight = { bytes, untakenBytesMax: Number.MAX_SAFE_INTEGER };
    await access.append({ runId, id: uniqueInboxId("weight"), body: SUCCESSOR_MARK.body, guard: { nonce }, weight });
  }
  return result;
}

export interface Sending {
  readonly key: string;
  readonly entries: readonly Entry[];
  /** With it, sending the same again adds nothing for a day. */
  readonly subject: Subject | undefined;
  readonly findHolder: () => Promise<RunRow | null>;
  readonly append: (target: Target, entry: Entry) => Promise<AppendOutcome>;
  /** The run to create if none holds the key. `hop` counts the tries. */
  readonly successor?: { readonly terms: RunTerms; readonly target: (hop: number) => Target } | undefined;
  /** Called before a run is written to, with no id for one that is to be created. */
  readonly admit?: ((runId: string | undefined) => Promise<void>) | undefined;
}

export type Sent = { readonly outcome: AppendOutcome; readonly runId: string } | { readonly outcome: "no-holder" };

interface Hop extends Target {
  readonly isNew?: true | undefined;
  /** The entries before this one landed at earlier hops. */
  readonly from: number;
}

const PAUSES_MAX = 80;
const PAUSE_MS = 25;
/** Each hop is a run that ended, or took the key, between two of our calls. */
const HOPS_MAX = 1000;

/** Appends the entries, in order, to whichever run holds the key. `closed` if a finished run keeps it. */
export async function sendToKey(access: Access, sending: Sending): Promise<Sent> {
  const { key, entries, subject, successor, admit } = sending;
  const known = <Fact>(part: string | number) => subject && recall<Fact>(access, [...subject, part]);
  const record = async <Fact>(part: string | number, fact: Fact) =>
    subject ? remember(access, [...subject, part], fact) : fact;

  let from = 0;
  let rival: RunRow | undefined;
  for (let hop = 0; hop < HOPS_MAX; hop++) {
    const [landedIn, planned, later] = await Promise.all([known<string>("done"), known<Hop>(hop), known<Hop>(hop + 1)]);
    if (landedIn !== undefined) return admitted({ outcome: "duplicate", runId: landedIn });
    if (later) continue;
    let target = planned;
    if (!target) {
      const holder = rival?.inboxOpen ? rival : await settledHolder(sending, rival);
      if (holder?.inboxOpen === false && holder.status !== "failed")
        return admitted({ outcome: "closed", runId: holder.runId });
      const next = holder
        ? { runId: holder.runId, nonce: holder.nonce }
        : successor && { ...successor.target(hop), isNew: true as const };
      if (!next) return { outcome: "no-holder" };
      target = await record<Hop>(hop, { ...next, from });
    }
    const { runId, nonce } = target;
    ({ from } = target);
    rival = undefined;

    let outcome: AppendOutcome = "duplicate";
    await admit?.(target.isNew ? undefined : runId);
    if (planned?.isNew && (await hasBegun(access, planned))) return { outcome, runId };
    if (target.isNew && successor) {
      const run = runWith(access, successor.terms, target, key, entries.slice(from));
      const { created, row } = await createWeighed(access, run);
      if (row.nonce !== nonce) {
        rival = row;
        continue;
      }
      if (created) outcome = "accepted";
    } else {
      for (; from < entries.length; from++) {
        outcome = await sending.append(target, entries[from] as Entry);
        if (outcome !== "accepted" && outcome !== "duplicate") break;
      }
      const row =
        outcome === "closed" || outcome === "changed" || outcome === "missing" ? await access.get(runId) : undefined;
      const hasMovedOn =
        row !== undefined && (row?.nonce !== nonce || (outcome === "closed" && row.status !== "failed"));
      if (hasMovedOn) continue;
      if (from < entries.length) return { outcome, runId };
    }
    await record("done", runId);
    return { outcome, runId };
  }
  throw busy(key);

  async function admitted(sent: Sent & { readonly runId: string }): Promise<Sent> {
    await admit?.(sent.runId);
    return sent;
  }
}

const busy = (key: string) =>
  refusal(
    "store-unavailable",
    `The run that holds the key ${quote(key)} is ending, and has not let go of it. Try again.`,
  );

/** A run may close its inbox a moment before it frees its key. */
async function settledHolder({ key, findHolder }: Sending, seen: RunRow | undefined): Promise<RunRow | null> {
  if (seen && seen.finishedAt !== null) return seen;
  for (let pauses = 0; pauses < PAUSES_MAX; pauses++) {
    const holder = await findHolder();
    if (!holder || holder.inboxOpen || holder.finishedAt !== null) return holder;
    await pause(PAUSE_MS);
  }
  throw busy(key);
}
