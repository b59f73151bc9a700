import type { Batch } from "../../core/machine/journal.ts";
import { is, type Operation, type Work } from "../../core/machine/operation.ts";
import { ACQUITTED } from "../../core/row/blame.ts";
import { charsToNote, noteOf, noteText, type RunNote } from "../../core/row/note.ts";
import type { RowPatch } from "../../core/store/contract.ts";
import type { Writer } from "./writer.ts";

const isWork = (operation: Operation): operation is Operation<Work> =>
  is(operation, "step") || is(operation, "compensation");

/**
 * Says whether the run has got past the bodies that were running when its last claim was lost. Any of them may be
 * what kills workers, so what its other branches record meanwhile clears nothing.
 */
function watchInterrupted({ claim, machine }: Writer): (batch: Batch) => boolean {
  const open = claim.row.strikes > 0 ? [...machine.operations.open.values()].filter(isWork) : [];
  const interrupted = open
    .filter(({ timer }) => (timer?.at ?? 0) <= claim.now())
    .map(({ id, request }) => ({ id, failedAttempts: request.failedAttempts }));
  const hasEnded = ({ id, failedAttempts }: (typeof interrupted)[number]) => {
    const operation = machine.operations.open.get(id);
    return !operation || !isWork(operation) || operation.request.failedAttempts > failedAttempts;
  };
  return (batch) => {
    for (let last = interrupted.at(-1); last && hasEnded(last); last = interrupted.at(-1)) interrupted.pop();
    // A long body that saves memos as it goes is getting somewhere too.
    const isSaving = () => machine.bodies.running.size === 1 && batch.text.includes('"type":"memo-recorded"');
    return interrupted.length === 0 || isSaving();
  };
}

/** Adds to each of a writer's commits what workers need to know of the run: its strikes, its size and its rates. */
export function upkeepOf(
  writer: Writer,
): (batch: Batch, patch: RowPatch | undefined, releases: boolean) => RowPatch | undefined {
  const { claim, machine } = writer;
  const hasGotPast = watchInterrupted(writer);
  return (batch, given, releases) => {
    const { row, note } = claim;
    const rates =
      releases && (claim.usesRates || note.reserved)
        ? claim.rates.noteAtPark((id) => machine.operations.isOpen(id))
        : undefined;
    // Parking clears the strikes, unless the body that may have earned them is to begin at the next wake. A run with no
    // reservation may be claimed many times before that, and would collect the deaths of others.
    const staysSuspect = row.strikes > 0 && Object.values(rates?.reserved ?? {}).some(Boolean) && !hasGotPast(batch);
    const isCleared = row.strikes > 0 && batch.count > 0 && hasGotPast(batch);
    const patch = staysSuspect || isCleared ? { ...given, strikes: staysSuspect ? row.strikes : 0 } : given;
    if (typeof patch?.finishedAt === "number") return patch;

    let changes: RunNote | undefined;
    if (note.trials !== undefined && (patch?.strikes ?? row.strikes) === 0) changes = ACQUITTED;
    else if (staysSuspect && note.trial?.open) changes = { trial: { ...note.trial, open: undefined } };
    const chars = charsToNote(batch.text.length + (patch?.logStart === undefined ? writer.chars : 0));
    if (chars !== note.chars) changes = { ...changes, chars };
    if (rates?.heldBy) changes = { ...changes, ...rates };
    else if (rates && note.reserved) changes = { ...changes, reserved: undefined };
    if (!changes) return patch;
    return { ...patch, note: noteText({ ...noteOf({ runId: row.runId, note: patch?.note ?? row.note }), ...changes }) };
  };
}
