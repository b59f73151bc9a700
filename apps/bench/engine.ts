export interface Job {
  readonly steps: number;
  readonly parallel?: boolean;
  /** An engine that has no such steps runs ordinary ones. */
  readonly pipelined?: boolean;
}

/** Jobs of one step, with a worker in the same process. */
export interface Queue {
  /** Called by each job's body, with its number. */
  onJob: (n: number) => void;
  /** In one call. */
  add(numbers: readonly number[]): Promise<unknown>;
  /** Whether the database still has a job whose end is not recorded. */
  hasUnfinished(): Promise<boolean>;
}

/** Step `n`, counted from 0, returns `n`. A run returns the sum, which is how results are verified. */
export interface Engine {
  run?(job: Job): Promise<unknown>;
  readonly queue?: Queue;
  /** Starts a run that waits for an event. The function sends one, and resolves to the output of the completed run. */
  park?(): Promise<(payload: number) => Promise<unknown>>;
  /** Records an unfinished run. The function replays it to its end; `since` may move the start of the timing. */
  record?(steps: number): Promise<() => Promise<{ output: unknown; since?: number }>>;
  close(): Promise<void>;
}

/** `target` is a Postgres URL, or the path of a SQLite file. */
export type OpenEngine = (target: string) => Promise<Engine>;

export const IN_FLIGHT = 200;

export async function perform({ steps, parallel }: Job, step: (n: number) => Promise<number>): Promise<number> {
  let sum = 0;
  if (parallel) for (const n of await Promise.all(Array.from({ length: steps }, (_, n) => step(n)))) sum += n;
  else for (let n = 0; n < steps; n++) sum += await step(n);
  return sum;
}
