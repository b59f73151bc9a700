import { EXTERNAL_SEQ_BASE, type ExternalEvent } from "../log/events.ts";
import type { Machine } from "../machine/machine.ts";
import { is, type Operation, publicId, type Wait } from "../machine/operation.ts";
import type { Stretch } from "../machine/parts/crowd.ts";
import type { RunRow } from "../store/contract.ts";
import { parseRowField } from "./note.ts";

// The row lists the waits that a sender may answer by id, so that a conditional delivery needs no replay.

export interface ListedWait {
  readonly id: string;
  readonly name: string;
  readonly until?: number;
  readonly since?: number;
  /** The earliest deadline among the other arms of its races, if that comes before its own. */
  readonly closesAt?: number;
  readonly meta?: unknown;
  /** Waits that share a number are arms of one `ctx.race`, so an answer to one closes the others. */
  readonly races?: readonly number[];
  /** For a wait inside function arms: each race, and the arm. Waits in one arm do not close each other. */
  readonly arms?: readonly (readonly [race: number, arm: number])[];
}

export interface Listing {
  /** The inbox's length when the list was made. Later entries may have answered some of it. */
  readonly seen: number;
  /** The run's own deadline. */
  readonly deadline?: number;
  /** In the order in which they are served. */
  readonly waits: readonly ListedWait[];
  readonly sleeps: readonly { readonly id: string; readonly until: number }[];
  /** Waits in races that take no more answers. One may have an answer past `seen`, which still closes the other arms. */
  readonly closing?: readonly ClosingWait[];
}

interface StoredListing extends Listing {
  /** Further waits, by name. `turns` has the turn that opened each of `waits`, to put all of them in order. */
  readonly crowds?: {
    readonly generation: number;
    readonly turns: readonly number[];
    readonly names: readonly (readonly [name: string, stretches: readonly Stretch[]])[];
  };
}

const NOTHING: Listing = { seen: 0, waits: [], sleeps: [] };
const KIND_CHARS_MAX = 100;
/** Each sleep that loses a `Promise.race` stays open, and a loop would rewrite a longer list at every commit. */
const SLEEPS_LISTED_MAX = 100;

/** The entry of `waitNames` for waits whose `meta.kind` is this. */
export const waitKindTag = (kind: string): string => `\u0001kind:${JSON.stringify(kind.slice(0, KIND_CHARS_MAX))}`;

export function listingOf(row: Pick<RunRow, "runId" | "waits">): Listing {
  if (row.waits === "") return NOTHING;
  const { crowds, ...listing }: StoredListing = { ...NOTHING, ...parseRowField(row.runId, "list of waits", row.waits) };
  if (!crowds) return listing;
  const all = listing.waits.map((wait, index) => ({ wait, turn: crowds.turns[index] as number }));
  for (const [name, stretches] of crowds.names) {
    for (const [from, to, turn, step] of stretches) {
      for (let n = from; n <= to; n++) {
        all.push({ wait: { id: publicId({ name, n }, crowds.generation), name }, turn: turn + step * (n - from) });
      }
    }
  }
  return { ...listing, waits: all.sort((a, b) => b.turn - a.turn).map(({ wait }) => wait) };
}

/** The instant from which an answer to this wait is too late. */
export function answerBefore(
  { deadline = Infinity }: Listing,
  { until = Infinity, closesAt = until }: ListedWait,
): number {
  return Math.min(closesAt, deadline);
}

type Place = Pick<ListedWait, "races" | "arms">;
type ClosingWait = Pick<ListedWait, "id"> & Place;

function closingOf(waits: readonly ClosingWait[]): ClosingWait[] | undefined {
  const racing = waits.filter(({ races, arms }) => races || arms);
  return racing.length > 0 ? racing.map(({ id, races, arms }) => ({ id, races, arms })) : undefined;
}

/** The races in which a wait has been answered. Until the run has acted on that, no other arm can be promised a win. */
class DecidedRaces {
  readonly #winners = new Map<number, number | undefined>();

  add({ races = [], arms = [] }: Place): void {
    for (const [race, arm] of arms) this.#winners.set(race, arm);
    for (const race of races) this.#winners.set(race, undefined);
  }

  closes({ races, arms }: Place): boolean {
    const winners = this.#winners;
    const hasLost = arms?.some(([race, arm]) => winners.has(race) && winners.get(race) !== arm);
    return hasLost === true || races?.some((race) => winners.has(race)) === true;
  }
}

/** Describes waits for one listing. It numbers races and arms as it meets them. */
class Describer {
  readonly #numbers = new Map<object, number>();
  readonly #deadlines = new Map<readonly Operation[], number>();

