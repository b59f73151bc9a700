import type { ClaimDueRequest, RunRow } from "../../core/store/contract.ts";
import { hasRoom, isDue, needsSlot, type SlotsTaken, slotlessFrom } from "../../core/store/rules.ts";
import { SlotTally, WorkflowTurns } from "../shared/fairness.ts";
import { entryOf } from "../shared/maps.ts";
import type { DueOrder, Taken } from "./longest-due.ts";
import { type Timed, Timeline } from "./timeline.ts";

type Group = string | undefined;

/** The due runs of one workflow and priority: a line for each group, and the groups in the order of their turns. */
interface Level {
  readonly lines: Map<Group, Timeline<string>>;
  readonly turns: Timeline<Group>;
}

/** One workflow's runs. Each is in `leased`, in `parked` or in a line, and may be in `slotless` as well. */
class Queue {
  readonly leased = new Timeline<string>();
  readonly parked = new Timeline<string>();
  readonly slotless = new Timeline<string>();
  /** The highest first. */
  readonly priorities = new Timeline<number>();
  readonly levels = new Map<number, Level>();
  readonly #nextPlace: () => number;

  constructor(nextPlace: () => number) {
    this.#nextPlace = nextPlace;
  }

  file(row: RunRow, dueBy: number): void {
    const isInLine = row.token === null && isDue(row, dueBy);
    this.leased.set(row.runId, row.token === null ? null : row.dueAt);
    this.parked.set(row.runId, row.token !== null || isInLine ? null : row.dueAt);
    this.slotless.set(row.runId, slotlessFrom(row));
    if (isInLine) this.#join(row);
    else this.#leave(row);
  }

  delete(row: RunRow): void {
    for (const timeline of [this.leased, this.parked, this.slotless]) timeline.set(row.runId, null);
    this.#leave(row);
  }

  sendToBack({ priority = 0, group }: RunRow): void {
    const level = this.levels.get(priority);
    if (level?.lines.has(group)) level.turns.set(group, this.#nextPlace());
  }

  #join({ runId, dueAt, priority = 0, group }: RunRow): void {
    const level = entryOf(this.levels, priority, () => ({ lines: new Map(), turns: new Timeline<Group>() }));
    this.priorities.set(priority, -priority);
    if (!level.lines.has(group)) level.turns.set(group, this.#nextPlace());
    entryOf(level.lines, group, () => new Timeline()).set(runId, dueAt);
  }

  #leave({ runId, priority = 0, group }: RunRow): void {
    const level = this.levels.get(priority);
    const line = level?.lines.get(group);
    line?.set(runId, null);
    if (!level || !line || line.first) return;
    level.lines.delete(group);
    level.turns.set(group, null);
    if (level.lines.size > 0) return;
    this.levels.delete(priority);
    this.priorities.set(priority, null);
  }
}

export interface TurnsContext {
  readonly rows: ReadonlyMap<string, RunRow>;
  slotsTaken(workflow: string, group: Group, now: number): SlotsTaken;
  /** From 0 to 1: a group's place in the first round. */
  readonly firstPlace: () => number;
}

/** One claim's way through one queue. What it cannot take it sets aside, until `end`. */
class Visit {
  isFull = false;
  readonly #queue: Queue;
  readonly #rows: TurnsContext["rows"];
  readonly #now: number;
  readonly #dueBy: number;
  readonly #hasRoom: ((group: Group, isTotalOnly?: boolean) => boolean) | undefined;
  readonly #taken = new SlotTally();
  readonly #setAside: (() => void)[] = [];

