import type { Machine } from "../../core/machine/machine.ts";

/** Machines of runs on a sealed store. Nothing that we log or trace for them may hold users' data. */
export const sealedMachines: WeakSet<Machine> = new WeakSet();
