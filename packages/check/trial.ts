import type { WorkflowContext } from "../core/context.ts";
import type { WorkflowDefinition } from "../core/definition.ts";
import { DEFAULT_LIMITS } from "../core/limits.ts";
import type { History } from "../core/log/events.ts";
import type { Host, Machine } from "../core/machine/machine.ts";
import { replay } from "../core/machine/replay.ts";
import { wrapEveryScope } from "../core/machine/scopes.ts";
import { createHost } from "../runtime/pass/host.ts";

export interface Probes {
  /** Stands between the code and its ctx. */
  readonly wrap?: (ctx: WorkflowContext, machine: Machine) => WorkflowContext;
  readonly callSite?: (machine: Machine) => string | undefined;
}

export interface Trial {
  /** Absent if the replay failed before the code began. */
  readonly machine: Machine | undefined;
  readonly error?: unknown;
}

// What a log holds passed the limits of its own store, which a file does not tell.
const plainHost = createHost({ limits: { ...DEFAULT_LIMITS, payloadBytes: 2 ** 29, nesting: 2000 } });

/** One replay, by the machine that workers use. Nothing drives it afterwards, so no body runs and nothing is written. */
export async function tryReplay(
  definition: WorkflowDefinition,
  history: History,
  { wrap, callSite }: Probes = {},
): Promise<Trial> {
  let machine: Machine | undefined;
  const host: Host = {
    ...plainHost,
    runTurn: (current, begin) => plainHost.runTurn((machine = current), begin),
    callSite: callSite && (() => callSite(machine as Machine)),
  };
  const run: WorkflowDefinition["run"] = (ctx, input) =>
    definition.run(wrap ? wrapEveryScope(ctx, (each) => wrap(each, machine as Machine)) : ctx, input);
  // A run that has yet to start is tried as it will be then.
  const [start] = history.cursor;
  const startAt = Date.parse((start?.type === "run-started" && start.data.startAt) || "");
  if (startAt > host.now()) host.now = () => startAt;
  try {
    return { machine: await replay({ ...definition, run }, history, host) };
  } catch (error) {
    return { machine, error };
  }
}
