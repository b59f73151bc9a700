import { randomFor } from "./random.ts";
import { hasFeatures, hasSql, type StoreName } from "./stores.ts";

const PLAIN_KINDS = ["order", "saga", "family", "deadline", "cancelled", "endless"] as const;
/**
 * `fleeting` has a child that is deleted as it ends. `veto` races a function against an answer. `revised` has a patch
 * that one worker's code lacks.
 */
const DELICATE_KINDS = ["fleeting", "veto", "revised", "debounced"] as const;
const FLOW_KINDS = ["limited", "rated"] as const;

/**
 * `poison` kills every worker that runs it. `stuck` blocks its first worker until another has taken it over, and
 * `frozen` does so inside a transaction. `hung` has a step that never ends. `hoard` is sent more than its inbox holds.
 * `careless` lets a promise of its own reject.
 */
type RareKind = "poison" | "stuck" | "frozen" | "hung" | "hoard" | "careless";

export type Kind = (typeof PLAIN_KINDS | typeof DELICATE_KINDS | typeof FLOW_KINDS)[number] | RareKind;

export const LIMITS = { perGroup: 2, total: 5 } as const;
export const GROUPS = 3;
export const RATE_PER_MS = 1000;
export const TICK_MS = 1000;
/** Of each debounced plan. */
export const STARTS = 3;
/** A hoard is sent this many bulky events, and its inbox has room for this many. */
export const BULK = { sent: 12, room: 4 } as const;

/** What decides the plans. */
export interface Workload {
  readonly store: StoreName;
  readonly seed: number;
  readonly workflows: number;
  readonly sendingMs: number;
  readonly fenced: boolean;
  /** Only runs under a limit, a rate or a debounce. */
  readonly onlyFlow: boolean;
  /** The length of each bulky event. */
  readonly bulkChars: number;
}

export const inboxBytesFor = ({ bulkChars }: Workload): number => (BULK.room + 0.5) * bulkChars;

function kindsFor({ store, fenced, onlyFlow }: Workload): readonly Kind[] {
  if (!fenced) return PLAIN_KINDS;
  if (onlyFlow) return [...FLOW_KINDS, "debounced"];
  return [...PLAIN_KINDS, ...DELICATE_KINDS, ...(hasFeatures(store) ? FLOW_KINDS : [])];
}

/** Attempts a second. Fewer than are asked for, so that the rate always binds. */
export function rateFor(workload: Workload): number {
  const asked = workload.workflows / kindsFor(workload).length / (workload.sendingMs / RATE_PER_MS);
  return Math.max(2, Math.floor(0.8 * asked));
}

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
  readonly group?: string;
  readonly taken?: readonly string[];
}

/** By the tenth of the plans at which each stands. Without the fence, every violation is to be a stale write's doing. */
function rareKindsFor({ store, fenced, onlyFlow, workflows }: Workload): Partial<Record<number, Kind>> {
  if (!fenced) return { 4: "stuck", 8: "stuck" };
  if (onlyFlow) return {};
  // These two take 10 and 20 s to get past, so a small trial has them on few stores.
  const isLarge = workflows >= 1000;
  // Nothing can take SQLite's one write lock from a frozen process. At most two of the three workers block at once.
  const freezes = isLarge ? hasSql(store) && store !== "sqlite" : store === "postgres" || store === "mysql";
  return {
    1: "poison",
    2: isLarge || store === "sqlite" ? "hung" : undefined,
    3: freezes ? "frozen" : "stuck",
    5: hasFeatures(store) ? "hoard" : undefined,
    6: "careless",
    8: "stuck",
  };
}

export function plansFor(workload: Workload): Plan[] {
  const { seed, workflows: count } = workload;
  const kinds = kindsFor(workload);
  const rare = new Map(
    Object.entries(rareKindsFor(workload)).map(([n, kind]) => [Math.floor((count * Number(n)) / 10), kind]),
  );
  return Array.from({ length: count }, (_, index) => {
    const random = randomFor(seed, `plan ${index}`);
    const kind = rare.get(index) ?? (kinds[index % kinds.length] as Kind);
    const runId = `${kind}-${index}`;
    const events =
      kind === "order" || kind === "endless" ? random.between(2, 3) : Number(kind === "deadline" || kind === "veto");
    return {
      runId,
      kind,
      events: Array.from({ length: events }, (_, n) => `${runId}#${n}`),
      pauseMs: random.between(0, 400),
      repeats: random.between(1, 5) === 1,
      executes: !rare.get(index) && random.between(1, 10) === 1,
    };
  });
}
