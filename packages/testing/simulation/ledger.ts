import { quote } from "../../core/errors.ts";
import type { CursorEvent } from "../../core/log/events.ts";
import { idOfEvent, type Settlement, settles } from "../../core/machine/operation.ts";
import type { Commit, NewRun } from "../../core/store/contract.ts";
import type { Execution } from "./execution.ts";
import { Tally } from "./schedule.ts";

export const eventsOf = ({ count, text }: Pick<Commit, "count" | "text">): CursorEvent[] =>
  count === 0 ? [] : (JSON.parse(text) as CursorEvent[]);

/** The events from `from` up to `to` were written for this execution's code. */
export interface Stretch {
  readonly execution: Execution;
  readonly generationStart: number;
  readonly from: number;
  to: number;
}

/** What the store has accepted for one run. */
export class RunLedger {
  readonly events: CursorEvent[] = [];
  readonly stretches: Stretch[] = [];
  /** Open sleeps and waits that end by themselves, by operation id. */
  readonly deadlines: Map<string, number> = new Map();
  readonly runId: string;
  readonly workflow: string;
  /** Empty for the simulated run itself. A child's id is random, so it goes by its workflow and a count. */
  readonly label: string;
  generationStart = 0;
  generation = 0;
  /** It was created again after it had been deleted. */
  isRepeat = false;

  constructor(run: NewRun, label: string) {
    this.runId = run.runId;
    this.workflow = run.workflow;
    this.label = label;
    for (const event of run.log.flatMap(eventsOf)) this.#add(event);
  }

  /** Returns the events that are new, which a commit that is sent again has none of. */
  committed(commit: Commit, execution: Execution | undefined): CursorEvent[] {
    const events = eventsOf(commit).slice(this.events.length - commit.position);
    const { generationStart } = this;
    for (const event of events) {
      this.#add(event);
      if (!execution || this.generationStart !== generationStart || event.type === "run-continued") continue;
      const last = this.stretches.at(-1);
      if (last?.execution === execution) last.to = this.events.length;
      else this.stretches.push({ execution, generationStart, from: this.events.length - 1, to: this.events.length });
    }
    return events;
  }

  /** `text`, and for a child, which one it is about. */
  about(text: string): string {
    return this.label === "" ? text : `${text} in ${this.label}`;
  }

  #add(event: CursorEvent): void {
    if (event.type === "run-started") {
      this.generationStart = this.events.length;
      this.generation = event.data.generation;
    }
    this.events.push(event);
    if (event.type === "sleep-started" || event.type === "event-waiting") {
      if (event.data.until !== undefined) this.deadlines.set(idOfEvent(event), Date.parse(event.data.until));
    } else if (settles(event) || event.type === "race-lost") this.deadlines.delete(idOfEvent(event as Settlement));
    else if (event.type.startsWith("run-")) this.deadlines.clear();
  }
}

export class Ledger {
  readonly runs: Map<string, RunLedger> = new Map();
  readonly #children = new Tally();

  labelFor(run: NewRun): string {
    return this.runs.get(run.runId)?.label ?? `child ${quote(run.workflow)}`;
  }

  created(run: NewRun): void {
    const first = this.runs.get(run.runId);
    // A stalled worker can bring a deleted child back. It must then start no step.
    if (first) return void this.runs.set(run.runId, Object.assign(new RunLedger(run, first.label), { isRepeat: true }));
    const nth = this.runs.size === 0 ? 0 : this.#children.next(run.workflow) + 1;
    const label = nth === 0 ? "" : `child ${quote(run.workflow)}${nth > 1 ? ` (run ${nth})` : ""}`;
    this.runs.set(run.runId, new RunLedger(run, label));
  }

  of(runId: string): RunLedger {
    const run = this.runs.get(runId);
    if (!run) throw new Error(`The simulation has no run ${quote(runId)}.`);
    return run;
  }

  nextDeadline(now: number, runs: Iterable<RunLedger> = this.runs.values()): number | undefined {
    let next: number | undefined;
    for (const { deadlines } of runs) {
      for (const at of deadlines.values()) if (at > now && at < (next ?? Number.POSITIVE_INFINITY)) next = at;
    }
    return next;
  }
}
