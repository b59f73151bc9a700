import { setTimeout as sleep } from "node:timers/promises";
import type { Random } from "../random.ts";
import type { Actor } from "./actor.ts";
import type { Database } from "./database.ts";
import type { SmallDisk } from "./disk.ts";
import { COMMIT_KINDS } from "./proxy.ts";

export interface Stage {
  readonly workers: readonly Actor[];
  readonly senders: readonly Actor[];
  readonly database: Database;
  readonly disk: SmallDisk | undefined;
  readonly leaseMs: number;
}

export interface Fault {
  readonly name: string;
  /** How often it is in the deck. */
  readonly copies: number;
  /** The next fault waits for this one to end. */
  readonly alone?: boolean;
  /** Returns how many times it counts, if not once. */
  strike(): number | Promise<void>;
}

/** The faults that this stage allows. */
export function faultsFor({ workers, senders, database, disk, leaseMs }: Stage, random: Random): Fault[] {
  const { server, pooler, proxy, upheavals = {} } = database;
  const pastLease = () => random.between(1.2 * leaseMs, 2 * leaseMs);
  const faults: (Fault | undefined)[] = [
    { name: "workers killed", copies: 3, strike: () => Number(random.pick(workers).kill()) },
    { name: "workers frozen", copies: 2, strike: () => random.pick(workers).freeze(pastLease()) },
    { name: "senders killed", copies: 1, strike: () => Number(random.pick(senders).kill()) },
    server && { name: "database crashes", copies: 1, alone: true, strike: () => server.restart() },
    pooler && { name: "pooler crashes", copies: 1, alone: true, strike: () => pooler.restart() },
    ...Object.entries(upheavals).map(([name, strike]) => ({ name, copies: 1, alone: true, strike })),
    proxy && { name: "connections cut", copies: 1, strike: () => proxy.cutAll() },
    proxy && { name: "listeners cut", copies: 1, strike: () => proxy.cutListeners() },
    proxy && { name: "stalls", copies: 1, strike: () => proxy.stall(() => random.pick([true, false]), pastLease()) },
    // The proxy counts these, when they happen.
    proxy && { name: "answers lost", copies: 4, strike: () => (proxy.loseAnswers(COMMIT_KINDS), 0) },
    disk && {
      name: "full disks",
      copies: 1,
      alone: true,
      async strike() {
        await disk.whileFull(() => sleep(leaseMs));
        // Postgres and Redis shut down when they cannot write their logs.
        await server?.restart();
      },
    },
  ];
  return faults.filter((fault) => fault !== undefined);
}

/** Deals whole shuffled decks, so that every fault happens, until `isOver`. Returns the counts once all is calm. */
export async function deal(
  faults: readonly Fault[],
  random: Random,
  gapMs: number,
  isOver: (decks: number) => boolean,
): Promise<Record<string, number>> {
  const counts = Object.fromEntries(faults.map(({ name }) => [name, 0]));
  const lasting: Promise<void>[] = [];
  const deck = faults.flatMap((fault) => Array.from({ length: fault.copies }, () => fault));
  for (let decks = 0; !isOver(decks); decks++) {
    for (const fault of random.shuffled(deck)) {
      await sleep(random.between(gapMs / 2, 1.5 * gapMs));
      if (isOver(decks)) break;
      const struck = fault.strike();
      counts[fault.name] = (counts[fault.name] ?? 0) + (typeof struck === "number" ? struck : 1);
      if (typeof struck === "number") continue;
      if (fault.alone) await struck;
      else lasting.push(struck);
    }
  }
  await Promise.all(lasting);
  return counts;
}
