import { TICK } from "./hooks.ts";
import type { Settings } from "./options.ts";
import { SERVICES } from "./services.ts";
import type { Worker } from "./worker.ts";

export const SWEEP_EVERY_MS = 60_000;

/** A bounded share of the store's housekeeping, and of each service's. It never rejects. */
export async function sweep({ store, host }: Settings, worker: Worker): Promise<void> {
  for (const chore of [() => store.features?.sweep?.(), ...SERVICES.map((service) => () => service.sweep?.(host))]) {
    try {
      if (worker.isOpen) await chore();
    } catch (error) {
      worker.hooks.report(TICK, error);
    }
  }
}