  constructor(queue: Queue, context: TurnsContext, workflow: string, request: ClaimDueRequest, now: number) {
    const limit = request.inTurns?.concurrency.get(workflow);
    this.#queue = queue;
    this.#rows = context.rows;
    this.#now = now;
    this.#dueBy = Math.max(now, request.dueBy ?? now);
    this.#hasRoom =
      limit &&
      ((group, isTotalOnly) =>
        hasRoom(
          isTotalOnly ? { total: limit.total } : limit,
          this.#taken.of(group, context.slotsTaken(workflow, group, now)),
        ));
    for (const runId of queue.parked.drain(this.#dueBy)) queue.file(this.#row(runId), this.#dueBy);
  }

  /** A run that need not wait for its turn: its lease has ended, or it gets past a limit without a slot. */
  nextAhead(): RunRow | undefined {
    const { leased, slotless } = this.#queue;
    for (const timeline of this.#hasRoom ? [leased, slotless] : [leased]) {
      const upTo = timeline === leased ? this.#now : this.#dueBy;
      for (let first = timeline.first; first && first.at <= upTo; first = timeline.first) {
        const row = this.#row(first.key);
        if (!needsSlot(row, this.#now) || (timeline === leased && this.#admits(row.group))) return row;
        if (timeline === slotless) break;
        this.#pass(timeline, first);
      }
    }
    return undefined;
  }

  nextInTurn(): RunRow | undefined {
    const { priorities, levels } = this.#queue;
    for (let highest = priorities.first; highest; highest = priorities.first) {
      if (!this.#admits(undefined, true)) break;
      const { turns, lines } = levels.get(highest.key) as Level;
      const turn = turns.first;
      if (!turn) this.#pass(priorities, highest);
      else if (!this.#admits(turn.key)) this.#pass(turns, turn);
      else {
        const row = this.#row(lines.get(turn.key)?.first?.key as string);
        if (isDue(row, this.#dueBy)) return row;
        // An earlier claim looked further ahead than this one.
        this.#queue.file(row, this.#dueBy);
      }
    }
    return undefined;
  }

  take(row: RunRow): void {
    this.#queue.delete(row);
    if (row.token === null) this.#queue.sendToBack(row);
    if (needsSlot(row, this.#now)) this.#taken.add(row.group);
  }

  /** Says when the next run is due. */
  end(): number {
    const { leased, parked, slotless } = this.#queue;
    const waitedFor = this.isFull ? [leased, parked, slotless] : [leased, parked];
    const nextAt = Math.min(...waitedFor.map(({ first }) => first?.at ?? Number.POSITIVE_INFINITY));
    for (const putBack of this.#setAside) putBack();
    return nextAt;
  }

  #admits(group: Group, isTotalOnly?: boolean): boolean {
    const admits = this.#hasRoom?.(group, isTotalOnly) ?? true;
    this.isFull ||= !admits;
    return admits;
  }

  #pass<Key>(timeline: Timeline<Key>, entry: Timed<Key>): void {
    timeline.set(entry.key, null);
    this.#setAside.push(() => timeline.putBack(entry));
  }

  #row(runId: string): RunRow {
    return this.#rows.get(runId) as RunRow;
  }
}

/** The order of `inTurns`. A claim costs a few steps for each run that it takes, and one for each full line. */
export class InTurns implements DueOrder {
  readonly #context: TurnsContext;
  readonly #queues = new Map<string, Queue>();
  readonly #workflowTurns = new WorkflowTurns();
  #nextPlace: () => number;

  constructor(context: TurnsContext) {
    this.#context = context;
    this.#nextPlace = context.firstPlace;
    for (const row of context.rows.values()) this.add(row);
    let place = 1;
    this.#nextPlace = () => place++;
  }

  add(row: RunRow): void {
    this.#queueOf(row.workflow).file(row, row.updatedAt);
  }

  delete(row: RunRow): void {
    this.#queueOf(row.workflow).delete(row);
  }

  take(request: ClaimDueRequest, now: number): Taken {
    const visitTo = (workflow: string) => new Visit(this.#queueOf(workflow), this.#context, workflow, request, now);
    const visits = request.workflows.map(visitTo);
    const due: RunRow[] = [];
    for (const way of ["nextAhead", "nextInTurn"] as const) {
      while (due.length < request.limit) {
        const next = visits.map((visit) => visit[way]());
        const row = this.#workflowTurns.choose(next.filter((each) => each !== undefined));
        if (!row) break;
        visits[next.indexOf(row)]?.take(row);
        due.push(row);
      }
    }
    const nextAt = Math.min(...visits.map((visit) => visit.end()));
    return { due, isFull: visits.some(({ isFull }) => isFull), nextAt: due.length < request.limit ? nextAt : now };
  }

  #queueOf(workflow: string): Queue {
    return entryOf(this.#queues, workflow, () => new Queue(() => this.#nextPlace()));
  }
}
