import type { Claimed, ClaimDueRequest, ClaimDueResult } from "../../../core/store/contract.ts";
import { entryOf } from "../../shared/maps.ts";
import { type ClaimReply, decodeClaim } from "../encoding.ts";
import type { Partition } from "../layout.ts";
import { LOOK, TAKE } from "../lua/due.ts";
import type { Session } from "../session.ts";
import { countSlots, freeSlots, reserveSlots, type Slot } from "../slots.ts";
import { changeRows } from "../writes.ts";
import { type Asked, decodeOffer, groupOf, type Offer, type OfferReply } from "./offers.ts";
import type { Outlook } from "./outlook.ts";
import { longestDueFirst, type Offered, type Pick, Turns } from "./plan.ts";

/** The order is exact among this many partitions. When more have a backlog, they take turns at being looked at. */
const LOOKS_MAX = 32;
/** Rounds in which every pick went to another worker, before the call gives up. */
const EMPTY_ROUNDS_MAX = 3;
/** Runs behind those picked that a partition may hand over instead, if another worker was quicker. */
const SPARES = 8;
/** One partition this often is looked at whatever is remembered of it, in case a message was never published. */
const CHECK_MS = 1000;

/** One call's state. A partition that fails is left out, so that the others' runs go on. */
interface Claiming {
  readonly request: ClaimDueRequest;
  readonly claimed: Claimed[];
  readonly errors: unknown[];
  /** Those with nothing more for this call, or that cannot be reached. */
  readonly done: Set<Partition>;
  /** Undefined where what is remembered cannot be trusted. */
  readonly outlook: Outlook | undefined;
  nextInMs: number;
  isFull: boolean;
}

/** Claims due runs in rounds: it looks at the partitions, plans the order, reserves slots, and takes the runs. */
export class Claimer {
  readonly #session: Session;
  readonly #catchUp: () => Promise<Outlook | undefined>;
  readonly #turns = new Turns();
  readonly #lookedAt = new Map<Partition, number>();
  /** Those that had due runs at their last look. */
  readonly #busy = new Set<Partition>();
  #looks = 0;
  #checkedAt = performance.now();

  constructor(session: Session, catchUp: () => Promise<Outlook | undefined>) {
    this.#session = session;
    this.#catchUp = catchUp;
  }

  async claimDue(request: ClaimDueRequest): Promise<ClaimDueResult> {
    const partitions = await this.#session.partitions();
    const outlook = await this.#catchUp();
    const call: Claiming = {
      request,
      outlook,
      claimed: [],
      errors: [],
      done: new Set(),
      nextInMs: Infinity,
      isFull: false,
    };
    const { claimed, errors } = call;
    let hasMore = request.workflows.length > 0;
    for (let emptyRounds = 0; hasMore && claimed.length < request.limit && emptyRounds < EMPTY_ROUNDS_MAX; ) {
      const [claimedBefore, doneBefore] = [claimed.length, call.done.size];
      hasMore = await this.#round(call, partitions);
      if (claimed.length === claimedBefore && call.done.size === doneBefore) emptyRounds++;
      // The leases of what has been claimed are running, and another round may wait for the same node again.
      if (errors.length > 0 && claimed.length > 0) break;
    }
    if (errors.length > 0 && claimed.length === 0) throw errors[0];
    const nextDueInMs = hasMore ? 0 : Math.min(call.nextInMs, claimed.length > 0 ? request.leaseMs : Infinity);
    return { claimed, ...(nextDueInMs < Infinity && { nextDueInMs }), ...(call.isFull && { isFull: true }) };
  }

