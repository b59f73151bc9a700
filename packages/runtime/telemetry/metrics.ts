import type { BatchObservableResult, Counter, Histogram, MeterProvider } from "@opentelemetry/api";
import { isInternal } from "../../core/row/internal.ts";
import type { Claimed, EventStore } from "../../core/store/contract.ts";
import { apiFor, SCOPE } from "./api.ts";

interface Instruments {
  readonly provider: MeterProvider;
  readonly commits: Counter;
  readonly wakeDelay: Histogram;
}

const DELAY_BUCKETS_SECONDS = [0.001, 0.005, 0.01, 0.05, 0.1, 0.5, 1, 5, 30, 60, 300, 3600];

let made: Instruments | undefined;

function instruments(): Instruments | undefined {
  const provider = apiFor("metrics")?.metrics.getMeterProvider();
  if (!provider || made?.provider === provider) return provider && made;
  const meter = provider.getMeter(SCOPE);
  return (made = {
    provider,
    commits: meter.createCounter("dacapo.commits", { unit: "{commit}", description: "Durable writes by passes" }),
    wakeDelay: meter.createHistogram("dacapo.wake.delay", {
      unit: "s",
      description: "From a run's falling due to a scheduler's claim",
      advice: { explicitBucketBoundaries: DELAY_BUCKETS_SECONDS },
    }),
  });
}

export function countCommit(workflow: string): void {
  if (!isInternal(workflow)) instruments()?.commits.add(1, { "dacapo.workflow": workflow });
}

export function recordWake({ row, now, dueSince }: Claimed): void {
  if (dueSince === null || dueSince > now || isInternal(row.workflow)) return;
  instruments()?.wakeDelay.record((now - dueSince) / 1000, { "dacapo.workflow": row.workflow });
}

/** Asks the store at each collection. Returns the function that stops it, or `undefined` while metrics are off. */
export function observeBacklog(store: EventStore, workflows: readonly string[]): (() => void) | undefined {
  const meter = instruments()?.provider.getMeter(SCOPE);
  if (!meter) return undefined;
  const gauge = (name: string, description: string, unit = "{run}") =>
    meter.createObservableGauge(name, { unit, description });
  const due = gauge("dacapo.runs.due", "Runs that are due and that no worker has claimed");
  const age = gauge("dacapo.runs.due.age", "How long the longest due of those runs has waited", "s");
  const blocked = gauge("dacapo.runs.blocked", "Runs that are blocked");
  const names = workflows.filter((name) => !isInternal(name));
  const observe = async (result: BatchObservableResult) => {
    const backlog = await store.features?.flow?.backlog(names);
    const now = store.clock?.now() ?? Date.now();
    for (const workflow of names) {
      const counts = await store.count({ workflow });
      const attributes = { "dacapo.workflow": workflow };
      result.observe(blocked, counts.blocked ?? 0, attributes);
      if (backlog) {
        const waiting = backlog.find((each) => each.workflow === workflow);
        result.observe(due, waiting?.due ?? 0, attributes);
        result.observe(age, Math.max(0, now - (waiting?.dueSince ?? now)) / 1000, attributes);
      } else result.observe(due, (await store.countDue?.([workflow])) ?? counts.pending ?? 0, attributes);
    }
  };
  meter.addBatchObservableCallback(observe, [due, age, blocked]);
  return () => meter.removeBatchObservableCallback(observe, [due, age, blocked]);
}