  describe(wait: Operation<Wait>, generation: number): ListedWait {
    const { until, since } = wait.request;
    let closesAt = Infinity;
    const meet = (race: readonly Operation[]) => {
      closesAt = Math.min(closesAt, this.#deadlineOf(race));
      return this.#numberOf(race);
    };
    const races = wait.rivals?.map(meet);
    let arms: [number, number][] | undefined;
    for (let { scope } = wait; scope; scope = scope.parent) {
      for (const race of scope.rivals) (arms ??= []).push([meet(race), this.#numberOf(scope)]);
    }
    const id = publicId(wait, generation);
    return {
      id,
      name: wait.name,
      until,
      since,
      closesAt: closesAt < (until ?? Infinity) ? closesAt : undefined,
      races,
      arms,
    };
  }

  #numberOf(raceOrArm: object): number {
    return this.#numbers.get(raceOrArm) ?? this.#numbers.set(raceOrArm, this.#numbers.size).size - 1;
  }

  #deadlineOf(race: readonly Operation[]): number {
    let deadline = this.#deadlines.get(race);
    if (deadline !== undefined) return deadline;
    deadline = Infinity;
    for (const { request, timer } of race)
      if (timer && request.kind !== "step") deadline = Math.min(deadline, timer.at);
    this.#deadlines.set(race, deadline);
    return deadline;
  }
}

export interface WaitsOfRow {
  readonly waits: string;
  readonly waitNames: readonly string[];
}

export const NO_WAITS: WaitsOfRow = { waits: "", waitNames: [] };

/** The row's `waits` and `waitNames`. It marks the waits that it shows as listed. */
export function listWaits(machine: Machine): WaitsOfRow {
  const { generation, mailbox, deadline } = machine;
  const readUpTo = Math.max(mailbox.readUpTo, mailbox.toReadUpTo);
  if (machine.waits.count === 0 || (deadline ?? Infinity) <= readUpTo) return NO_WAITS;

  // An entry that is about to be taken may be for any of them.
  if (mailbox.nextMatch()) machine.waits.disperseCrowds();
  else machine.waits.formCrowds();
  const describer = new Describer();
  const inOrder = machine.waits
    .inServingOrder()
    .map((wait) => ({ wait, listed: describer.describe(wait, generation) }));
  const decided = new DecidedRaces();
  for (const { wait, listed } of inOrder)
    if ((listed.races || listed.arms) && mailbox.answerTo(wait)) decided.add(listed);
  const names = new Set<string>();
  const turns: number[] = [];
  const waits: string[] = [];
  const served = new Map<string, number>();
  const closed: ListedWait[] = [];
  for (const { wait, listed } of inOrder) {
    const { name, request } = wait;
    const isClosing = request.listing.startsWith("withdraw") || answerBefore(NOTHING, listed) <= readUpTo;
    if (isClosing) closed.push(listed);
    if (isClosing || mailbox.answerTo(wait) || decided.closes(listed)) continue;
    const place = (served.get(name) ?? 0) + 1;
    if (request.since === undefined) served.set(name, place);
    if (mailbox.hasDeliveryFor(wait, place)) continue;

    request.listing = "listed";
    names.add(name);
    turns.push(wait.turn);
    const plain = JSON.stringify(listed);
    const meta = request.meta?.text;
    waits.push(meta === undefined ? plain : `${plain.slice(0, -1)},"meta":${meta}}`);
    const kind = meta?.includes('"kind":') ? (JSON.parse(meta) as { kind?: unknown }).kind : undefined;
    if (typeof kind === "string") names.add(waitKindTag(kind));
  }
  const sleeps = soonestSleeps(machine);
  const crowded = [...machine.waits.crowds.entries()].map(([name, { stretches }]) => [name, stretches] as const);
  for (const [name] of crowded) names.add(name);
  const crowds = crowded.length > 0 ? { generation, turns, names: crowded } : undefined;
  const head = JSON.stringify({ seen: mailbox.length, deadline, sleeps, crowds, closing: closingOf(closed) }).slice(
    0,
    -1,
  );
  return { waits: `${head},"waits":[${waits.join(",")}]}`, waitNames: [...names] };
}

/** The row's list without these waits, or `undefined` if it has none of them. Their names stay until the next list. */
export function withoutWaits(row: Pick<RunRow, "runId" | "waits">, ids: ReadonlySet<string>): string | undefined {
  const listing = listingOf(row);
  const waits = listing.waits.filter(({ id }) => !ids.has(id));
  if (waits.length === listing.waits.length) return undefined;
  const closing = closingOf([...(listing.closing ?? []), ...listing.waits.filter(({ id }) => ids.has(id))]);
  return JSON.stringify({ ...listing, waits, closing });
}

function soonestSleeps({ waits, mailbox, generation }: Machine): Listing["sleeps"] {
  const sleeps: Listing["sleeps"][number][] = [];
  for (const sleep of waits.apart) {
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
  const decided = new DecidedRaces();
  const isOpen = (wait: ListedWait) => open.has(wait.id) && !decided.closes(wait);
  let { sleeps } = listing;
  for (const event of inbox) {
    if (event.seq - EXTERNAL_SEQ_BASE < listing.seen) continue;
    if (event.type === "cancel-requested") return NOTHING;
    if (event.type === "sleep-completed") sleeps = sleeps.filter(({ id }) => id !== event.data.sleep);
    if (event.type !== "event-received") continue;
    const closing = listing.closing?.find(({ id }) => id === event.data.wait);
    if (closing) decided.add(closing);
    const at = Date.parse(event.at);
    const isInTime = (wait: ListedWait) => at >= (wait.since ?? at) && at < answerBefore(NOTHING, wait);
    const taker =
      event.data.wait === undefined
        ? listing.waits.find((wait) => wait.name === event.name && isInTime(wait) && isOpen(wait))
        : open.get(event.data.wait);
    if (!taker || !isOpen(taker)) continue;
    open.delete(taker.id);
    decided.add(taker);
  }
  return { ...listing, waits: listing.waits.filter(isOpen), sleeps };
}
