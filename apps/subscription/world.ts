import { getRun, MemoryEventStore, Scheduler, startRun } from "dacapo";
import { Billing } from "./billing.ts";
import { defineSubscription } from "./subscription.ts";

export interface World {
  runId: string;
  store: MemoryEventStore;
  billing: Billing;
  /** Lets time pass while a worker wakes the run whenever it is due. */
  runUntil(date: string): Promise<void>;
  /** Lets time pass with every worker down. */
  jumpTo(date: string): Promise<void>;
}

/** One new subscription, on a clock that moves only when it is told to. */
export async function subscribe(date: string): Promise<World> {
  let now = Date.parse(date);
  const clock = { now: () => now };
  const store = new MemoryEventStore({ clock });
  const billing = new Billing(clock);
  const workflow = defineSubscription(billing);
  const runId = "subscription:ada";
  await startRun({ workflow, runId, store, input: { customer: "ada", plan: "basic", startedAt: now, period: 0 } });

  const nextWake = async (): Promise<number> => Date.parse((await getRun(store, runId))?.wakeAt ?? "");

  async function jumpTo(date: string): Promise<void> {
    now = Date.parse(date);
  }

  async function runUntil(date: string): Promise<void> {
    for (let wake = await nextWake(); wake <= Date.parse(date); wake = await nextWake()) {
      now = Math.max(now, wake);
      // A new worker each time: nothing but the store carries the run from one wake to the next.
      await new Scheduler({ workflows: [workflow], store }).tick();
    }
    await jumpTo(date);
  }

  return { runId, store, billing, runUntil, jumpTo };
}
