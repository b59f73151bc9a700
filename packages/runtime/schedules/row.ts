import { randomUUID } from "node:crypto";
import { setTimeout as pause } from "node:timers/promises";
import { quote, refusal } from "../../core/errors.ts";
import { deriveUuid, internalId } from "../../core/ids.ts";
import { ID_CHARS_MAX } from "../../core/limits.ts";
import { corruptLog } from "../../core/log/decode.ts";
import { chunkText, cursorText } from "../../core/log/encode.ts";
import { noteText, UNBLOCKED } from "../../core/row/note.ts";
import { dueAtOf, type ScheduleState, withBeginning, withNextAt } from "../../core/schedule/state.ts";
import { type EventStore, INTERNAL_PREFIX, type NewRun, type RunRow } from "../../core/store/contract.ts";
import type { Clock } from "../../core/time.ts";
import type { Claim } from "../pass/claim.ts";
import { retryTransient } from "../process/retry-transient.ts";
import { storedState } from "../receipts/receipts.ts";
import { withClaim } from "../verbs/brief-claim.ts";

// A schedule is an internal run with no code and no history. All that it remembers is its note's `state`, which only
// the holder of its claim changes. So it takes the same space after a million ticks as after one.

/** Every scheduler claims for this workflow, which has the schedules that are made at run time. */
export const SET_AT_RUN_TIME: string = `${INTERNAL_PREFIX}schedule`;

/** A schedule in code has a workflow of its own, so that only the workers which declare it claim it. */
export function declaredBy(workflow: string): string {
  const name = `${SET_AT_RUN_TIME}:${workflow}`;
  return name.length > ID_CHARS_MAX ? `${SET_AT_RUN_TIME}:${deriveUuid(workflow)}` : name;
}

/** Every schedule has this key, and none holds it: the store's index of keys lists them. */
export const LISTING_KEY: string = `${INTERNAL_PREFIX}schedules`;

export type Address = Pick<RunRow, "runId" | "workflow">;

export const scheduleRunId = (id: string): string => internalId("schedule", id);

export const addressOf = (id: string, isInCode: boolean): Address =>
  isInCode
    ? { runId: internalId("schedule", id, "in code"), workflow: declaredBy(id) }
    : { runId: scheduleRunId(id), workflow: SET_AT_RUN_TIME };

export function stateOf(row: RunRow): ScheduleState {
  const state = storedState(row) as ScheduleState | undefined;
  if (state && Array.isArray(state.timings)) return state;
  throw corruptLog(row.runId, "its note holds no schedule");
}

export function newScheduleRun(
  { runId, workflow }: Address,
  state: ScheduleState,
  now: number,
  { dueAt, priority }: { readonly dueAt: number | null; readonly priority: number | undefined },
): NewRun {
  const nonce = randomUUID();
  const start = cursorText(0, now, "run-started", "", { workflow, input: { text: "null" }, nonce, generation: 0 });
  return {
    runId,
    workflow,
    nonce,
    key: LISTING_KEY,
    // On a busy worker, a tick takes its turn as its run will.
    ...(priority && { priority }),
    note: noteText({ state: withNextAt(state) }),
    log: [{ start: 0, count: 1, text: chunkText([start]) }],
    restore: { inbox: [], state: { status: "sleeping", holdsKey: false }, createdAt: now, dueAt },
  };
}

/** Stores the state and releases the claim. Returns when the schedule is due again. */
export async function save(claim: Claim, state: ScheduleState): Promise<number | null> {
  const dueAt = dueAtOf(state, claim.now());
  const patch = {
    status: "sleeping",
    strikes: 0,
    note: claim.noteWith({ ...UNBLOCKED, state: withNextAt(state) }),
  } as const;
  if (await claim.commit({ patch, release: { dueAt }, ifInboxLength: claim.inboxAccountedFor })) return dueAt;
  await claim.commit({ patch, release: { dueAt: "now" } });
  return claim.now();
}

/** A store removes only finished runs, so there are two writes. Whoever next holds the row makes up for a crash. */
export async function erase(claim: Claim): Promise<void> {
  const { runId, nonce } = claim.row;
  await claim.commit({
    patch: { status: "cancelled", finishedAt: claim.now(), inboxOpen: false },
    release: { dueAt: "now" },
  });
  await claim.ask(() => claim.store.remove(runId, { nonce }));
}

const LEASE_MS = 5000;
const TRIES_MAX = 200;
/** Then the holder is taken for dead. If it is not, nothing is lost: it is fenced, and its starts are idempotent. */
const TRIES_BEFORE_STEALING = 20;

/** Calls `change` under the schedule's claim, again if that is lost. False if there is no such schedule. */
export async function holding(
  store: EventStore,
  { runId, workflow }: Address,
  change: (claim: Claim) => Promise<unknown>,
  clock: Clock | undefined = store.clock,
): Promise<boolean> {
  for (let tries = 1; tries <= TRIES_MAX; tries++) {
    let isErased = false;
    const request = { runId, workflow, leaseMs: LEASE_MS, clock, steal: tries % TRIES_BEFORE_STEALING === 0 };
    const outcome = await withClaim(store, request, async (claim) => {
      isErased = claim.row.finishedAt !== null;
      await (isErased ? erase(claim) : change(claim));
    });
    if (outcome === "claimed" || outcome === "missing") return outcome === "claimed" && !isErased;
    // One that was ended as if it were a run, by a forced cancellation, can no longer be claimed.
    const row = await retryTransient(() => store.get(runId));
    if (row && row.finishedAt !== null) await retryTransient(() => store.remove(runId, { nonce: row.nonce }));
    else await pause(Math.random() * 50);
  }
  throw refusal("store-unavailable", `The schedule in run ${quote(runId)} is being changed by others. Try again.`);
}

const SKEW_MS_MAX = 1000;

/**
 * Creates the schedule unless it exists. Its beginning came from this process's clock, and the answer tells the
 * store's: if they disagree, the store's stands, so that no tick is invented or skipped. A given `clock` is trusted.
 */
export async function createSchedule(
  store: EventStore,
  run: NewRun,
  clock: Clock | undefined = store.clock,
): Promise<RunRow> {
  const { created, row } = await retryTransient(() => store.create(run));
  if (created && !clock && Math.abs(row.updatedAt - row.createdAt) > SKEW_MS_MAX) {
    await holding(store, row, (claim) => save(claim, withBeginning(stateOf(claim.row), row.createdAt, row.updatedAt)));
  }
  return row;
}
