import { isUndoing } from "../machine/ending.ts";
import type { Machine } from "../machine/machine.ts";
import { is } from "../machine/operation.ts";
import { toIso } from "../time.ts";
import type { Parked } from "./note.ts";
import { inServingOrder } from "./waits.ts";

/** When the clock alone will next give the machine something to do. */
export function nextWake(machine: Machine): number | undefined {
  if (machine.isScheduled) return machine.startAt;
  const deadline = machine.ending && isUndoing(machine.ending) ? undefined : machine.deadline;
  const timer = machine.nextTimer()?.at;
  return timer === undefined || deadline === undefined ? (timer ?? deadline) : Math.min(timer, deadline);
}

/** What an idle, unfinished machine waits for. An event outranks a child, and a child a timer. */
export function parkedAs(machine: Machine): Parked {
  if (machine.isScheduled) return { status: "sleeping", wakeAt: toIso(machine.startAt) };
  const wake = nextWake(machine);
  const timer = machine.nextTimer();
  let eventName = inServingOrder(machine)[0]?.name;
  if (eventName === undefined && machine.listening > machine.waits.size) {
    for (const operation of machine.open.values()) {
      if (!is(operation, "child")) continue;
      eventName = `child:${operation.name}`;
      break;
    }
  }
  if (eventName !== undefined)
    return { status: "waiting", eventName, ...(wake !== undefined && { wakeAt: toIso(wake) }) };
  if (!timer || wake === undefined) throw new Error(`Run ${machine.runId} is idle and waits for nothing.`);
  return { status: is(timer.operation, "sleep") ? "sleeping" : "retrying", wakeAt: toIso(wake) };
}
