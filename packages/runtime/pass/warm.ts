import { clearInterval, setInterval } from "node:timers";
import type { Machine } from "../../core/machine/machine.ts";
import { shareOfHeap } from "../process/heap.ts";
import { monotonicMs } from "../process/scope.ts";

const AGE_MS_MAX = 20_000;
/** What the smallest machine counts as. */
const CHARS_MIN = 16 * 1024;
const REMEMBERED_MAX = 100_000;

export interface WarmRun {
  readonly machine: Machine;
  /** The size of its history as text, which stands in for the memory that it holds. */
  readonly chars: number;
  /** The deliveries that it carries from earlier generations, which `chars` leaves out. */
  readonly carriedChars?: number;
}

const sizeOf = ({ chars, carriedChars = 0 }: WarmRun): number => Math.max(chars + carriedChars, CHARS_MIN);

/**
 * Machines of recently parked runs, so that a wake reads and replays only what is new.
 *
 * Were the oldest always dropped, runs that wake in turn and just outgrow the cache would each be dropped right
 * before their wake. So a run displaces only those that have lain idle since before it last parked.
 */
export class WarmRuns {
  readonly #charsMax: number;
  readonly #runs = new Map<string, WarmRun & { readonly parkedAt: number }>();
  /** When each run that is not here last parked. */
  readonly #absent = new Map<string, number>();
  #chars = 0;
  #sweeps: NodeJS.Timeout | undefined;

  constructor(charsMax: number = shareOfHeap(1 / 32)) {
    this.#charsMax = charsMax;
  }

  keep(parked: WarmRun): void {
    const { runId } = parked.machine;
    this.take(runId);
    const parkedBefore = this.#absent.get(runId) ?? 0;
    const [size, parkedAt] = [sizeOf(parked), monotonicMs()];
    const hasRoom = () => this.#chars + size <= this.#charsMax;
    if (size <= this.#charsMax) this.#dropOldest((run) => !hasRoom() && run.parkedAt < parkedBefore);
    this.#absent.delete(runId);
    if (hasRoom()) {
      this.#runs.set(runId, { ...parked, parkedAt });
      this.#chars += size;
    } else this.#remember(runId, parkedAt);
    this.#sweeps ??= setInterval(() => this.#sweep(), AGE_MS_MAX / 4).unref();
  }

  peek(runId: string): WarmRun | undefined {
    return this.#runs.get(runId);
  }

  take(runId: string): WarmRun | undefined {
    const run = this.#runs.get(runId);
    if (!run) return undefined;
    this.#runs.delete(runId);
    this.#chars -= sizeOf(run);
    this.#remember(runId, run.parkedAt);
    return run;
  }

  clear(): void {
    this.#runs.clear();
    this.#absent.clear();
    this.#chars = 0;
    clearInterval(this.#sweeps);
    this.#sweeps = undefined;
  }

  #remember(runId: string, parkedAt: number): void {
    if (this.#absent.size < REMEMBERED_MAX) this.#absent.set(runId, parkedAt);
  }

  #dropOldest(goesOn: (run: { readonly parkedAt: number }) => boolean): void {
    for (const [runId, run] of this.#runs) {
      if (!goesOn(run)) return;
      this.take(runId);
    }
  }

  #sweep(): void {
    const oldest = monotonicMs() - AGE_MS_MAX;
    this.#dropOldest(({ parkedAt }) => parkedAt <= oldest);
    for (const [runId, parkedAt] of this.#absent) if (parkedAt <= oldest) this.#absent.delete(runId);
    if (this.#runs.size + this.#absent.size === 0) this.clear();
  }
}

const byStore = new WeakMap<object, WarmRuns>();

export function warmRunsOf(store: object): WarmRuns {
  let runs = byStore.get(store);
  if (!runs) byStore.set(store, (runs = new WarmRuns()));
  return runs;
}
