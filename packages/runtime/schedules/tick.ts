import type { WorkflowDefinition } from "../../core/definition.ts";
import { deriveUuid, uniqueInboxId } from "../../core/ids.ts";
import { inboxText } from "../../core/log/encode.ts";
import type { RunNote } from "../../core/row/note.ts";
import { runFrom } from "../../core/row/start.ts";
import { type RunTerms, termsOf } from "../../core/row/terms.ts";
import { decideTicks, type ScheduleState, withStarted, withTiming } from "../../core/schedule/state.ts";
import { checkTiming, type ScheduleOptions } from "../../core/schedule/timing.ts";
import { toIso } from "../../core/time.ts";
import type { Claim } from "../pass/claim.ts";
import { onlyOnce } from "../receipts/once.ts";
import { prepareTerms } from "../verbs/arguments.ts";
import { erase, SET_AT_RUN_TIME, save, stateOf } from "./row.ts";

const ID_CHARS_KEPT = 400;

/** A run's id shows its schedule, unless that is too long. */
export const runIdOf = (id: string, suffix: string): string =>
  `${id.length > ID_CHARS_KEPT ? deriveUuid(id) : id}:${suffix}`;

/** The state by this worker's code. A schedule made at run time keeps its own timing and input. */
async function byOurCode(claim: Claim, workflows: ReadonlyMap<string, WorkflowDefinition>): Promise<ScheduleState> {
  const { store } = claim;
  const state = stateOf(claim.row);
  const definition = workflows.get(state.workflow);
  if (!definition) return state;
  if (claim.row.workflow === SET_AT_RUN_TIME) {
    const { input } = state.terms as RunTerms;
    return state.isPaused ? state : { ...state, terms: await termsOf(definition, { input, features: store.features }) };
  }
  const schedule = definition.options.schedule as ScheduleOptions;
  const terms = await prepareTerms(definition, { store, input: schedule.input });
  return { ...withTiming(state, checkTiming(schedule), claim.now(), true), terms };
}

/** Creates the runs that the state has in `starting`. */
export async function startDecided(claim: Claim, state: ScheduleState): Promise<ScheduleState> {
  if (!state.starting) return state;
  const { store, row } = claim;
  const terms = state.terms as RunTerms;
  for (const { runId, at, isAwaited } of state.starting) {
    if (claim.mayHaveExpired) await claim.confirm();
    const note = { ...onlyOnce(terms), wakesSchedule: isAwaited && row.runId };
    const nonce = deriveUuid("tick", row.nonce, runId);
    const run = runFrom(terms, { runId, nonce, now: claim.now(), scheduledAt: at, features: store.features, note });
    await claim.ask(() => store.create(run));
  }
  // A scheduler's tick() goes on for as long as passes make progress.
  claim.hasAppended = true;
  return withStarted(state);
}

export async function recordAndStart(claim: Claim, state: ScheduleState): Promise<ScheduleState> {
  if (state.starting) await claim.commit({ patch: { note: claim.noteWith({ state }) } });
  return startDecided(claim, state);
}

async function stillRunning(claim: Claim, { running = [] }: ScheduleState): Promise<string[]> {
  const rows = await Promise.all(running.map((runId) => claim.ask(() => claim.store.get(runId))));
  return running.filter((_, index) => rows[index]?.finishedAt === null);
}

/** A schedule's pass: it starts what is due, and releases the claim. Returns when the schedule is due again. */
export async function tick(claim: Claim, workflows: ReadonlyMap<string, WorkflowDefinition>): Promise<number | null> {
  if (claim.row.finishedAt !== null) return erase(claim).then(() => null);
  const state = await startDecided(claim, await byOurCode(claim, workflows));
  const running = await stillRunning(claim, state);
  const decided = decideTicks({ ...state, running }, claim.now(), (at) => runIdOf(state.id, toIso(at)));
  return save(claim, await recordAndStart(claim, decided));
}

/** The id of the schedule's own run, if missed ticks are waiting for the run with this note. */
export const awaitingSchedule = (note: RunNote): string | undefined =>
  (note as { wakesSchedule?: string }).wakesSchedule;

export async function wakeSchedule(claim: Claim): Promise<void> {
  const runId = awaitingSchedule(claim.note) as string;
  const wake = { runId, id: uniqueInboxId(claim.row.nonce), body: inboxText("retry-requested", "", {}) };
  await claim.ask(() => claim.store.append(wake));
}
