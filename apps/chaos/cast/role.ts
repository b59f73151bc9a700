import { type EventStore, WorkflowError } from "dacapo";
import { type Effect, type Note, notebook } from "../evidence.ts";
import { openStore, type StoreName } from "../stores.ts";
import { withoutFence } from "./unfenced.ts";

/** What a worker or a sender is told, as JSON in its first argument. */
export interface Brief {
  readonly name: string;
  readonly store: StoreName;
  readonly address: string;
  readonly evidence: string;
  readonly leaseMs: number;
  readonly fenced: boolean;
  readonly seed: number;
  readonly workflows: number;
  /** A sender takes every `of`th plan, and spreads them over `forMs` from `fromMs` on. */
  readonly share?: { readonly index: number; readonly of: number; readonly fromMs: number; readonly forMs: number };
}

export const brief = JSON.parse(process.argv[2] ?? "") as Brief;
export const note: (note: Note) => void = notebook(brief.evidence, brief.name);

// The input closes when the conductor ends, however it ends.
process.stdin.resume().on("close", () => process.exit(0));

export const isUnavailable = (error: unknown): boolean =>
  error instanceof WorkflowError && error.problem.status === 503;

export function noteError(error: unknown): void {
  if (!isUnavailable(error)) note({ type: "unexpected", detail: error instanceof Error ? error.stack : String(error) });
}

export const latestClaims = new Map<string, Effect["claim"]>();

type Claim = Awaited<ReturnType<EventStore["claimDue"]>>["claimed"][number];

function noteClaim({ row }: Claim): void {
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
  store.commit = (request) =>
    watch(commit(request), ({ outcome }) => outcome === "fenced" && note({ type: "fenced", detail: request.runId }));
  return store;
}

const opened = watched(await openStore(brief.store, brief.address));
export const store: EventStore = brief.fenced
  ? opened
  : withoutFence(opened, (runId) => latestClaims.get(runId)?.token);
