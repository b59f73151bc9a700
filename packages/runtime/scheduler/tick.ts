import type { Clock } from "../../core/time.ts";
import { monotonicMs } from "../process/scope.ts";
import type { Intake } from "./intake.ts";
import type { Worker } from "./worker.ts";

/** After this long, a tick takes only runs that were due when it began, so that it ends under any load. */
const FOLLOW_UP_MS = 5000;

/** Fills the worker until nothing more is due, and resolves when the passes that it began have ended. */
export async function runTick(intake: Intake, worker: Worker, clock: Clock | undefined): Promise<void> {
  const beganAt = monotonicMs();
  let began = clock?.now();
  const passes = new Set<Promise<unknown>>();
  // Passes in a row that recorded nothing. A run with two of them is not a reason to go on.
  const fruitless = new Map<string, number>();
  let ends = 0;
  let wake: (() => void) | undefined;
  const stopListening = worker.onPassEnd(() => wake?.());
  try {
    while (worker.isOpen) {
      const endsBefore = ends;
      const haul = await intake.fill({ clock, isTick: true });
      began ??= haul.claimed[0]?.now;
      const isFollowingUp = monotonicMs() - beganAt < FOLLOW_UP_MS;
      const isWanted = haul.claimed.some(
        ({ row, dueSince }) =>
          (fruitless.get(row.runId) ?? 0) < 2 && (isFollowingUp || (dueSince ?? 0) <= (began ?? 0)),
      );
      for (const pass of haul.passes) {
        const tracked = pass.then(({ runId, hasProgressed }) => {
          if (hasProgressed) fruitless.delete(runId);
          else fruitless.set(runId, (fruitless.get(runId) ?? 0) + 1);
          passes.delete(tracked);
          ends++;
          // The worker announced this end a few microtasks ago, and we may have begun to wait since.
          wake?.();
        });
        passes.add(tracked);
      }
      if (haul.claimed.length > 0 && !isWanted) break;
      if (ends > endsBefore || (haul.isCapped && worker.freeSlots > 0)) continue;
      if (!worker.isOpen || (passes.size === 0 && !haul.isCapped)) break;
      await new Promise<void>((resolve) => (wake = resolve));
    }
  } finally {
    stopListening();
    await Promise.all(passes);
  }
}
