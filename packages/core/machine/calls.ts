import type { RunInfo, WaitOptions, WorkflowContext, WorkflowLog } from "../context.ts";
import { checkWorkflow, type EventDefinition, resolveEvent } from "../definition.ts";
import { quote, refusal, show } from "../errors.ts";
import { checkId } from "../limits.ts";
import { type Duration, type Instant, parseDuration, parseInstant } from "../time.ts";
import type { LogLevel, Machine } from "./machine.ts";
import type { Turn } from "./parts/code.ts";
import { foreignAwait } from "./mismatch.ts";
import { isInstant, newOperation, type Operation, type Request, type Work } from "./operation.ts";
import { type AnyStepOptions, childRequest, stepRequest, waitRequest } from "./requests.ts";

/** What `ctx.continueAsNew` resolves to. */
export const CONTINUE_AS_NEW: unique symbol = Symbol("continueAsNew");

/** On a promise from ctx: the operations that `ctx.race` closes if that promise loses. */
const OPERATIONS = Symbol("operations");
/** On the promise of a `ctx.race`: the turn that decided it. */
const DECIDED_IN = Symbol("decidedIn");
type Arm = PromiseLike<unknown> & { [OPERATIONS]?: Operation | readonly Operation[]; [DECIDED_IN]?: number };

const never = () => new Promise<never>(() => {});

/** The turn that a ctx call belongs to. Between turns there is none: the code awaited something foreign. */
function turnOf(machine: Machine, call: string): Turn | undefined {
  const insideStep = machine.host.refuseInsideStep(machine, call);
  if (insideStep) throw insideStep;
  if (!machine.code.turn && !machine.code.result && !machine.lifecycle.ending) {
    machine.code.noteFault(foreignAwait(machine, `called ctx.${call}() between turns`, machine.host.callSite?.()));
    machine.host.wake();
  }
  return machine.code.turn;
}

function issue(machine: Machine, turn: Turn, name: string, request: Request): Promise<never> {
  let operation!: Operation;
  const promise: Promise<unknown> & Arm = new Promise((resolve, reject) => {
    const site = machine.host.callSite?.();
    const n = machine.operations.nextCount(request.kind, name);
    operation = newOperation(request, name, n, machine.code.turns, { resolve, reject, site });
  });
  machine.operations.add(operation);
  turn.issued.push(operation);
  promise[OPERATIONS] = operation;
  return promise as Promise<never>;
}

function race(machine: Machine, arms: Readonly<Record<string, Arm>>): Promise<never> {
  const entries = typeof arms === "object" && arms !== null && !Array.isArray(arms) ? Object.entries(arms) : [];
  if (entries.length === 0) {
    throw refusal("bad-request", "ctx.race has no named arms. Pass an object, as in ctx.race({ paid, late }).");
  }
  const runners = entries.map(([key, arm]) => {
    if (typeof arm?.then !== "function") {
      throw refusal(
        "bad-request",
        `The arm ${quote(key)} of ctx.race is ${show(arm)}. Pass the promise of a ctx call.`,
      );
    }
    const operations = [arm[OPERATIONS] ?? []].flat();
    const settledIn = arm[DECIDED_IN] ?? operations.find(({ state }) => state === "settled")?.turn;
    if (settledIn === undefined && operations.length > 0 && operations.every(({ state }) => state === "lost")) {
      throw refusal(
        "bad-request",
        `The arm ${quote(key)} lost an earlier ctx.race, which closed it. Make the ctx call anew for each race.`,
      );
    }
    return { key, arm, operations, settledIn: settledIn ?? Number.MAX_SAFE_INTEGER };
  });
  const all = runners.flatMap(({ operations }) => operations);
  for (const operation of all) (operation.rivals ??= []).push(all);
  if (all.some((operation) => machine.waits.open.has(operation))) machine.waits.markChanged();

  const closeLosers = () => {
    if (promise[DECIDED_IN] !== undefined) return;
    promise[DECIDED_IN] = machine.code.turns;
    const turn = turnOf(machine, "race");
    for (const operation of all) {
      if (!turn || operation.state !== "open" || isInstant(operation)) continue;
      machine.close(operation, "lost");
      turn.lost.push(operation);
    }
  };
  const promise: Promise<unknown> & Arm = new Promise((resolve, reject) => {
    // Among arms that have settled already, the one that settled first wins.
    for (const { key, arm } of runners.toSorted((a, b) => a.settledIn - b.settledIn)) {
      Promise.resolve(arm).then(
        (value) => (closeLosers(), resolve({ key, value })),
        (error: unknown) => (closeLosers(), reject(error)),
      );
    }
  });
  promise[OPERATIONS] = all;
  return promise as Promise<never>;
}

