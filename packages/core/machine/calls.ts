import type { RunInfo, WaitOptions, WorkflowContext, WorkflowLog } from "../context.ts";
import { checkWorkflow, type EventDefinition, resolveEvent } from "../definition.ts";
import { refusal } from "../errors.ts";
import { checkId } from "../limits.ts";
import { type Duration, type Instant, parseDuration, parseInstant } from "../time.ts";
import type { LogLevel, Machine } from "./machine.ts";
import type { Turn } from "./parts/code.ts";
import { foreignAwait } from "./mismatch.ts";
import { newOperation, type Operation, type Request, type Work } from "./operation.ts";
import { type ArmPromise, type Caller, OPERATION, race } from "./race.ts";
import { SCOPE, type Scope } from "./scopes.ts";
import { type AnyStepOptions, childRequest, stepRequest, waitRequest } from "./requests.ts";

/** What `ctx.continueAsNew` resolves to. */
export const CONTINUE_AS_NEW: unique symbol = Symbol("continueAsNew");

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

/** The same for all of one execution's contexts. */
type Shared = Pick<WorkflowContext, "info" | "log"> & { readonly atStart: object | undefined };

/** The `ctx` of a workflow function, or of a race's arm. Its methods need no `this`, so they can be destructured. */
export function createContext(
  machine: Machine,
  shared: Shared = { info: infoOf(machine.start), log: createLog(machine), atStart: machine.host.captureContext?.() },
  scope?: Scope<Operation>,
): WorkflowContext {
  const inTurn = (call: string, make: (turn: Turn) => Promise<never>) => {
    const turn = turnOf(machine, call);
    return turn ? make(turn) : never();
  };
  const issue = (turn: Turn, name: string, request: Request): Promise<never> => {
    const n = machine.operations.nextCount(request.kind, name);
    // An arm that has lost goes on to the end of that turn, and may be resumed by a promise from outside.
    if (scope?.isLost) return never();
    const atCall = request.kind === "step" && machine.host.captureContext?.();
    if (atCall && shared.atStart) (request as Work).context = { atStart: shared.atStart, atCall };
    let operation!: Operation;
    const promise: Promise<unknown> & ArmPromise = new Promise((resolve, reject) => {
      const site = machine.host.callSite?.();
      operation = newOperation(request, name, n, machine.code.turns, { resolve, reject, site, scope });
    });
    machine.operations.add(operation);
    turn.issued.push(operation);
    promise[OPERATION] = operation;
    return promise as Promise<never>;
  };
  const instant = (kind: "now" | "random" | "uuid") => () => inTurn(kind, (turn) => issue(turn, "", { kind }));
  const caller: Caller = {
    scope,
    contextFor: (inner) => createContext(machine, shared, inner),
    currentTurn: () => turnOf(machine, "race"),
  };

  return {
    runId: machine.runId,
    info: shared.info,
    log: shared.log,
    step: (name: string, body: Work["body"], options?: object) =>
      inTurn("step", (turn) =>
        issue(turn, name, stepRequest(name, { body, transaction: undefined }, options as AnyStepOptions)),
      ),
    transaction: (name: string, transaction: unknown, options?: object) =>
      inTurn("transaction", (turn) => {
        const bodies = { body: undefined, transaction: transaction as Work["transaction"] };
        return issue(turn, name, stepRequest(name, bodies, options as AnyStepOptions));
      }),
    sleep: (duration: Duration) =>
      inTurn("sleep", (turn) => issue(turn, "", { kind: "sleep", ms: parseDuration(duration), until: undefined })),
    sleepUntil: (until: Instant) =>
      inTurn("sleepUntil", (turn) => issue(turn, "", { kind: "sleep", ms: undefined, until: parseInstant(until) })),
    waitForEvent: (event: string | EventDefinition, options: WaitOptions = {}) =>
      inTurn("waitForEvent", (turn) => {
        const { name, schema } = resolveEvent(event);
        return issue(turn, name, waitRequest(name, schema, options, machine.host.limits));
      }),
    now: instant("now"),
    random: instant("random"),
    uuid: instant("uuid"),
    race: (arms) => inTurn("race", () => (scope?.isLost ? never() : race(machine, caller, arms))),
    compensate: () => inTurn("compensate", (turn) => issue(turn, "", { kind: "compensate", compensations: [] })),
    setState: (state) => {
      if (turnOf(machine, "setState") && !scope?.isLost) machine.progress.setState(state, machine.host.limits);
    },
    setTags: (tags) => {
      if (turnOf(machine, "setTags") && !scope?.isLost) machine.progress.setTags(tags, machine.start.data.tags);
    },
    patched: (id) => {
      const turn = turnOf(machine, "patched");
      return turn !== undefined && machine.code.patched(turn, checkId(id, "patch id"));
    },
    child: (workflow, ...[input, options = {}]) =>
      inTurn("child", (turn) => {
        const definition = checkWorkflow(workflow);
        return issue(turn, definition.name, childRequest(definition, input, options, machine.host.limits));
      }),
    continueAsNew: (input) =>
      inTurn("continueAsNew", () => {
        if (scope) throw refusal("bad-request", IN_AN_ARM);
        if (machine.code.continuation) throw notReturned();
        machine.code.continueWith(input);
        return Promise.resolve(CONTINUE_AS_NEW as never);
      }),
    ...(scope && { [SCOPE]: scope }),
  };
}

const IN_AN_ARM =
  "ctx.continueAsNew() was called in an arm of ctx.race. Call it after the race, on the workflow's ctx.";

export function notReturned(): Error {
  return refusal("bad-request", "The code went on after ctx.continueAsNew(). Write: return ctx.continueAsNew(input).");
}
