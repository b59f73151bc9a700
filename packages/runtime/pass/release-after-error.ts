import { WorkflowError } from "../../core/errors.ts";
import { type Blockage, noteText, readableNoteOf, statusBeforeClaim } from "../../core/row/note.ts";
import type { Claim, Write } from "./claim.ts";
import { blockageOf } from "./pass.ts";

// Letting go of a run whose pass threw. If even that fails, the lease's end does it.

const BLOCKED_RETRY_MS = 1000;
const BLOCKED_RETRY_MS_MAX = 300_000;

const isOutage = (error: unknown) => error instanceof WorkflowError && error.problem.status === 503;

/** `ifUnseen` replaces the write if the inbox has grown, since that entry must not be left without a wake-up. */
async function release(claim: Claim, write: Write, ifUnseen: Write["patch"], seen: number): Promise<void> {
  try {
    if (await claim.commit({ ...write, ifInboxLength: seen })) return;
    await claim.commit({ patch: ifUnseen, release: { dueAt: "now" } });
  } catch {
    // The caller is about to hear of the error that matters.
  }
}

/** For `executeRun`, whose caller gets the error: the row goes back to how it was. */
export async function releaseAsItWas(claim: Claim, error: unknown): Promise<void> {
  if (isOutage(error)) claim.excuse();
  if (claim.isLost || isOutage(error)) return;
  const blockage = error instanceof WorkflowError ? blockageOf(error) : undefined;
  if (blockage?.reason === "crashes") return block(claim, blockage);
  const { row, hasAppended, dueSince } = claim;
  const patch = { status: statusBeforeClaim(row), strikes: 0 };
  await release(claim, { patch, release: { dueAt: hasAppended ? "now" : dueSince } }, patch, claim.claimed.inboxLength);
}

/** For the scheduler: the run is marked, and tried again later unless it takes workers down. False if it was not. */
export async function releaseAsBlocked(claim: Claim, error: WorkflowError): Promise<boolean> {
  if (claim.isLost || isOutage(error)) return false;
  await block(claim, blockageOf(error));
  return true;
}

async function block(claim: Claim, blocked: Blockage): Promise<void> {
  const { row } = claim;
  const note = readableNoteOf(row);
  // A pass that replays takes the mark off, and may then meet the same trouble without having recorded anything.
  const tries = ((claim.hasAppended ? note : readableNoteOf(claim.claimed))?.tries ?? 0) + 1;
  const isCrashes = blocked.reason === "crashes";
  const patch = {
    status: row.finishedAt === null ? ("blocked" as const) : undefined,
    note: note && noteText({ ...note, blocked, tries }),
    strikes: isCrashes ? undefined : 0,
  };
  const pauseMs = Math.min(BLOCKED_RETRY_MS * 2 ** (tries - 1), BLOCKED_RETRY_MS_MAX);
  // Trying the same code again would repeat the steps' effects each time. New code comes with a starting worker.
  const dueAt = isCrashes || claim.hasCutStepsOff ? null : claim.now() + pauseMs;
  // What arrived may be retryRun, whose changes to the row must stand.
  const ifUnseen = isCrashes || row.finishedAt !== null ? undefined : patch;
  await release(claim, { patch, release: { dueAt } }, ifUnseen, row.inboxLength);
}
