import { EXTERNAL_SEQ_BASE, type EventOf, type FinalEvent, type History } from "../log/events.ts";
import { keepingOf } from "../row/start.ts";
import { toIso } from "../time.ts";
import type { Ending, Machine } from "./machine.ts";

// The last event of a generation.

/** True for an idle machine that has nothing left to do but write that event. */
export function isWoundDown(machine: Machine): boolean {
  return machine.ending !== undefined && machine.nextCompensation() === undefined;
}

export function recordFinal(machine: Machine): FinalEvent {
  const { status, value, failure, reason = null } = machine.ending as Ending;
  const failed = machine.compensations?.flatMap(({ name, n, request: { error } }) =>
    error ? [{ step: name, n, error }] : [],
  );
  const final = {
    unconsumed: machine.mailbox.unconsumedDeliveries().map(({ seq }) => seq),
    failedCompensations: failed?.length ? failed : undefined,
  };
  if (status === "completed") machine.record("run-completed", "", { ...final, output: value });
  else if (status === "failed" && failure) machine.record("run-failed", "", { ...failure, ...final });
  else machine.record("run-cancelled", "", { reason, ...final });
  return machine.journal.last() as FinalEvent;
}

/** Journals the end of this generation and the start of the next, and returns the next one's history. */
export function recordContinuation(machine: Machine): History {
  const { runId, definition, mailbox, deadline } = machine;
  const { workflow, nonce, key, parent, timeoutMs, traceparent } = machine.start.data;
  const inbox = mailbox.unconsumedDeliveries();
  const carried: [number, number][] = [];
  for (const { seq } of inbox) {
    const index = seq - EXTERNAL_SEQ_BASE;
    const range = carried.at(-1);
    if (range?.[1] === index) range[1]++;
    else carried.push([index, index + 1]);
  }
  machine.record("run-continued", "", {});
  machine.record("run-started", "", {
    workflow,
    input: machine.ending?.value,
    nonce,
    generation: machine.generation + 1,
    key,
    parent,
    timeoutMs,
    deadline: deadline === undefined ? undefined : toIso(deadline),
    ...keepingOf(definition.options),
    inbox: { from: mailbox.length, carried },
    traceparent,
  });
  return { runId, cursor: [machine.journal.last() as EventOf<"run-started">], inbox };
}