function createLog(machine: Machine): WorkflowLog {
  const at = (level: LogLevel) => (message: string, fields?: Readonly<Record<string, unknown>>) => {
    if (machine.code.turn?.isLive === false) return;
    machine.host.log(level, message, { runId: machine.runId, workflow: machine.definition.name, ...fields });
  };
  return Object.assign(at("info"), { debug: at("debug"), info: at("info"), warn: at("warn"), error: at("error") });
}

function infoOf({ at, data }: Machine["start"]): RunInfo {
  const { workflow, key = null, parent, generation, startAt = null, scheduledAt = startAt } = data;
  return Object.freeze({ workflow, key, parent: parent?.runId ?? null, generation, startedAt: at, scheduledAt });
}

/** The `ctx` of a workflow function. Its methods need no `this`, so they can be destructured. */
export function createContext(machine: Machine): WorkflowContext {
  const inTurn = (call: string, make: (turn: Turn) => Promise<never>) => {
    const turn = turnOf(machine, call);
    return turn ? make(turn) : never();
  };
  const instant = (kind: "now" | "random" | "uuid") => () => inTurn(kind, (turn) => issue(machine, turn, "", { kind }));

  return {
    runId: machine.runId,
    info: infoOf(machine.start),
    log: createLog(machine),
    step: (name: string, body: Work["body"], options?: object) =>
      inTurn("step", (turn) =>
        issue(machine, turn, name, stepRequest(name, { body, transaction: undefined }, options as AnyStepOptions)),
      ),
    transaction: (name: string, transaction: Work["transaction"], options?: object) =>
      inTurn("transaction", (turn) => {
        const request = stepRequest(name, { body: undefined, transaction }, options as AnyStepOptions);
        return issue(machine, turn, name, request);
      }),
    sleep: (duration: Duration) =>
      inTurn("sleep", (turn) =>
        issue(machine, turn, "", { kind: "sleep", ms: parseDuration(duration), until: undefined }),
      ),
    sleepUntil: (until: Instant) =>
      inTurn("sleepUntil", (turn) =>
        issue(machine, turn, "", { kind: "sleep", ms: undefined, until: parseInstant(until) }),
      ),
    waitForEvent: (event: string | EventDefinition, options: WaitOptions = {}) =>
      inTurn("waitForEvent", (turn) => {
        const { name, schema } = resolveEvent(event);
        return issue(machine, turn, name, waitRequest(name, schema, options, machine.host.limits));
      }),
    now: instant("now"),
    random: instant("random"),
    uuid: instant("uuid"),
    race: (arms) => inTurn("race", () => race(machine, arms)),
    patched: (id) => {
      const turn = turnOf(machine, "patched");
      return turn !== undefined && machine.code.patched(turn, checkId(id, "patch id"));
    },
    child: (workflow, ...[input, options = {}]) =>
      inTurn("child", (turn) => {
        const definition = checkWorkflow(workflow);
        return issue(machine, turn, definition.name, childRequest(definition, input, options, machine.host.limits));
      }),
    continueAsNew: (input) =>
      inTurn("continueAsNew", () => {
        if (machine.code.continuation) throw notReturned();
        machine.code.continueWith(input);
        return Promise.resolve(CONTINUE_AS_NEW as never);
      }),
  };
}

export function notReturned(): Error {
  return refusal("bad-request", "The code went on after ctx.continueAsNew(). Write: return ctx.continueAsNew(input).");
}
