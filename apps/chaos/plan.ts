import { randomFor } from "./random.ts";

const KINDS = ["order", "saga", "family", "deadline", "cancelled", "endless"] as const;

/** `poison` kills every worker that runs it. `stuck` blocks its first worker until another has taken it over. */
export type Kind = (typeof KINDS)[number] | "poison" | "stuck";

/** What the senders do for one run. The checker derives what must come of it. */
export interface Plan {
  readonly runId: string;
  readonly kind: Kind;
  /** The ids of the events to send, in order. Each is its own payload. */
  readonly events: readonly string[];
  /** Before each event, and before a cancellation. */
  readonly pauseMs: number;
  /** Sends each event twice. */
  readonly repeats: boolean;
  /** The sender also executes the run, in competition with the workers. */
  readonly executes: boolean;
}

export interface Input {
  /** How many events to wait for. */
  readonly events: number;
  readonly taken?: readonly string[];
}

/** Without the fence there is no poison run, so that every violation is the doing of a stale write. */
export function plansFor({
  seed,
  workflows: count,
  fenced,
}: {
  seed: number;
  workflows: number;
  fenced: boolean;
}): Plan[] {
  const tenths = (n: number) => Math.floor((count * n) / 10);
  const rare: Partial<Record<number, Kind>> = {
    [tenths(1)]: fenced ? "poison" : undefined,
    [tenths(4)]: "stuck",
    [tenths(8)]: "stuck",
  };
  return Array.from({ length: count }, (_, index) => {
    const random = randomFor(seed, `plan ${index}`);
    const kind = rare[index] ?? (KINDS[index % KINDS.length] as Kind);
    const runId = `${kind}-${index}`;
    const events = kind === "order" || kind === "endless" ? random.between(2, 3) : Number(kind === "deadline");
    return {
      runId,
      kind,
      events: Array.from({ length: events }, (_, n) => `${runId}#${n}`),
      pauseMs: random.between(0, 400),
      repeats: random.between(1, 5) === 1,
      executes: !rare[index] && random.between(1, 10) === 1,
    };
  });
}
