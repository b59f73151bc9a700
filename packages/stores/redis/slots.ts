import { randomUUID } from "node:crypto";
import type { ConcurrencyLimit } from "../../core/store/contract.ts";
import { COUNT_SLOTS, FREE_SLOTS, RENEW_SLOT, RESERVE_SLOTS } from "./lua/flow.ts";
import type { Session } from "./session.ts";

// A workflow's runs are in many partitions, and its slots are counted in one. So a slot is reserved before the claim,
// renewed before the lease, and freed after the release. A crash between any two of these leaves a slot taken that no
// run holds, until its lease ends, and never a run without its slot.

/** Here, runs with no group have the group `""`. */
export interface Slot {
  readonly group: string;
  readonly ticket: string;
  readonly endsAt: number;
}

const groupOf = (ticket: string) => ticket.slice(0, ticket.indexOf("\0"));

export interface SlotRequest extends ConcurrencyLimit {
  readonly workflow: string;
  readonly leaseMs: number;
  /** The ticket of the claim that is being taken over. */
  readonly replaces?: string | undefined;
}

/** A slot for each group named, where there is room. */
export async function reserveSlots(
  session: Session,
  request: SlotRequest,
  groups: readonly string[],
): Promise<(Slot | undefined)[]> {
  const tickets = groups.map((group) => `${group}\0${randomUUID()}`);
  const [endsAt, granted] = await session.run<[number, number[]]>(
    request.workflow,
    RESERVE_SLOTS,
    { ...request, tickets },
    { isDurable: true },
  );
  return tickets.map((ticket, index) => (granted[index] ? { group: groupOf(ticket), ticket, endsAt } : undefined));
}

/** Undefined if the slot has lapsed. */
export async function renewSlot(
  session: Session,
  workflow: string,
  ticket: string,
  leaseMs: number,
): Promise<Slot | undefined> {
  const endsAt = await session.run<number | null>(
    workflow,
    RENEW_SLOT,
    { workflow, ticket, leaseMs },
    { isDurable: true },
  );
  return endsAt === null ? undefined : { group: groupOf(ticket), ticket, endsAt };
}

/** Never rejects: a slot that cannot be freed lapses. */
export async function freeSlots(session: Session, workflow: string, tickets: readonly string[]): Promise<void> {
  if (tickets.length > 0)
    await session.run(workflow, FREE_SLOTS, { workflow, tickets }, { isHurried: true }).catch(() => {});
}

export interface SlotCount {
  readonly total: number;
  readonly byGroup: ReadonlyMap<string, number>;
}

/** Of one group, or of each. */
export async function countSlots(session: Session, workflow: string, group?: string): Promise<SlotCount> {
  const [all, counts, lapsed] = await session.run<[number, string[], string[]]>(
    workflow,
    COUNT_SLOTS,
    { workflow, group },
    { isHurried: group === undefined },
  );
  const byGroup = new Map<string, number>();
  for (let index = 0; index < counts.length; index += 2)
    byGroup.set(counts[index] as string, Number(counts[index + 1]));
  for (const name of lapsed.map(groupOf)) byGroup.set(name, (byGroup.get(name) ?? 1) - 1);
  return { total: all - lapsed.length, byGroup };
}
