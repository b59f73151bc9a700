import { type EventStore, WorkflowError } from "dacapo";
import { type Effect, type Note, notebook } from "../evidence.ts";
import { inboxBytesFor, type Workload } from "../plan.ts";
import { openStore } from "../stores.ts";
import { withoutFence } from "./unfenced.ts";

/** What a worker or a sender is told, as JSON in its first argument. */
export interface Brief extends Workload {
  readonly name: string;
  readonly address: string;
  readonly evidence: string;
  readonly leaseMs: number;
  /** How far the process's `Date.now` is off. */
  readonly skewMs?: number;
  /** It is of the deploy before the others'. */
  readonly hasOldCode?: boolean;
  /** A sender takes every `of`th plan, and spreads them over `forMs` from `fromMs` on. */
  readonly share?: { readonly index: number; readonly of: number; readonly fromMs: number; readonly forMs: number };
}

export const brief = JSON.parse(process.argv[2] ?? "") as Brief;
export const note: (note: Note) => void = notebook(brief.evidence, brief.name);

export const trueNow: () => number = Date.now;
if (brief.skewMs) Date.now = () => trueNow() + (brief.skewMs ?? 0);

// The input closes when the conductor ends, however it ends.
process.stdin.resume().on("close", () => process.exit(0));

export const isUnavailable = (error: unknown): boolean =>
  error instanceof WorkflowError && error.problem.status === 503;

export function noteError(error: unknown): void {
  if (!isUnavailable(error)) note({ type: "unexpected", detail: error instanceof Error ? error.stack : String(error) });
}

export const latestClaims = new Map<string, Effect["claim"]>();

type Claim = Awaited<ReturnType<EventStore["claimDue"]>>["claimed"][number];

const isLimited = (runId: string) => runId.startsWith("limited");

function noteClaim({ row, now }: Claim): void {
  const { runId, group, token, dueAt } = row;
  if (isLimited(runId) && row.finishedAt === null) {
    note({ type: "slot", runId, token: token ?? "", pid: process.pid, group, from: now, leasedUntil: dueAt ?? now });
  }
  latestClaims.set(row.runId, { token: row.token ?? "", logLength: row.logLength });
  if (row.strikes > 0) note({ type: "takeover", detail: `${row.runId} ${row.logLength} ${row.strikes}` });
}

async function watch<Result>(call: Promise<Result>, see: (result: Result) => unknown): Promise<Result> {
  try {
    const result = await call;
    see(result);
    return result;
  } catch (error) {
    if (isUnavailable(error)) note({ type: "unavailable", detail: String(error).slice(0, 200) });
    throw error;
  }
}

/** Looks at the store's answers on their way to the engine, and changes none. */
function watched(store: EventStore): EventStore {
  const [claim, claimDue, commit] = [store.claim.bind(store), store.claimDue.bind(store), store.commit.bind(store)];
  store.claim = (request) => watch(claim(request), (result) => result.outcome === "claimed" && noteClaim(result));
  store.claimDue = (request) => watch(claimDue(request), ({ claimed }) => claimed.forEach(noteClaim));
  store.commit = (request) => {
    const { runId, token, release } = request;
    if (release && isLimited(runId)) note({ type: "slot", runId, token, releasedAt: trueNow() });
    return watch(commit(request), ({ outcome }) => outcome === "fenced" && note({ type: "fenced", detail: runId }));
  };
  const renew = store.renew.bind(store);
  store.renew = (runId, token, leaseMs) => {
    const leasedUntil = trueNow() + leaseMs;
    return watch(
      renew(runId, token, leaseMs),
      (isHeld) => isHeld && isLimited(runId) && note({ type: "slot", runId, token, leasedUntil }),
    );
  };
  return store;
}

const opened = watched(await openStore(brief.store, brief.address, { limits: { inboxBytes: inboxBytesFor(brief) } }));
export const store: EventStore = brief.fenced
  ? opened
  : withoutFence(opened, (runId) => latestClaims.get(runId)?.token);
