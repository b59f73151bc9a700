import type { Machine } from "../machine/machine.ts";
import { is } from "../machine/operation.ts";
import { toIso } from "../time.ts";
import type { Parked } from "./note.ts";

/** When the clock alone will next give the machine something to do. */
export function nextWake(machine: Machine): number | undefined {
  if (machine.lifecycle.phase === "scheduled") return machine.startAt;
  const deadline = machine.lifecycle.phase === "undoing" ? undefined : machine.deadline;
  const timer = machine.timers.next()?.at;
  return timer === undefined || deadline === undefined ? (timer ?? deadline) : Math.min(timer, deadline);
}

/** What keeps an idle machine from going on, other than its own code. */
export function heldBy(machine: Machine): string | undefined {
  return machine.lifecycle.phase === "scheduled" ? "start" : undefined;
}

/** What an idle, unfinished machine waits for. An event outranks a child, and a child a timer. */
export function parkedAs(machine: Machine): Parked {
  if (machine.lifecycle.phase === "scheduled") return { status: "sleeping", wakeAt: toIso(machine.startAt) };
  const wake = nextWake(machine);
  const timer = machine.timers.next();
  let eventName = machine.waits.inServingOrder()[0]?.name ?? [...machine.waits.crowds.keys()][0];
  if (eventName === undefined && machine.mailbox.listening.size > machine.waits.count) {
    for (const operation of machine.mailbox.listening) {
      if (!is(operation, "child")) continue;
      eventName = `child:${operation.name}`;
      break;
    }
  }
  if (eventName !== undefined)
    return { status: "waiting", eventName, ...(wake !== undefined && { wakeAt: toIso(wake) }) };
  if (!timer || wake === undefined) throw new Error(`Run ${machine.runId} is idle and waits for nothing.`);
  // A first attempt has a timer only while its rate holds it.
  const { request } = timer.operation;
  return {
    status: "failedAttempts" in request && request.failedAttempts > 0 ? "retrying" : "sleeping",
    wakeAt: toIso(wake),
  };
}
