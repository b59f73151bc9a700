import type { ClaimDueRequest, ConcurrencyLimit } from "../../core/store/contract.ts";
import { hasRoom } from "../../core/store/rules.ts";
import { type Contender, SlotTally, WorkflowTurns } from "../shared/fairness.ts";
import { recent } from "../shared/maps.ts";
import { type SqlRow, textOf } from "./columns.ts";
import { type Dialect, groupIn, inParallel, type Query, type Trips } from "./dialect.ts";
import { CLAIMED, groupKeyIn, groupKeyOf, laneOf, levelIn, PAST_GROUPS, PLAIN_LANE, priorityIn } from "./lanes.ts";

/** How many runs one claim moves into or out of lanes, for each workflow. */
const MOVES_MAX = 5000;
/** Enough to see all the lanes of a workflow that uses no groups, in the first trip. */
const FIRST_LANES = 2;
/** Ended leases that a claim looks through for one whose group has room. */
const FULL_LEASES_MAX = 1000;

interface Choice extends Contender {
  readonly runId: string;
  /** Absent for a run that goes ahead of the turns. */
  readonly lane?: string;
}

/** The due runs of one lane, read as they are needed. */
interface Line {
  readonly lane: string;
  readonly runs: SqlRow[];
  read: number;
  isSpent: boolean;
}

export interface Search {
  readonly request: ClaimDueRequest;
  readonly now: number;
  /** The group of each slot that is taken, by workflow. */
  readonly slots: ReadonlyMap<string, readonly (string | undefined)[]>;
  /** Runs that this claim has tried already. */
  readonly tried: ReadonlySet<string>;
}

export interface Found {
  readonly runIds: readonly string[];
  readonly isFull?: boolean;
  /** More runs had woken than one claim moves into their lanes, so the next should follow at once. */
  readonly hasMore?: boolean;
}

/** Whose turn it is, as far as this process knows. */
export class TurnFinder {
  readonly #dialect: Dialect;
  readonly #workflowTurns = new WorkflowTurns();
  readonly #cursors = recent((): { lane?: string } => ({}));

  constructor(dialect: Dialect) {
    this.#dialect = dialect;
  }

