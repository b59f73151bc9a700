// The indexes of flow control, and the expressions that they are on. `r` is the name of a row of `dacapo_runs`.
//
// A lane is the runs of one workflow, priority and group. Runs with neither a group nor a priority are the plain lane,
// and are found by their due time alone. Any other is **ready**, and in its lane's index, once a write or a claimer
// has seen it due. So a claim never visits a group whose runs are all parked.

export const hasLane = (r: string): string => `(${r}.run_group is not null or ${r}.priority is not null)`;
/** As a number, because the planner takes a negated `hasLane` apart, and then finds no index on it. */
export const laneCount = (r: string): string => `(${hasLane(r)}::integer)`;
export const priorityOf = (r: string): string => `coalesce(${r}.priority, 0)`;

/** Hashed, because two of the longest ids do not fit one index entry. Groups that collide share a lane and a limit. */
export const laneNamed = (group: string): string => `coalesce(hashtextextended(${group}, 0), 0)`;
export const laneOf = (r: string): string => laneNamed(`${r}.run_group`);

export const isReady = (r: string): string => `${r}.due_at <= ${r}.ready_by`;
export const isNotReady = (r: string): string => `${r}.due_at is not null and (${isReady(r)}) is not true`;

/** An order that `dacapo_runs_due` cannot give, which keeps the planner from filtering that index instead. */
export const dueOrder = (r: string): string => `(${r}.due_at + 0)`;

export const mayEnd = (r: string): string =>
  `${r}.due_at is not null and (${r}.ends_at is not null or ${r}.finished_at is not null)`;
/** From when the run is due for a claim that needs no slot. */
export const endingDueAt = (r: string): string =>
  `greatest(${r}.due_at, case when ${r}.finished_at is null then ${r}.ends_at end)`;

const r = "dacapo_runs";

export const RUN_INDEXES: Readonly<Record<string, string>> = {
  dacapo_runs_unready: `(workflow, ${laneCount(r)}, ${dueOrder(r)}) where ${isNotReady(r)}`,
  dacapo_runs_lanes: `(workflow, ${priorityOf(r)}, ${laneOf(r)}, ${dueOrder(r)}) where ${isReady(r)}`,
  dacapo_runs_slots: `(workflow, ${laneOf(r)}) where slot_token is not null`,
  dacapo_runs_ending: `(workflow, ${endingDueAt(r)}) where ${mayEnd(r)}`,
};