  /** True if more runs may be there to claim. */
  async #round(call: Claiming, partitions: readonly Partition[]): Promise<boolean> {
    const { request, claimed } = call;
    const limit = request.limit - claimed.length;
    const workflows = (await Promise.all(request.workflows.map((workflow) => this.#ask(call, workflow)))).flat();
    const asked = workflows.map(([each]) => each);
    const worthALook = this.#worthALook(call, partitions, asked);
    const putOff = new Set(worthALook.filter((each) => this.#busy.has(each)).slice(LOOKS_MAX));
    const looks = worthALook.filter((each) => !putOff.has(each)).map((each) => this.#look(call, each, asked, limit));
    const looked = await Promise.all(looks);
    const offered = workflows.map(([{ workflow }, slots], index): Offered => {
      return { workflow, limit: slots, offers: looked.flatMap((offers) => offers[index] ?? []) };
    });
    const { picks, hasMore, isFull } = request.inTurns
      ? this.#turns.plan(offered, limit)
      : longestDueFirst(offered, limit);
    call.isFull ||= isFull;
    const taken = await this.#take(call, picks);
    claimed.push(...taken);
    return hasMore || taken.length < picks.length || putOff.size > 0;
  }

  /** Nothing, for a workflow whose slots cannot be counted now. */
  async #ask({ request, errors }: Claiming, workflow: string): Promise<[Asked, Offered["limit"]][]> {
    const limit = request.inTurns?.concurrency.get(workflow);
    const taken =
      limit && (await countSlots(this.#session, workflow).catch((error: unknown) => void errors.push(error)));
    if (limit && !taken) return [];
    const { total = Infinity, perGroup = Infinity } = limit ?? {};
    const full = [...(taken?.byGroup ?? [])].filter(([, count]) => count >= perGroup);
    const asked = {
      workflow,
      isLimited: limit !== undefined,
      isFull: (taken?.total ?? 0) >= total,
      fullGroups: Object.fromEntries(full.map(([group]) => [group, true] as const)),
      lastTurns: Object.fromEntries(this.#turns.lastTurnsOf(workflow)),
    };
    return [[asked, taken && { ...limit, taken }]];
  }

  /** The longest unseen first. */
  #worthALook(call: Claiming, partitions: readonly Partition[], asked: readonly Asked[]): Partition[] {
    const { outlook, request, done } = call;
    const givenNow = this.#session.givenNow();
    const open = partitions.filter((each) => !done.has(each));
    open.sort((a, b) => (this.#lookedAt.get(a) ?? 0) - (this.#lookedAt.get(b) ?? 0));
    if (!outlook) return open;
    const isCheckDue = performance.now() - this.#checkedAt >= CHECK_MS;
    if (isCheckDue) this.#checkedAt = performance.now();
    return open.filter((partition, index) => {
      const known = asked.map((each) => outlook.of(partition, each, kindOf(request), givenNow, request.dueBy));
      if ((isCheckDue && index === 0) || known.some(({ inMs }) => inMs === 0)) return true;
      call.nextInMs = Math.min(call.nextInMs, ...known.map(({ inMs }) => inMs));
      call.isFull ||= known.some(({ isFull }) => isFull);
      return false;
    });
  }

  async #look(call: Claiming, partition: Partition, workflows: readonly Asked[], limit: number): Promise<Offer[]> {
    const { dueBy, inTurns } = call.request;
    const lessons = workflows.map((asked) => call.outlook?.learn(partition, asked, kindOf(call.request)));
    this.#lookedAt.set(partition, ++this.#looks);
    const request = { workflows, limit, dueBy, inTurns: inTurns !== undefined, look: this.#looks };
    try {
      const how = { isDurable: false, isHurried: true };
      const [now, replies] = await changeRows<[number, OfferReply[]]>(this.#session, partition, LOOK, request, how);
      const offers = replies.map((reply) => decodeOffer(reply, partition));
      for (const [index, offer] of offers.entries()) {
        lessons[index]?.(offer, now);
        call.nextInMs = Math.min(call.nextInMs, Math.max(0, offer.nextAt - now));
      }
      const isIdle = offers.every(({ lines, isCut }) => lines.length === 0 && !isCut);
      if (isIdle) call.done.add(partition);
      if (isIdle && offers.every(({ blocked }) => blocked.length === 0)) this.#busy.delete(partition);
      else this.#busy.add(partition);
      return offers;
    } catch (error) {
      call.errors.push(error);
      call.done.add(partition);
      return [];
    }
  }

  /** In the order of the picks. */
  async #take(call: Claiming, picks: readonly Pick[]): Promise<Claimed[]> {
    const { token, owner, leaseMs, dueBy, inTurns } = call.request;
    const session = this.#session;
    const needsSlot = ({ workflow, line }: Pick) => line.name !== "E" && inTurns?.concurrency.has(workflow) === true;
    const slots = new Map<Pick, Slot | undefined>();
    const byWorkflow = grouped(picks.filter(needsSlot), ({ workflow }) => workflow);
    await forEachGroup(byWorkflow, call, async (workflow, some) => {
      const groups = some.map(({ line }) => groupOf(line.name));
      const reserved = await reserveSlots(
        session,
        { ...inTurns?.concurrency.get(workflow), workflow, leaseMs },
        groups,
      );
      for (const [index, pick] of some.entries()) slots.set(pick, reserved[index]);
    });

    const claims = new Map<Pick, Claimed>();
    const unused = new Set<Pick>();
    const byPartition = grouped(
      picks.filter((pick) => !needsSlot(pick) || slots.get(pick)),
      ({ line }) => line.partition,
    );
    await forEachGroup(byPartition, call, async (partition, some) => {
      const runIds = session.isCluster ? [...new Set(some.flatMap(runsItMayTake))] : [];
      const sent = some.map((pick) => ({ workflow: pick.workflow, line: pick.line.name, slot: slots.get(pick) }));
      const request = { picks: sent, runIds, token, owner, leaseMs, dueBy };
      const replies = await changeRows<([ClaimReply, number] | null)[]>(session, partition, TAKE, request).catch(
        (error: unknown) => {
          // Its claims may have been made, so their slots stay taken until they lapse.
          call.done.add(partition);
          throw error;
        },
      );
      for (const [index, pick] of some.entries()) {
        const [claim, hasUsedSlot] = replies[index] ?? [];
        if (claim) claims.set(pick, decodeClaim(claim));
        if (!hasUsedSlot) unused.add(pick);
      }
    });
    await forEachGroup(byWorkflow, call, (workflow, some) =>
      freeSlots(
        session,
        workflow,
        some.flatMap((pick) => (unused.has(pick) && slots.get(pick)?.ticket) || []),
      ),
    );
    return picks.flatMap((pick) => claims.get(pick) ?? []);
  }
}

const kindOf = ({ inTurns }: ClaimDueRequest) => (inTurns ? "in turns" : "longest due");

const runsItMayTake = ({ line, place }: Pick) =>
  line.heads.slice(Math.max(0, place - SPARES), place + 1 + SPARES).map(([runId]) => runId);

function grouped<Key>(picks: readonly Pick[], keyOf: (pick: Pick) => Key): Map<Key, Pick[]> {
  const groups = new Map<Key, Pick[]>();
  for (const pick of picks) entryOf(groups, keyOf(pick), () => []).push(pick);
  return groups;
}

/** All at once. A failure is kept for the end of the call, since claims that were made must still be handed over. */
async function forEachGroup<Key>(
  groups: Map<Key, Pick[]>,
  { errors }: Claiming,
  work: (key: Key, picks: Pick[]) => Promise<void>,
) {
  await Promise.all([...groups].map(([key, picks]) => work(key, picks).catch((error: unknown) => errors.push(error))));
}
