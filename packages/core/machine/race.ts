import type { RaceArm, WorkflowContext } from "../context.ts";
import { quote, refusal, show } from "../errors.ts";
import type { Machine } from "./machine.ts";
import { isInstant, isStopped, type Operation } from "./operation.ts";
import type { Turn } from "./parts/code.ts";
import { armsOf, Scope } from "./scopes.ts";

/** On the promise of a ctx call: its operation. */
export const OPERATION: unique symbol = Symbol("operation");
/** On the promise of a `ctx.race`. */
const RACE = Symbol("race");

/** What is closed if an arm loses. */
interface Stake {
  readonly operations: readonly Operation[];
  readonly scopes: readonly Scope<Operation>[];
  /** Code stands between its operations and its end, so any turn may end it. */
  readonly hasCode: boolean;
  /** The turn that settled it. */
  settledIn?: number | undefined;
}

export type ArmPromise = PromiseLike<unknown> & { [OPERATION]?: Operation; [RACE]?: Stake };

export interface Caller {
  readonly scope: Scope<Operation> | undefined;
  readonly contextFor: (scope: Scope<Operation>) => WorkflowContext;
  readonly currentTurn: () => Turn | undefined;
}

const isPromise = (arm: unknown): arm is ArmPromise => typeof (arm as Partial<ArmPromise>)?.then === "function";

function stakeOf(promise: ArmPromise): Stake {
  const operation = promise[OPERATION];
  const settledIn = operation?.state === "settled" ? operation.turn : undefined;
  if (operation) return { operations: [operation], scopes: [], hasCode: false, settledIn };
  const inner = promise[RACE] ?? { operations: [], scopes: [], hasCode: true };
  return { ...inner, settledIn: inner.settledIn ?? inner.operations.find(({ state }) => state === "settled")?.turn };
}

function checkArm(key: string, arm: RaceArm): void {
  if (!isPromise(arm)) {
    if (typeof arm === "function") return;
    throw refusal(
      "bad-request",
      `The arm ${quote(key)} of ctx.race is ${show(arm)}. Pass the promise of a ctx call, or a function of a ctx.`,
    );
  }
  const { operations, scopes, settledIn } = stakeOf(arm);
  const isClosed = operations.every(({ state }) => state === "lost") && scopes.every(({ isLost }) => isLost);
  if (settledIn !== undefined || operations.length + scopes.length === 0 || !isClosed) return;
  throw refusal(
    "bad-request",
    `The arm ${quote(key)} lost an earlier ctx.race, which closed it. Make the ctx call anew for each race.`,
  );
}

function begin(machine: Machine, caller: Caller, arm: RaceArm): Stake & { readonly promise: ArmPromise } {
  if (isPromise(arm)) return { ...stakeOf(arm), promise: arm };
  const run = arm as Exclude<RaceArm, PromiseLike<unknown>>;
  machine.require("scopes");
  const scope = new Scope<Operation>(caller.scope);
  let promise: ArmPromise;
  try {
    promise = Promise.resolve(run(caller.contextFor(scope)));
  } catch (error) {
    promise = Promise.reject(error);
  }
  // A function that only returns a ctx call, such as a sleep, is that call. One made outside is not its to close.
  const stake = stakeOf(promise);
  const operations = stake.operations.filter((operation) => operation.scope?.isWithin(scope));
  return { operations, scopes: [scope], hasCode: true, settledIn: stake.settledIn, promise };
}

export function race(machine: Machine, caller: Caller, arms: Readonly<Record<string, RaceArm>>): Promise<never> {
  const entries = armsOf(arms);
  if (entries.length === 0) {
    throw refusal("bad-request", "ctx.race has no named arms. Pass an object, as in ctx.race({ paid, late }).");
  }
  for (const [key, arm] of entries) checkArm(key, arm);
  const runners = entries.map(([key, arm]) => ({ key, ...begin(machine, caller, arm) }));
  const operations = runners.flatMap((runner) => runner.operations);
  const scopes = runners.flatMap((runner) => runner.scopes);
  const stake: Stake = { operations, scopes, hasCode: runners.some(({ hasCode }) => hasCode) };
  for (const scope of scopes) scope.rivals.push(operations);
  for (const operation of operations) {
    (operation.rivals ??= []).push(operations);
    operation.racesCode ||= stake.hasCode;
    machine.waits.enterRace(operation);
  }

  const closeLosers = (winner: Stake) => {
    if (stake.settledIn !== undefined) return;
    stake.settledIn = machine.code.turns;
    const turn = caller.currentTurn();
    if (!turn) return;
    const close = (operation: Operation) => {
      machine.close(operation, "lost");
      if (isStopped(operation)) turn.lost.push(operation);
    };
    for (const operation of operations) if (operation.state === "open" && !isInstant(operation)) close(operation);
    for (const runner of runners) if (runner !== winner) for (const scope of runner.scopes) scope.lose(close);
  };
  const order = ({ settledIn = Number.MAX_SAFE_INTEGER }: Stake) => settledIn;
  const promise: Promise<unknown> & ArmPromise = new Promise((resolve, reject) => {
    // Among arms that have settled already, the one that settled first wins.
    for (const runner of runners.toSorted((a, b) => order(a) - order(b))) {
      Promise.resolve(runner.promise).then(
        (value) => caller.scope?.isLost || (closeLosers(runner), resolve({ key: runner.key, value })),
        (error: unknown) => caller.scope?.isLost || (closeLosers(runner), reject(error)),
      );
    }
  });
  promise[RACE] = stake;
  return promise as Promise<never>;
}
