import { entryOf } from "../../shared/maps.ts";
import type { Partition } from "../layout.ts";
import { type Asked, groupOf, type Offer } from "./offers.ts";

/** What is remembered of one workflow in one partition. */
interface Memory {
  /** The kind of claim that it was learnt for. */
  kind: string | undefined;
  /** Until then, only runs of `groups` can be claimed, and only if they get a slot. */
  nextAt: number;
  groups: readonly string[] | "all";
  /** Counts the news, so that a look which was under way meanwhile does not wipe it out. */
  news: number;
}

/**
 * When each partition of a cluster is next worth a look. A script that brings a time nearer publishes that, in the same
 * atomic step, so a worker which has heard every message can leave the other partitions alone.
 */
export class Outlook {
  #byWorkflow = new Map<string, Map<Partition, Memory>>();
  /** For each partition, at least how far its clock is ahead of `performance.now()`. */
  readonly #clockLeads = new Map<Partition, number>();

  forget(): void {
    this.#byWorkflow = new Map();
  }

  hear(partition: Partition, workflow: string, at: number): void {
    const memory = this.#byWorkflow.get(workflow)?.get(partition);
    if (!memory) return;
    memory.nextAt = Math.min(memory.nextAt, at);
    memory.news++;
  }

  /** Call it before a look. Returns the function to call with the answer. */
  learn(partition: Partition, asked: Asked, kind: string): (offer: Offer, now: number) => void {
    const ofWorkflow = entryOf(this.#byWorkflow, asked.workflow, () => new Map());
    const memory = entryOf(ofWorkflow, partition, (): Memory => ({ kind: undefined, nextAt: 0, groups: [], news: 0 }));
    const [news, askedAt] = [memory.news, performance.now()];
    return ({ lines, blocked, nextAt, isCut }, now) => {
      this.#clockLeads.set(partition, now + 1 - askedAt);
      const groups = lines.flatMap(({ name }) => (name.startsWith("L") ? [groupOf(name)] : []));
      memory.kind = `${kind} ${asked.isLimited}`;
      memory.nextAt = groups.length === lines.length && memory.news === news ? nextAt : 0;
      memory.groups = isCut || blocked === "all" ? "all" : [...blocked, ...groups];
    };
  }

  /** How long until a look could find something to claim, and whether runs are known to want a slot. */
  of(
    partition: Partition,
    asked: Asked,
    kind: string,
    givenNow: number | null,
    dueBy = 0,
  ): { inMs: number; isFull: boolean } {
    const memory = this.#byWorkflow.get(asked.workflow)?.get(partition);
    if (memory?.kind !== `${kind} ${asked.isLimited}`) return { inMs: 0, isFull: false };
    const { groups, nextAt } = memory;
    const isStillBlocked =
      asked.isFull || (groups !== "all" && groups.every((group) => Object.hasOwn(asked.fullGroups, group)));
    const now = givenNow ?? performance.now() + (this.#clockLeads.get(partition) ?? Infinity);
    const isDue = !isStillBlocked || nextAt <= Math.max(now, dueBy);
    return { inMs: isDue ? 0 : Math.ceil(nextAt - now), isFull: groups.length > 0 };
  }
}
