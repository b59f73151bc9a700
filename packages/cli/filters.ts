import type { RunStatus } from "../core/store/contract.ts";
import { parseDuration, parseInstant } from "../core/time.ts";
import type { RunFilters } from "../dacapo/index.ts";
import { parseTagPairs } from "../http/tag-pairs.ts";

export type FilterFlags = Readonly<
  Record<
    "workflow" | "waitingFor" | "search" | "key" | "parent" | "createdAfter" | "createdBefore",
    string | undefined
  > &
    Record<"status" | "tag", readonly string[]>
>;

/** An ISO time, or a duration that is counted back (`-1`) or on (`1`) from now. */
export function parseTime(given: string | undefined, flag: string, direction: 1 | -1): number | undefined {
  if (given === undefined) return undefined;
  // A bare number could be a year, or seconds since 1970.
  if (/^\s*\d+\s*(-|$)/.test(given)) return parseInstant(given, `value of ${flag}`);
  return Math.max(0, Date.now() + direction * parseDuration(given, `value of ${flag}`));
}

export function filtersOf({
  status,
  tag,
  workflow,
  waitingFor,
  search,
  key,
  parent,
  ...times
}: FilterFlags): RunFilters {
  const statuses = status.flatMap((list) => list.toLowerCase().split(",")).map((word) => word.trim() as RunStatus);
  return {
    status: statuses.length > 0 ? statuses : undefined,
    workflow,
    waitingFor,
    search: search || undefined,
    key,
    parent,
    tags: parseTagPairs(tag),
    createdAfter: parseTime(times.createdAfter, "--created-after", -1),
    createdBefore: parseTime(times.createdBefore, "--created-before", -1),
  };
}
