export interface Job {
  readonly steps: number;
  readonly parallel?: boolean;
}

/** Step `n`, counted from 0, returns `n`. A run returns the sum, which is how results are verified. */
export interface Engine {
  run(job: Job): Promise<unknown>;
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
