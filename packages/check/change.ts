import type { WorkflowContext } from "../core/context.ts";
import type { WorkflowDefinition } from "../core/definition.ts";
import type { Mismatch, OperationRef } from "../core/errors.ts";
import type { History } from "../core/log/events.ts";
import type { Machine } from "../core/machine/machine.ts";
import { isStart, refOfEvent, type Settlement, settles } from "../core/machine/operation.ts";
import { tryReplay } from "./trial.ts";

// A mismatch alone cannot tell an added call from a renamed one, and the two need different guards. What tells them
// apart is whether the code still makes the recorded call later, and whether the log has the new one later.

/** `replaced-or-removed`: the log ends too soon to tell. */
export type Change = "added" | "removed" | "moved" | "replaced" | "replaced-or-removed";

const CALLS_MAX = 200;
const TOUCHES_MAX = 10_000;

const KINDS = {
  step: "step",
  transaction: "step",
  sleep: "sleep",
  sleepUntil: "sleep",
  waitForEvent: "wait",
  child: "child",
  compensate: "compensate",
  now: "now",
  random: "random",
  uuid: "uuid",
} as const;

const keyOf = ({ kind, name }: Pick<OperationRef, "kind" | "name">) => `${kind}:${name}`;

export async function classifyChange(
  definition: WorkflowDefinition,
  load: () => Promise<History>,
  { recorded, asked, seq = 0 }: Mismatch,
): Promise<Change> {
  if (recorded.length === 0) return "added";
  if (asked.length === 0) return "removed";

  const calls = new Set<string>();
  // Code branches on what a new call returns, so it is walked with stand-ins that lead different ways.
  for (const standIn of [anything, () => ({}), () => undefined]) {
    await walkOn(definition, await load(), seq, standIn(), calls);
  }
  const gone = new Set(recorded.map(keyOf));
  const later = (await load()).cursor
    .filter((event) => event.seq > seq && (isStart(event) || settles(event)))
    .map((event) => keyOf(refOfEvent(event as Settlement)))
    .filter((key) => !gone.has(key));
  const wasRecordedLater = asked.some((ref) => later.includes(keyOf(ref)));

  if (recorded.every((ref) => calls.has(keyOf(ref)))) return wasRecordedLater ? "moved" : "added";
  if (wasRecordedLater) return "removed";
  return later.length > 0 ? "replaced" : "replaced-or-removed";
}

/** Replays up to the turn at `seq`, then answers each call at once, and notes it. No body runs. */
async function walkOn(
  definition: WorkflowDefinition,
  history: History,
  seq: number,
  standIn: unknown,
  calls: Set<string>,
): Promise<void> {
  const results = new Map<string, unknown>();
  for (const event of history.cursor) {
    if (event.type === "step-completed") results.set(`step:${event.name}`, event.data.result);
  }
  let left = CALLS_MAX;
  const wrap = (ctx: WorkflowContext, machine: Machine): WorkflowContext => {
    const methods = Object.entries(KINDS).map(([method, kind]) => {
      const call = (...args: unknown[]) => {
        if ((machine.code.lastTurn?.seq ?? 0) < seq) return Reflect.apply(ctx[method as "step"], ctx, args) as unknown;
        if (--left < 0) return new Promise(() => {});
        const [first] = args;
        const name = kind === "sleep" ? "" : typeof first === "string" ? first : (first as { name?: string })?.name;
        const key = keyOf({ kind, name: name ?? "" });
        calls.add(key);
        return Promise.resolve(results.has(key) ? results.get(key) : standIn);
      };
      return [method, call] as const;
    });
    return { ...ctx, ...Object.fromEntries(methods) };
  };
  await tryReplay(definition, history, { wrap });
}

/** A value that has every field and can be called. It gives out in the end, so that no loop over it spins for ever. */
function anything(): unknown {
  let touches = 0;
  const self: unknown = new Proxy(() => {}, {
    apply: () => self,
    get: (_, key) => {
      if (++touches > TOUCHES_MAX) throw new Error("The stand-in is used up.");
      if (key === Symbol.toPrimitive) return () => 0;
      if (key === Symbol.iterator) return () => [].values();
      return key === "then" ? undefined : self;
    },
  });
  return self;
}
