import { isProblem, quote, refusal } from "../../core/errors.ts";
import { cancelInboxId } from "../../core/ids.ts";
import { inboxText } from "../../core/log/encode.ts";
import type { ChildRef } from "../../core/log/queries.ts";
import type { ChildEffect } from "../../core/machine/parts/children.ts";
import type { Child, Operation } from "../../core/machine/operation.ts";
import { planRun } from "../../core/row/start.ts";
import type { AppendOutcome, EventStore, NewRun, RunRow } from "../../core/store/contract.ts";
import { traceparentOf } from "../telemetry/spans.ts";
import { confirmChildren } from "./children-once.ts";
import { type ChildRetry, retryChildren, withdrawRetry } from "./children-retry.ts";
import type { Claim } from "./claim.ts";
import type { Writer } from "./writer.ts";

// A parent's writes to its children. The store is atomic for one run only, so each is safe to repeat.

const EFFECTS_AT_ONCE = 256;

const refOf = ({ request }: Operation<Child>): ChildRef => ({ runId: request.runId as string, nonce: request.nonce });

const CANCEL_REQUEST = {
  id: cancelInboxId(false),
  body: inboxText("cancel-requested", "", { reason: "Its parent no longer needs it." }),
};

/** A claim that only ends a run takes no slot. */
const endingPatch = (store: EventStore) => (store.features?.flow ? { endsAt: 0 } : undefined);

async function cancelChild(store: EventStore, child: ChildRef, mayBeRetried: boolean): Promise<AppendOutcome> {
  const { runId, nonce } = child;
  const request = () => store.append({ runId, ...CANCEL_REQUEST, guard: { nonce }, patch: endingPatch(store) });
  const outcome = await request();
  return outcome === "closed" && mayBeRetried ? withdrawRetry(store, child).then(request) : outcome;
}

const gone = (runId: string) =>
  refusal("not-found", `The child run ${quote(runId)} was never started, or has been deleted.`);

function needsCreating({ type, child }: ChildEffect): boolean {
  // It has run. If it is gone now, creating it would run its recorded steps again.
  if (child.request.setAside !== undefined || child.state === "settled") return false;
  // Creating a run is not fenced. So a child that someone else may still create is created here, already cancelled.
  return type === "start" ? child.state === "open" : type === "cancel" && child.request.mayStartLate === true;
}

/** Does the next few of the machine's effects. The events that call for them must be durable. */
export async function doEffects(writer: Writer): Promise<void> {
  const { claim, machine } = writer;
  if (claim.mayHaveExpired) await claim.confirm();
  const effects = machine.children.effects.slice(0, EFFECTS_AT_ONCE);
  const refusals = new Map<Operation<Child>, unknown>();

  // A child that was started again, or is cancelled as it starts, has two effects. The later one decides.
  const starts = [...new Map(effects.filter(needsCreating).map((effect) => [effect.child, effect])).values()];
  await claim.ask((isRepeat) => startChildren(writer, starts, isRepeat, refusals));
  const retries = effects.flatMap(({ child, ...effect }): ChildRetry[] => {
    // A retry of a child that has lost since would reopen it just after its cancellation was refused.
    if (effect.type !== "retry" || child.state === "lost") return [];
    const ref = refOf(child);
    return [{ ...ref, finalSeq: effect.finalSeq, refuse: (error) => refusals.set(child, error ?? gone(ref.runId)) }];
  });
  await retryChildren(claim, retries);
  const cancels = effects.filter(({ type }) => type === "cancel");
  await Promise.all(cancels.map(({ child }) => claim.ask(() => cancel(writer, child, refusals))));

  // A child that is gone may have finished and been deleted. Then its result is in the inbox, and outranks this.
  if (refusals.size > 0) await writer.catchUp(true);
  machine.children.done(effects.length, refusals);
}

