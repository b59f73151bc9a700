import { middlewareFor } from "../authoring/middleware.ts";
import { FIND_OBSTACLE, type ObstacleFinder } from "../authoring/node.ts";
import { stateOver } from "../authoring/state.ts";
import type { Call } from "../compiling/driver.ts";
import type { Identity, StoredWait } from "../storing/wire.ts";
import type { Settings } from "./settings.ts";

/** Building resources may open connections, which a check must not. A node that only passes them on never notices. */
const UNUSABLE = new Proxy(() => {}, { get: refuse, has: refuse, ownKeys: refuse, apply: refuse });

function refuse(): never {
  throw new Error("The deploy check runs no node.");
}

/** For the deploy check. It says nothing where more than the event and the state count: a guess could stop a deploy. */
export async function obstacleTo(
  { topology, codec, middleware, state: model }: Settings,
  identity: Identity,
  call: Call,
  { request }: StoredWait,
): Promise<string | undefined> {
  const node = topology.byName.get(call.node)?.node;
  const find = node && (Reflect.get(node, FIND_OBSTACLE) as ObstacleFinder | undefined);
  if (!find || middlewareFor(node, middleware).some((each) => "before" in each)) return undefined;
  try {
    const event = await codec.decodeEvent(call.event, topology.classes, call.results);
    const info = { ...identity, status: "running", interrupt: null, executionAttempt: null } as const;
    const known = { state: stateOver(model, call.state, codec, info), branchId: call.branches.at(-1) ?? null };
    const context = new Proxy(known, {
      get: (_, key) => (key in known ? (Reflect.get(known, key) as unknown) : UNUSABLE),
    });
    return find(request, event as never, context as never);
  } catch {
    return undefined;
  }
}
