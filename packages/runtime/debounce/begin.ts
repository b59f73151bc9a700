import { corruptLog, decoder } from "../../core/log/decode.ts";
import { chunkText, cursorText } from "../../core/log/encode.ts";
import { type EventOf, EXTERNAL_SEQ_BASE, type ExternalEvent } from "../../core/log/events.ts";
import { charsToNote, type Parked, type RunNote, UNBLOCKED } from "../../core/row/note.ts";
import { openingEvents } from "../../core/row/start.ts";
import { after, toIso } from "../../core/time.ts";
import type { Claim } from "../pass/claim.ts";
import { charsOf } from "../reading/load.ts";
import { remember } from "../receipts/receipts.ts";
import { endOf, foldedReceipt } from "./period.ts";

/** In the note, so that each wake reads only what is new. */
interface Tally {
  readonly read: number;
  readonly deliveries: number;
  readonly lastFoldAt?: number | undefined;
  readonly isCancelled?: true | undefined;
}

type Note = RunNote & { readonly folds?: Tally | undefined };

const CHARS_AT_ONCE = 2 ** 24;
const ENTRIES_AT_ONCE_MAX = 256;

/** The inbox from an index on, a few megabytes at a time: nothing bounds the size of all the folded inputs. */
async function* readInPages(claim: Claim, from: number, to: number): AsyncGenerator<ExternalEvent[]> {
  const { runId } = claim;
  for (let [index, count] = [from, 2]; index < to; ) {
    const request = { runId, inboxFrom: index, inboxTo: Math.min(index + count, to) };
    const stored = await claim.ask(() => claim.read(request));
    yield decoder.inbox(runId, stored.inbox, index, request.inboxTo);
    index = request.inboxTo;
    count = Math.min(Math.ceil((count * CHARS_AT_ONCE) / charsOf(stored)), count * 4, ENTRIES_AT_ONCE_MAX);
  }
}

async function tallyOf(claim: Claim): Promise<Tally> {
  let { read = 0, deliveries = 0, lastFoldAt, isCancelled }: Partial<Tally> = (claim.note as Note).folds ?? {};
  for await (const events of readInPages(claim, read, claim.row.inboxLength)) {
    read += events.length;
    for (const { type, at } of events) {
      if (type === "start-folded") lastFoldAt = Date.parse(at);
      if (type === "event-received") deliveries++;
      if (type === "cancel-requested") isCancelled = true;
    }
  }
  return { read, deliveries, lastFoldAt, isCancelled };
}

/**
 * For the holder of a debouncing run. While starts may still come, it parks the run and says until when. Otherwise it
 * leaves the run as if it had been started with the last input, and keeps the claim.
 */
export async function beginIfQuiet(claim: Claim): Promise<Parked | undefined> {
  const { runId } = claim;
  const { log } = await claim.ask(() => claim.read({ runId, logFrom: 0 }));
  const opening = decoder.log(runId, log, 0, claim.row.logLength);
  const [start] = opening;
  if (start?.type !== "run-started" || !start.data.debounce) throw corruptLog(runId, "it does not say how to debounce");
  const hasFailureHandler = opening.some((event) => event.type === "feature-required" && event.name === "onFailure");

  const firstAt = Date.parse(start.at);
  for (const inbox = new Gathering(claim); ; ) {
    const folds = await tallyOf(claim);
    const until = endOf(start.data.debounce, firstAt, folds.lastFoldAt ?? firstAt);
    if (folds.isCancelled || until <= claim.now()) {
      await inbox.readTo(folds.read);
      if (await begin(claim, start, hasFailureHandler, inbox, Math.min(until, claim.now()))) return undefined;
      continue;
    }
    const parked = { status: "sleeping", wakeAt: toIso(until) } as const;
    const note: Note = { ...UNBLOCKED, parked, heldBy: "debounce", folds };
    const inboxTaken = folds.read - folds.deliveries;
    const patch = { status: parked.status, strikes: 0, inboxTaken, note: claim.noteWith(note) };
    if (await claim.commit({ patch, release: { dueAt: until }, ifInboxLength: folds.read })) return parked;
    // Starts are coming quickly. Another worker's turn costs less than our chasing them.
    await claim.commit({ patch, release: { dueAt: "now" } });
    return parked;
  }
}

/** Goes through the inbox once: it gives each folded start its receipt, and notes what the run must still see. */
class Gathering {
  readonly #claim: Claim;
  length = 0;
  last: EventOf<"start-folded"> | undefined;
  /** The index of the first request to cancel. */
  cancelledAt: number | undefined;
  readonly carried: [from: number, to: number][] = [];

  constructor(claim: Claim) {
    this.#claim = claim;
  }

  async readTo(length: number): Promise<void> {
    const claim = this.#claim;
    const { store, runId, row } = claim;
    const access = { store, create: store.create.bind(store) };
    for await (const events of readInPages(claim, this.length, length)) {
      const folds = events.filter((event) => event.type === "start-folded");
      const giveReceipt = ({ data }: EventOf<"start-folded">) =>
        claim.ask(() => remember(access, foldedReceipt(row.workflow, data.runId), runId));
      await Promise.all(folds.map(giveReceipt));
      this.last = folds.at(-1) ?? this.last;
      for (const { type, seq } of events) {
        const index = seq - EXTERNAL_SEQ_BASE;
        if (type === "cancel-requested") this.cancelledAt ??= index;
        if (type !== "event-received" || this.cancelledAt !== undefined) continue;
        const range = this.carried.at(-1);
        if (range?.[1] === index) range[1]++;
        else this.carried.push([index, index + 1]);
      }
    }
    this.length = length;
  }
}

/** False if something arrived meanwhile. */
function begin(
  claim: Claim,
  start: EventOf<"run-started">,
  hasFailureHandler: boolean,
  { last, length, cancelledAt, carried }: Gathering,
  begunAt: number,
): Promise<boolean> {
  const { workflow, nonce, timeoutMs, retentionMs, group, priority, traceparent } = start.data;
  const { input: value, revive, tags } = (last ?? start).data;
  const input = { text: JSON.stringify(value), revive };
  const terms = { workflow, input, timeoutMs, retentionMs, group, priority, tags };
  const deadline = timeoutMs === undefined ? undefined : after(begunAt, timeoutMs);
  const inbox = { from: cancelledAt ?? length, carried };
  const data = { nonce, traceparent, inbox, deadline: deadline === undefined ? undefined : toIso(deadline) };

  const [position, now] = [claim.row.logLength, claim.now()];
  const events = [
    cursorText(position, now, "run-continued", "", {}),
    ...openingEvents(position + 1, now, { ...terms, hasFailureHandler: hasFailureHandler || undefined }, data),
  ];
  const note: Note = {
    ...UNBLOCKED,
    parked: undefined,
    heldBy: undefined,
    folds: undefined,
    chars: charsToNote(input.text.length),
  };
  const { flow, search } = claim.store.features ?? {};
  const patch = {
    status: "running" as const,
    holdsKey: false,
    strikes: 0,
    logStart: position + 1,
    inboxStart: inbox.from,
    inboxTaken: length - carried.reduce((sum, [from, to]) => sum + to - from, 0),
    note: claim.noteWith(note),
    ...(search && last && { tags: tags ?? {} }),
    ...(flow && deadline !== undefined && cancelledAt === undefined && { endsAt: deadline }),
  };
  return claim.commit({
    batch: { position, count: events.length, text: chunkText(events) },
    patch,
    ifInboxLength: length,
  });
}
