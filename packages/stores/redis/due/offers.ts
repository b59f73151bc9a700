import type { Partition } from "../layout.ts";

/** Due runs of one workflow in one partition that are claimed in order. Its name is explained in lua/due.ts. */
export interface Line {
  readonly name: string;
  readonly partition: Partition;
  /** The first few. */
  readonly heads: readonly (readonly [runId: string, dueAt: number])[];
  readonly hasMore: boolean;
}

/** What a partition has of one workflow. */
export interface Offer {
  readonly lines: readonly Line[];
  /** The full groups that have due runs, or `"all"` if runs are due and the workflow itself is full. */
  readonly blocked: readonly string[] | "all";
  /** When a run that is not due yet will be, or one that is blocked will need no slot. */
  readonly nextAt: number;
  /** There may be more lines than these. */
  readonly isCut: boolean;
}

export type OfferReply = [
  lines: [string, [string, number][], number][],
  blocked: string[] | null,
  nextAt: number | null,
  isCut: number,
];

export function decodeOffer([lines, blocked, nextAt, isCut]: OfferReply, partition: Partition): Offer {
  return {
    lines: lines.map(([name, heads, hasMore]) => ({ name, partition, heads, hasMore: hasMore === 1 })),
    blocked: blocked ?? "all",
    nextAt: nextAt ?? Infinity,
    isCut: isCut === 1,
  };
}

/** What is asked of a partition for one workflow. */
export interface Asked {
  readonly workflow: string;
  readonly isLimited: boolean;
  readonly isFull: boolean;
  readonly fullGroups: Readonly<Record<string, true>>;
  /** By rank, the group that had the last turn. */
  readonly lastTurns: Readonly<Record<string, string>>;
}

const RANK_END = 11;

/** For a line of a group. A lower rank is a higher priority. */
export const rankOf = (line: string): string => line.slice(1, RANK_END);
export const groupOf = (line: string): string => line.slice(RANK_END);
