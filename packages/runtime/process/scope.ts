import { AsyncLocalStorage } from "node:async_hooks";
import { setImmediate } from "node:timers";
import v8 from "node:v8";
import { messageOf, quote } from "../../core/errors.ts";
import { Machine } from "../../core/machine/machine.ts";
import { catchRejections } from "./foreign-rejections.ts";
import { hasPromiseHooks, isNode } from "./other-hosts.ts";
import { sealedMachines } from "./sealed.ts";

// Tells workflow code from step bodies and from the application, and ends each turn exactly.

/** A running step body. */
export interface StepScope {
  readonly machine: Machine;
  /** Fails the step for calling ctx, and returns the error to throw. */
  refuse(call: string): Error;
}

const scopes = new AsyncLocalStorage<Machine | StepScope>();

// Taken now, so that a test's fake timers cannot stall a turn.
// Bun may run a tick between two microtasks, so other hosts wait for the next round of the event loop.
const afterMicrotasks: (then: () => void) => void = isNode ? process.nextTick : setImmediate;
const monotonicMs: () => number = performance.now.bind(performance);
export { monotonicMs };

const resolved = Promise.resolve();
const ignore = () => {};

/** Setting the hook costs a tenth of a replayed turn, so it stays until this many promises were made between turns. */
const PROMISES_BETWEEN_TURNS = 8;

let openTurns = 0;
let promisesSinceTurn = 0;
let stopMarking: (() => void) | undefined;
let isMarking = false;

/** A branch that nobody awaits yet may reject. That is the workflow's business, and must not end the process. */
function markHandled(promise: Promise<unknown>): void {
  if (openTurns === 0) {
    if (++promisesSinceTurn > PROMISES_BETWEEN_TURNS) stopMarking = void stopMarking?.();
    return;
  }
  if (isMarking || !(scopes.getStore() instanceof Machine)) return;
  isMarking = true;
  try {
    void Promise.prototype.then.call(promise, undefined, ignore);
  } catch {
    // A subclass whose constructor cannot be derived from. An error in a hook would be fatal.
  }
  isMarking = false;
}

/** Workflow code that goes on between turns, after a foreign await, makes promises that no turn sees. */
function catchForeign(reason: unknown): boolean {
  const scope = scopes.getStore();
  if (!(scope instanceof Machine)) return false;
  // With no hook to mark them, the branches that a turn has not awaited yet come here too, and they are no fault.
  if (!hasPromiseHooks) return true;
  const fields = { runId: scope.runId, workflow: scope.definition.name };
  const remedy = "Move the call that made it into ctx.step().";
  const why = sealedMachines.has(scope) ? "" : ` with ${quote(messageOf(reason))}`;
  scope.host.log("error", `dacapo: A promise of workflow code rejected${why}. ${remedy}`, fields);
  return true;
}

/** A tick that is queued from a microtask runs only once the microtask queue is empty. */
export function runTurn(machine: Machine, begin: () => void): Promise<void> {
  return new Promise((resolve) => {
    const end = () => {
      openTurns--;
      promisesSinceTurn = 0;
      resolve();
    };
    void resolved.then(() => afterMicrotasks(end));
    catchRejections(catchForeign);
    openTurns++;
    if (hasPromiseHooks) stopMarking ??= v8.promiseHooks.onInit(markHandled) as () => void;
    // Later turns resume code that has kept this scope.
    if (machine.code.turns === 0) scopes.run(machine, begin);
    else begin();
  });
}

export const isInWorkflowCode = (): boolean => scopes.getStore() instanceof Machine;

export function runInStep<Value>(scope: StepScope, body: () => Value): Value {
  return scopes.run(scope, body);
}

export function refuseInsideStep(machine: Machine, call: string): Error | undefined {
  const scope = scopes.getStore();
  return scope === undefined || scope instanceof Machine || scope.machine !== machine ? undefined : scope.refuse(call);
}

const HOLD_MS_MAX = 10;

let nextRound: Promise<void> | undefined;
let nextRoundAskedAt = 0;

/** Once the event loop has been held for a while: a promise for its next round. */
export function yieldIfDue(): Promise<void> | undefined {
  if (nextRound) return monotonicMs() - nextRoundAskedAt > HOLD_MS_MAX ? nextRound : undefined;
  nextRoundAskedAt = monotonicMs();
  nextRound = new Promise((resolve) => setImmediate(() => resolve((nextRound = undefined))));
  return undefined;
}

/** The machine of the step whose body is running, for libraries that need the run's clock there. */
export function machineOfStep(): Machine | undefined {
  const scope = scopes.getStore();
  return scope instanceof Machine ? undefined : scope?.machine;
}