  /** The runs to claim next, in order. Runs inside a transaction, since it moves runs between lanes. */
  *find(search: Search): Trips<Found> {
    const { workflows, limit, token } = search.request;
    // A process begins at a place of its own, or short-lived ones would all serve the same groups.
    const cursorAt = (workflow: string, level: string) =>
      this.#cursors(`${level}${workflow}`).lane ?? level + groupKeyOf(token);
    const walks = workflows.map((workflow) => new Walk(this.#dialect, workflow, search, cursorAt));
    yield* inParallel(walks.map((walk) => walk.run()));

    const runIds = walks
      .flatMap(({ ahead }) => ahead)
      .sort((a, b) => Number(a.dueAt) - Number(b.dueAt))
      .slice(0, limit)
      .map(({ runId }) => runId);
    const queues = new Map(walks.map(({ workflow, inTurn }) => [workflow, inTurn.reverse()]));
    while (runIds.length < limit) {
      const pick = this.#workflowTurns.choose([...queues.values()].flatMap((queue) => queue.at(-1) ?? []));
      if (pick?.lane === undefined) break;
      queues.get(pick.workflow)?.pop();
      this.#cursors(`${levelIn(pick.lane)}${pick.workflow}`).lane = pick.lane;
      runIds.push(pick.runId);
    }
    return { runIds, isFull: walks.some(({ isFull }) => isFull), hasMore: walks.some(({ hasMore }) => hasMore) };
  }
}

/** Finds as many of one workflow's runs as the claim could take. */
class Walk {
  readonly workflow: string;
  readonly ahead: Choice[] = [];
  readonly inTurn: Choice[] = [];
  isFull = false;
  hasMore = false;
  readonly #dialect: Dialect;
  readonly #search: Search;
  readonly #cursorAt: (workflow: string, level: string) => string;
  readonly #limit: ConcurrencyLimit | undefined;
  readonly #dueBy: number;
  readonly #slots = new SlotTally();
  readonly #picked = new Set<string>();
  /** Every lane, where there are so few that the first trip found them. */
  #allLanes: string[] | undefined;

  constructor(
    dialect: Dialect,
    workflow: string,
    search: Search,
    cursorAt: (workflow: string, level: string) => string,
  ) {
    this.workflow = workflow;
    this.#dialect = dialect;
    this.#search = search;
    this.#cursorAt = cursorAt;
    this.#limit = search.request.inTurns?.concurrency.get(workflow);
    this.#dueBy = Math.max(search.now, search.request.dueBy ?? search.now);
    for (const group of search.slots.get(workflow) ?? []) this.#slots.add(groupKeyOf(group));
  }

  *run(): Trips<void> {
    const { column } = this.#dialect;
    const firstLanes = this.#dialect.lanesAfter(this.workflow, CLAIMED, FIRST_LANES);
    const facts = `due_at, finished_at, ${column("run_group")} as run_group, ${column("ends_at")} as ends_at`;
    const aheadMax = this.#wanted + this.#search.tried.size;
    const [woken = [], lapsed = [], ...rest] = yield [
      this.#dueIn(null, `${column("run_group")} as run_group, ${column("priority")} as priority`, MOVES_MAX),
      this.#dueIn(CLAIMED, facts, aheadMax + (this.#limit ? FULL_LEASES_MAX : 0)),
      ...(this.#limit ? [this.#slotless(facts, aheadMax)] : []),
      ...firstLanes,
    ];
    for (const row of this.#limit ? [...lapsed, ...(rest[0] ?? [])] : lapsed) {
      const isEnding = row.finished_at !== null || (row.ends_at !== null && Number(row.ends_at) <= this.#search.now);
      const groupKey = isEnding ? undefined : groupKeyOf(groupIn(row));
      if (this.#wanted > 0 && this.#isNew(row) && (groupKey === undefined || this.#admits(groupKey))) {
        this.ahead.push(this.#pick(row, groupKey));
      }
    }

    let lanes = lanesIn(rest);
    if (woken.length > 0) {
      yield* this.#move(woken, null, (row) => laneOf({ priority: Number(row.priority), group: groupIn(row) }));
      lanes = lanesIn(yield firstLanes);
      this.hasMore = woken.length === MOVES_MAX;
    }
    if (lanes.length < FIRST_LANES) this.#allLanes = lanes;
    for (let [first] = lanes; first !== undefined && this.#goesOn(); ) {
      const level = levelIn(first);
      yield* this.#walkLevel(level, first);
      [first] = this.#wanted > 0 ? yield* this.#lanesAfter(level + PAST_GROUPS, 1) : [];
    }
  }

  /** Once round the lanes of one priority, from where the last claim stopped; then on round those that have more. */
  *#walkLevel(level: string, first: string): Trips<void> {
    const cursor = this.#cursorAt(this.workflow, level);
    let lines: Line[] = [];
    const stretches = [
      { after: cursor, upTo: level + PAST_GROUPS, known: [] },
      { after: first, upTo: cursor, known: first <= cursor ? [first] : [] },
    ];
    for (let { after, upTo, known } of stretches) {
      for (let step = Math.min(this.#wanted, 16); this.#goesOn(); step *= 8) {
        const count = Math.min(step, Math.max(this.#wanted, 32));
        const found = after < upTo ? (yield* this.#lanesAfter(after, count)).filter((lane) => lane <= upTo) : [];
        const begun = [...known, ...found].map((lane): Line => ({ lane, runs: [], read: 0, isSpent: false }));
        lines.push(...(yield* this.#round(begun)));
        if (found.length < count) break;
        [after, known] = [found.at(-1) as string, []];
      }
    }
    while (lines.length > 0 && this.#goesOn()) lines = yield* this.#round(lines);
  }

  /** Picks a run from each line that has one and room for it, and gives those lines. */
  *#round(all: readonly Line[]): Trips<Line[]> {
    const lines = all.filter(({ lane }) => this.#admits(groupKeyIn(lane)));
    const depth = Math.ceil(this.#wanted / lines.length);
    for (;;) {
      for (const { runs } of lines) while (runs[0] && !this.#isNew(runs[0])) runs.shift();
      const empty = lines.filter(({ runs, isSpent }) => runs.length === 0 && !isSpent);
      if (empty.length === 0) break;
      const countFor = ({ read }: Line) => Math.max(depth, Math.min(read, this.#search.tried.size));
      const found = yield empty.map((line) => this.#dueIn(line.lane, "due_at", countFor(line), line.read));
      empty.forEach((line, n) => {
        line.runs.push(...(found[n] ?? []));
        line.isSpent = line.runs.length < countFor(line);
        line.read += line.runs.length;
      });
      yield* this.#vacate(empty.filter(({ lane, read }) => read === 0 && lane !== PLAIN_LANE));
    }
    return lines.filter(({ lane, runs }) => {
      const row = this.#wanted > 0 && runs.length > 0 && this.#admits(groupKeyIn(lane)) && runs.shift();
      if (row) this.inTurn.push({ ...this.#pick(row, groupKeyIn(lane)), lane, priority: priorityIn(lane) });
      return row;
    });
  }

  /** Empties lanes in which nothing is due, so that later claims do not stop at them. */
  *#vacate(lines: readonly Line[]): Trips<void> {
    const inLane =
      ({ lane }: Line): Query =>
      (bind) =>
        `select run_id from ${this.#dialect.runs("lane")}
      where ${this.#dialect.isWorkflow(this.workflow, bind)} and ${isLane(lane, bind)}
        ${this.#dialect.isInLaneIndex} limit ${MOVES_MAX}`;
    const found = lines.length > 0 ? yield lines.map(inLane) : [];
    yield* inParallel(lines.map(({ lane }, n) => this.#move(found[n] ?? [], lane, () => null)));
  }

  *#move(rows: readonly SqlRow[], from: string | null, to: (row: SqlRow) => string | null): Trips<void> {
    if (rows.length === 0) return;
    const { runs, list, skippingLocked } = this.#dialect;
    const [locked = []] = yield [
      (bind) => `select run_id from ${runs("id")} where run_id in ${list(rows.map(idOf), bind)}
        and ${isLane(from, bind)} ${skippingLocked}`,
    ];
    const isOurs = new Set(locked.map(idOf));
    const moves = Map.groupBy(
      rows.filter((row) => isOurs.has(idOf(row))),
      to,
    );
    if (moves.size === 0) return;
    yield Array.from(
      moves,
      ([lane, moved]): Query =>
        (bind) =>
          `update ${this.#dialect.runsToUpdate}
      set lane = ${lane === null ? "null" : bind(lane)} where run_id in ${list(moved.map(idOf), bind)}`,
    );
  }

  *#lanesAfter(after: string, count: number): Trips<string[]> {
    if (this.#allLanes) return this.#allLanes.filter((lane) => lane > after);
    return lanesIn(yield this.#dialect.lanesAfter(this.workflow, after, count));
  }

  #dueIn(lane: string | null, columns: string, count: number, offset = 0): Query {
    return (bind) => `select run_id, ${columns} from ${this.#dialect.runs("lane")}
      where ${this.#dialect.isWorkflow(this.workflow, bind)} and ${isLane(lane, bind)}
        and due_at <= ${bind(this.#dueBy)} and (token is null or due_at <= ${bind(this.#search.now)})
      order by due_at limit ${bind(count)} offset ${bind(offset)}`;
  }

  #slotless(columns: string, count: number): Query {
    const { runs, column, isWorkflow } = this.#dialect;
    return (bind) => `select run_id, ${columns} from ${runs("slotless")}
      where ${isWorkflow(this.workflow, bind)} and ${column("slotless_at")} <= ${bind(this.#dueBy)}
        and token is null and due_at <= ${bind(this.#dueBy)}
        and (finished_at is not null or ${column("ends_at")} <= ${bind(this.#search.now)})
      order by ${column("slotless_at")} limit ${bind(count)}`;
  }

  get #wanted(): number {
    return this.#search.request.limit - this.#picked.size;
  }

  #goesOn(): boolean {
    return this.#wanted > 0 && this.#hasRoom(this.#limit && { total: this.#limit.total }, "");
  }

  #admits(groupKey: string): boolean {
    return this.#hasRoom(this.#limit, groupKey);
  }

  #hasRoom(limit: ConcurrencyLimit | undefined, groupKey: string): boolean {
    const isFree = !limit || hasRoom(limit, this.#slots.of(groupKey));
    this.isFull ||= !isFree;
    return isFree;
  }

  #isNew(row: SqlRow): boolean {
    return !this.#picked.has(idOf(row)) && !this.#search.tried.has(idOf(row));
  }

  /** Without `groupKey`, the run takes no slot. */
  #pick(row: SqlRow, groupKey: string | undefined): Choice {
    this.#picked.add(idOf(row));
    if (groupKey !== undefined) this.#slots.add(groupKey);
    return { runId: idOf(row), workflow: this.workflow, dueAt: Number(row.due_at) };
  }
}

const idOf = (row: SqlRow) => textOf(row.run_id);

const isLane = (lane: string | null, bind: Parameters<Query>[0]) =>
  lane === null ? "lane is null" : `lane = ${bind(lane)}`;

/** From the results of `lanesAfter`. */
const lanesIn = (results: readonly (readonly SqlRow[])[]) =>
  (results.at(-1) ?? []).flatMap(({ lane }) => (lane === null ? [] : textOf(lane)));
