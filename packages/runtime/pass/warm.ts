import { clearInterval, setInterval } from "node:timers";
import type { Machine } from "../../core/machine/machine.ts";
import { monotonicMs } from "../process/scope.ts";

const RUNS_MAX = 1000;
const CHARS_MAX = 32 * 1024 * 1024;
const AGE_MS_MAX = 20_000;

export interface WarmRun {
  readonly machine: Machine;
  /** The size of its history as text, which stands in for the memory that it holds. */
  readonly chars: number;
}

/** Machines of recently parked runs, so that a wake reads and replays only what is new. */
export class WarmRuns {
  readonly #runs = new Map<string, WarmRun & { readonly parkedAt: number }>();
  #chars = 0;
  #sweeps: NodeJS.Timeout | undefined;

  keep({ machine, chars }: WarmRun): void {
    this.take(machine.runId);
    if (chars > CHARS_MAX) return;
    this.#runs.set(machine.runId, { machine, chars, parkedAt: monotonicMs() });
    this.#chars += chars;
    if (this.#runs.size > RUNS_MAX || this.#chars > CHARS_MAX) this.#trim();
    this.#sweeps ??= setInterval(() => this.#trim(), AGE_MS_MAX / 4).unref();
  }

  take(runId: string): WarmRun | undefined {
    const run = this.#runs.get(runId);
    if (!run) return undefined;
    this.#runs.delete(runId);
    this.#chars -= run.chars;
    return run;
  }

  #trim(): void {
    const oldest = monotonicMs() - AGE_MS_MAX;
    for (const [runId, { parkedAt }] of this.#runs) {
      if (this.#runs.size <= RUNS_MAX && this.#chars <= CHARS_MAX && parkedAt > oldest) return;
      this.take(runId);
    }
    this.clear();
  }

  clear(): void {
    this.#runs.clear();
    this.#chars = 0;
    clearInterval(this.#sweeps);
    this.#sweeps = undefined;
  }
}

const byStore = new WeakMap<object, WarmRuns>();

export function warmRunsOf(store: object): WarmRuns {
  let runs = byStore.get(store);
  if (!runs) byStore.set(store, (runs = new WarmRuns()));
  return runs;
}