async function startChildren(
  writer: Writer,
  starts: readonly ChildEffect[],
  isRepeat: boolean,
  refusals: Map<Operation<Child>, unknown>,
): Promise<void> {
  const { claim, machine } = writer;
  const { store } = claim;
  // A child tells its parent before it is deleted. So: look for the child first, and then for its result.
  const unsure = starts
    .filter((effect) => effect.type !== "start" || effect.mayBeDone || isRepeat)
    .map(({ child }) => child);
  const rows = await Promise.all(unsure.map((child) => store.get(refOf(child).runId)));
  const started = new Map<Operation<Child>, RunRow>();
  for (const [index, child] of unsure.entries()) {
    if (rows[index]?.nonce === child.request.nonce) started.set(child, rows[index]);
  }
  if (started.size < unsure.length) await writer.catchUp(true);

  // As late as can be, since nothing else stops a worker that has lost the run from creating its children.
  if (claim.mayHaveExpired) await claim.confirm();
  const start = async ({ type, child }: ChildEffect) => {
    const { runId, nonce } = refOf(child);
    if (started.has(child) || machine.mailbox.answerTo(child)) return;
    let run: NewRun;
    try {
      run = await planChild(writer, child);
    } catch (error) {
      // A store that lacks a feature is no fault of the child's, so the parent is blocked.
      if (isProblem(error, "unsupported")) throw error;
      return void refusals.set(child, error);
    }
    const { row } = await store.create(type === "cancel" ? cancelled(store, run, claim.now()) : run);
    if (row.nonce === nonce) {
      started.set(child, row);
      return void claim.children.push({ runId, nonce });
    }
    refusals.set(
      child,
      refusal("conflict", `Another run has the id ${quote(runId)}. Give the child an id of its own.`),
    );
  };
  // A repeat must not overtake a create that is still under way.
  const results = await Promise.allSettled(starts.map(start));
  for (const result of results) if (result.status === "rejected") throw result.reason;
  for (const child of started.keys()) if (child.state !== "open" || !mayBeDeleted(child)) started.delete(child);
  if (started.size > 0) await confirmChildren(writer, started);
}

const mayBeDeleted = ({ request }: Operation<Child>) => request.definition.options.retention !== undefined;

async function planChild({ claim, machine }: Writer, child: Operation<Child>): Promise<NewRun> {
  const heard = mayBeDeleted(child) ? machine.mailbox.length : undefined;
  return planRun(child.request.definition, {
    ...refOf(child),
    input: await child.request.input(),
    parent: { runId: machine.runId, nonce: machine.start.data.nonce, heard },
    traceparent: traceparentOf(machine),
    now: claim.now(),
    features: claim.store.features,
    inherited: claim.row,
  });
}

function cancelled(store: EventStore, run: NewRun, now: number): NewRun {
  const inbox = [{ index: 0, at: now, ...CANCEL_REQUEST }];
  return { ...run, ...endingPatch(store), restore: { inbox, state: {}, createdAt: now, dueAt: now } };
}

async function cancel(
  { claim: { store }, machine }: Writer,
  child: Operation<Child>,
  refusals: Map<Operation<Child>, unknown>,
): Promise<void> {
  const { runId, nonce } = refOf(child);
  const outcome = await cancelChild(store, { runId, nonce }, machine.kept.retry !== undefined);
  if (outcome === "accepted") return;
  // Any other answer may be about another run with this id.
  const found = outcome === "missing" ? null : await store.get(runId);
  if (found?.nonce !== nonce) refusals.set(child, gone(runId));
  // The parent began to end before it had retried the child, which therefore has nothing more to report.
  else if (found.finishedAt !== null && found.logLength - 1 === child.request.setAside) {
    refusals.set(child, refusal("conflict", `The child run ${quote(runId)} had failed, and was not retried.`));
  }
}

/** Empties `children`, a few at a time. `ask` says how long a failing store is tried. */
export async function cancelChildren(
  store: EventStore,
  children: ChildRef[],
  ask: Claim["ask"],
  mayBeRetried = false,
): Promise<void> {
  while (children.length > 0) {
    await Promise.all(
      children.splice(0, EFFECTS_AT_ONCE).map((child) => ask(() => cancelChild(store, child, mayBeRetried))),
    );
  }
}
