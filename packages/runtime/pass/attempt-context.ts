import { type AsyncLocalStorage, AsyncResource } from "node:async_hooks";
import type { CallContext } from "../../core/machine/operation.ts";

// A body runs in its claimant's async context, with whatever the workflow's own code had set around the ctx call laid
// over it. Node can only restore a context whole, so the difference is read from where its resources keep it.

export const captureAsyncContext = (): object => new AsyncResource("dacapo");

/** From Node 24 on, one frame holds every storage's value. Before, each storage has a key of its own. */
const FRAME_KEY = Object.getOwnPropertySymbols(captureAsyncContext()).find(
  (key) => key.description === "context_frame",
);

const frameOf = (resource: object): unknown => FRAME_KEY && (resource as Record<symbol, unknown>)[FRAME_KEY];

type Frame = ReadonlyMap<AsyncLocalStorage<unknown>, unknown>;

export function inCallContext(context: CallContext | undefined, work: () => unknown): unknown {
  if (!context) return work();
  const frame = frameOf(context.atCall);
  if (frame !== undefined && frame === frameOf(context.atStart)) return work();
  let run = work;
  for (const key of FRAME_KEY && frame !== undefined ? [FRAME_KEY] : Object.getOwnPropertySymbols(context.atCall)) {
    const [value, before] = [Reflect.get(context.atCall, key), Reflect.get(context.atStart, key)] as unknown[];
    if (value === before) continue;
    if (key.description === "context_frame") {
      for (const [storage, store] of (value as Frame | undefined) ?? []) {
        const inner = run;
        if (store !== (before as Frame | undefined)?.get(storage)) run = () => storage.run(store, inner);
      }
    } else if (key.description === "kResourceStore") {
      const inner = run;
      run = () => Object.assign(new AsyncResource("dacapo"), { [key]: value }).runInAsyncScope(inner);
    }
  }
  return run();
}
