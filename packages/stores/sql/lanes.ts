import { createHash } from "node:crypto";
import type { RunRow } from "../../core/store/contract.ts";
import { isDue } from "../../core/store/rules.ts";

// SQLite and MySQL claim in turns through one index, on a run's workflow, `lane` and `due_at`. A due run's lane is
// its priority and its group, so a claim steps from lane to lane and reads only the head of each. A parked run is in no
// lane, and cannot slow that down; a claim moves it into its own when its time has come.
//
// The column is only a hint. The first release leaves it as it was, and a claim corrects what it finds out of place.

/** The lane of claimed runs. It sorts before every other. */
export const CLAIMED = "!";

/** Sorts after every lane of the priority that it follows. */
export const PAST_GROUPS = "~";

const PRIORITY_DIGITS = 8;
const PRIORITY_MAX = 2 ** 31 - 1;

/** Two of the longest ids do not fit in an index. */
export const groupKeyOf = (group: string | undefined): string =>
  group === undefined ? "" : createHash("sha256").update(group).digest("hex").slice(0, 32);

/** The highest priority sorts first. */
export const laneOf = ({ priority = 0, group }: Pick<RunRow, "priority" | "group">): string =>
  (PRIORITY_MAX - priority).toString(16).padStart(PRIORITY_DIGITS, "0") + groupKeyOf(group);

export const levelIn = (lane: string): string => lane.slice(0, PRIORITY_DIGITS);
export const groupKeyIn = (lane: string): string => lane.slice(PRIORITY_DIGITS);
export const priorityIn = (lane: string): number => PRIORITY_MAX - Number.parseInt(levelIn(lane), 16);

/** Runs with neither a group nor a priority stay in this lane while they are parked, which spares each wake a write. */
export const PLAIN_LANE: string = laneOf({});

/** The column's value for a row that is being written. */
export function laneNow(row: RunRow): string | null {
  if (row.dueAt === null) return null;
  if (row.token !== null) return CLAIMED;
  if (row.group === undefined && row.priority === undefined) return PLAIN_LANE;
  return isDue(row, row.updatedAt) ? laneOf(row) : null;
}
