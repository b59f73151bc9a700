import type { FinalEvent, History } from "../log/events.ts";
import { RUN_FEATURES } from "../log/features.ts";
import { keepingOf } from "../row/start.ts";
import { toIso } from "../time.ts";
import type { Machine } from "./machine.ts";
import { failuresAmong } from "./parts/compensations.ts";
import type { Ending } from "./parts/lifecycle.ts";

// The last event of a generation.

/** True for an idle machine that has nothing left to do but write that event. */
export function isWoundDown(machine: Machine): boolean {
  return machine.lifecycle.ending !== undefined && !machine.compensations.next() && !machine.timers.next();
}

export function recordFinal(machine: Machine): FinalEvent {
  const { status, value, failure, reason = null } = machine.lifecycle.ending as Ending;
  const failed = machine.lifecycle.phase === "undoing" ? failuresAmong(machine.compensations.queue) : [];
  const final = {
    unconsumed: machine.mailbox.unconsumedDeliveries().map(({ seq }) => seq),
    failedCompensations: failed.length > 0 ? failed : undefined,
  };
  if (status === "completed") machine.record("run-completed", "", { ...final, output: value });
  else if (status === "failed" && failure) machine.record("run-failed", "", { ...failure, ...final });
  else machine.record("run-cancelled", "", { reason, ...final });
  return machine.journal.last() as FinalEvent;
}

/** Journals the end of this generation and the start of the next, and returns what the next is replayed from. */
export function recordContinuation(machine: Machine): History & Pick<Machine, "mailbox"> {
  const { runId, definition, mailbox, deadline } = machine;
  const { workflow, nonce, key, parent, timeoutMs, traceparent } = machine.start.data;
  const { startAt, scheduledAt = startAt, group, priority, tags } = machine.start.data;
  machine.recordFeatures();
  machine.record("run-continued", "", {});
  machine.record("run-started", "", {
    workflow,
    input: machine.lifecycle.ending?.value,
    nonce,
    generation: machine.generation + 1,
    key,
    parent,
    timeoutMs,
    deadline: deadline === undefined ? undefined : toIso(deadline),
    ...keepingOf(definition.options),
    inbox: { from: mailbox.length, carried: mailbox.beginNextGeneration() },
    traceparent,
    scheduledAt,
    group,
    priority,
    tags: machine.progress.appliedTo(tags),
  });
  const cursor = [machine.journal.last()];
  for (const feature of RUN_FEATURES.filter((each) => machine.features.has(each))) {
    machine.record("feature-required", feature, {});
    cursor.push(machine.journal.last());
  }
  return { runId, cursor, inbox: [], mailbox };
}
