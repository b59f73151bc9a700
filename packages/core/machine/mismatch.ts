import { type Mismatch, messageOf, NondeterminismError, type OperationRef, quote } from "../errors.ts";
import type { Machine } from "./machine.ts";
import { refOf } from "./operation.ts";

const NAMED_MAX = 5;
const LISTED_MAX = 50;

const RESTORE = "Nothing was written. Restore the code, or guard the change with ctx.patched().";

/** As in `step "charge" (call 2)`. */
export function describeOperation({ kind, name, n }: OperationRef): string {
  const [lost, base] = kind.startsWith("lost ") ? ["the race lost by ", kind.slice(5)] : ["", kind];
  const what = base === "wait" ? `waitForEvent ${quote(name)}` : name === "" ? `${base}()` : `${base} ${quote(name)}`;
  return lost + (n === 0 ? what : `${what} (call ${n + 1})`);
}

function describeAll(refs: readonly OperationRef[]): string {
  const named = refs.slice(0, NAMED_MAX).map(describeOperation).join(", ");
  return refs.length > NAMED_MAX ? `${named} and ${refs.length - NAMED_MAX} more` : named;
}

function error(
  machine: Machine,
  found: Pick<Mismatch, "reason"> & Partial<Mismatch>,
  what: string,
  cause?: unknown,
): NondeterminismError {
  const turn = machine.code.lastTurn;
  const after = turn?.cause && refOf(turn.cause);
  const mismatch: Mismatch = {
    ...found,
    recorded: found.recorded?.slice(0, LISTED_MAX) ?? [],
    asked: found.asked?.slice(0, LISTED_MAX) ?? [],
    seq: found.seq ?? turn?.seq ?? machine.start.seq,
    ...(after && { after }),
  };
  const where = after ? `after ${describeOperation(after)}` : "at its start";
  const detail = `Run ${quote(machine.runId)} of ${quote(machine.definition.name)}, ${where}: ${what}`;
  return new NondeterminismError(detail, { mismatch, ...(cause !== undefined && { cause }) });
}

/** A turn's calls differ from its record. */
export function differentOperations(
  machine: Machine,
  recorded: readonly OperationRef[],
  asked: readonly OperationRef[],
): NondeterminismError {
  const { result } = machine.code;
  const had = `the log recorded ${recorded.length > 0 ? describeAll(recorded) : "nothing more here"}`;
  if (asked.length > 0 || !result) {
    const did = asked.length > 0 ? `asked for ${describeAll(asked)}` : "did not ask for it";
    return error(machine, { reason: "operations", recorded, asked }, `${had}, but the code ${did}. ${RESTORE}`);
  }
  const did = "threw" in result ? `threw ${quote(messageOf(result.threw))}` : "returned";
  const cause = "threw" in result ? result.threw : undefined;
  return error(machine, { reason: "ended", recorded }, `${had}, but the code ${did}. ${RESTORE}`, cause);
}

/** The log says that the function returned here, and it did not. */
export function differentEnding(machine: Machine, status: string): NondeterminismError {
  return error(
    machine,
    { reason: "ended" },
    `the log recorded that the run ${status}, but the code did not. ${RESTORE}`,
  );
}

export function refusedBySchema(
  machine: Machine,
  seq: number,
  operation: OperationRef | undefined,
  cause: unknown,
): NondeterminismError {
  const found = { reason: "schema", seq, recorded: operation ? [operation] : [] } as const;
  const remedy = "Nothing was written. Make the schema accept what live runs have recorded.";
  return error(machine, found, `a recorded value fails its schema. ${messageOf(cause)} ${remedy}`, cause);
}

export function foreignAwait(machine: Machine, symptom: string, site?: string): NondeterminismError {
  const hint = machine.code.lastTurn?.lost.length ? " (or an arm that lost a ctx.race, which never settles)" : "";
  return error(
    machine,
    { reason: "foreign-await", asked: site === undefined ? [] : [{ kind: "await", name: "", n: 0, site }] },
    `the code ${symptom}, so it awaited something that is not a ctx call${hint}. ` +
      "Move timers, I/O and other foreign promises into ctx.step().",
  );
}

export function anotherWorkflow(runId: string, recorded: string, asked: string): NondeterminismError {
  const ref = (name: string) => [{ kind: "workflow", name, n: 0 }];
  return new NondeterminismError(
    `Run ${quote(runId)} belongs to the workflow ${quote(recorded)}, not to ${quote(asked)}. ` +
      "Pass that workflow, or choose another run id.",
    { mismatch: { reason: "workflow", recorded: ref(recorded), asked: ref(asked) } },
  );
}
