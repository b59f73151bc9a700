import { randomFor } from "./random.ts";

export const KINDS = ["order", "saga", "family", "deadline", "cancelled", "endless"] as const;

/** `poison` kills every worker that runs it. */
export type Kind = (typeof KINDS)[number] | "poison";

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

export function plansFor(seed: number, count: number): Plan[] {
  const poisonAt = Math.floor(count / 10);
  return Array.from({ length: count }, (_, index) => {
    const random = randomFor(seed, `plan ${index}`);
    const kind = index === poisonAt ? "poison" : (KINDS[index % KINDS.length] as Kind);
    const runId = `${kind}-${index}`;
    const events = kind === "order" || kind === "endless" ? random.between(2, 3) : Number(kind === "deadline");
    return {
      runId,
      kind,
      events: Array.from({ length: events }, (_, n) => `${runId}#${n}`),
      pauseMs: random.between(0, 400),
      repeats: random.between(1, 5) === 1,
      executes: kind !== "poison" && random.between(1, 10) === 1,
    };
  });
}
