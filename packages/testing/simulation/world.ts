import type { Commit, CommitResult, CreateResult, EventStore } from "../../core/store/contract.ts";
import { Drifts } from "./drift.ts";
import { Errands } from "./errands.ts";
import type { Execution } from "./execution.ts";
import { intercept, timed } from "./intercept.ts";
import { Ledger } from "./ledger.ts";
import { describeFault, type Plan, Schedule } from "./schedule.ts";
import { describeEvents, Story } from "./story.ts";
import type { VirtualTime } from "./virtual-time.ts";

export interface Failure {
  /** Shrinking keeps to one kind. */
  readonly kind: "invariant" | "replay" | "foreign-await" | "stale-waiter" | "engine" | "endless";
  readonly message: string;
  readonly cause?: unknown;
}

/** What the parts of one simulated run share. */
export class World {
  readonly runId: string;
  readonly time: VirtualTime;
  /** Meets no faults. */
  readonly store: EventStore;
  readonly story: Story;
  readonly schedule: Schedule;
  readonly drifts: Drifts;
  readonly ledger: Ledger = new Ledger();
  readonly errands: Errands = new Errands(this);
  /** Spans of time in which no pass begins. */
  readonly outages: { readonly from: number; readonly to: number }[] = [];
  /** The execution that each commit is sent for. */
  readonly authors: WeakMap<Commit, Execution | undefined> = new WeakMap();
  failure: Failure | undefined;

  constructor(parts: Pick<World, "runId" | "time" | "store"> & { readonly plan: Plan; readonly seed: number }) {
    const { runId, time, store, plan, seed } = parts;
    this.runId = runId;
    this.time = time;
    this.story = new Story(time);
    this.schedule = new Schedule(plan, (fault) => {
      // These are chosen ahead, and told when they happen.
      if (fault.kind !== "delivery") this.story.tell(describeFault(fault), true);
    });
    this.drifts = new Drifts(this.schedule, time, seed);
    this.store = intercept(timed(store, time), async (call, send) => {
      const result = await send();
      if (call.method === "create" && (result as CreateResult).created) this.ledger.created(call.request);
      if (call.method === "commit") this.noteCommit(call.request, result as CommitResult);
      return result;
    });
  }

  noteCommit(commit: Commit, { outcome }: CommitResult): void {
    if (outcome !== "committed") return;
    const run = this.ledger.of(commit.runId);
    const events = run.committed(commit, this.authors.get(commit));
    if (events.length > 0) this.story.tell(`${run.about("recorded")}: ${describeEvents(events)}`);
  }

  /** The first failure is the one that is reported: later ones mostly follow from it. */
  fail(failure: Failure): void {
    this.failure ??= failure;
  }
}
