import { EXTERNAL_SEQ_BASE, type ExternalEvent } from "../log/events.ts";
import type { Machine } from "../machine/machine.ts";
import { addressOf } from "../machine/parts/mailbox.ts";
import { is, type Operation, publicId } from "../machine/operation.ts";
import type { RunRow } from "../store/contract.ts";
import { parseRowField } from "./note.ts";

// The row lists the waits that a sender may answer by id, so that a conditional delivery needs no replay.

export interface ListedWait {
  readonly id: string;
  readonly name: string;
  readonly until?: number;
  readonly meta?: unknown;
  /** Waits that share a number are arms of one `ctx.race`, so an answer to one closes the others. */
  readonly races?: readonly number[];
}

export interface Listing {
  /** The inbox's length when the list was made. Later entries may have answered some of it. */
  readonly seen: number;
  /** The run's own deadline. */
  readonly deadline?: number;
  /** In the order in which they are served. */
  readonly waits: readonly ListedWait[];
  readonly sleeps: readonly { readonly id: string; readonly until: number }[];
}

const NOTHING: Listing = { seen: 0, waits: [], sleeps: [] };
const KIND_CHARS_MAX = 100;
/** Each sleep that loses a `Promise.race` stays open, and a loop would rewrite a longer list at every commit. */
const SLEEPS_LISTED_MAX = 100;

/** The entry of `waitNames` for waits whose `meta.kind` is this. */
export const waitKindTag = (kind: string): string => `\u0001kind:${JSON.stringify(kind.slice(0, KIND_CHARS_MAX))}`;

export function listingOf(row: Pick<RunRow, "runId" | "waits">): Listing {
  return row.waits === "" ? NOTHING : { ...NOTHING, ...parseRowField(row.runId, "list of waits", row.waits) };
}

/** The row's `waits` and `waitNames`. It marks the waits that it shows as listed. */
export function listWaits(machine: Machine): { waits: string; waitNames: string[] } {
  const { generation, mailbox, deadline } = machine;
  const inboxReadUpTo = Math.max(mailbox.readUpTo, mailbox.toReadUpTo);
  const names = new Set<string>();
  const waits: string[] = [];
  if (machine.waits.open.size === 0 || (deadline !== undefined && deadline <= inboxReadUpTo))
    return { waits: "", waitNames: [] };

  const inOrder = machine.waits.inServingOrder();
  const isAnswered = (wait: Operation) => mailbox.answerTo(wait) !== undefined;
  const decided = new Set(inOrder.flatMap((wait) => (wait.rivals && isAnswered(wait) ? wait.rivals : [])));
  const raceNumbers = new Map<object, number>();
  const numberOf = (race: object) => raceNumbers.get(race) ?? raceNumbers.set(race, raceNumbers.size).size - 1;
  const served = new Map<string, number>();
  for (const wait of inOrder) {
    const { name, request } = wait;
    const id = publicId(wait, generation);
    const isClosing = request.listing.startsWith("withdraw") || (request.until ?? Infinity) <= inboxReadUpTo;
    if (isClosing || isAnswered(wait) || wait.rivals?.some((race) => decided.has(race))) continue;
    const place = (served.get(name) ?? 0) + 1;
    served.set(name, place);
    if (mailbox.holdsAtLeast(addressOf.event(name), place)) continue;

    request.listing = "listed";
    names.add(name);
    const plain = JSON.stringify({ id, name, until: request.until, races: wait.rivals?.map(numberOf) });
    const meta = request.meta?.text;
    waits.push(meta === undefined ? plain : `${plain.slice(0, -1)},"meta":${meta}}`);
    const kind = meta?.includes('"kind":') ? (JSON.parse(meta) as { kind?: unknown }).kind : undefined;
    if (typeof kind === "string") names.add(waitKindTag(kind));
  }
  const sleeps = soonestSleeps(machine);
  const head = JSON.stringify({ seen: mailbox.length, deadline, sleeps }).slice(0, -1);
  return { waits: `${head},"waits":[${waits.join(",")}]}`, waitNames: [...names] };
}

function soonestSleeps({ waits, mailbox, generation }: Machine): Listing["sleeps"] {
  const sleeps: Listing["sleeps"][number][] = [];
  for (const sleep of waits.open) {
    if (!is(sleep, "sleep")) continue;
    const until = sleep.request.until as number;
    if (until >= (sleeps[SLEEPS_LISTED_MAX - 1]?.until ?? Infinity)) continue;
    const id = publicId(sleep, generation);
    if (mailbox.answerTo(sleep)) continue;
    sleeps.splice(sleeps.findLastIndex((listed) => listed.until <= until) + 1, 0, { id, until });
    if (sleeps.length > SLEEPS_LISTED_MAX) sleeps.pop();
  }
  return sleeps;
}

/** What is left of a listing after the inbox entries that arrived since it was made. */
export function unanswered(listing: Listing, inbox: readonly ExternalEvent[]): Listing {
  const open = new Map(listing.waits.map((wait) => [wait.id, wait]));
  const decided = new Set<number>();
  const isOpen = ({ id, races }: ListedWait) => open.has(id) && !races?.some((race) => decided.has(race));
  let { sleeps } = listing;
  for (const event of inbox) {
    if (event.seq - EXTERNAL_SEQ_BASE < listing.seen) continue;
    if (event.type === "cancel-requested") return NOTHING;
    if (event.type === "sleep-completed") sleeps = sleeps.filter(({ id }) => id !== event.data.sleep);
    if (event.type !== "event-received") continue;
    const at = Date.parse(event.at);
    const taker =
      event.data.wait === undefined
        ? listing.waits.find((wait) => wait.name === event.name && at < (wait.until ?? Infinity) && isOpen(wait))
        : open.get(event.data.wait);
    if (!taker || !isOpen(taker)) continue;
    open.delete(taker.id);
    for (const race of taker.races ?? []) decided.add(race);
  }
  return { ...listing, waits: listing.waits.filter(isOpen), sleeps };
}
